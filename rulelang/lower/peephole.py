"""Takes out of a written function the lines that only hand a value on, or only kept a place."""

from __future__ import annotations

import re
from collections import Counter
from typing import TypeVar

Origin = TypeVar("Origin")
_TEMPORARY = re.compile(r"\bt\d+\b")
_SET = re.compile(r"( +)(t\d+) = ([^;]+)")
_ONLY_USE = re.compile(r" +(?:[tx]\d+ \+?= |return |if |if \(not |for t\d+ in )(t\d+)\)?:?")


def shortened(lines: list[str], origins: list[Origin]) -> tuple[list[str], list[Origin]]:
    mentions = Counter(_TEMPORARY.findall("\n".join(lines)))
    kept: list[tuple[str, Origin]] = []
    for line, origin in zip(lines, origins, strict=True):
        indent = len(line) - len(line.lstrip())
        if kept and kept[-1][0] == " " * indent + "pass":
            kept.pop()
        use = _ONLY_USE.fullmatch(line)
        made = use and mentions[use[1]] == 2 and _SET.fullmatch(kept[-1][0])
        if use and made and made[2] == use[1] and len(made[1]) == indent:
            kept[-1] = (f"{line[: use.start(1)]}({made[3]}){line[use.end(1) :]}", kept[-1][1])
        else:
            kept.append((line, origin))
    return [line for line, _ in kept], [origin for _, origin in kept]
