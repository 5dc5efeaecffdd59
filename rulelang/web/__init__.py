"""The table in the browser. Only `app`, `guards` and `server` need the extra `web`."""
