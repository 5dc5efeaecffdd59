"""`add step` and `move step`."""

from __future__ import annotations

from rulelang.diagnostics import Label
from rulelang.syntax import tree as t
from rulelang.variants.definitions import ROUTINES, Found, definitions, title_of
from rulelang.variants.draft import Draft, Repeated, fault
from rulelang.variants.leftovers import called


def add_step(draft: Draft, line: t.AddStep) -> None:
    name = line.name.text
    top, anchor = _anchor(draft, line.anchor)
    if olds := draft.named(name, t.Step, *ROUTINES):
        if draft.repeats((title_of(top), name), line):
            raise Repeated
        label = Label(olds[0].node.span, "it is defined here")
        raise fault(f"the game already has a `{name}`", line.name.span, "give this step another name", label)
    draft.claim((title_of(top) or str(top.span), name), line)
    step = t.Step(line.span, line.name, line.body)
    draft.swap(top, anchor, (step, anchor) if line.word == "before" else (anchor, step))
    draft.record("add", Found(name, step), None, step)


def move_step(draft: Draft, line: t.MoveStep) -> None:
    found = draft.find(line.name, "step", t.Step)
    step = found.node
    if any(inner.name == line.anchor.text for inner in definitions((step,))):
        raise fault(f"`{found.name}` cannot be moved into itself", line.anchor.span, "name a step outside it")
    _anchor(draft, line.anchor)
    draft.claim((found.address[0], f"the place of {found.name}"), line)
    draft.put(found)
    top, anchor = _anchor(draft, line.anchor)
    draft.swap(top, anchor, (step, anchor) if line.word == "before" else (anchor, step))
    draft.record("move", found, step, step)


def _anchor(draft: Draft, name: t.Name) -> tuple[t.Node, t.Node]:
    """The step of that name, or else the one call of the phase or rule of that name; with the item that holds it."""
    if not draft.named(name.text, t.Step):
        items = [item for item in draft.items if not isinstance(item, t.Scenario)]
        calls = [(item, node) for item in items for node in t.walk(item) if called(node) == name.text]
        if len(calls) == 1:
            return calls[0]
        if calls:
            hint = f"to act every time, write a hook: `before {name.text}:` or `after {name.text}:`"
            raise fault(f"`{name.text}` is not a step, and is called in {len(calls)} places", name.span, hint)
    found = draft.find(name, "step", t.Step)
    return found.top, found.node
