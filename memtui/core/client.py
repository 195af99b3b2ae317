"""Asks the sidecar a question: one line of JSON each way."""

import json
import os
import socket

from memtui.core import locations


def ask(request: str, timeout: float = 2.0, **arguments: object) -> dict[str, object] | None:
    """The sidecar's answer, or None if none runs, it failed or it took too long: every caller can do without."""
    path = locations.sidecar_socket()
    try:
        if os.stat(path).st_uid != os.getuid():
            return None
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(timeout)
            connection.connect(path)
            connection.sendall(json.dumps({"request": request, "arguments": arguments}).encode() + b"\n")
            with connection.makefile("rb") as reply:
                answer = json.loads(reply.readline()).get("answer")
    except (OSError, ValueError):
        return None
    return answer if isinstance(answer, dict) else None
