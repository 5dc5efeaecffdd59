"""The parts of a book that are lists: what is in the box, keywords, cards, settings and house rules."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from rulelang.book.manuscript import Manuscript
from rulelang.book.model import Entry, heading, spaced
from rulelang.cards.listing import is_printed, paragraphs
from rulelang.forms.program import Program
from rulelang.markup import Keyword, Markup
from rulelang.model import types as ty
from rulelang.model.table import Face
from rulelang.outline.changes import Change, changes
from rulelang.syntax import tree as t
from rulelang.wording import sentence, series, spell, words

MOST_CARDS = 120
"""With more designs than this, the cards are left to speak for themselves."""
_SIGHTS = {
    "seen by all": "Open to all",
    "shows top": "Only the top is seen",
    "seen by owner": "Seen only by its owner",
    "seen by others": "Seen by all but its owner",
    "seen by nobody": "Face down",
}
_VERBS = {"add": "New", "remove": "Removed", "replace": "Replaced", "change": "Changed", "move": "Moved"}


def _hidden(program: Program, kind: ty.Kind) -> set[str]:
    return {name for own, display in program.displays.items() if kind.is_a(own) for name in display.hidden}


def _fronts(program: Program) -> dict[ty.Kind, list[Face]]:
    found: dict[ty.Kind, list[Face]] = {}
    for face in program.faces.values():
        if face.kind.is_a(ty.PIECE) and not face.is_side:
            found.setdefault(face.kind, []).append(face)
    return found


def box(program: Program) -> Iterator[Entry]:
    """What the declarations alone tell."""
    if counts := [f"{spaced(k.name)}\xa0×{sum(f.copies for f in faces)}" for k, faces in _fronts(program).items()]:
        yield Entry("In the box", ", ".join(counts), sort="row")
    for die in program.dice.values():
        yield Entry(f"The {program.label(die.name)}", faces_of(die.faces), sort="row", name=die.name)
    hidden = _hidden(program, ty.PLAYER)
    if kept := [program.label(name, ty.PLAYER) for name in program.fields.get(ty.PLAYER, {}) if name not in hidden]:
        yield Entry("Each player has", ", ".join(kept), sort="row")
    for sight, title in _SIGHTS.items():
        places = []
        for kind, whose in ((ty.TABLE, ""), (ty.PLAYER, "each player's ")):
            own = program.zones.get(kind, {}).items()
            if names := [n for n, z in own if z.sight == sight and z.span and n not in _hidden(program, kind)]:
                places.append(whose + series(program.label(name, kind) for name in names))
        if places:
            yield Entry(title, "; ".join(places), sort="row")


def faces_of(faces: tuple[object, ...]) -> str:
    if isinstance(low := faces[0], int) and len(faces) > 2 and faces == tuple(range(low, low + len(faces))):
        return f"{low} to {faces[-1]}"
    return ", ".join(spaced(face) + f" ×{n}" * (n > 1) for face, n in Counter(map(spell, faces)).items())


def keywords(manuscript: Manuscript) -> Iterator[Entry]:
    """Each ability whose name a player can meet, with X, Y and Z for the numbers that a card fills in."""
    program, markup = manuscript.program, Markup.of(manuscript.program)
    held = [(ability, face.own_text) for face in program.faces.values() for ability, _ in face.abilities]
    unnamed = {ability for ability, _ in held if not markup.abilities} - {a for a, own_text in held if not own_text}
    for node in sorted(manuscript.catalogue.of(t.Ability), key=lambda found: found.name.casefold()):
        ability = program.abilities[node.name]
        amounts = dict(zip((param.name for param in ability.params if param.type is ty.NUMBER), "XYZ", strict=False))
        letters = {param.name: amounts.get(param.name, f"[{words(param.name)}]") for param in ability.params}
        text = Keyword(ability.name, ability.text, (), program.figures | letters).filled(ability.name)
        number, more = manuscript.description(node.node)
        manuscript.told.add(node.node)
        if (text := f"{markup.words(text)} {more}".strip()) and (more or ability not in unnamed):
            yield Entry(" ".join([spaced(ability.name), *letters.values()]), text, number, "row", ability.name)


def cards(program: Program) -> Iterator[Entry]:
    """Those that have text, by kind."""
    kinds = {kind: [f for f in faces if f.text or f.abilities] for kind, faces in _fronts(program).items()}
    if sum(map(len, kinds.values())) > MOST_CARDS:
        return
    markup = Markup.of(program)
    for kind, faces in kinds.items():
        if rows := [_card(program, markup, side) for face in faces for side in (face, *face.sides)]:
            yield Entry(sentence(spaced(kind.name)), sort="part", within=rows)


def _card(program: Program, markup: Markup, face: Face) -> Entry:
    hidden = _hidden(program, face.kind)
    shown = [(field.name, value) for field, value in face.values.items() if is_printed(field, face)]
    facts = [spaced(name) + f" {spell(value)}" * (value is not True) for name, value in shown if name not in hidden]
    facts += ["the other side of the card above"] if face.is_side else [f"{face.copies} copies"] * (face.copies > 1)
    text = markup.card_words(face) if markup else " ".join(f"{a} {b}".strip() for a, b in paragraphs(face))
    notes = [sentence(markup.words(", ".join(facts))) + "."] * bool(facts)
    return Entry(face.name, text, sort="row", name=face.name, notes=notes)


def settings(manuscript: Manuscript) -> Iterator[Entry]:
    for found in manuscript.catalogue.of(t.Setting):
        number, text = manuscript.description(found.node)
        manuscript.told.add(found.node)
        title = f"{heading(found.name)}: {spaced(manuscript.program.figures[found.name])}"
        yield Entry(title, text, number, "row", found.name)


def house_rules(manuscript: Manuscript, entries: dict[str, Entry]) -> Iterator[Entry]:
    """What each variant, sheet and setting changes. That is also noted at those of the `entries` that it touches."""
    layers = {layer.title: layer.description for layer in manuscript.origin.assembly.layers[1:]}
    nodes = {item.span.place: item for item in manuscript.items if manuscript.layer(item)}
    shown = [change for change in changes(manuscript.catalogue) if change.is_for_players]
    for source, group in groupby(shown, lambda change: change.source):
        title = "At this table" if source == "--set" else source
        part = Entry(title, manuscript.program.filled(layers.get(source, "")), sort="part")
        for change in group:
            node = nodes.get(change.place)
            part.within.append(entry := _change(manuscript, change, node))
            hooked = node.event.name.text if isinstance(node, t.Trigger | t.Cannot | t.Modify) else ""
            if touched := entries.get(change.name if change.verb == "change" else hooked):
                touched.notes.append(f"House rule, {title}: {entry.text}")
        yield part


def _change(manuscript: Manuscript, change: Change, node: t.Node | None) -> Entry:
    is_card = change.sort in ("card", "side")
    said = [change.description, *(f"{line.rstrip('.')}." for line in change.said if line), change.text]
    if change.verb == "set":
        before, after = (spaced(value.strip('"')) for value in (change.before, change.after))
        said.insert(0, f"{sentence(after)}, in place of {before}.")
    elif change.verb == "remove" and not change.description:
        said.append("This is not used.")
    elif is_card and change.verb != "change":
        said.insert(0, f"{_VERBS[change.verb]} card.")
    elif not any(said):
        lines = spaced(" ".join((change.after or f"no longer {change.before}").split()))
        said.append((node and manuscript.paraphrase.of(node)) or f"{_VERBS[change.verb]}: {lines}.")
    title = change.name if is_card else "" if change.sort in ("hook", "game") else heading(change.name)
    number = change.number or (manuscript.description(node).number if node else "")
    return Entry(title, " ".join(filter(None, said)), number)
