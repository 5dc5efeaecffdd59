"""What every request passes before it reaches the table, and the headers that every answer carries."""

from __future__ import annotations

import ipaddress
import socket
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

REQUEST_BYTES = 65_536
_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"


def is_everywhere(name: str) -> bool:
    address = _address(name)
    return address is not None and address.is_unspecified


class Guards:
    def __init__(self, app: ASGIApp, listening: str) -> None:
        self.app, self.listening = app, listening.lower()
        machine = socket.gethostname().lower()
        self.names = {self.listening, machine, f"{machine.removesuffix('.local')}.local"}

    def _is_own(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but cannot make a browser send a bare address."""
        try:
            parts = urlsplit(f"//{host}")
            name, _ = parts.hostname or "", parts.port
        except ValueError:
            return False
        if parts.netloc != host or "@" in host:
            return False
        if is_loopback(name) or is_loopback(self.listening):
            return is_loopback(name)
        return name in self.names or _address(name) is not None

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if len(headers.getlist("host")) != 1 or not self._is_own(host):
            return 421, "this table does not answer to that name"
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}".lower():
            return 403, "this table takes no requests from other sites"
        if scope["method"] == "POST" and headers.get("content-type", "").partition(";")[0] != "application/json":
            return 415, "a request is sent as application/json"
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal, body, more = self._refusal(scope), b"", True
        while more and not refusal:
            message = await receive()
            body, more = body + message.get("body", b""), message.get("more_body", False)
            if len(body) + len(scope["query_string"]) > REQUEST_BYTES:
                refusal = 413, f"a request may have at most {REQUEST_BYTES:,} bytes"
        if refusal:
            return await JSONResponse({"error": refusal[1]}, refusal[0])(scope, receive, with_headers)
        unread = [{"type": "http.request", "body": body}]

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        return await self.app(scope, again, with_headers)
