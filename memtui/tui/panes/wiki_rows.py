"""The rows of the Wiki tab: a tree of folders, pages and sections, or else hits, or the problems."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from memtui.recall.pages import Hit
from memtui.store import Store
from memtui.store.wiki.records import Page, Section
from memtui.wiki.reading import section_at
from memtui.wiki.report import Report

Key = tuple[str, str]  # a path, which for a folder ends with a slash, and what tells apart the rows of one page


@dataclass(frozen=True, slots=True)
class Row:
    key: Key
    name: str
    depth: int = 0
    page: Page | None = None
    section: Section | None = None
    remark: str = ""
    trouble: str = ""
    is_open: bool | None = None  # None if there is nothing below it


def section_key(page: Page, section: Section | None) -> Key:
    """By its anchor, so that it outlasts an edit. The section that has the page's title is the page's own row."""
    return page.path, section.anchors[0] if section and section.trail != page.title else ""


def way_to(path: str) -> set[Key]:
    """The folders that must be open for a page to show."""
    return {(path[: place + 1], "") for place, character in enumerate(path) if character == "/"}


def tree(store: Store, project_id: int, opened: Collection[Key]) -> Iterator[Row]:
    def below(folder: str, pages: Sequence[Page], depth: int) -> Iterator[Row]:
        inner: dict[str, list[Page]] = {}
        for page in sorted(pages, key=lambda page: (not _is_front(page), page.path.casefold())):
            name, slash, _ = page.path.removeprefix(folder).partition("/")
            if slash:
                inner.setdefault(f"{folder}{name}/", []).append(page)
            else:
                yield from _page_rows(store, page, depth, (page.path, "") in opened)
        for path in sorted(inner):
            yield from folder_rows(path, inner[path], depth, "")

    def folder_rows(path: str, pages: Sequence[Page], depth: int, remark: str) -> Iterator[Row]:
        is_open = (path, "") in opened
        yield Row((path, ""), f"{os.path.basename(path[:-1])}/", depth, remark=remark, is_open=is_open)
        yield from below(path, pages, depth + 1) if is_open else ()

    pages = store.wiki.pages(project_id)
    yield from below("", [page for page in pages if not os.path.isabs(page.path)], 0)
    for added in store.wiki.folders(project_id):
        yield from folder_rows(f"{added}/", [page for page in pages if page.path.startswith(f"{added}/")], 0, "added")


def hits(found: Sequence[Hit]) -> Iterator[Row]:
    for hit in found:
        remark = "" if hit.section.title == hit.page.title else hit.page.title
        yield Row((hit.page.path, str(hit.section.line)), hit.section.title, 0, hit.page, hit.section, remark)


def troubles(store: Store, project_id: int, found: Report) -> Iterator[Row]:
    pages = {page.path: page for page in store.wiki.pages(project_id)}
    for link in found.broken:
        page, place = pages[link.path], f"{link.path}:{link.line}"
        section = section_at(store.wiki.sections(page.id), link.line)
        trouble = f"Line {link.line}, {link.target}: {link.why}"
        yield Row((place, link.target), link.target, 0, page, section, place, trouble)
    for page in found.orphans:
        yield Row((page.path, ""), page.title, 0, page, remark="unlinked", trouble="No other page links to this one.")
    for page in found.skipped:
        yield Row((page.path, ""), page.path, remark="skipped", trouble=f"Skipped: {page.skipped}.")


def _page_rows(store: Store, page: Page, depth: int, is_open: bool) -> Iterator[Row]:
    sections = [s for s in store.wiki.sections(page.id) if s.trail != page.title] if is_open else []
    yield Row((page.path, ""), page.title, depth, page, is_open=bool(sections) or (None if is_open else False))
    top = min((section.level for section in sections), default=0)
    for section in sections:
        yield Row(section_key(page, section), section.title, depth + 1 + section.level - top, page, section)


def _is_front(page: Page) -> bool:
    return os.path.basename(page.path).lower().startswith(("readme", "index."))
