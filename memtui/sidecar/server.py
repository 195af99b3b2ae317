"""The socket, which only the user can open."""

import json
import logging
import os
import socketserver
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from memtui.core import locations
from memtui.errors import MemtuiError

Requests = Mapping[str, Callable[..., Mapping[str, object]]]

_LONGEST_REQUEST = 2**20

_log = logging.getLogger(__name__)


@contextmanager
def serving(requests: Requests) -> Iterator[None]:
    """Answer each line of `{"request": name, "arguments": {...}}` with the named function's result."""

    class Handler(socketserver.StreamRequestHandler):
        timeout = 10

        def handle(self) -> None:
            reply: dict[str, object]
            try:
                asked = json.loads(self.rfile.readline(_LONGEST_REQUEST))
                reply = {"answer": requests[asked["request"]](**asked["arguments"])}
            except Exception as error:  # the asker does without
                _log.warning("A request failed: %r", error)
                reply = {"error": str(error)}
            self.wfile.write(json.dumps(reply).encode() + b"\n")

    path = Path(locations.sidecar_socket())
    path.parent.mkdir(mode=0o700, exist_ok=True)
    if path.parent.stat().st_uid != os.getuid():
        raise MemtuiError(f"{path.parent} belongs to another user. Set MEMTUI_HOME to a short path of your own.")
    path.unlink(missing_ok=True)
    with socketserver.ThreadingUnixStreamServer(str(path), Handler, bind_and_activate=False) as server:
        server.daemon_threads = True
        server.request_queue_size = 128  # a hook that finds the queue full is refused at once
        server.server_bind()
        path.chmod(0o600)  # before it listens
        server.server_activate()
        threading.Thread(target=server.serve_forever, name="socket", daemon=True).start()
        try:
            yield
        finally:
            path.unlink(missing_ok=True)
            server.shutdown()
