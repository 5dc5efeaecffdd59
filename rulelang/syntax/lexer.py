"""Text to words and signs, with the indentation made explicit. The parser decides which words are keywords."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rulelang import limits
from rulelang.diagnostics import Diagnostic, Source, Span

RESERVED = frozenset(
    [
        "and",
        "or",
        "not",
        "is",
        "in",
        "if",
        "then",
        "otherwise",
        "where",
        "true",
        "false",
        "none",
        "this",
        "me",
        "it",
        "can",
        "roll",
        "during",
        "total",
        "highest",
        "lowest",
        "each",
        "top",
        "let",
        "for",
        "repeat",
        "while",
        "stop",
        "nothing",
        "move",
        "shuffle",
        "reveal",
        "say",
        "try",
        "end",
        "step",
        "turns",
        "until",
        "require",
        "costs",
        "choose",
        "may",
        "do",
    ]
)
"""Words that never name a thing, since they begin or join statements and expressions. Actions may have these names."""

_TOKEN = re.compile(
    r"""[^\S\n]*(?:(?P<WORD>[^\W\d][\w\u0300-\u036f]*)|(?P<SIGN>[-+<>=!]=|[-+*/<>=:,.()\[\]])|(?P<NUMBER>[0-9]+(?!\w|\.\d))"""
    r"""|(?P<TEXT>"(?:[^"\\]|\\.)*")|(?P<END>\#.*|$)|(?P<BAD>.))"""
)
_THOUSANDS = re.compile(r"\b[0-9]{1,3}(?:,[0-9]{3})+\b")
_CONTINUES = {",", "=", "+", "and", "or"}
_CLOSERS = {"(": ")", "[": "]"}
_STRANGERS = {
    "“”„«»‘’'`": 'write plain double quotes: "',
    "–—−": "write a plain minus: -",
    "{}": "blocks are indented; braces belong only inside quotes",
    ";": "a block starts after `:`; put each statement on a line of its own",
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`",
    "%": "write remainder(a, b)",
    "×": "write *",
    "÷": "write /",
    "≥": "write >=",
    "≤": "write <=",
    "≠": "write `is not`",
}


class Token(NamedTuple):
    type: str
    value: str
    span: Span


class SyntaxFault(Exception):
    def __init__(self, message: str, span: Span, hint: str = "") -> None:
        self.diagnostic = Diagnostic(message, span, hint)


def scan(source: Source, number: int, start: int = 0, end: int | None = None) -> list[Token]:
    """The tokens of one line, or of a part of it."""
    line = source.lines[number - 1]
    tokens = []
    new = tuple.__new__  # a named tuple's own constructor would double the time
    for match in _TOKEN.finditer(line, start, len(line) if end is None else end):
        kind = match.lastgroup or "END"
        if kind == "END":
            break
        first, last = match.span(kind)
        span = new(Span, (source, number, first + 1, number, last + 1))
        if kind == "BAD":
            raise _stranger(line[first:], span, line[first - 1 : first].isalpha())
        if kind == "NUMBER" and line[first] == "0" and last - first == 3:
            _refuse_thousands(line, span)
        tokens.append(new(Token, (kind, line[first:last], span)))
        if len(tokens) > limits.LINE_TOKENS:
            raise _too_long(span)
    return tokens


def _refuse_thousands(line: str, span: Span) -> None:
    """A number such as 4,000 would otherwise be read as two."""
    for found in _THOUSANDS.finditer(line, max(0, span.column - 30), span.column + 30):
        if found.start() < span.column - 1 < found.end():
            whole = span._replace(column=found.start() + 1, end_column=found.end() + 1)
            raise SyntaxFault("a number has no comma", whole, f"write {found[0].replace(',', '')}")


def _too_long(span: Span) -> SyntaxFault:
    return SyntaxFault(f"this statement has more than {limits.LINE_TOKENS:,} words and signs", span, "split it")


def _stranger(rest: str, span: Span, in_word: bool) -> SyntaxFault:
    sign = rest[0]
    if sign == '"':
        return SyntaxFault("this text is never closed", span, 'add a closing " on this line')
    if in_word and re.match(r"['’]s\b", rest):
        return SyntaxFault("what belongs to something follows a dot", span, "write it as in `who.coins`")
    if dice := re.match(r"([0-9]{1,3})(d[0-9]{1,3})\b", rest):
        return SyntaxFault("dice are counted with `of`", span, f"write `roll {dice[1]} of {dice[2]}`")
    if sign in "0123456789":
        if re.match(r"\d+\.\d", rest):
            return SyntaxFault("numbers are whole", span, "leave out the fraction, or count in smaller units")
        return SyntaxFault("a name cannot start with a digit", span, "write a whole number, or start with a letter")
    hint = next((fix for signs, fix in _STRANGERS.items() if sign in signs), "remove it, or put it inside quotes")
    if not sign.isprintable():
        return SyntaxFault(f"there is an invisible character here, U+{ord(sign):04X}", span, "type this part again")
    return SyntaxFault(f"`{sign}` has no meaning here", span, hint)


class Line(NamedTuple):
    """A statement, which may have been written over several lines."""

    indent: str
    tokens: list[Token]
    fault: SyntaxFault | None = None


def lines(source: Source) -> Iterator[Line]:
    tokens: list[Token] = []
    brackets: list[Token] = []
    indent = ""
    for number, text in enumerate(source.lines, 1):
        stripped = text.lstrip()
        if not stripped or stripped[0] == "#":
            continue
        own = text[: len(text) - len(stripped)]
        if tokens and len(own) <= len(indent) and stripped[0] not in ")]":
            yield Line(indent, tokens, _unclosed(brackets))
            tokens, brackets = [], []
        if not tokens:
            indent = own
        try:
            for token in scan(source, number):
                tokens.append(token)
                if token.value in _CLOSERS:
                    brackets.append(token)
                    if len(brackets) > limits.NESTING:
                        raise SyntaxFault(
                            f"brackets are nested more than {limits.NESTING} deep", token.span, "use `let`"
                        )
                elif brackets and token.value in (")", "]"):
                    brackets.pop()
            if len(tokens) > limits.LINE_TOKENS:
                raise _too_long(tokens[-1].span)
        except SyntaxFault as fault:
            yield Line(indent, tokens, fault)
            tokens, brackets = [], []
            continue
        if not brackets and tokens[-1].value not in _CONTINUES:
            yield Line(indent, tokens)
            tokens = []
    if tokens:
        yield Line(indent, tokens, _unclosed(brackets))


def _unclosed(brackets: list[Token]) -> SyntaxFault | None:
    if not brackets:
        return None
    last = brackets[-1]
    return SyntaxFault("this bracket is never closed", last.span, f"add `{_CLOSERS[last.value]}`")


class Indenter:
    """Turns each line's indentation into the tokens that open and close blocks."""

    def __init__(self) -> None:
        self.levels = [0]
        self.tabs: bool | None = None

    def shift(self, indent: str, at: Span) -> list[str]:
        span = Span(at.source, at.line, 1, at.line, len(indent) + 1)
        if indent:
            if self.tabs is None:
                self.tabs = indent[0] == "\t"
            if indent.count("\t") != (len(indent) if self.tabs else 0):
                raise SyntaxFault("tabs and spaces are mixed", span, "indent the whole file with spaces")
        width = len(indent)
        if width > self.levels[-1]:
            if len(self.levels) > limits.NESTING:
                raise SyntaxFault(
                    f"blocks are nested more than {limits.NESTING} deep", at, "make a rule of the inner part"
                )
            self.levels.append(width)
            return ["_INDENT"]
        if width not in self.levels:
            raise SyntaxFault("this line is not aligned with any line above it", span, "align it with its block")
        closed = len(self.levels) - 1 - self.levels.index(width)
        del self.levels[len(self.levels) - closed :]
        return ["_DEDENT"] * closed
