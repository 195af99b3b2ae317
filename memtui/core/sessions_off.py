"""The sessions that ran with MEMTUI_OFF=1. Their hooks mark them, so that their logs are never stored.

A mark is an empty file, which needs no store and waits for no lock, and which all profiles share.
"""

import os

from memtui.core import locations


def is_asked_for() -> bool:
    return os.environ.get("MEMTUI_OFF", "").lower() in ("1", "true", "yes", "on")


def mark(session: str) -> None:
    path = _path(session)
    os.makedirs(locations.root(), mode=0o700, exist_ok=True)
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    os.close(os.open(path, os.O_CREAT, 0o600))


def is_marked(session: str) -> bool:
    return os.path.exists(_path(session))


def _path(session: str) -> str:
    return os.path.join(locations.root(), "sessions-off", locations.file_name_for(session))
