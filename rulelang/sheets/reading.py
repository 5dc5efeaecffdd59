"""A file's bytes to tabs of cells."""

from __future__ import annotations

from rulelang import limits
from rulelang.sheets.delimited import read_delimited
from rulelang.sheets.grid import Tab, too_many_rows
from rulelang.sheets.workbook import COMPOUND_MAGIC, ZIP_MAGIC, read_workbook


def read_tabs(data: bytes, file: str) -> list[Tab]:
    """Goes by the content first, since a workbook is often saved under the name of the CSV that it came from."""
    if data.startswith((ZIP_MAGIC, COMPOUND_MAGIC)) or file.casefold().endswith((".xlsx", ".ods")):
        tabs = read_workbook(data, file)
    else:
        tabs = [read_delimited(data, file)]
    if sum(len(tab.rows) for tab in tabs) > limits.SHEET_ROWS:
        raise too_many_rows(file)
    return tabs
