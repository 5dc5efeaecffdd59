"""Runs the tables that Lark makes of the grammar. Lark's own loop cannot look ahead, and is slower."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import lark
from lark.parsers.lalr_analysis import Shift

from rulelang.syntax.lexer import Token

Reduction = tuple[int, str, Callable[[list[Any]], Any] | None]
"""How many parts it takes, the rule that it makes, and what builds its value, or None to pass one part on."""


class _Row(dict[str, Any]):
    """What one state does with each symbol: the next state, a Reduction or None. Filled in as it is used."""

    def __init__(self, actions: dict[str, Any], callbacks: dict[Any, Any]) -> None:
        self.actions, self.callbacks = actions, callbacks

    def __missing__(self, symbol: str) -> int | Reduction | None:
        action, target = self.actions.get(symbol, (Shift, None))
        if action is not Shift:
            size = len(target.expansion)
            passes = size == 1 and target.options.expand1 and not target.alias and not target.options.empty_indices
            target = size, str(target.origin.name), None if passes else self.callbacks[target]
        found: int | Reduction | None = target
        self[symbol] = found
        return found


class Tables:
    def __init__(self, parser: lark.Lark, start: str) -> None:
        made = parser.parse_interactive(start=start).parser_state.parse_conf
        self.rows = {state: _Row(actions, made.callbacks) for state, actions in made.states.items()}
        self.start, self.end = made.start_state, made.end_state
        self.passed: dict[tuple[int, int, str], int] = {}
        """The state after each run of reductions that only pass a value on, as from a name up to an expression."""


class Machine:
    """One parse."""

    def __init__(self, tables: Tables) -> None:
        self.rows, self.passed, self.end = tables.rows, tables.passed, tables.end
        self.states = [tables.start]
        self.values: list[Any] = []

    def push(self, token: Token) -> bool:
        """False if the token does not fit, which leaves the states as they were. `$END` leaves one value."""
        rows, passed, states, values, terminal = self.rows, self.passed, self.states, self.values, token[0]
        step = rows[states[-1]][terminal]
        before = states if type(step) is int else states[:]
        while type(step) is tuple:
            size, rule, build = step
            if build is None:
                key = states[-2], states[-1], terminal
                state = states[-1] = passed.get(key) or self._pass_on(*key)
            else:
                first = len(values) - size
                values[first:] = (build(values[first:]),)
                state = rows[states[first]][rule]
                states[first + 1 :] = (state,)
            if state == self.end and terminal == "$END":
                return True
            step = rows[state][terminal]
        if step is None:
            self.states = before
            return False
        states.append(step)
        values.append(token)
        return True

    def _pass_on(self, below: int, top: int, terminal: str) -> int:
        state = top
        while type(step := self.rows[state][terminal]) is tuple and step[2] is None:
            state = self.rows[below][step[1]]
        self.passed[below, top, terminal] = state
        return state

    def takes(self, *terminals: str) -> bool:
        """Whether the terminals could come next. A row alone says so too often, so follow its reductions."""
        rows, states = self.rows, self.states
        for terminal in terminals:
            step = rows[states[-1]][terminal]
            if type(step) is tuple:
                states = states[:]
                while type(step) is tuple:
                    kept = len(states) - step[0]
                    state = rows[states[kept - 1]][step[1]]
                    states[kept:] = (state,)
                    step = rows[state][terminal]
            if step is None:
                return False
            if len(terminals) > 1:
                states = [*states, step]
        return True

    def next_terminals(self) -> list[str]:
        return [symbol for symbol in self.rows[self.states[-1]].actions if symbol.isupper() and self.takes(symbol)]
