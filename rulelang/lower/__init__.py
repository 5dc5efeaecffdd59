"""Typed program to Game: weaves the hooks in, lays out the state, and compiles each function when first called."""

from __future__ import annotations

import functools

from rulelang.engine import Game
from rulelang.lower.analysis import analyse
from rulelang.lower.build import LazyBuild
from rulelang.lower.layout import Layout
from rulelang.lower.weave import weave
from rulelang.model.program import Program

__all__ = ["lower"]


def lower(program: Program) -> Game:
    """Finishes the program in place, so a program is lowered once."""
    weave(program)
    layout = Layout(program)
    analysis = functools.cache(functools.partial(analyse, program))
    return Game(program, layout.table, lambda purpose: LazyBuild(program, analysis(), purpose))
