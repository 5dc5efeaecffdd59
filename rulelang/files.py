"""Reading and writing users' files: the one place that decodes text and replaces a file whole."""

from __future__ import annotations

import codecs
import contextlib
import hashlib
import os
import stat
import sys
from pathlib import Path

from rulelang import limits
from rulelang.diagnostics import Diagnostic, RulelangError, Source, Span


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise RulelangError(f"{path} is not a file")
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise RulelangError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > limit:
        raise RulelangError(f"{path} is larger than the limit of {limit:,} bytes")
    return data


def decode(data: bytes, name: str) -> Source:
    """UTF-8 or UTF-16, with or without a byte-order mark, and with any line endings."""
    encoding = "utf-8-sig"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif len(data) >= 4 and (data[0] == 0) != (data[1] == 0) and (data[0] == data[2] == 0 or data[1] == data[3] == 0):
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    text = data.decode(encoding, errors="replace").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        start = Span(Source(name, ""), 1, 1, 1, 1)
        raise RulelangError(Diagnostic(f"{name} is not a text file", start, "save it as plain text, in UTF-8"))
    source = Source(name, text)
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        at = text.index("\ufffd")
        line, column = text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
        span = Span(source, line, column, line, column + 1)
        raise RulelangError(Diagnostic(f"{name} is not in UTF-8", span, "save it with the encoding UTF-8")) from None
    return source


def write_whole(path: Path, data: bytes | str) -> None:
    """Writes beside the file and then swaps, so that a failure leaves what was there."""
    if isinstance(data, str):
        data = data.encode("utf-8")
    draft = None
    try:
        if path.exists() and not path.is_file():  # a device or a pipe is written to, never replaced
            path.write_bytes(data)
            return
        target = path.resolve()
        if target.exists():
            target.open("r+b").close()  # the swap would go through even if the file is read-only
        draft = target.with_name(f".{target.name[:100]}.{os.getpid()}.tmp")
        with draft.open("wb") as file:
            with contextlib.suppress(OSError):  # a new file, or a disk that keeps no permissions
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except (OSError, ValueError) as error:
        raise RulelangError(f"cannot write {path}: {getattr(error, 'strerror', None) or error}") from None
    finally:
        if draft:
            with contextlib.suppress(OSError):
                draft.unlink(missing_ok=True)


def cache_path(name: str, key: str) -> Path | None:
    """Where to keep something that is slow to make, in the user's own cache folder; None if that cannot be written."""
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    digest = hashlib.sha256((key + sys.version).encode(errors="replace")).hexdigest()[:24]
    try:
        folder = (Path(base) if base else Path.home() / ".cache") / "rulelang"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return None
    return folder / f"{name}-{digest}" if os.access(folder, os.W_OK) else None
