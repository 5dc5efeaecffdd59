"""A language in which a tabletop game is pure data, and one engine that runs any such game."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rulelang.diagnostics import RulelangError
    from rulelang.engine import Game, Move, State
    from rulelang.loading import load

__all__ = ["Game", "Move", "RulelangError", "State", "load"]

_HOMES = {"Game": "engine", "Move": "engine", "State": "engine", "RulelangError": "diagnostics", "load": "loading"}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that the command line starts at once."""
    if name not in _HOMES:
        raise AttributeError(f"module 'rulelang' has no attribute {name!r}")
    return getattr(importlib.import_module(f"rulelang.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
