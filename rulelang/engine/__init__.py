"""Runs a lowered game: a Game starts States, and a State takes moves."""

from rulelang.engine.game import Game
from rulelang.engine.state import State
from rulelang.model.verbs import Move

__all__ = ["Game", "Move", "State"]
