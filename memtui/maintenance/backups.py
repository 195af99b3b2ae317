"""Writing a backup, and taking a snapshot."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from memtui import files
from memtui.config import load_settings
from memtui.core import locations
from memtui.errors import MemtuiError, remedy_for
from memtui.home.maintenance_lock import draft_beside, maintenance_lock
from memtui.maintenance import backup_file
from memtui.store import Store
from memtui.store.maintenance import database_file
from memtui.store.maintenance.copies import Copy
from memtui.store.maintenance.snapshots import Reason, Snapshot

KEY_WARNING = "Only your key opens it. To restore it elsewhere or after losing this disk, save `memtui key export`."

_FEWEST_MANUAL = 3
_CLOCK_SLACK = 5  # seconds: FAT rounds a file's time, and a file server has a clock of its own


def back_up(store: Store, path: Path, *, encrypt: bool = False, passphrase: str = "") -> Path:
    """Returns the file. An earlier backup there is replaced only once the new one is whole."""
    files.refuse_link_out(path)
    target = Path(os.path.realpath(path))
    try:
        _check_target(store, target)
        recipient = _own_key(passphrase) if encrypt else ""
        with maintenance_lock() as folder:
            database_file.copy(store.path, copy := folder / "memtui.db")
            settings = Path(locations.settings())
            carried = settings.read_bytes() if settings.exists() else None
            with _in_place_of(target, folder) as file:
                if recipient:
                    with (folder / "plain").open("w+b") as plain:  # never beside the target, which may be synced
                        backup_file.pack(copy, carried, plain, locations.profile())
                        _encrypt(plain, file, recipient)
                else:
                    backup_file.pack(copy, carried, file, locations.profile())
            store.copies.note(target, "backup")
    except OSError as error:
        raise MemtuiError(
            f"Cannot write {path}: {error.strerror or error}. {remedy_for(error)}, or choose another path."
        ) from error
    return target


def known_backups(store: Store) -> list[Copy]:
    """Those written from this store, the newest first. One on a disk that is not plugged in is still listed."""
    return sorted((copy for copy in store.copies.all() if copy.kind == "backup"), key=lambda copy: -copy.at)


def take_snapshot(store: Store) -> Snapshot:
    with maintenance_lock():
        return store.snapshots.take(Reason.MANUAL, max(load_settings().keeping.snapshots, _FEWEST_MANUAL))


def _check_target(store: Store, target: Path) -> None:
    if target.is_relative_to(os.path.realpath(locations.root())):
        raise MemtuiError(f"{target} is in memtui's own folder, and would be lost with it. Choose a path elsewhere.")
    if target.is_dir():
        raise MemtuiError(f"{target} is a folder. Name a file, such as {target / 'memtui.backup'}.")
    if not target.exists() or (target.is_file() and not target.stat().st_size):
        return
    form = backup_file.form_of(target)
    if form == "backup" and (other := backup_file.profile_of(target)) not in ("", locations.profile()):
        raise MemtuiError(f"{target} is a backup of the profile {other}, and would be lost. Choose another path.")
    # From outside, every age file looks alike: only the one that was written here is known to be a backup.
    written = next((copy.at for copy in known_backups(store) if copy.path == str(target)), 0)
    if form != "backup" and not (form == "encrypted" and abs(target.stat().st_mtime - written) <= _CLOCK_SLACK):
        raise MemtuiError(f"{target} is not known to be a memtui backup, and would be lost. Choose another path.")


def _own_key(passphrase: str) -> str:
    from memtui.home import keys

    return keys.public_key(passphrase)


def _encrypt(plain: IO[bytes], file: IO[bytes], recipient: str) -> None:
    import pyrage

    plain.seek(0)
    try:
        pyrage.encrypt_io(plain, file, [pyrage.x25519.Recipient.from_str(recipient)])
    except (pyrage.EncryptError, pyrage.RecipientError) as error:
        raise OSError(str(error)) from error


@contextmanager
def _in_place_of(target: Path, folder: Path) -> Iterator[IO[bytes]]:
    """A private file, which takes the target's place if the block ends well."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with (draft := draft_beside(target, folder)).open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
    os.utime(draft)  # syncing may have taken long
    draft.replace(target)
