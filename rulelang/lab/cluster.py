"""Plays a study on Dask distributed. The rules go with the work, so workers need nothing but rulelang."""

from __future__ import annotations

import contextlib
import importlib.metadata
import logging
import pickle
import threading
import time
import warnings
import zlib
from collections.abc import Iterator
from typing import Any

from rulelang import extras
from rulelang.diagnostics import Diagnostic, RulelangError
from rulelang.lab.running import Batch, Ledger, WorkLost, play_batch
from rulelang.lab.study import Study

CONNECT_SECONDS = 5
WORKER_SECONDS = 60
"""How long to wait for a worker when the cluster has none."""
_BATCH_SECONDS = 1.0
_local = threading.local()


def _version() -> str:
    try:
        return importlib.metadata.version("rulelang")
    except importlib.metadata.PackageNotFoundError:
        return "from a folder"


def _work(packed: bytes, version: str, first: int, stop: int) -> Batch:
    """Runs on a worker. Each of its threads builds the rules once, and keeps the latest."""
    if version != _version():
        raise RulelangError(f"a worker has rulelang {_version()}, and this machine has rulelang {version}")
    if getattr(_local, "packed", None) != packed:
        _local.player, _local.packed = pickle.loads(zlib.decompress(packed)).player(), packed
    return play_batch(_local.player, range(first, stop))


@contextlib.contextmanager
def _connected(distributed: Any, address: str) -> Iterator[Any]:
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)  # it logs tracebacks for what we report in plain words
    try:
        try:
            with warnings.catch_warnings(action="ignore"):
                client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:  # a bad address comes out as any of several errors
            hint = "give the address that `dask scheduler` printed, such as tcp://HOST:8786"
            message = f"cannot reach a cluster at {address}"
            raise RulelangError(Diagnostic(message, hint=hint, notes=(str(error)[:200],))) from None
        try:
            yield client
        finally:
            with contextlib.suppress(Exception):
                client.close(timeout=CONNECT_SECONDS)
    finally:
        logger.setLevel(level)


def run_on_cluster(study: Study, ledger: Ledger, address: str) -> None:
    distributed = extras.require("distributed", "cluster", "running on a cluster")
    with _connected(distributed, address) as client:
        try:
            _drive(client, zlib.compress(pickle.dumps(study)), ledger)
        except RulelangError:
            raise
        except ImportError as error:
            hint = "install the same rulelang on every worker"
            raise RulelangError(Diagnostic(f"a worker cannot run the games: {error}", hint=hint)) from None
        except Exception as error:
            note = f"{type(error).__name__}: {str(error)[:200]}"
            raise WorkLost(Diagnostic(f"the cluster at {address} stopped working", notes=(note,))) from None
        finally:
            ledger.close()


def _drive(client: Any, packed: bytes, ledger: Ledger) -> None:
    """Keeps two batches waiting for each thread. The scheduler gives a lost worker's batches to another."""
    rules = client.submit(bytes, packed)  # unlike scattered data, a task's result is made again if it is lost
    pending: set[Any] = set()
    seen, version, arrived = time.monotonic(), _version(), threading.Event()
    while True:
        if threads := sum(client.nthreads().values()):
            ledger.workers, seen = threads, time.monotonic()
        elif time.monotonic() - seen > WORKER_SECONDS:
            hint = "start one with `dask worker ADDRESS`"
            raise WorkLost(Diagnostic(f"the cluster has had no workers for {WORKER_SECONDS} seconds", hint=hint))
        while len(pending) < 2 * ledger.workers and (numbers := ledger.take(_BATCH_SECONDS)):
            future = client.submit(_work, rules, version, numbers.start, numbers.stop, pure=False)
            future.add_done_callback(lambda _: arrived.set())
            pending.add(future)
        if not pending:
            return
        arrived.wait(1)
        arrived.clear()
        for future in [future for future in pending if future.done()]:
            with contextlib.suppress(TimeoutError):  # its worker went before handing it over, so it is played again
                ledger.give(future.result(timeout=CONNECT_SECONDS))
                pending.remove(future)
