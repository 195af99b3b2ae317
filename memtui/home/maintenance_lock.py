"""A lock that lets only one backup, restore, cooling, forgetting or team sync run, with a working folder."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from memtui.core import locations
from memtui.errors import MemtuiError

_PATIENCE_SECONDS = 120
_DRAFT = "draft"


class BusyError(MemtuiError):
    pass


@contextmanager
def maintenance_lock(patience: float = _PATIENCE_SECONDS) -> Iterator[Path]:
    """Hold the lock and yield an empty, private folder. It stops a backup copying what is being forgotten."""
    folder = Path(locations.home(), "scratch")
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(folder.with_suffix(".lock"))
    try:
        lock.acquire(timeout=patience)
    except Timeout:
        doing = "backing up, restoring, forgetting or syncing a team"
        raise BusyError(f"Another memtui is {doing}. Try again when it is done.") from None
    try:
        _clear(folder)  # what a killed process left
        folder.mkdir(mode=0o700)
        yield folder
    finally:
        _clear(folder)
        lock.release()


def draft_beside(target: Path, folder: Path) -> Path:
    """A new, private file next to `target`, which goes when `folder` does, even if this process is killed."""
    draft = target.with_name(f".memtui-{os.urandom(6).hex()}")
    (folder / _DRAFT).symlink_to(draft)
    draft.touch(0o600, exist_ok=False)
    return draft


def _clear(folder: Path) -> None:
    with suppress(OSError):
        (folder / _DRAFT).readlink().unlink()
    shutil.rmtree(folder, ignore_errors=True)
