"""The tools over MCP, as JSON-RPC on standard input and output.

Agents start this with every session and wait for its list of tools. Importing the official SDK, or the tools, takes
far longer than answering, so the protocol is spoken here, the list is cached, and the tools load at the first call.
"""

import json
import os
import queue
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from typing import TYPE_CHECKING, Any

from memtui.core import locations, profiles, sessions_off

if TYPE_CHECKING:
    from memtui.deliver.tools import Toolbox

Message = dict[str, Any]

_INSTRUCTIONS = (
    "The user's reviewed memory of this project, shared by all their agents, and an index of its code and documents. "
    "Search it before you ask the user to repeat a preference or a decision. When the user states a lasting rule, or "
    "the work uncovers a trap, call propose_memory."
)
_HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
_STATELESS_VERSIONS = ("2026-07-28",)  # these have no `initialize`: each request names its version
_META = "io.modelcontextprotocol/"
_PARSE_ERROR, _INVALID_REQUEST, _NO_SUCH_METHOD, _INVALID_PARAMS, _INTERNAL = -32700, -32600, -32601, -32602, -32603
_UNSUPPORTED_VERSION = -32022
_ROOTS_SECONDS = 3
_ROOTS_ID = "memtui-roots"


class _RpcError(Exception):
    def __init__(self, code: int, message: str, data: object = None) -> None:
        self.body = {"code": code, "message": message} | ({"data": data} if data else {})


