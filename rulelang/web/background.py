"""What goes on without a click: the bots play, and saved files are reloaded.

The room is only ever touched from the event loop. A bot thinks in a thread, on a clone of the state.
"""

from __future__ import annotations

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from rulelang import crashes
from rulelang.web.room import Room
from rulelang.web.table import Table

T = TypeVar("T")
_GLANCE = 0.2


async def changed(table: Table, seconds: float | None = None) -> None:
    """Waits until the table may look different, or for that long."""
    event = asyncio.Event()
    table.listeners.add(event.set)
    try:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(event.wait(), seconds)
    finally:
        table.listeners.discard(event.set)


def in_thread(job: Callable[[], T]) -> asyncio.Future[T]:
    """Not in a pool, whose threads would hold up Ctrl-C until a slow bot had answered."""
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(future)


async def play_bots(room: Room) -> None:
    table = room.table
    while True:
        if not (job := table.bots_job()):
            await changed(table)
            continue
        before, began = table.state, time.monotonic()
        try:
            after = await in_thread(job)
        except Exception as error:
            if table.state is before:
                table.fail(crashes.reported(error))
                room.report(table.fault or "")
            continue
        await asyncio.sleep(max(0, began + table.delay - time.monotonic()))
        if table.state is before and table.pace is not None:
            table.bots_moved(after)


async def watch_files(room: Room) -> None:
    while True:
        await asyncio.sleep(_GLANCE)
        if room.reader.changed():
            await asyncio.sleep(_GLANCE / 2)  # an editor may save in several steps
            try:
                room.reload()
            except Exception as error:  # the next save must still be noticed
                room.complain(crashes.reported(error))
