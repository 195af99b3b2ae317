"""What in a Wiki needs mending."""

import difflib
import os
from dataclasses import dataclass

from memtui.store import Store
from memtui.store.wiki.records import Page, PageLink, Reach
from memtui.wiki.blocks import anchor_key


@dataclass(frozen=True, slots=True)
class Broken:
    path: str
    line: int
    target: str  # as it is written
    why: str


@dataclass(frozen=True, slots=True)
class Report:
    pages: int
    links: int
    broken: list[Broken]
    orphans: list[Page]  # no other page links to them
    skipped: list[Page]


def report(store: Store, project_id: int) -> Report:
    pages, links = {page.path: page for page in store.wiki.pages(project_id)}, store.wiki.links(project_id)
    reached = {link.to.path for link in links if link.to.path != link.path}
    by_name: dict[str, list[str]] = {}
    for path in pages:
        by_name.setdefault(os.path.basename(path), []).append(path)

    def why(link: PageLink) -> str:
        if link.to.reach is Reach.NO_FILE:
            moved = by_name.get(os.path.basename(link.to.path), [])
            return f"no such file; moved to {moved[0]}?" if len(moved) == 1 else "no such file"
        if link.to.path not in pages:
            return "no such label"
        titles = {anchor_key(section.title): section.title for section in store.wiki.sections(pages[link.to.path].id)}
        close = difflib.get_close_matches(anchor_key(link.reference.target.rpartition("#")[2]), titles, 1, 0.7)
        return f"no such section; now “{titles[close[0]]}”?" if close else "no such section"

    return Report(
        len(pages),
        len(links),
        [Broken(link.path, link.line, link.reference.target, why(link)) for link in links if link.to.reach.is_broken],
        [page for path, page in pages.items() if not page.is_entrance and path not in reached],
        [page for page in store.wiki.pages(project_id, unread_too=True) if page.skipped],
    )