class Server:
    def __init__(self, agent: str, role: str, project: str = "", profile: str | None = None) -> None:
        """Without a `project`, the folder comes from the agent: its variables, its roots, or where it started this."""
        self._agent, self._role, self._profile = agent, role, profile
        variables = (os.environ.get(name, "") for name in ("MEMTUI_PROJECT", "CLAUDE_PROJECT_DIR"))
        self._named_folder = project or next(filter(os.path.isdir, variables), "")
        self._is_off = sessions_off.is_asked_for()
        self._offers_roots = False
        self._roots: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._calls: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._output, self._writing = os.dup(1), threading.Lock()
        self._toolbox: Toolbox | None = None
        self._roots_changed = False
        self._opened = ExitStack()

    def serve(self) -> None:
        """Until the agent closes its end. Calls run in a thread, one by one, so that a ping is answered meanwhile."""
        os.dup2(2, 1)  # whatever a library prints must not get into the protocol
        worker = threading.Thread(target=self._answer_calls, daemon=True)
        worker.start()
        for message in self._messages():
            method = message.get("method")
            if method is None and message.get("id") == _ROOTS_ID:
                self._roots.put(message)
            elif method == "notifications/roots/list_changed":
                self._roots = queue.SimpleQueue()  # a reply that came too late is about the folders of before
                self._roots_changed = True
            elif method == "tools/call" and "id" in message:
                self._calls.put(message)
            elif method is not None and "id" in message:
                self._reply(message)
        self._calls.put(None)
        worker.join()

    def _messages(self) -> Iterator[Message]:
        for line in filter(bytes.strip, sys.stdin.buffer):
            try:
                message = json.loads(line)
            except (ValueError, RecursionError):
                self._send(id=None, error=_RpcError(_PARSE_ERROR, "That line is not JSON.").body)
                continue
            if isinstance(message, dict):
                yield message
            else:
                self._send(id=None, error=_RpcError(_INVALID_REQUEST, "Send one JSON object on each line.").body)

    def _answer_calls(self) -> None:
        with self._opened:
            for request in iter(self._calls.get, None):
                self._reply(request)

    def _reply(self, request: Message) -> None:
        try:
            params = request.get("params") or {}
            if not isinstance(params, dict):
                raise _RpcError(_INVALID_PARAMS, "`params` must be an object.")
            self._send(id=request["id"], result=self._result(request["method"], params))
        except _RpcError as error:
            self._send(id=request["id"], error=error.body)
        except Exception as error:  # one failed request must not end the server
            self._send(id=request["id"], error=_RpcError(_INTERNAL, f"{type(error).__name__}: {error}").body)

    def _result(self, method: str, params: Message) -> Message:
        version = (params.get("_meta") or {}).get(f"{_META}protocolVersion")
        if version is not None and version not in _STATELESS_VERSIONS:
            versions = {"supported": _STATELESS_VERSIONS, "requested": version}
            raise _RpcError(_UNSUPPORTED_VERSION, "Unsupported protocol version.", versions)
        about: Message = {"capabilities": {"tools": {}}} | ({} if self._is_off else {"instructions": _INSTRUCTIONS})
        caching = {"ttlMs": 0, "cacheScope": "private"} if version else {}
        result: Message
        if method == "initialize":
            self._offers_roots = "roots" in (params.get("capabilities") or {})
            asked = params.get("protocolVersion")
            agreed = asked if asked in _HANDSHAKE_VERSIONS else _HANDSHAKE_VERSIONS[-1]
            result = {**about, "protocolVersion": agreed, "serverInfo": _described()["server"]}
        elif method == "server/discover":
            server = {f"{_META}serverInfo": _described()["server"]}
            result = {**about, **caching, "supportedVersions": _STATELESS_VERSIONS, "_meta": server}
        elif method == "tools/list":
            result = {**caching, "tools": [] if self._is_off else _described()["tools"]}
        elif method == "tools/call" and not self._is_off:
            result = self._tools().call(str(params.get("name")), params.get("arguments"))
        elif method == "ping":
            result = {}
        else:
            raise _RpcError(_NO_SUCH_METHOD, "Method not found.")
        return result | ({"resultType": "complete"} if version else {})

    def _tools(self) -> "Toolbox":
        if self._toolbox is None or self._roots_changed:
            from pathlib import Path

            from memtui.deliver.tools import Toolbox

            self._roots_changed = False
            self._opened.close()
            folder = os.path.abspath(self._named_folder or self._open_folder())
            self._opened.enter_context(profiles.using(self._profile, folder))
            self._toolbox = self._opened.enter_context(closing(Toolbox(Path(folder), self._agent, "mcp", self._role)))
        return self._toolbox

    def _open_folder(self) -> str:
        """An editor may start this server anywhere, so ask it which folders are open."""
        from urllib.parse import unquote, urlsplit

        here = os.getcwd()
        if not self._offers_roots:
            return here
        self._send(id=_ROOTS_ID, method="roots/list")
        try:
            uris = [root["uri"] for root in self._roots.get(timeout=_ROOTS_SECONDS)["result"]["roots"]]
        except (queue.Empty, LookupError, TypeError):
            return here
        folders = [os.path.realpath(unquote(urlsplit(uri).path)) for uri in uris if str(uri).startswith("file:")]
        folders = list(filter(os.path.isdir, folders))
        is_inside_one = any(os.path.commonpath([here, folder]) == folder for folder in folders)
        return here if is_inside_one or not folders else folders[0]

    def _send(self, **message: object) -> None:
        data = json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n"
        with self._writing, suppress(BrokenPipeError):
            while data:
                data = data[os.write(self._output, data) :]


def _described() -> Message:
    """The server's name and its tools: from the cache, unless the tools' source files have changed."""
    with os.scandir(os.path.join(os.path.dirname(__file__), "tools")) as entries:
        stamp = sorted(f"{entry.path} {entry.stat().st_mtime_ns}" for entry in entries if entry.is_file())
    cache = os.path.join(locations.root(), "mcp-tools.json")
    with suppress(OSError, ValueError, LookupError, TypeError), open(cache, "rb") as file:
        cached: Message = json.load(file)
        if cached["stamp"] == stamp:
            return cached
    from importlib.metadata import version
    from pathlib import Path

    from memtui import files
    from memtui.deliver import tools
    from memtui.errors import MemtuiError

    described = {"stamp": stamp, "server": {"name": "memtui", "version": version("memtui")}, "tools": tools.listing()}
    if os.path.isdir(locations.root()):
        with suppress(MemtuiError):
            files.write_atomically(Path(cache), json.dumps(described).encode())
    return described
