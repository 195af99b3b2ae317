"""Putting a backup or a snapshot in the store's place. Nothing changes until a copy of it has passed every check."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from memtui import files
from memtui.core import locations
from memtui.errors import MemtuiError, remedy_for
from memtui.home.maintenance_lock import maintenance_lock
from memtui.maintenance import backup_file, retraction
from memtui.maintenance.backup_file import Unpacked
from memtui.records import Status
from memtui.store import Store, connection
from memtui.store.maintenance import database_file, inheritance
from memtui.store.maintenance.snapshots import Reason, Snapshots
from memtui.store.migrations import NewerStoreError
from memtui.text import plural
from memtui.wiki import shared_pages

_UNFINISHED = "restoring unfinished"
_NOT_OURS = "{} is not a memtui backup. Give a file that `memtui backup` wrote."
_DAMAGED = "{} is damaged or cut short, so nothing was changed. Try another backup, or see `memtui snapshots`."


@dataclass(frozen=True)
class Restored:
    contents: str  # in words
    snapshot: str = ""  # the name of the one that holds what was there before
    damaged: str = ""  # or the path of the file that was kept aside
    settings: str = ""  # where the settings are that the backup's replaced
    unread: tuple[str, ...] = ()  # what should have outlasted the restore, but was damaged

    def sentences(self) -> list[str]:
        said = [f"Restored {self.contents}."]
        if self.snapshot:
            said.append(f"`memtui restore {self.snapshot}` takes it back.")
        if self.damaged:
            said.append(f"The damaged store is kept as {self.damaged}.")
        if self.unread:
            said.append(
                f"The replaced store could not give {', '.join(self.unread)}. What changed there after the latest"
                " snapshot or this backup is lost: forget or withdraw those things again before you sync."
            )
        if self.settings:
            said.append(f"Your earlier settings are in {self.settings}.")
        return said


def source_named(name: str) -> Path:
    """A file, or else a snapshot."""
    if Path(name).exists():
        return Path(name)
    for snapshot in Snapshots(Path(locations.database())).all():
        if snapshot.name == name:
            return snapshot.path
    raise MemtuiError(f"There is no file or snapshot {name}. See `memtui snapshots` for the names.")


def restore(
    source: Path | None, passphrase: str = "", confirm: Callable[[str], object] = str, *, any_profile: bool = False
) -> Restored:
    """With no `source`, start again with an empty store. `confirm` is told the contents, and may raise to stop."""
    live = Path(locations.database())
    with maintenance_lock() as folder:
        found = _checked(source, folder, passphrase) if source else Unpacked(folder / "memtui.db", None)
        if not any_profile and found.profile not in ("", here := locations.profile()):
            raise MemtuiError(
                f"{source} is a backup of the profile {found.profile}, and this is {here}."
                " Say which to replace: `memtui --profile NAME restore`."
            )
        with Store(found.store) as new:
            contents = _contents(new)
            if source and not source.resolve().is_relative_to(live.parent.resolve()):
                new.copies.note(source.resolve(), "backup", source.stat().st_mtime)  # no backup knows of itself
        confirm(contents)
        database_file.need_room(folder, 2 * database_file.size(found.store))  # it passes through the write-ahead log
        with FileLock(live.with_suffix(".lock")):  # no other process sets up or migrates meanwhile
            unread = _inherit(found.store, live)
            snapshot, damaged = _replace(live, found.store)
        earlier_settings = _adopt(found.settings)
        with Store() as store:
            finish(store)
        return Restored(contents, snapshot, damaged, earlier_settings, unread)


def finish(store: Store) -> None:
    """Rewrite the files that agents read, if a restore still owes that. The caller holds the maintenance lock."""
    if store.notes.get(_UNFINISHED):
        shared_pages.mirror(store)
        retraction.rewrite(store)
        store.notes.set(_UNFINISHED, "")


def kept_aside() -> list[Path]:
    """The damaged stores. They are the user's to delete."""
    return sorted(Path(locations.home(), "damaged").glob("*.db"))


