"""Heavy libraries are extras, imported on use."""

from __future__ import annotations

import contextlib
import importlib
import json
from typing import Any

from rulelang.diagnostics import Diagnostic, RulelangError


def require(module: str, extra: str, task: str) -> Any:
    """The module, or an error that says how to install it. `task` reads as in "printing cards"."""
    try:
        return importlib.import_module(module)
    except ImportError:
        message = f"{task} needs the extra rulelang[{extra}], which is not installed"
        raise RulelangError(Diagnostic(message, hint=_how_to_install(extra))) from None


def _how_to_install(extra: str) -> str:
    """The name is not on a package index, so the extra comes from where rulelang itself came."""
    from importlib import metadata

    with contextlib.suppress(metadata.PackageNotFoundError, ValueError, KeyError):
        origin = json.loads(metadata.distribution("rulelang").read_text("direct_url.json") or "")
        source = f"{origin['vcs_info']['vcs']}+{origin['url']}@{origin['vcs_info']['commit_id']}"
        return f'run: pip install "rulelang[{extra}] @ {source}"'
    return f'in your clone of rulelang, run: pip install ".[{extra}]"'
