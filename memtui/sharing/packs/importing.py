"""Taking a pack in for review: all of it, or on any fault nothing."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from memtui.errors import MemtuiError
from memtui.records import Project, Status
from memtui.review import review
from memtui.sharing import assets
from memtui.sharing.edits import covers, is_forgotten
from memtui.sharing.entries import Entry, PageEntry, is_global
from memtui.sharing.packs import packfile
from memtui.sharing.packs.exporting import IN_PACKS
from memtui.sharing.reception import Arrival, Reception
from memtui.store import Store
from memtui.store.sharing.records import Item
from memtui.text import one_line, plural, printable


@dataclass
class Imported:
    arrivals: Counter[Arrival] = field(default_factory=Counter)
    pages: int = 0  # among the new and changed ones
    everywhere: int = 0  # likewise, the global memories
    unmatched: Counter[str] = field(default_factory=Counter)  # items, by the name of a project that the user lacks

    def summary(self) -> str:
        new, changed, known = (self.arrivals[arrival] for arrival in Arrival)
        counts = [f"{count:,} {word}" for count, word in ((new, "new"), (changed, "changed")) if count]
        parts = [f"{' and '.join(counts)} to review." if counts else "Nothing new."]
        if self.everywhere:
            parts.append(f"{self.everywhere:,} would apply to all projects.")
        if known:
            parts.append(f"{known:,} that you have, rejected or forgot.")
        parts += [f"Not taken: {plural(n, 'item')} for {name}, no project here." for name, n in self.unmatched.items()]
        return " ".join(parts)


def import_pack(store: Store, project: Project, path: Path, *, only: str | None = None) -> Imported:
    """A pack of one project goes to `project`. Of several, each goes to its match, or the one named `only` here."""
    entries = _read(path)
    places = {(entry.project, entry.remote) for entry in entries if entry.project}
    if only is not None:
        if only not in (names := sorted({name for name, _ in places})):
            raise MemtuiError(f"{path} has no project {only!r}. It has: {', '.join(names) or 'none'}.")
        entries, places = [entry for entry in entries if entry.project == only], set()
    homes = {place: assets.matching_project(store, *place) for place in places if len(places) > 1}
    imported, source = Imported(), f"the pack {one_line(printable(path.name), 80)}"
    with _undone_on_failure(store) as change:
        reception = Reception(store, change, project, undoable=True)
        for entry in entries:
            store.let_others_write()
            if (home := homes.get((entry.project, entry.remote), project)) is None:
                imported.unmatched[entry.project] += 1
                continue
            arrival = _take(store, reception, home, entry, source)
            imported.arrivals[arrival] += 1
            if arrival is not Arrival.KNOWN:
                imported.pages += isinstance(entry, PageEntry)
                imported.everywhere += is_global(entry)
    return imported


@contextmanager
def _undone_on_failure(store: Store) -> Iterator[int]:
    """A large import commits in parts. If it is killed those stay as proposals, and importing again adds the rest."""
    with store.transaction():
        change = store.changes.begin("Imported")
    try:
        with store.transaction():
            yield change
    except BaseException:
        with suppress(MemtuiError):  # no part had been committed
            review.undo(store, only=change)
        raise


def _read(path: Path) -> list[Entry]:
    try:
        with path.open("rb") as file:
            return packfile.loads(file.read(packfile.LARGEST + 1)).entries
    except OSError as error:
        raise MemtuiError(f"Cannot read {path}: {error.strerror}. Give the path of a pack file.") from error
    except MemtuiError as error:
        raise MemtuiError(f"Nothing was imported from {path}. {error}") from error


def _take(store: Store, reception: Reception, project: Project, entry: Entry, source: str) -> Arrival:
    """One pack can serve several projects, each with its own copy; what was forgotten stays out of all."""
    known = store.sharing.in_packs(entry.id)
    if any(is_forgotten(store.sharing.revisions(item.id)) for item in known):
        return Arrival.KNOWN
    near = (item for item in known if item.project_id == project.id or is_global(entry))
    item = next(near, None) or store.sharing.add_item(Item(entry.id, None, project.id))
    waiting = [revision for revision in store.sharing.revisions(item.id) if revision.status is Status.PENDING]
    arrival = reception.receive(item, entry, author="", source=source, edits={IN_PACKS: entry.revision})
    for revision in waiting if arrival is Arrival.CHANGED else []:
        if covers({IN_PACKS: entry.revision}, revision.edits):
            reception.retire(revision)
    return arrival
