import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "replays"))

from bazaar_table import bazaar, run  # noqa: F401
