"""The peak memory of a command, for the other benchmarks. Linux and macOS only."""

from __future__ import annotations

import subprocess
import sys

_ASKING = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def peak_megabytes(*command: str) -> float:
    """Asked of a small process in between, since a child's peak starts at its parent's size."""
    peak = int(subprocess.check_output([sys.executable, "-c", _ASKING, *command]))
    return peak / (2**20 if sys.platform == "darwin" else 2**10)
