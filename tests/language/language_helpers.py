"""Games made of texts, with no file on disk."""

import re
from pathlib import Path

from rulelang import RulelangError
from rulelang.loading import Reader, check_bundle, gather, load

HERE = Path(__file__).parent


def _reader(text):
    files = {"house.rules": text, "table.rules": (HERE / "table.rules").read_text(encoding="utf-8")}
    return Reader({Path(name): text for name, text in files.items()})


def on_table(text):
    return f'include "table.rules"\n{text}'


def game_of(text, **options):
    return load("house.rules", scenarios=True, reader=_reader(text), **options)


def told(text):
    """The errors, or else the warnings."""
    try:
        return check_bundle(gather("house.rules", scenarios=True, reader=_reader(text))).warnings
    except RulelangError as error:
        return list(error.diagnostics)


def cases(name):
    _, *parts = re.split(r"^--- (.*)\n", (HERE / name).read_text(encoding="utf-8"), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))
