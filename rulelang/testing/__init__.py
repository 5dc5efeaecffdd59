"""Runs a game's own tests: scenarios, random games against the invariants, and what they cover."""
