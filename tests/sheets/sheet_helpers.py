"""A small game with every sort of card, and ways to lay a sheet over it."""

import io
import zipfile
from xml.sax.saxutils import escape

import pytest
import xlsxwriter

from rulelang.cards.listing import describe
from rulelang.diagnostics import RulelangError
from rulelang.loading import Bundle, check_bundle

GAME = """
game "Camp":
    players 2

setting bonus = 2
enum Faction: wolves, night_crows
enum Rank: low, high
zone pile of Unit, seen by all

kind Unit:
    cost = 1
    tired = false
    faction: Faction
    allies: list of Faction
    rival: Unit
    home = pile
    works in pile
Scout is a kind of Unit:
    reach = bonus
kind Token:
    faction: Faction
    rank: Rank
    worth = 0

value income() = 1
rule pay(amount: Number): say "{amount}"
phase game: pay(income())

ability Looter(n) of Unit: "Loots {n}."
    modify income() + n
ability Tough of Unit: "Is tough."
    cannot pay(99)

Scout "Lookout":
    faction: wolves
    copies: 3
    Looter 1
Unit "Guard", "Sentry":
    cost: 2
Unit "Banker":
    text: "Pays {bonus} more."
    Tough
    instead of pay(amount) if amount > 5:
        # a comment inside
        if amount > 9: nothing
        otherwise:
            as usual(amount + bonus)
Unit "Squire":
    cost: bonus + 1
    allies: [wolves, night_crows]
    rival: "Banker"
    side Unit "Knight":
        Looter 3
Token "{rank} {faction}" for each faction in Faction, rank in Rank
"""


def read(data, name="deck.csv", game=GAME, settings=None):
    data = data.encode() if isinstance(data, str) else data
    return check_bundle(Bundle("camp.rules", (), (name,), {"camp.rules": game}, {name: data}), settings)


def cards(data, name="deck.csv", **options):
    return {face.name: describe(face) for face in read(data, name, **options).program.faces.values()}


def told(diagnostics):
    return [(d.span.source.name, f"{d.message}; {d.hint}") for d in diagnostics]


def errors(data, name="deck.csv"):
    """Each error's place, and its message with its hint."""
    with pytest.raises(RulelangError) as caught:
        read(data, name)
    return told(d for d in caught.value.diagnostics if d.severity == "error")


def warnings(data, name="deck.csv"):
    return told(read(data, name).warnings)


def xlsx(tabs, finish=None):
    out = io.BytesIO()
    book = xlsxwriter.Workbook(out, {"in_memory": True, "default_date_format": "d-mmm"})
    for title, rows in tabs.items():
        sheet = book.add_worksheet(title)
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    if finish:
        finish(sheet)
    book.close()
    return out.getvalue()


def zipped(parts):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return out.getvalue()


def edited(workbook, part, old, new):
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts[part]
    return zipped(parts | {part: parts[part].replace(old, new)})


def ods_cell(value):
    """A string that starts with `<` is taken as XML."""
    if isinstance(value, str) and value.startswith("<"):
        return value
    if isinstance(value, str):
        return f'<table:table-cell office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'
    return f'<table:table-cell office:value-type="float" office:value="{value}"/>'


def ods(title, rows, repeat_last=1, manifest=""):
    repeats = [1] * (len(rows) - 1) + [repeat_last]
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{times}">{"".join(map(ods_cell, row))}</table:table-row>'
        for row, times in zip(rows, repeats, strict=True)
    )
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="{title}">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest:manifest>{manifest}</manifest:manifest>",
            "content.xml": content,
        }
    )
