"""What the `whenever`s and endings read. While none of it changes, they need not be tested again."""

from __future__ import annotations

from attrs import Factory, define

from rulelang.lower.analysis import callees, tested
from rulelang.model import ir, slots
from rulelang.model.program import Program
from rulelang.model.table import Field

_RUNNING = ("enclosing(", "uses(")
_QUIET = (
    "push(", "leave(", "hold(", "release(", "use(", "forget_uses(", "end_later(", "note_ran(", "keep_options(",
    "fire(", "replace(", "whenever(", "launch(", "s.fns[", "offer(", "present(", "pick_set(", "{0}.append(", "roll(",
    "pick_random(", "finish(", "note_calm(",
)  # fmt: skip
"""The engine's effects that change nothing that a value can read, but through the rules that they run."""
_PASSING = ("next_turn(", "end(", "end_pending(", f"v[{slots.CURRENT}] =")
_TURNS = tuple(f"v[{slot}]" for slot in (slots.CURRENT, slots.TURN, slots.ROUND, slots.IN_EXTRA_TURN))


@define
class Watched:
    fields: set[Field] = Factory(set)
    turns: bool = False
    """Whose turn it is, or which."""

    def is_stirred_by(self, template: str) -> bool:
        return self.turns if template.startswith(_PASSING) else not template.startswith(_QUIET)


def _guards(program: Program) -> list[ir.Proc]:
    found = {
        guard
        for face in program.faces.values()
        for works, ability in [(face.works, None), *((works, hook.ability) for hook, _, works in face.hooks)]
        for guard in program.guards(works, ability)
    }
    found.update(guard for ability in program.abilities.values() for guard in program.guards(ability.works, ability))
    return [program.proc(index) for index in found]


def watched(program: Program) -> Watched | None:
    """None if there is nothing to test, or if the answer depends on which rules are running."""
    if not program.settle:
        return None
    seen = {*_guards(program), *(hook.test for hook in program.whenever.hooks if hook.test)}
    todo: list[list[ir.Stmt]] = [[ir.Do(span, condition) for _, condition, span in program.endings]]
    todo += [proc.body for proc in seen]
    found = Watched()
    while todo:
        body = todo.pop()
        if any(isinstance(node, ir.Affords) and len(node.costs) > 1 for node in ir.walk(body)):
            return None
        for node in tested(body):
            if isinstance(node, ir.Get):
                found.fields.add(node.field)
            elif isinstance(node, ir.Prim):
                if any(mark in node.template for mark in _RUNNING):
                    return None
                found.turns |= any(mark in node.template for mark in _TURNS)
            new = {callee for callee in callees(program, node) if callee} - seen
            seen |= new
            todo += [proc.body for proc in new]
    return found
