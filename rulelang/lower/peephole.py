"""Takes out of a written function the lines and the names that it can do without."""

from __future__ import annotations

import re
from collections import Counter
from typing import TypeVar

Origin = TypeVar("Origin")
_TEMPORARY = re.compile(r"\bt\d+\b")
_SET = re.compile(r"( +)(t\d+) = ([^;]+)")
_COPY = re.compile(r" +(t\d+) = \w+")
_NEEDLESS_TUPLE = re.compile(r"^( +for t\d+ in )\(+\*(t\d+),\)+(:)$")
_ONLY_USE = re.compile(r" +(?:[tx]\d+ \+?= |return |if |if \(not |for t\d+ in )(t\d+)\)?:?")


def shortened(lines: list[str], origins: list[Origin]) -> tuple[list[str], list[Origin]]:
    """Without the lines that only hand a value on, or only kept a place."""
    mentions = Counter(_TEMPORARY.findall("\n".join(lines)))
    kept: list[tuple[str, Origin]] = []
    for line, origin in zip(lines, origins, strict=True):
        indent = len(line) - len(line.lstrip())
        if kept and kept[-1][0] == " " * indent + "pass":
            kept.pop()
        if (copy := _COPY.fullmatch(line)) and mentions[copy[1]] == 1:
            line = " " * indent + "pass"
        use = _ONLY_USE.fullmatch(line)
        made = use and mentions[use[1]] == 2 and _SET.fullmatch(kept[-1][0])
        if use and made and made[2] == use[1] and len(made[1]) == indent:
            kept[-1] = (f"{line[: use.start(1)]}({made[3]}){line[use.end(1) :]}", kept[-1][1])
        else:
            kept.append((line, origin))
    return [_NEEDLESS_TUPLE.sub(r"\1\2\3", line) for line, _ in kept], [origin for _, origin in kept]


def _last_uses(lines: list[str]) -> dict[str, int]:
    """The last line that needs each temporary. One that is set before a loop and used in it lasts to the loop's end."""
    first: dict[str, int] = {}
    last: dict[str, int] = {}
    loops: list[tuple[int, int, set[str]]] = []
    for at, line in enumerate([*lines, ""]):
        indent = len(line) - len(line.lstrip())
        while loops and loops[-1][1] >= indent:
            last.update(dict.fromkeys(loops.pop()[2], at - 1))
        for name in _TEMPORARY.findall(line):
            last[name], start = at, first.setdefault(name, at)
            for head, _, inside in loops:
                if start <= head:
                    inside.add(name)
        if line.startswith(("for ", "while "), indent):
            loops.append((at, indent, set()))
    return last


def with_few_names(lines: list[str]) -> list[str]:
    """Reuses temporaries: Python clears each name of a function at every call, so at every move that resumes it."""
    ending: dict[int, list[str]] = {}
    for name, at in _last_uses(lines).items():
        ending.setdefault(at, []).append(name)
    names: dict[str, str] = {}
    free: list[str] = []

    def rename(found: re.Match[str]) -> str:
        if found[0] not in names:
            names[found[0]] = free.pop() if free else f"t{len(names)}"
        return names[found[0]]

    renamed = []
    for at, line in enumerate(lines):
        renamed.append(_TEMPORARY.sub(rename, line))
        free += [names[name] for name in sorted(ending.get(at, ()))]
    return renamed
