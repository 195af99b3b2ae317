"""Pages from others. The store holds them; the Wiki reads the approved ones from a folder of read-only copies."""

import os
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
    top, wanted = Path(pages_folder()), {}
    for revision in store.sharing.received(Status.APPROVED):
        if revision.page_id and (page := store.sharing.page(revision.page_id)).text:
            place = page_file(page.project_id, store.sharing.item(revision.item_id).owner, page.path)
            wanted[Path(place)] = f"{page.text}\n".encode()
    present = {path: path.read_bytes() for path in top.rglob("*") if path.is_file()}
    changed = {path for path in present.keys() | wanted.keys() if present.get(path) != wanted.get(path)}
    for path in changed - wanted.keys():
        path.unlink()
        with suppress(OSError):  # a folder that holds other pages
            os.removedirs(path.parent)
    for path in changed & wanted.keys():
        files.write_atomically(path, wanted[path])
        path.chmod(0o400)
    for project in store.projects.all() if changed else []:
        folder = top / str(project.id)
        if any(path.is_relative_to(folder) for path in changed):
            _index(store, project, folder)


def _index(store: Store, project: Project, folder: Path) -> None:
    from memtui.wiki.index import refresh  # its parsers are slow to import, and every undo comes here

    (store.wiki.add_folder if folder.is_dir() else store.wiki.remove_folder)(project.id, str(folder))
    with suppress(MemtuiError):  # the project's own folder is gone; its next indexing will read them
        refresh(store, project)
