"""Each error and warning of the parser and the checker, under the source that it is about."""

import re

import pytest
from language_helpers import cases, on_table, told

SYNTAX, CHECK = cases("syntax_mistakes.txt"), cases("check_mistakes.txt")


def shown(text, diagnostics):
    assert diagnostics
    assert all(diagnostic.span for diagnostic in diagnostics)
    return "\n".join([text, *(f"{diagnostic}\n" for diagnostic in diagnostics)])


def test_the_table_has_no_fault_of_its_own():
    assert told(on_table("")) == []


@pytest.mark.parametrize("case", SYNTAX)
def test_syntax(case, snapshot):
    message = shown(SYNTAX[case], told(SYNTAX[case]))
    assert not re.search(r"_NL|_INDENT|_DEDENT|\$END|NAME|NUMBER|TEXT|ANON|not a game", message)
    assert message == snapshot


@pytest.mark.parametrize("case", CHECK)
def test_check(case, snapshot):
    text = CHECK[case] if CHECK[case].startswith(("game", "#")) else on_table(CHECK[case])
    assert shown(text, told(text)) == snapshot
