"""The moves of a decision, numbered, with what a player wants to know about each."""

from __future__ import annotations

from itertools import groupby

from rich.text import Text

from rulelang.engine import Move, State, views
from rulelang.engine.views import Json
from rulelang.replays.matching import passing
from rulelang.terminal import atlas, table, wording
from rulelang.terminal.screen import Screen

_MOST_ERRANDS = 3


def numbered(state: State) -> dict[int, Move]:
    """When the question is which number, each goes by itself, so that typing 3 never plays a 2."""
    moves = [move for move in state.whole_moves() if move.role not in ("skip", "done")]
    numbers = [move._args[0] for move in moves if len(move._args) == 1 and move._verb is moves[0]._verb]
    if moves and all(type(n) is int for n in numbers) and len(set(numbers)) == len(moves):
        return dict(zip(numbers, moves, strict=True))
    return dict(enumerate(state.offered, 1))


def show_menu(screen: Screen, state: State, view: Json) -> None:
    numbers = {move: str(number) for number, move in numbered(state).items()}
    width = max(map(len, numbers.values()))
    notes = _Notes(screen, state, view)
    rows = []
    for move, data in zip(state.offered, view["decision"]["moves"], strict=True):
        label = Text.assemble((f"{numbers.get(move, ''):>{width}} ", "bold cyan"), move)
        if move == passing(state):
            rows.append(((False, ""), label.append(" (Enter)", "dim"), Text()))
        else:
            note = notes.about(move, data["refs"])
            rows.append(((note.cell_len + label.cell_len > screen.width // 2 - 6, data["action"]), label, note))
    wordy = {action for (long, action), _, note in rows if long and note}
    for long, group in groupby(rows, key=lambda row: row[0][1] in wordy):
        pairs = [(label, note) for _, label, note in group]
        if long:
            table.columns(screen, pairs, " ")
        else:
            _side_by_side(screen, [Text("  ").join(filter(None, pair)) for pair in pairs])


def card_named(state: State, move: Move) -> Json | None:
    """The printed card that a move is about, when the view has it nowhere."""
    face = state.program.faces.get(move.removeprefix(f"{move._verb.text} ")) or state.program.faces.get(move)
    return face and views.printed(state, face)


def _side_by_side(screen: Screen, cells: list[Text]) -> None:
    width = max(cell.cell_len for cell in cells) + 3
    across = max(1, (screen.width + 2) // width)
    if sum(cell.cell_len + 3 for cell in cells) <= screen.width:
        screen.hang(" ", Text("   ").join(cells))
        return
    down = -(-len(cells) // across)
    for row in range(down):
        line = Text().join(Text.assemble(cell, " " * (width - cell.cell_len)) for cell in cells[row::down])
        line.rstrip()
        screen.hang(" ", line, 4)


class _Notes:
    def __init__(self, screen: Screen, state: State, view: Json) -> None:
        self.screen, self.state = screen, state
        self.things = {thing["ref"]: thing for thing in wording.everything(view)}
        self.spaces = {space["ref"] for space in view["spaces"]}
        self.here = table.whereabouts(view)
        self.errands = atlas.errands(view, view["actor"])

    def about(self, move: Move, refs: list[str]) -> Text:
        parts = []
        if not refs and (card := card_named(self.state, move)):
            parts.append(self._card(card))
        for ref in refs:
            thing = self.things[ref]
            if ref in self.spaces:
                parts += self._space(thing)
            elif "title" in thing:
                parts += [Text(thing["title"], "dim")] * (thing["title"] != ref)
            elif thing["name"]:
                parts.append(self._card(thing))
        return Text(wording.DOT).join(filter(None, parts))

    def _card(self, card: Json) -> Text:
        """Nothing for a card that is on the screen already, or whose name is all there is to it."""
        if self.screen.still_shows(card["name"]) or not (card["text"] or card["facts"] or card["zones"]):
            return Text()
        self.screen.remember(card["name"])
        return wording.summary(card)

    def _space(self, space: Json) -> list[Text]:
        name = space["name"]
        here = {name: [thing | {"title": thing["name"]} for thing in self.here.get(name, [])]}
        far = sorted((found[name], goal) for goal, found in self.errands.items() if name in found)[:_MOST_ERRANDS]
        ways = ", ".join(f"{steps} to {goal}" if steps else "your goal" for steps, goal in far)
        return [Text(", ").join(table.on_space(space, here)), Text(ways, "dim")]
