"""Listens on a port and serves a room until it is stopped."""

from __future__ import annotations

import contextlib
import errno
import socket

import uvicorn

from rulelang.diagnostics import Diagnostic, RulelangError
from rulelang.web.app import make_app
from rulelang.web.guards import is_everywhere
from rulelang.web.room import Room

PORT = 8642


def _listening(host: str, port: int) -> socket.socket:
    return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)


def listen(host: str, port: int | None, former: int) -> socket.socket:
    """With no `port`, the one that this table had before, so that its links still hold; failing that, any."""
    try:
        if port is None:
            with contextlib.suppress(OSError):
                return _listening(host, former or PORT)
        return _listening(host, port or 0)
    except (OSError, TypeError, ValueError) as error:
        busy = getattr(error, "errno", None) == errno.EADDRINUSE
        reason = "the port is in use" if busy else getattr(error, "strerror", None) or error
        hint = "choose another with --port" if busy else "--host takes an address of this machine, or 0.0.0.0 for all"
        where = host if port is None else f"{host}:{port}"
        raise RulelangError(Diagnostic(f"cannot listen on {where}: {reason}", hint=hint)) from None


def link(host: str, port: int, key: str) -> str:
    name = socket.gethostname() if is_everywhere(host) else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/t/{key}/"


class Server(uvicorn.Server):
    def __init__(self, room: Room, host: str) -> None:
        self.app = make_app(room, host)
        config = uvicorn.Config(
            self.app,
            log_level="error",  # an access log would hold the links
            ws="none",
            http="h11",
            lifespan="on",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=200,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.app.state.wake()
        await super().shutdown(sockets)
