"""Warns of a card that a variant has made say one thing and do another."""

from __future__ import annotations

from rulelang.diagnostics import Label
from rulelang.syntax import tree as t
from rulelang.variants.definitions import CARDS, shape
from rulelang.variants.draft import Draft, Edit

_BEHAVIOUR = (t.Use, t.Hook, t.Routine, t.Works)


def own_text(card: t.Node | None) -> t.Property | None:
    members = card.members if isinstance(card, CARDS) else ()
    return next((m for m in members if isinstance(m, t.Property) and m.name.text == "text"), None)


def _behaviour(node: t.Node | None) -> object:
    return shape(tuple(m for m in getattr(node, "members", ()) if isinstance(m, _BEHAVIOUR)))


def warn_of_stale_texts(draft: Draft) -> None:
    edits = [edit for edit in draft.edits if edit.layer is draft.layer and edit.before is not edit.after]
    reworded = {e.subject for e in edits if isinstance(e.after, t.Property) and e.after.name.text == "text"}
    altered: dict[str, Edit] = {}
    abilities: dict[str, Edit] = {}
    for edit in edits:
        if not edit.whole and isinstance(edit.after or edit.before, _BEHAVIOUR):
            (abilities if edit.sort == "ability" else altered).setdefault(edit.subject, edit)
        elif edit.verb == "replace" and _behaviour(edit.before) != _behaviour(edit.after):
            if edit.sort == "ability":
                abilities[edit.subject] = edit
            elif shape(own_text(edit.before)) == shape(own_text(edit.after)):
                altered[edit.subject] = edit
    for found in draft.definitions(*CARDS) if altered or abilities else ():
        assert isinstance(found.node, CARDS)
        uses = [abilities[m.name.text] for m in found.node.members if isinstance(m, t.Use) and m.name.text in abilities]
        cause = altered.get(found.name) or next(iter(uses), None)
        text = own_text(found.node)
        added = any(edit.verb == "add" and edit.after is found.node for edit in edits)
        if cause and text and found.name not in reworded and not added:
            hint = f'add `change {found.title}: text: "..."`'
            label = Label(text.span, "it still says this")
            draft.warn(f"what {found.title} does has changed, but its text has not", cause.span, hint, label)
