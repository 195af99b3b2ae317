"""The one turn at a time that backups, snapshots, cooling and forgetting take, and their working folder."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from memtui.errors import MemtuiError
from memtui.hook import locations

_PATIENCE_SECONDS = 120


class BusyError(MemtuiError):
    pass


@contextmanager
def scratch(patience: float = _PATIENCE_SECONDS) -> Iterator[Path]:
    """An empty, private folder. One holder at a time, so that no copy is made of what is being forgotten."""
    folder = Path(locations.home(), "scratch")
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(folder.with_suffix(".lock"))
    try:
        lock.acquire(timeout=patience)
    except Timeout:
        raise BusyError("Another memtui is backing up, restoring or forgetting. Try again when it is done.") from None
    try:
        shutil.rmtree(folder, ignore_errors=True)  # what a killed process left
        folder.mkdir(mode=0o700)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        lock.release()
