"""Checks the display hints that say what players call things, and what the story leaves out."""

from __future__ import annotations

from rulelang.check import names
from rulelang.check.context import Context, Problem
from rulelang.check.table import constant
from rulelang.diagnostics import suggest
from rulelang.forms import nodes as ir
from rulelang.forms.program import Display
from rulelang.model import types as ty
from rulelang.syntax import tree as t


def story_hint(c: Context, kind: ty.Kind, display: Display, hint: t.Label | t.Quiet) -> None:
    if isinstance(hint, t.Quiet):
        display.quiet.update(name.text for name in hint.names if _is_there(c, kind, name, ("phase", "step")))
    elif _is_there(c, kind, hint.name, ("phase", "step", "action", "rule", "value")):
        if not (text := " ".join(constant(c, hint.text, ty.TEXT).value.split())):
            raise Problem("this label is empty", hint.text.span, f"to leave it out, write `hide {hint.name.text}`")
        display.labels[hint.name.text] = text


def _is_there(c: Context, kind: ty.Kind, name: t.Name, sorts: tuple[str, ...]) -> bool:
    """A variant may take away what an earlier file names, without a word about its hints."""
    others: dict[str, object] = {}
    if kind is ty.TABLE:
        others = {**{r.name: r for r in c.program.routines.values() if r.sort in sorts}, **c.program.dice}
    if names.member(c, ir.Const(kind, None), name, narrower=True):
        return True
    if name.text in others:
        c.refer(name.span, others[name.text])
        return True
    if kind is ty.TABLE and name.text == "round_number":
        return True
    if c.layers.get(name.span.source, 0) < max(c.layers.values(), default=0):
        return False
    what = f"the game has no field, zone, die, {', '.join(sorts[:-1])} or {sorts[-1]}"
    what = what if kind is ty.TABLE else f"{kind} has no field or zone"
    raise Problem(f"{what} `{name.text}`", name.span, suggest(name.text, [*names.member_names(c, kind), *others]))
