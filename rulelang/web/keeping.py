"""What outlives the server: the recording, older games, and the links.

A recording is made to be shared, so the links are not in it or beside it. They are in the user's own cache folder.
"""

from __future__ import annotations

import contextlib
import itertools
import json
import secrets
import sys
from pathlib import Path
from typing import BinaryIO

import cattrs
from attrs import Factory, define

from rulelang import files, limits
from rulelang.diagnostics import Diagnostic, RulelangError, UsageError
from rulelang.web.setup import Setup

FOLDER = Path("tables")
SUFFIX = ".replay"


def _key() -> str:
    return secrets.token_urlsafe(16)


@define
class Memo:
    """All of a table that is not in its recording."""

    call: str = ""
    """The command that opened it."""
    setup: Setup = Factory(Setup)
    seats: list[str] = Factory(list)
    port: int = 0
    host_key: str = Factory(_key)
    seat_keys: list[str] = Factory(lambda: [_key() for _ in range(limits.PLAYERS)])


class Shelf:
    """The files of one table, which no other server uses until this one is closed."""

    def __init__(self, path: Path, lock: BinaryIO | None) -> None:
        self.path, self._lock = path, lock
        self._memo = files.cache_path("table", str(path.resolve()))

    @classmethod
    def claim(cls, name: str, path: Path | None) -> Shelf:
        """The recording at `path`, or else the first of that name in `tables` that is not in use."""
        if path and path.suffix != SUFFIX:
            raise UsageError(f"the name of a recording ends with {SUFFIX}, and {path} does not")
        names = (FOLDER / f"{name}{f'-table{number}' * (number > 1)}{SUFFIX}" for number in range(1, 100))
        for candidate in [path] if path else names:
            with contextlib.suppress(BlockingIOError):
                return cls(candidate, _locked(files.cache_path("lock", str(candidate.resolve()))))
        hint = "stop it, or give another file with --record"
        raise UsageError(Diagnostic(f"another table is recording to {path or FOLDER}", hint=hint))

    def close(self) -> None:
        if self._lock:
            self._lock.close()

    def recall(self) -> Memo | None:
        try:
            return cattrs.structure(json.loads(files.read_bytes(self._memo)), Memo) if self._memo else None
        except (RulelangError, ValueError, cattrs.BaseValidationError):
            return None

    def remember(self, memo: Memo) -> None:
        if self._memo:
            files.write_whole(self._memo, json.dumps(cattrs.unstructure(memo)))

    def make_room(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            message = f"cannot make the folder {self.path.parent}: {error.strerror or error}"
            raise RulelangError(Diagnostic(message, hint="say where to record with --record FILE.replay")) from None

    def set_aside(self) -> Path:
        """Copies the recording to a new name, before some of it is replaced."""
        copy = unused(self.path)
        files.write_whole(copy, files.read_bytes(self.path, limits.REPLAY_BYTES))
        return copy


def unused(path: Path) -> Path:
    """The first of NAME-1, NAME-2 and so on that no file has."""
    return next(new for n in itertools.count(1) if not (new := path.with_stem(f"{path.stem}-{n}")).exists())


def _locked(path: Path | None) -> BinaryIO | None:
    """The system lets go of this lock however the process ends. Where there are no locks, there is none."""
    if not path:
        return None
    file = path.open("ab")
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        file.close()
        raise BlockingIOError from None
    except OSError:
        pass
    return file
