"""Turns the JSON of a study into tables for the terminal, a page with charts, and CSV."""
