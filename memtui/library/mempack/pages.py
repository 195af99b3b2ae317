"""Pages from others. The store holds them; the Wiki reads the approved ones from a folder of read-only copies."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memtui import files
from memtui.errors import MemtuiError
from memtui.records import Project, Status
from memtui.store import Store
from memtui.store.sharing import page_file, pages_folder
from memtui.store.sharing_records import Revision


def decide(store: Store, revision: Revision, status: Status) -> None:
    """Approve or reject a page. One that is approved takes the place of its earlier text."""
    with store.transaction():
        change = store.changes.begin(f"{status.capitalize()} a page")
        if status is Status.APPROVED:
            earlier = [r.id for r in store.sharing.revisions(revision.item_id) if r.status is Status.APPROVED]
            store.sharing.set_status(earlier, Status.SUPERSEDED, change)
        store.sharing.set_status([revision.id], status, change)
    mirror(store)


def mirror(store: Store) -> None:
    """Make the folder, and the Wikis that read it, match the store."""
    from filelock import FileLock  # slow to import

    top = Path(pages_folder())
    with FileLock(top.with_suffix(".lock")):
        wanted = dict(_approved(store))
        changed = _write(top, wanted)
        for project in store.projects.all():
            folder = top / str(project.id)
            # A store that was restored elsewhere still names the folder that it had there.
            known = {each for each in store.wiki.folders(project.id) if Path(each).match(f"{top.name}/{project.id}")}
            needed = {str(folder) for path in wanted if path.is_relative_to(folder)}
            if known != needed or any(path.is_relative_to(folder) for path in changed):
                _index(store, project, known, needed)


def _approved(store: Store) -> Iterator[tuple[Path, bytes]]:
    for revision in store.sharing.received(Status.APPROVED):
        if revision.page_id and (page := store.sharing.page(revision.page_id)).text:
            place = page_file(page.project_id, store.sharing.item(revision.item_id).owner, page.path)
            yield Path(place), f"{page.text}\n".encode()


def _write(top: Path, wanted: dict[Path, bytes]) -> set[Path]:
    """Returns the files that were written or removed."""
    present = {path: path.read_bytes() for path in top.rglob("*") if path.is_file()}
    changed = {path for path in present.keys() | wanted.keys() if present.get(path) != wanted.get(path)}
    for path in changed - wanted.keys():
        path.unlink()
        with suppress(OSError):  # a folder that holds other pages
            os.removedirs(path.parent)
    for path in changed & wanted.keys():
        files.write_atomically(path, wanted[path])
        path.chmod(0o400)
    return changed


def _index(store: Store, project: Project, known: set[str], needed: set[str]) -> None:
    from memtui.wiki.index import refresh  # its parsers are slow to import, and every undo comes here

    with store.transaction():
        for page in store.wiki.pages(project.id, unread_too=True):  # now, since `refresh` may not get that far
            if (folder := next(filter(Path(page.path).is_relative_to, known), None)) and (
                folder not in needed or not os.path.exists(page.path)
            ):
                store.wiki.remove(page.id)
        for folder in known - needed:
            store.wiki.remove_folder(project.id, folder)
        for folder in needed:
            store.wiki.add_folder(project.id, folder)
    with suppress(MemtuiError):  # the project's own folder is gone; its next indexing will read them
        refresh(store, project)
