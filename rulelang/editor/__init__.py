"""Help in an editor. Only `server` knows the protocol; the rest speaks of paths, spans and cursors."""
