"""Holds rulelang to docs/limits.md. Run it as `python benchmarks/limits.py`, or with words that pick some cases.

Past each limit, the refusal must come within seconds and under 1 GB. Below them, ten times the input may take at most
about ten times the time and memory. Each command is a process of its own, measured by its CPU time and peak memory.
"""

from __future__ import annotations

import atexit
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from cards import peak_megabytes, write_sheet
from past_limits import CASES

SECONDS, MEGABYTES = 10, 1024
SLACK = 1.5
"""For the noise of a busy machine."""


class Run(NamedTuple):
    status: int
    output: str
    seconds: float
    megabytes: float


def own_peak() -> float:
    """On Linux the usual figure starts at the parent's."""
    if sys.platform != "linux":
        return peak_megabytes()
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def be_measured(arguments: list[str]) -> None:
    """Runs in the child. Its figures are the last line of stderr."""
    from rulelang.cli import main

    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (2 * MEGABYTES << 20,) * 2)  # to spare the machine
        resource.setrlimit(resource.RLIMIT_CPU, (10 * SECONDS,) * 2)
    atexit.register(lambda: print("\n" + json.dumps([time.process_time(), own_peak()]), file=sys.stderr))
    sys.argv = ["rulelang", *arguments]
    main()


def measure(arguments: list[str], folder: Path) -> Run:
    command = [sys.executable, str(Path(__file__).resolve()), "--child", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=100 * SECONDS)
        errors, figures = done.stderr.rstrip().rsplit("\n", 1)
        return Run(done.returncode, done.stdout + errors, *json.loads(figures))
    except (subprocess.TimeoutExpired, ValueError):
        return Run(-1, "it was killed", float("inf"), 0)


def large_game(folder: Path, times: int) -> list[str]:
    """Outer Rim with its cards and their behaviour again and again, under other names.

    The rules are copied too, as rules that nothing calls, so that the whole text grows by the same factor.
    """
    from rulelang.loading import GAMES, assemble, gather
    from rulelang.syntax import tree as t

    shutil.copytree(GAMES / "outer_rim", folder / "outer_rim", ignore=shutil.ignore_patterns("scenarios", "variants"))
    items = [item for item in assemble(gather("outer_rim")).items if isinstance(item, t.Card | t.Routine | t.Scenario)]
    parts = []
    for copy in range(1, times):
        mark = lambda found, copy=copy: f"{found[1]}_{copy}"  # noqa: E731
        cards = r'((?:^|\bside )[A-Z]\w* "[^"]*|^[A-Z]\w* (?:"[^"]*", )+"[^"]*)'
        texts = []
        for item in items:
            text = item.span.text
            if isinstance(item, t.Card):
                for name in item.names[1:]:
                    text = text.replace(name.span.text, f'{name.span.text[:-1]}_{copy}"', 1)
                texts.append(re.sub(cards, mark, text))
            else:
                texts.append(re.sub(r"((?:^\w+|\bstep) [a-z]\w*)(?=[(:]| in | gives )", mark, text))
        (folder / f"copy{copy}.rules").write_text("\n".join(texts), encoding="utf-8")
        parts.append(f'include "copy{copy}.rules"\n')
    (folder / "g.rules").write_text((GAMES / "outer_rim.rules").read_text("utf-8") + "".join(parts), "utf-8")
    return ["check", "g.rules"]


def long_replay(folder: Path, times: int) -> list[str]:
    """Random players take Pig to a far target, for about 10,000 moves at the first size."""
    import random

    import rulelang
    from rulelang.replays import save

    chance = random.Random(1)
    state = rulelang.load("pig", settings={"target": 10**9}).start(2, 1, max_decisions=10_000 * times, log=True)
    while not state.is_over:
        state.apply(chance.choice(state.moves()))
    save(folder / "g.replay", state)
    return ["replay", "g.replay", "--json"]


def large_sheet(folder: Path, times: int) -> list[str]:
    write_sheet(folder / "s.csv", 1_500 * times)
    return ["check", "wastelands", "--cards", "s.csv"]


GROWING: dict[str, Callable[[Path, int], list[str]]] = {
    "Outer Rim": large_game,
    "a replay of 10,000 moves": long_replay,
    "a sheet of 1,500 cards": large_sheet,
}


def report(title: str, run: Run, fault: str) -> bool:
    print(f"{title:52} {run.seconds:6.1f} s {run.megabytes:6.0f} MB  {fault}".rstrip(), flush=True)
    return not fault


def main(words: list[str]) -> int:
    def wanted(title: str) -> bool:
        return not words or any(word in title for word in words)

    passed = []
    for case in CASES:
        if wanted(title := f"past {case.limit}: {case.what}"):
            with tempfile.TemporaryDirectory() as folder:
                case.write(Path(folder))
                run = measure(case.command, Path(folder))
            fault = "TOO SLOW" * (run.seconds > SECONDS) or "TOO LARGE" * (run.megabytes > MEGABYTES)
            if run.status != case.status or case.said not in run.output or "Traceback" in run.output:
                fault = f"NOT REFUSED AS EXPECTED: {run.output[:300]}"
            passed.append(report(title, run, fault))
    for name, make in GROWING.items():
        runs: list[Run] = []
        for times in (1, 10) if wanted(f"growth {name}") else ():
            with tempfile.TemporaryDirectory() as folder:
                runs.append(run := measure(make(Path(folder), times), Path(folder)))
            grown = max(run.seconds / runs[0].seconds, run.megabytes / (runs[0].megabytes or 1))
            fault = f"FAILED: {run.output[:600]}" if run.status else "GROWS TOO FAST" * (grown > times * SLACK)
            passed.append(report(f"{times} x {name}", run, fault or "TOO LARGE" * (run.megabytes > MEGABYTES)))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        be_measured(sys.argv[2:])
    else:
        sys.exit(main(sys.argv[1:]))
