"""Keeping a project's Wiki in step with its documents. Only what has changed is read."""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from memtui.codegraph.listing import Listed, list_files, project_root
from memtui.codegraph.source import read_text
from memtui.errors import MemtuiError
from memtui.records import Job, Project
from memtui.store import Store
from memtui.store.tables import digest
from memtui.store.wiki.records import Contents, Format, Page
from memtui.wiki import documents
from memtui.wiki.folders import files_in
from memtui.wiki.links import SITE_FILES, Site

MOST_PAGES = 10_000

_READER = 3  # raise it when pages would be read differently, and all are read again
_NOTHING = Contents("", [], [], [])


@dataclass(frozen=True, slots=True)
class Indexed:
    root: Path
    changed: int  # documents that are new, different or gone
    problems: list[str]  # of added folders


def index_wiki(
    store: Store, project: Project, folder: Path, progress: Callable[[str, int, int], None] = lambda *_: None
) -> Indexed:
    """Index the work tree that holds `folder`, and the added folders. If it is cut short, the next run carries on."""
    root = project_root(folder)
    files, wanted, problems = _listing(store, project, root)
    known = {page.path: page for page in store.wiki.pages(project.id, unread_too=True)}
    fresh = [path for path, stamp in wanted.items() if path not in known or known[path].stamp != stamp]
    gone = known.keys() - wanted.keys()
    for path in gone:
        with store.transaction():
            store.wiki.remove(known[path].id)
    for done, path in enumerate(fresh):
        progress("Reading pages", done, len(fresh))
        page, contents = _read(root, path, wanted[path])
        with store.transaction():
            page_id = store.wiki.save(project.id, page, contents)
            store.wiki.set_fingerprint(project.id, str(root), 0)  # its links are yet to be resolved
            if store.wiki.passages.waiting(page_id, 1):
                store.tasks.queue(Job.PAGES, page_id)
    settings = [file.stamp for path, file in files.items() if os.path.basename(path) in SITE_FILES]
    fingerprint = digest("\n".join([str(root), *files, *wanted.values(), *settings]))
    if fingerprint != store.wiki.fingerprint(project.id):
        _link(store, project, root, files, fingerprint)
    return Indexed(root, len(fresh) + len(gone), problems)


def refresh_if_indexed(store: Store, project: Project, folder: Path) -> None:
    """Before a search of everything, so that it quotes no page that has since been deleted or ignored."""
    if store.wiki.root(project.id) is not None:
        index_wiki(store, project, folder)


def refresh(store: Store, project: Project) -> Indexed:
    """Index again, for a caller who has no folder in mind."""
    root = store.wiki.root(project.id)
    return index_wiki(store, project, Path(root if root and os.path.isdir(root) else project.path))


def _listing(store: Store, project: Project, root: Path) -> tuple[dict[str, Listed], dict[str, str], list[str]]:
    """All files by path, the stamps of the documents among them, and what went wrong."""
    files = {file.path: file for file in list_files(root)}
    paths, problems = list(filter(documents.is_document, files)), []
    for folder in store.wiki.folders(project.id):
        try:
            added = {file.path: file for file in files_in(Path(folder)) if not file.path.startswith(f"{root}/")}
        except MemtuiError as error:
            problems.append(str(error))
            continue
        files |= added
        paths += [path for path in added if documents.is_document(path.removeprefix(folder))]
    if len(paths) > MOST_PAGES:
        problems.append(f"Only the first {MOST_PAGES:,} of {len(paths):,} documents are read. Ignore some in git.")
    return files, {path: f"{_READER}:{files[path].stamp}" for path in paths[:MOST_PAGES]}, problems


def _read(root: Path, path: str, stamp: str) -> tuple[Page, Contents]:
    try:
        text = documents.cleaned(read_text(root, path))
    except MemtuiError as error:
        reason = error.__cause__.strerror if isinstance(error.__cause__, OSError) else "binary, or larger than 1 MB"
        return Page(0, path, "", Format.DATA, stamp, reason or "unreadable"), _NOTHING
    if not text.strip() or (form := documents.format_of(path, text)) is Format.DATA:
        return Page(0, path, "", Format.DATA, stamp), _NOTHING
    title, contents = documents.read(path, text, form)
    return Page(0, path, title, form, stamp), contents


def _link(store: Store, project: Project, root: Path, paths: Collection[str], fingerprint: int) -> None:
    links = store.wiki.links(project.id)
    site = Site(root, paths, {page: store.wiki.sections(page.id) for page in store.wiki.pages(project.id)}, links)
    moved = {link.id: to for link in links if (to := site.resolve(link)) != link.to}
    entrances = site.entrances()
    with store.transaction():
        store.wiki.set_destinations(moved)
        store.wiki.set_entrances(project.id, entrances)
        store.wiki.set_fingerprint(project.id, str(root), fingerprint)
