"""Feeds tokens to Lark's LALR parser, choosing for each word whether it is a keyword or a name."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any, cast

import lark
from lark.parsers.lalr_analysis import Shift

from rulelang import limits
from rulelang.diagnostics import Diagnostic, RulelangError, Source, Span
from rulelang.files import cache_path
from rulelang.syntax import tree as t
from rulelang.syntax.builder import Builder
from rulelang.syntax.lexer import RESERVED, Indenter, Line, SyntaxFault, Token, lines, scan
from rulelang.syntax.mistakes import unexpected

_BEFORE_COLON = {"one", "player", "given", "when"}
_AFTER_NAME = {":", "=", "+=", "-=", ".", ",", ")", "]", "[", "("}
_ARTICLES = {"is a", "is an", "is not a", "is not an"}


class _Grammar:
    def __init__(self) -> None:
        text = (Path(__file__).parent / "grammar.lark").read_text(encoding="utf-8")
        cache = cache_path("grammar", text + lark.__version__)
        self.lark = lark.Lark(
            text,
            parser="lalr",
            lexer="basic",
            start=["file", "expr"],
            keep_all_tokens=True,
            transformer=cast(Any, Builder(_parse_hole)),
            cache=str(cache) if cache else False,
        )
        self.terminals = {terminal.pattern.value: terminal.name for terminal in self.lark.terminals}
        self.spellings = {name: value for value, name in self.terminals.items()}
        self.phrases: dict[str, list[tuple[list[str], str]]] = {}
        for phrase in sorted(self.terminals, key=len, reverse=True):
            first, *rest = phrase.split()
            self.phrases.setdefault(first, []).append((rest, phrase))


grammar = functools.cache(_Grammar)


class _Run:
    """One parse."""

    def __init__(self, start: str) -> None:
        self.grammar = grammar()
        self.state: Any = self.grammar.lark.parse_interactive(start=start).parser_state
        self.table = self.state.parse_conf.states

    def takes(self, terminal: str) -> bool:
        """Whether the terminal could come next. The table alone says so too often, so follow its reductions."""
        stack = self.state.state_stack
        depth = len(stack)
        pushed: list[int] = []
        top = stack[-1]
        while step := self.table[top].get(terminal):
            if step[0] is Shift:
                return True
            for _ in step[1].expansion:
                if pushed:
                    pushed.pop()
                else:
                    depth -= 1
            top = self.table[pushed[-1] if pushed else stack[depth - 1]][step[1].origin.name][1]
            pushed.append(top)
        return False

    def keyword(self, tokens: list[Token], at: int) -> tuple[str, int] | None:
        """The keyword that starts here and its length in words, if it is one."""
        word = tokens[at].value
        for rest, phrase in self.grammar.phrases[word]:
            end = at + 1 + len(rest)
            if rest and [token.value for token in tokens[at + 1 : end]] != rest:
                continue
            following = tokens[end] if end < len(tokens) else None
            if phrase in _ARTICLES and (not following or following.type != "WORD" or following.value in RESERVED):
                continue
            if not self.takes(self.grammar.terminals[phrase]):
                continue
            if rest or word in RESERVED or not following or following.value not in _AFTER_NAME:
                return phrase, end - at
            if following.value in "([" and following.span.column > tokens[at].span.end_column:
                return phrase, 1
            if (following.value in ":," and word in _BEFORE_COLON) or not self.takes("NAME"):
                return phrase, 1
        return None

    def feed_line(self, tokens: list[Token]) -> None:
        at, terminals, phrases = 0, self.grammar.terminals, self.grammar.phrases
        while at < len(tokens):
            token = tokens[at]
            kind, value, span = token
            length = 1
            if kind == "SIGN":
                token = Token(terminals.get(value, "?"), value, span)
            elif kind == "WORD":
                if value in phrases and (found := self.keyword(tokens, at)):
                    phrase, length = found
                    end = tokens[at + length - 1].span
                    token = Token(terminals[phrase], phrase, Span(*span[:3], *end[3:]) if length > 1 else span)
                else:
                    token = Token("NAME", value, span)
            self.feed(token, tokens, at)
            at += length

    def feed(self, token: Token, line: list[Token], at: int) -> Any:
        before = self.state.state_stack[:]
        if token.type in self.table[before[-1]]:
            try:
                return self.state.feed_token(token, token.type == "$END")
            except lark.UnexpectedToken:
                self.state.state_stack[:] = before
        spell = self.grammar.spellings
        expected = {spell.get(name, name) for name in self.table[before[-1]] if name.isupper() and self.takes(name)}
        raise unexpected(token, line, at, expected)


def _after(token: Token) -> Span:
    span = token.span
    return Span(span.source, span.end_line, span.end_column, span.end_line, span.end_column + 1)


def _parse_hole(braces: Span) -> t.Expr:
    tokens = scan(braces.source, braces.line, braces.column, braces.end_column - 2)
    if not tokens:
        raise SyntaxFault("there is no value in these braces", braces, "write \\{ for a plain brace")
    run = _Run("expr")
    run.feed_line(tokens)
    return cast(t.Expr, run.feed(Token("$END", "", _after(tokens[-1])), tokens, len(tokens))[1])


def _definitions(source: Source) -> list[list[Line]]:
    """The file's lines, grouped by top-level definition, so that a mistake in one hides none in another."""
    groups: list[list[Line]] = []
    for line in lines(source):
        if not line.indent or not groups:
            groups.append([])
        groups[-1].append(line)
    return groups


def _parse_definition(group: list[Line], indenter: Indenter) -> t.Nodes:
    run = _Run("file")
    indenter.levels = [0]
    last: list[Token] = []
    for indent, tokens, fault in group:
        if fault:
            raise fault
        if sum(token.value == ":" for token in tokens) > limits.NESTING:
            raise SyntaxFault(
                f"blocks are nested more than {limits.NESTING} deep", tokens[0].span, "make a rule of some"
            )
        if (shifts := indenter.shift(indent, tokens[0].span)) != ["_INDENT"] and last and last[-1].value == ":":
            run.feed(Token("_DEDENT", "", last[-1].span), last, len(last))
        for shift in shifts:
            run.feed(Token(shift, "", tokens[0].span), last, len(last))
        run.feed_line(tokens)
        run.feed(Token("_NL", "", _after(tokens[-1])), tokens, len(tokens))
        last = tokens
    for _ in indenter.levels[1:]:
        run.feed(Token("_DEDENT", "", last[-1].span), last, len(last))
    return cast(t.Nodes, run.feed(Token("$END", "", last[-1].span), last, len(last))[1])


def parse_leniently(source: Source) -> tuple[t.File, list[Diagnostic]]:
    """The definitions that parse, and an error for each that does not."""
    items: list[t.Node] = []
    errors: list[Diagnostic] = []
    indenter = Indenter()
    for group in _definitions(source):
        try:
            items += _parse_definition(group, indenter)
        except SyntaxFault as fault:
            errors.append(fault.diagnostic)
            if len(errors) >= limits.ERRORS:
                break
    return t.File(Span(source, 1, 1, 1, 1), tuple(items)), errors


def parse(source: Source) -> t.File:
    file, errors = parse_leniently(source)
    if errors:
        raise RulelangError(*errors)
    return file
