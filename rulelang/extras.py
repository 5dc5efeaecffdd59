"""Heavy libraries are extras, imported on use."""

from __future__ import annotations

import importlib
from typing import Any

from rulelang.diagnostics import Diagnostic, RulelangError


def require(module: str, extra: str, task: str) -> Any:
    """The module, or an error that says how to install it. `task` reads as in "printing cards"."""
    try:
        return importlib.import_module(module)
    except ImportError:
        hint = f'in your clone of rulelang, run: pip install ".[{extra}]"'
        message = f"{task} needs the extra rulelang[{extra}], which is not installed"
        raise RulelangError(Diagnostic(message, hint=hint)) from None
