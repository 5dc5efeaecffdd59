"""Where each card goes on each page. Lengths are in millimetres, from the top left."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from attrs import evolve, frozen

from rulelang.cards.card import Card
from rulelang.diagnostics import UsageError

SIZES = {"poker": (63.5, 88.9), "bridge": (57.15, 88.9), "mini": (44.45, 63.5), "tarot": (69.85, 120.65)}
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MARGIN = 5.0
"""What a home printer cannot reach."""
_MARK_GAP, _MARK_LENGTH = 1.0, 5.0

Line = tuple[float, float, float, float]


@frozen
class Look:
    """How one card is drawn."""

    size: tuple[float, float] = SIZES["poker"]
    bleed: float = 0.0
    low_ink: bool = False

    @property
    def outer(self) -> tuple[float, float]:
        return self.size[0] + 2 * self.bleed, self.size[1] + 2 * self.bleed


@frozen
class Paper:
    size: tuple[float, float] = PAPERS["a4"]
    marks: bool = True
    backs: bool = False
    flip: Literal["long", "short"] = "long"
    """The edge that the printer turns the sheet on."""
    shift: tuple[float, float] = (0.0, 0.0)
    """How far right and down the backs are moved, for a printer whose two sides do not meet."""


class Spot(NamedTuple):
    card: Card
    side: Literal["front", "back"]
    x: float
    y: float
    """Of its centre."""
    angle: int = 0


@frozen
class Page:
    size: tuple[float, float]
    spots: Sequence[Spot]
    marks: Sequence[Line] = ()


@frozen
class _Grid:
    columns: int
    rows: int
    cell: tuple[float, float]
    corner: tuple[float, float]
    angle: int

    @property
    def count(self) -> int:
        return self.columns * self.rows

    def centre(self, at: int) -> tuple[float, float]:
        row, column = divmod(at, self.columns)
        return self.corner[0] + (column + 0.5) * self.cell[0], self.corner[1] + (row + 0.5) * self.cell[1]


def _centred(cell: tuple[float, float], paper: tuple[float, float], angle: int) -> _Grid:
    columns, rows = (int((whole - 2 * MARGIN) // part) for whole, part in zip(paper, cell, strict=True))
    return _Grid(columns, rows, cell, ((paper[0] - columns * cell[0]) / 2, (paper[1] - rows * cell[1]) / 2), angle)


def _grid(look: Look, paper: Paper) -> _Grid:
    """Cards stand upright, unless laying them on their side saves a fifth of the paper."""
    upright, lying = _centred(look.outer, paper.size, 0), _centred(look.outer[::-1], paper.size, 90)
    grid = lying if lying.count >= 1.25 * upright.count else upright
    if not grid.count:
        raise UsageError("a card of this size does not fit on the paper")
    return grid


def _marks(grid: _Grid, bleed: float) -> list[Line]:
    """A tick in the margin at both ends of every cut."""
    (left, top), (width, height) = grid.corner, grid.cell
    right, bottom = left + grid.columns * width, top + grid.rows * height
    xs = {round(left + at * width + edge, 3) for at in range(grid.columns) for edge in (bleed, width - bleed)}
    ys = {round(top + at * height + edge, 3) for at in range(grid.rows) for edge in (bleed, height - bleed)}
    near, far = _MARK_GAP, _MARK_GAP + _MARK_LENGTH
    lines = [(x, y + way * near, x, y + way * far) for x in sorted(xs) for y, way in ((top, -1), (bottom, 1))]
    return lines + [(x + way * near, y, x + way * far, y) for y in sorted(ys) for x, way in ((left, -1), (right, 1))]


def back_of(card: Card, x: float, y: float, angle: int = 0) -> Spot:
    return Spot(card.reverse, "front", x, y, angle) if card.reverse else Spot(card, "back", x, y, angle)


def _behind(spot: Spot, paper: Paper) -> Spot:
    """The sheet turns over, so the back is at the mirror image of its front, with its head at the same edge."""
    (width, height), (right, down) = paper.size, paper.shift
    if paper.flip == "long":
        return back_of(spot.card, width - spot.x + right, spot.y + down, -spot.angle % 360)
    return back_of(spot.card, spot.x + right, height - spot.y + down, (180 - spot.angle) % 360)


def one_sided(cards: Sequence[Card]) -> Iterator[Card]:
    """With no backs, a side that would have been one is a card of its own."""
    for card in cards:
        yield card
        if card.reverse and card.reverse.front:
            yield evolve(card.reverse, copies=card.copies)


def paper_pages(cards: Sequence[Card], look: Look, paper: Paper) -> list[Page]:
    grid = _grid(look, paper)
    marks = _marks(grid, look.bleed) if paper.marks else []
    copies = [card for card in (cards if paper.backs else one_sided(cards)) for _ in range(card.copies)]
    pages = []
    for first in range(0, len(copies), grid.count):
        some = copies[first : first + grid.count]
        fronts = [Spot(card, "front", *grid.centre(at), grid.angle) for at, card in enumerate(some)]
        pages.append(Page(paper.size, fronts, marks))
        if paper.backs:
            pages.append(Page(paper.size, [_behind(spot, paper) for spot in fronts]))
    return pages
