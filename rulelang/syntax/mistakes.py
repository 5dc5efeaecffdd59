"""Says what is wrong with a token that the parser cannot take, in the writer's words and with the fix."""

from __future__ import annotations

from rulelang.diagnostics import nearest
from rulelang.syntax.lexer import RESERVED, SyntaxFault, Token

_FOREIGN = {
    "==": "is",
    "!=": "is not",
    "else": "otherwise",
    "elif": "otherwise if",
    "return": "stop with",
    "break": "stop repeating",
    "def": "rule",
    "function": "rule",
    "var": "let",
    "import": "include",
}
_CATEGORIES = {"NAME": "a name", "NUMBER": "a number", "TEXT": "a text in quotes", "_NL": "the end of the line"}
_STARTERS = {"let", "if", "for", "repeat", "while", "move", "shuffle", "choose", "may", "require", "reveal", "say"}
_TOP = {"game", "setting", "kind", "enum", "zone", "rule", "value", "action", "phase", "ability", "scenario", "player"}
_TOP |= {"include", "variant", "change", "replace", "remove", "after", "before", "modify", "whenever", "invariant"}


def unexpected(token: Token, line: list[Token], at: int, expected: set[str]) -> SyntaxFault:
    """`token` is, or follows, `line[at]`; `expected` holds keywords and signs as spelt, and the other terminals."""
    word, span = token.value, token.span
    if token.type == "_INDENT":
        return SyntaxFault(
            "this line is indented, but no block starts above it", span, "unindent it, or end the line above with `:`"
        )
    if "_INDENT" in expected:
        return SyntaxFault("this block is empty", span, "indent its lines under it, or write `nothing`")
    for candidate in (token, *line[:1]):
        if (fix := _FOREIGN.get(candidate.value)) and candidate.type in ("WORD", "NAME", "?"):
            return SyntaxFault(f"this language does not say `{candidate.value}`", candidate.span, f"write `{fix}`")
    if word == "=" and "is" in expected:
        return SyntaxFault("`=` gives a value; it does not compare", span, "write `is`")
    if word == "=" and ":" in expected:
        return SyntaxFault("a colon goes here", span, "write `:` in place of `=`")
    if word == "in" and at and line[at - 1].value in ("is", "not"):
        return SyntaxFault("`is in` is spelt `in`", span, "write `x in list` or `x not in list`")
    if 0 < at < len(line) and line[at - 1].value in RESERVED and word in ("=", ".", "+=", "-=", ":") and at == 1:
        return reserved(line[0])
    if at and line and line[0].type == "WORD" and line[0].value not in _STARTERS | _TOP | RESERVED and at <= 2:
        meant = nearest(line[0].value, _STARTERS | _TOP)
        if meant and line[0].value.islower() and token.type != "_NL":
            return SyntaxFault(f"no line starts with `{line[0].value}`", line[0].span, f"did you mean `{meant}`?")
    if token.type in ("_NL", "$END"):
        if ":" in expected:
            return SyntaxFault("a colon is missing", span, "end this line with `:`")
        return SyntaxFault("this line ends too soon", span, _wanted(expected))
    if token.type == "NAME" and (meant := nearest(word, [e for e in expected if e.islower()])) and meant != word:
        return SyntaxFault(f"`{word}` does not fit here", span, f"did you mean `{meant}`?")
    return SyntaxFault(f"`{word[:40]}` does not fit here", span, _wanted(expected))


def reserved(token: Token) -> SyntaxFault:
    message = f"`{token.value}` is a word of the language, so it cannot be a name"
    return SyntaxFault(message, token.span, f"choose another, such as `{token.value}_`")


def _wanted(expected: set[str]) -> str:
    if "true" in expected:
        return "a statement goes here" if "let" in expected else "a value goes here"
    if "*" in expected and "is" in expected:
        expected = expected & {":", ",", ")", "]", "then", "otherwise", "times", "to", "of", "_NL"}
        if len(expected) > 1:
            expected -= {"to"}
    choices = sorted(_CATEGORIES.get(e, f"`{e}`") for e in expected if e in _CATEGORIES or e[0] not in "_$")
    if not choices or len(choices) > 8:
        return "see the language reference for the lines that can stand here"
    return "write " + " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))
