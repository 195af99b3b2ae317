"""The SQLite file as a whole: checking, copying, compacting and replacing it, while others have it open.

A live file is never opened except through SQLite: closing any other handle on it would drop this process's locks.
"""

import os
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from memtui.errors import MemtuiError
from memtui.store import migrations

BUSY_SECONDS = 30
_SPARE_BYTES = 50 * 2**20
_FALSE_ALARM = b"NULL value in "  # SQLite 3.40 says so of a sound WITHOUT ROWID table whose key reorders its columns


class NoRoomError(MemtuiError):
    """The disk is too full. It is raised before anything is written."""


def connect(path: Path) -> sqlite3.Connection:
    """Open the file without migrating it."""
    return sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)


def damage(message: str) -> sqlite3.DatabaseError:
    """An error that `is_damage` recognises, for damage that SQLite itself does not report."""
    error = sqlite3.DatabaseError(message)
    error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
    return error


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_sound(path: Path, *, thorough: bool = False) -> bool:
    """Reads every page. `thorough` also holds each index against its table, which takes several times as long."""
    try:
        with closing(connect(path)) as db:
            db.text_factory = bytes
            findings = db.execute(f"PRAGMA {'integrity' if thorough else 'quick'}_check(1000000)")
            return all(finding == b"ok" or finding.startswith(_FALSE_ALARM) for (finding,) in findings)
    except UnicodeDecodeError:  # in SQLite's own account of a damaged schema
        return False
    except sqlite3.DatabaseError as error:
        if is_damage(error) or error.sqlite_errorcode == sqlite3.SQLITE_ERROR:
            return False
        raise


def is_a_store(path: Path) -> bool:
    with closing(connect(path)) as db:
        return bool(migrations.applied(db))


def upgrade(path: Path) -> None:
    """Migrate a private copy. It takes no lock, so no other process may have the file open."""
    with closing(connect(path)) as db:
        names = migrations.pending(db)
    migrations.apply(str(path), names)


def has_contents(path: Path) -> bool:
    """SQLite takes a file of one byte, as `echo > FILE` leaves it, for an empty database too."""
    return path.stat().st_size > 1


def size(path: Path) -> int:
    """In bytes, with what still waits in the write-ahead log."""
    with closing(connect(path)) as db:
        return int(db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0])


def megabytes(count: int) -> str:
    return f"{count / 1e6:,.{3 if 0 < count < 50_000 else 1}f} MB"


def need_room(folder: Path, needed: int) -> None:
    """Raise `NoRoomError` unless `needed` bytes and a margin are free: a full disk would stop the agents too."""
    if (free := shutil.disk_usage(folder).free) < needed + _SPARE_BYTES:
        figures = f"{megabytes(needed + _SPARE_BYTES)} is needed in {folder}, and {megabytes(free)} is free"
        raise NoRoomError(f"The disk lacks room: {figures}. Free some space.")


def copy(path: Path, to: Path) -> None:
    """Write a consistent, compact copy and check it. Writers are not blocked meanwhile."""
    need_room(to.parent, size(path))
    os.close(os.open(to, os.O_CREAT | os.O_TRUNC | os.O_WRONLY, 0o600))
    with closing(connect(path)) as db:
        db.execute("VACUUM INTO CAST(? AS TEXT)", (os.fsencode(to),))
    if not is_sound(to):  # or a damaged copy would take a good one's place
        raise damage("the copy fails its check")
    with to.open("rb") as file:
        os.fsync(file.fileno())


def compact(path: Path) -> None:
    """Rebuild the file from its rows, so that it shrinks and nothing that was deleted lingers in it."""
    need_room(path.parent, 2 * size(path))
    with closing(connect(path)) as db:
        for (index,) in db.execute("SELECT name FROM sqlite_master WHERE sql LIKE '%USING fts5%'").fetchall():
            db.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")  # until then it keeps deleted words
        db.execute("VACUUM")
        if not _empty_log(db):
            raise MemtuiError(f"Another program keeps reading {path}. Close it.")


def overwrite(live: Path, new: Path) -> None:
    """Replace the live contents in one transaction, so that open connections see them without reconnecting."""
    with closing(connect(new)) as source, closing(connect(live)) as target:
        source.backup(target, progress=_give_up_when_locked)
        _empty_log(target)


def set_aside(live: Path, to: Path, new: Path) -> None:
    """Copy a damaged file to `to`, and put `new` in its place: SQLite refuses to write to one without a header."""
    for ending in ("", "-wal"):
        if Path(f"{live}{ending}").exists():
            _copy_bytes(Path(f"{live}{ending}"), Path(f"{to}{ending}"))
    _copy_bytes(new, live)


def _copy_bytes(source: Path, target: Path) -> None:
    """Copy with `cp`: opening the file in this process would drop its SQLite locks. The target keeps its inode."""
    import subprocess

    done = subprocess.run(["cp", source, target], capture_output=True, text=True, errors="replace", umask=0o077)
    if done.returncode:
        raise MemtuiError(f"Cannot copy {source} ({done.stderr.strip()}). Check its disk and permissions.")


def _empty_log(db: sqlite3.Connection) -> bool:
    """Waits for readers. SQLite does not wait for another connection's checkpoint, hence the tries."""
    deadline = time.monotonic() + BUSY_SECONDS
    while db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True


def _give_up_when_locked(status: int, _remaining: int, _total: int) -> None:
    """Abort the backup on a lock, which `sqlite3` would otherwise retry for ever."""
    if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        raise MemtuiError("Another program holds the store locked, so nothing was restored. Close it and try again.")