def _checked(source: Path, folder: Path, passphrase: str) -> Unpacked:
    """A sound copy in `folder`, in this version's schema."""
    live = Path(locations.database())
    if any(own.exists() and own.samefile(source) for own in (live, Path(f"{live}-shm"))):
        raise MemtuiError(f"{source} is the store itself. Give a backup, or see `memtui snapshots`.")
    try:
        found = _copied(source, folder, passphrase)
    except OSError as error:
        raise MemtuiError(f"Cannot read {source}: {error.strerror or error}. {remedy_for(error)}.") from error
    if not found or not database_file.is_sound(found.store, thorough=True):
        raise MemtuiError(_DAMAGED.format(source))
    if not database_file.is_a_store(found.store):
        raise MemtuiError(_NOT_OURS.format(source))
    try:
        database_file.upgrade(found.store)
    except NewerStoreError:
        raise MemtuiError(f"{source} was written by a newer memtui. Upgrade memtui to restore it.") from None
    return found


def _copied(source: Path, folder: Path, passphrase: str) -> Unpacked | None:
    plain = source
    if backup_file.form_of(source) == "encrypted":
        database_file.need_room(folder, source.stat().st_size)
        _decrypt(source, plain := folder / "plain", passphrase)
    match backup_file.form_of(plain):
        case "backup":
            return backup_file.unpack(plain, folder)
        case "sqlite":
            database_file.need_room(folder, plain.stat().st_size)
            for ending in ("", "-wal"):
                if Path(f"{plain}{ending}").exists():
                    shutil.copyfile(f"{plain}{ending}", folder / f"memtui.db{ending}")
            return Unpacked(folder / "memtui.db", None)
        case _:
            raise MemtuiError(_NOT_OURS.format(source))


def _decrypt(source: Path, plain: Path, passphrase: str) -> None:
    import pyrage

    from memtui.home import keys

    identities = [keys.secret_key(passphrase), *keys.former_keys(passphrase)]
    with source.open("rb") as sealed, plain.open("wb") as opened:
        try:
            pyrage.decrypt_io(sealed, opened, identities)
        except (pyrage.DecryptError, OSError) as error:
            if "matching keys" in str(error):
                raise MemtuiError(f"{source} is for another key. Bring that one in with `memtui key import`.") from None
            raise MemtuiError(_DAMAGED.format(source)) from error


def _contents(store: Store) -> str:
    approved, sessions = store.memories.count_by_project(Status.APPROVED), store.sessions.count_by_agent()
    return f"{plural(sum(approved.values()), 'approved memory')} and {plural(sum(sessions.values()), 'session')}"


def _inherit(new: Path, live: Path) -> tuple[str, ...]:
    if not live.exists() and not connection.is_emptied(live):  # a new machine
        return ()
    latest = next((snapshot.path for snapshot in Snapshots(live).all()), None)
    return tuple(inheritance.inherit(new, live, latest))


def _replace(live: Path, new: Path) -> tuple[str, str]:
    """Returns the snapshot of what was there, or where it was kept aside."""
    snapshots, snapshot, damaged = Snapshots(live), "", ""
    was_there = live.exists() and database_file.has_contents(live)
    with Store(new) as store, store.transaction():
        store.mark_reset()
        store.notes.set(_UNFINISHED, "yes")  # it arrives with the contents, so `sync` finishes a killed restore
        store.forgotten.set_unfinished(None)  # a snapshot is taken as the last step of forgetting
        store.changes.begin("Restored", undoable=False)
    if not was_there:
        live.touch(0o600)
    elif database_file.is_sound(live):
        snapshot = snapshots.take(Reason.RESTORE).name
    else:
        damaged = str(aside := live.parent / "damaged" / f"memtui-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db")
        aside.parent.mkdir(mode=0o700, exist_ok=True)
        database_file.set_aside(live, aside, new)
    database_file.overwrite(live, new)
    snapshots.clear_problem()
    return snapshot, damaged


def _adopt(settings: bytes | None) -> str:
    """Returns where the earlier ones went, if they differed."""
    path, earlier = Path(locations.settings()), Path(f"{locations.settings()}.before-restore")
    if settings is None or (path.exists() and path.read_bytes() == settings):
        return ""
    if had_some := path.exists():
        files.write_atomically(earlier, path.read_bytes())
    files.write_atomically(path, settings)
    return str(earlier) if had_some else ""
