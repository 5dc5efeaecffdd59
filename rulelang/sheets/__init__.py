"""Spreadsheets of cards: reads them into the syntax tree, and says what a card's row looks like."""

from rulelang.sheets.apply import apply_sheet

__all__ = ["apply_sheet"]
