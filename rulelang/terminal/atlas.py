"""A game's map: distances on it, and a drawing of it from the `x` and `y` hints."""

from __future__ import annotations

from rich.style import Style
from rich.text import Text

from rulelang.engine.views import Json
from rulelang.terminal import table, wording
from rulelang.terminal.screen import Screen

_MOST_DRAWN = 300
_BRAILLE = ((1, 8), (2, 16), (4, 32), (64, 128))
"""Paths are drawn in the dots of braille signs, four by two to a letter."""
_Cells = dict[tuple[int, int], tuple[str, Style]]


def neighbours(view: Json) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {space["name"]: [] for space in view["spaces"]}
    for one, other in view["paths"]:
        found[one].append(other)
        found[other].append(one)
    return found


def distances(view: Json, start: str) -> dict[str, int]:
    near, found, todo = neighbours(view), {start: 0}, [start]
    for name in todo:
        todo += (fresh := [other for other in near[name] if other not in found])
        found |= dict.fromkeys(fresh, found[name] + 1)
    return found


def errands(view: Json, seat: int) -> dict[str, dict[str, int]]:
    """The spaces that a seat's own cards name, each with its distance from everywhere."""
    spaces = {space["name"] for space in view["spaces"]}
    cards = [card for zone in view["players"][seat]["zones"] for card in zone["pieces"] if card["name"] is not None]
    values = [value for card in cards for value in (card["printed"] | card["fields"]).values()]
    named = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return {name: distances(view, name) for name in named if isinstance(name, str) and name in spaces}


def show_map(screen: Screen, view: Json) -> None:
    spaces, here = view["spaces"], table.whereabouts(view)
    if not spaces:
        screen.note("This game has no map.")
        return
    if len(spaces) <= _MOST_DRAWN and all({"x", "y"} <= space["hints"].keys() for space in spaces):
        for row in _drawing(view, screen.width, here):
            screen.show(row)
        screen.show()
        spaces = [space for space in spaces if wording.filled(space) or space["name"] in here]
    near = neighbours(view)
    rows = []
    for space in spaces:
        parts = [wording.name_of(thing) for thing in here.get(space["name"], [])] + [wording.summary(space)]
        parts += [Text(f"next to {', '.join(near[space['name']])}", "dim")] * bool(near[space["name"]])
        rows.append((wording.name_of(space), Text(wording.DOT).join(filter(None, parts))))
    table.columns(screen, rows, "")


def _drawing(view: Json, width: int, here: dict[str, list[Json]]) -> list[Text]:
    spaces = view["spaces"]
    xs, ys = ([space["hints"][axis] for space in spaces] for axis in "xy")
    across = min(width - 6, 12 * (len(set(xs)) - 1))
    down = min(26, 2 * (len(set(ys)) - 1))
    spots = {
        space["name"]: (
            (y - min(ys)) * down // max(1, max(ys) - min(ys)),
            2 + (x - min(xs)) * across // max(1, max(xs) - min(xs)),
        )
        for space, x, y in zip(spaces, xs, ys, strict=True)
    }
    labels: _Cells = {}
    for space in sorted(spaces, key=lambda space: len(space["name"])):
        things = here.get(space["name"], [])
        label = space["name"] + "".join(f"[{thing['name']}]" if "title" in thing else "*" for thing in things)
        style = wording.style_of(space, bold=bool(things))
        spots[space["name"]] = _place(labels, label[: width // 3], style, spots[space["name"]], width)
    dots: dict[tuple[int, int], int] = {}
    for one, other in view["paths"]:
        (top, left), (bottom, right) = spots[one], spots[other]
        steps = max(4 * abs(bottom - top), 2 * abs(right - left), 1)
        for step in range(steps):
            y, x = 4 * top + 2 + 4 * (bottom - top) * step // steps, 2 * left + 1 + 2 * (right - left) * step // steps
            dots[y // 4, x // 2] = dots.get((y // 4, x // 2), 0) | _BRAILLE[y % 4][x % 2]
    cells = {spot: (chr(0x2800 + bits), Style(dim=True)) for spot, bits in dots.items()} | labels
    rows = []
    for row in range(min(r for r, _ in cells), max(r for r, _ in cells) + 1):
        rows.append(line := Text.assemble(*(cells.get((row, column), " ") for column in range(width))))
        line.rstrip()
    return rows


def _place(cells: _Cells, label: str, style: Style, spot: tuple[int, int], width: int) -> tuple[int, int]:
    """Writes a label as near its spot as there is room, and gives its middle."""
    left = max(0, min(spot[1] - len(label) // 2, width - len(label)))
    rows = (spot[0] + side * away for away in range(_MOST_DRAWN) for side in (-1, 1))
    row = next(row for row in rows if all((row, left + at) not in cells for at in range(-1, len(label) + 1)))
    cells |= {(row, left + at): (sign, style) for at, sign in enumerate(label)}
    return row, left + len(label) // 2
