"""The tools over HTTP: on the loopback address only, and only for the bearer of the token."""

import hmac
import secrets
import socketserver
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

import msgspec

from memtui import vault
from memtui.core import locations
from memtui.deliver import tools
from memtui.errors import MemtuiError

ADDRESS = "127.0.0.1"

_LARGEST_BODY = 2**16


def new_token() -> str:
    return secrets.token_urlsafe(32)


def kept_token(*, renew: bool = False) -> str | None:
    """The token in the keyring, made if need be. None if there is no keyring that keeps it."""
    name = "serve" if locations.profile() == locations.DEFAULT_PROFILE else f"serve:{locations.profile()}"
    if renew or not vault.get(name):
        vault.put(name, new_token())
    return vault.get(name)


class ToolServer(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True

    def __init__(self, toolbox: tools.Toolbox, port: int, token: str) -> None:
        self.toolbox, self.token = toolbox, token
        try:
            super().__init__((ADDRESS, port), _Handler)
        except OSError as error:
            raise MemtuiError(f"Cannot open port {port}: {error.strerror}. Choose another with --port.") from error

    @property
    def url(self) -> str:
        return f"http://{ADDRESS}:{self.server_address[1]}"


class _Call(msgspec.Struct):
    name: str
    arguments: dict[str, Any] | None = None


class _Handler(BaseHTTPRequestHandler):
    server: ToolServer
    timeout = 10

    def do_POST(self) -> None:
        status, answer = self._answer()
        body = msgspec.json.encode({"error": answer} if isinstance(answer, str) else answer)
        self.send_response(status)
        if status is HTTPStatus.UNAUTHORIZED:
            self.send_header("WWW-Authenticate", "Bearer")
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        self.do_POST()

    def log_message(self, format: str, *args: object) -> None:
        """Deliveries are recorded in the store."""

    def _answer(self) -> tuple[HTTPStatus, str | dict[str, Any]]:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or len(length) > 9 or int(length) > _LARGEST_BODY:
            return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"Send a Content-Length of at most {_LARGEST_BODY:,} bytes."
        body = self.rfile.read(int(length))  # even to refuse it: closing on unread bytes would lose the reply
        # A web page can reach a loopback port, under its own name too.
        if "Origin" in self.headers or self.headers.get("Host", "").partition(":")[0] not in (ADDRESS, "localhost"):
            return HTTPStatus.FORBIDDEN, f"Web pages and other hosts are refused. Call {self.server.url} directly."
        scheme, _, token = self.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(token.strip().encode(), self.server.token.encode()):
            return HTTPStatus.UNAUTHORIZED, "The bearer token is missing or wrong. See `memtui serve --help`."
        if self.path == "/v3/tools/list":
            return HTTPStatus.OK, {"tools": tools.listing()}
        if (self.command, self.path) != ("POST", "/v3/tools/call"):
            return HTTPStatus.NOT_FOUND, "There are GET /v3/tools/list and POST /v3/tools/call."
        try:
            call = msgspec.json.decode(body, type=_Call)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            return HTTPStatus.BAD_REQUEST, f'{error}. Send {{"name": "…", "arguments": {{…}}}}.'
        return HTTPStatus.OK, self.server.toolbox.call(call.name, call.arguments)
