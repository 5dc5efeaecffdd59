"""Finds a tab's header, and cuts what is under it into rows by column."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import frozen

from rulelang import limits
from rulelang.diagnostics import Diagnostic, Label, suggest
from rulelang.sheets.grid import Cell, Tab, fold

HEADER_WITHIN = 50
"""Rows of title and notes that may stand above the header."""
COLUMNS = ("name", "kind", "side_of", "copies", "text", "abilities", "picture", "back", "home")
"""The columns that every kind has."""
_NOTES = ("#", "_", "//")


def heading(text: str) -> str:
    return fold(text.strip(" :*"))


@frozen
class Row:
    cells: dict[str, Cell]
    """By column, the empty ones too."""

    def get(self, column: str) -> Cell | None:
        """The cell, if there is something in it."""
        cell = self.cells.get(column)
        return cell if cell and cell.value != "" else None


def find_header(tab: Tab, known: dict[str, str]) -> int | None:
    """Of the first rows with a cell `name`, the one with the most known headings."""
    best, most = None, 0
    for number in sorted(tab.rows)[:HEADER_WITHIN]:
        found = {heading(value) for value in tab.rows[number].values() if isinstance(value, str)}
        if "name" in found and len(found & known.keys()) > most:
            best, most = number, len(found & known.keys())
    return best


def _columns(tab: Tab, header: int, known: dict[str, str], report: list[Diagnostic]) -> dict[str, int]:
    columns: dict[str, int] = {}
    unknown: list[Cell] = []
    for at in sorted(tab.rows[header]):
        cell = tab.cell(header, at)
        column = cell.text if cell.text in known.values() else known.get(heading(cell.text))
        if column is None:
            unknown += [] if cell.text.startswith(_NOTES) else [cell]
        elif column in columns:
            first = Label(tab.cell(header, columns[column]).span, "the first")
            report.append(Diagnostic(f"there are two columns `{column}`", cell.span, "keep one", (first,)))
        else:
            columns[column] = at
    for cell in unknown[: max(0, limits.ERRORS - len(report))]:
        hint = suggest(heading(cell.text), known.values(), "if it holds notes, start its heading with #")
        report.append(cell.warning(f"the column `{cell.text}` is not a field of any kind, so it is not read", hint))
    return columns


def rows_under(tab: Tab, header: int, known: dict[str, str], report: list[Diagnostic]) -> Iterator[Row]:
    """`known` gives the column for each folded heading. Faults of the layout go to `report`."""
    columns = _columns(tab, header, known, report)
    headed = set(tab.rows[header])
    for number in sorted(tab.rows):
        values = tab.rows[number]
        if number <= header or values == tab.rows[header]:
            continue
        if len(values) == 1 and tab.cell(number, min(values)).text.startswith(("# ", "//")):
            continue
        if heading(tab.cell(number, columns["name"]).text) == "name":  # another table, under the first
            header, headed, columns = number, set(values), _columns(tab, number, known, report)
            continue
        strays = [at for at in values if at not in headed]
        if strays and tab.widths and strays[-1] >= tab.widths[header]:
            message = "this row has more cells than the header"
            report += tab.cell(number, strays[-1]).error(message, "put quotes round a cell with commas").diagnostics
            continue
        for at in strays[:1]:
            message = "this column has no heading, so it is not read"
            report.append(tab.cell(number, at).warning(message, "if it holds notes, give it the heading #"))
        headed.update(strays)
        if any(at in values for at in columns.values()):
            yield Row({column: tab.cell(number, at) for column, at in columns.items()})
