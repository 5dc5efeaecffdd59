"""Rules become Python functions. An author's words must stay data, and Python's own limits must not show."""

import pytest
from tiny_games import field, started

from rulelang import RulelangError

TEXTS = ["'); raise SystemExit #", "''' + 1 + '''", "%s %(x)d $x", "`x` <b> [red]", "__import__('os')", "№ ♥ 😀"]


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("text", TEXTS)
def test_a_text_is_only_ever_a_text(text, log):
    rules = f"""
said: Text
Card "{text}": home: common
action take(card from common):
    require true, "{text}"
    may "{text}": said = "{text}{{card}}"
phase game: do take
"""
    assert field(started(rules, f"take {text}", text, log=log), "said") == text * 2


@pytest.mark.parametrize("name", ["s", "v", "r", "x0", "p5", "lambda", "None_", "__class__", "self", "len", "PAUSE"])
def test_a_name_of_pythons_or_the_engines_is_an_ordinary_name(name):
    rules = f"""
Thing is a kind of Card:
    {name} = 1
Thing "A": home: common
rule use({name}: Number):
    may "go": "A".{name} += {name}
    note("A".{name})
phase game: use(count of common + 1)
"""
    assert field(started(rules, "go", log=False), "trail") == [3]


def nested(depth, head, last):
    lines = ["phase game:", *("    " * (at + 1) + head.format(at) for at in range(depth))]
    return "\n".join([*lines, "    " * (depth + 1) + last])


LARGE = {
    "loops 8 deep": (nested(8, "for x{} in [1]:", "note(1)"), [1]),
    "loops 35 deep": (nested(35, "for x{} in [1]:", "note(1)"), [1]),
    "loops 8 deep round a decision": (nested(8, "repeat 1 times:", 'may "go": note(1)'), [1]),
    "choices 30 deep": (nested(30, 'may "go {}":', "note(1)"), [1]),
    "a chain of 40 otherwise ifs": (
        "phase game:\n    if P1.coins is 1: nothing\n"
        + "".join(f"    otherwise if P1.coins is {40 - n}: note({n})\n" for n in range(41)),
        [40],
    ),
    "a menu of 300": (
        "phase game:\n    choose one:\n" + "".join(f'        "way {n}": note({n})\n' for n in range(300)),
        [0],
    ),
    "300 names across a decision": (
        "phase game:\n" + "".join(f"    let x{n} = {n}\n" for n in range(300)) + '    may "go": note(x1 + x299)',
        [300],
    ),
    "70 decisions in one rule": (
        "phase game:\n" + '    may "go": P1.coins += 1\n' * 70 + "    note(P1.coins)",
        [70],
    ),
    "a script of 150 steps": (
        "phase game:\n" + "".join(f"    step {n}: P1.coins += 1\n" for n in range(1, 150)) + "    step 150: note(1)",
        [1],
    ),
    "a chain of 1,200 rules": (
        "phase game: r0()\nrule r1200(): note(1)\n" + "".join(f"rule r{n}(): r{n + 1}()\n" for n in range(1200)),
        [1],
    ),
}


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("name", LARGE)
def test_a_large_rule_runs_or_is_refused_with_its_place(name, log):
    rules, trail = LARGE[name]
    try:
        state = started(rules, log=log)
        while not state.is_over:
            state.apply(state.moves()[0])
    except RulelangError as error:
        assert error.diagnostics[0].span and name.startswith(("loops 35", "a chain of 1,200")), error
    else:
        assert field(state, "trail") == trail


@pytest.mark.parametrize(
    "line",
    [
        "P1.coins += big",
        "P1.coins = 0 - big - big",
        "trail += big + big",
        "note(big * 2)",
        "note(total it of [big, big])",
        "note(grown())",
        "let n = big\n    repeat 40 times: n = n * n",
        "let ns = [big]\n    repeat 40 times: ns = [ns[1] * ns[1]]",
        'let words = "ab"\n    repeat 60 times: words = "{words}{words}"',
    ],
)
def test_nothing_grows_without_bound(line):
    rules = f"""
big = 9223372036854775807
value grown() = big
modify grown() * 2
phase game:
    P1.coins = big
    {line}
"""
    with pytest.raises(RulelangError, match=r"grown|too l"):
        started(rules, log=False)
