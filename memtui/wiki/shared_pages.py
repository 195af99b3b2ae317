"""Pages from others. The store holds them; the Wiki reads the approved ones from a folder of read-only copies."""

import os
from contextlib import suppress
from pathlib import Path

from memtui import files
from memtui.errors import MemtuiError
from memtui.records import Project, Status
from memtui.store import Store
from memtui.store.sharing.items import page_file, pages_folder


def mirror(store: Store) -> list[str]:
    """Make the folder, and the Wikis that read it, match the store. Returns why any page could not be written."""
    from filelock import FileLock  # slow to import

    top = Path(pages_folder())
    with FileLock(top.with_suffix(".lock")):
        wanted = approved(store)
        changed, problems = _write(top, wanted)
        for project in store.projects.all():
            folder = top / str(project.id)
            # A store that was restored elsewhere still names the folder that it had there.
            known = {each for each in store.wiki.folders(project.id) if Path(each).match(f"{top.name}/{project.id}")}
            needed = {str(folder) for path in wanted if path.is_relative_to(folder)}
            if known != needed or any(path.is_relative_to(folder) for path in changed):
                _index(store, project, known, needed)
    return problems


def approved(store: Store) -> dict[Path, bytes]:
    """The files that the folder should hold."""
    wanted = {}
    for revision in store.sharing.received(Status.APPROVED):
        if revision.page_id and (page := store.sharing.page(revision.page_id)).text:
            place = page_file(page.project_id, store.sharing.item(revision.item_id).owner, page.path)
            wanted[Path(place)] = f"{page.text}\n".encode()
    return wanted


def _write(top: Path, wanted: dict[Path, bytes]) -> tuple[set[Path], list[str]]:
    """Returns the files that were written or removed. One that cannot be written must not hold up a forgetting."""
    present = {path: path.read_bytes() for path in top.rglob("*") if path.is_file()}
    changed = {path for path in present.keys() | wanted.keys() if present.get(path) != wanted.get(path)}
    for path in changed - wanted.keys():
        path.unlink()
        with suppress(OSError):  # a folder that holds other pages
            os.removedirs(path.parent)
    problems = []
    for path in changed & wanted.keys():
        try:
            files.write_atomically(path, wanted[path])
            path.chmod(0o400)
        except MemtuiError as error:
            problems.append(str(error))
    return changed, problems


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
