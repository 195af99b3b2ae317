"""Reading a page or one section, with all that it leads to and all that leads to it."""

import difflib
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from memtui.errors import MemtuiError
from memtui.store import Store
from memtui.store.wiki.records import Page, PageLink, Reach, Section
from memtui.wiki.blocks import anchor_key
from memtui.wiki.code import Named, named_code

_SUGGESTED = 5


@dataclass(frozen=True, slots=True)
class Connection:
    """A link, as seen from one of its ends."""

    title: str  # of the other end: a page with its section, or else the target as it was written
    path: str  # of the other end, if that is a page or a file
    line: int  # there
    link: PageLink


@dataclass(frozen=True, slots=True)
class Reading:
    page: Page
    section: Section | None  # None for the whole page
    lines: range
    text: str  # as it was written, with secrets redacted
    outline: list[Section]
    links: list[Connection]
    backlinks: list[Connection]
    code: list[Named]


def read_page(store: Store, project_id: int, name: str, section: str = "") -> Reading:
    """`name` is a title or a path, and may end in "#section"."""
    pages = store.wiki.pages(project_id)
    if not section and "#" in name and not _called(pages, name):
        name, _, section = name.rpartition("#")
    page = _find_page(store, project_id, pages, name)
    return reading(store, project_id, page, _find_section(store, page, section) if section else None)


def reading(store: Store, project_id: int, page: Page, section: Section | None = None) -> Reading:
    """A page or a section, with its subsections."""
    outline, lines = store.wiki.sections(page.id), range(1, sys.maxsize)
    if section:
        later = (s.line for s in outline if s.line > section.line and (s.level <= section.level or not section.level))
        lines = range(section.line, next(later, sys.maxsize))
    pages = {known.path: known for known in store.wiki.pages(project_id)}

    def title(path: str, line: int) -> str:
        found = section_at(store.wiki.sections(pages[path].id), line) if line else None
        return pages[path].title + (f" › {found.title}" if found and found.title != pages[path].title else "")

    outward = {
        (link.to, "" if link.to.reach is Reach.PAGE else link.reference.target): link
        for link in store.wiki.links_from(page.id)
        if link.line in lines
    }
    arriving = [link for link in store.wiki.links_to(project_id, page.path) if not section or link.to.line in lines]
    inward = {link.path: link for link in reversed(arriving) if link.path in pages}  # the first from each page

    def ahead(link: PageLink) -> Connection:
        is_page = link.to.reach is Reach.PAGE and link.to.path in pages
        name = title(link.to.path, link.to.line) if is_page else link.reference.target
        return Connection(name, link.to.path, link.to.line, link)

    return Reading(
        page,
        section,
        lines,
        "\n".join(store.wiki.text(page.id).split("\n")[lines.start - 1 : lines.stop - 1]).strip("\n"),
        [part for part in outline if part.line in lines],
        list(map(ahead, outward.values())),
        [Connection(title(path, link.line), path, link.line, link) for path, link in sorted(inward.items())],
        named_code(store, project_id, (name for name in store.wiki.names_in(page.id) if name.line in lines)),
    )


def section_at(outline: Sequence[Section], line: int) -> Section | None:
    return next((section for section in reversed(outline) if section.line <= line), None)


def _called(pages: Sequence[Page], name: str) -> list[Page]:
    """The pages that match `name`, by the most exact rule that matches any."""
    path, folded = name.strip().removeprefix("./"), name.strip().casefold()
    ways: list[Callable[[Page], bool]] = [
        lambda page: page.path == path,
        lambda page: page.title.casefold() == folded,
        lambda page: f"/{page.path}".casefold().endswith(f"/{folded}") or _stem(page).endswith(f"/{folded}"),
        lambda page: bool(folded) and folded in page.title.casefold(),
    ]
    return next(filter(None, (list(filter(way, pages)) for way in ways)), [])


def _stem(page: Page) -> str:
    return f"/{os.path.splitext(page.path)[0]}".casefold()


def _find_page(store: Store, project_id: int, pages: Sequence[Page], name: str) -> Page:
    if len(found := _called(pages, name)) == 1:
        return found[0]
    if found:
        paths = ", ".join(page.path for page in found[:_SUGGESTED]) + (", …" if found[_SUGGESTED:] else "")
        raise MemtuiError(f"{len(found)} pages answer to {name!r}. Give the path of one: {paths}")
    if store.wiki.root(project_id) is None:
        raise MemtuiError("This project's Wiki has not been indexed. Run `memtui wiki index` in its folder.")
    close = difflib.get_close_matches(name[:200], {page.title for page in pages}, 2)
    remedy = f"Did you mean {' or '.join(map(repr, close))}?" if close else "Try `memtui wiki search`."
    raise MemtuiError(f"No page is called {name!r}. {remedy}")


def _find_section(store: Store, page: Page, name: str) -> Section:
    outline, key = store.wiki.sections(page.id), anchor_key(name)
    exact = [section for section in outline if key in map(anchor_key, section.anchors)]
    if found := exact or [section for section in outline if key and key in anchor_key(section.title)]:
        return next((section for section in found if section.level), found[0])
    titles = ", ".join(section.title for section in outline[: 4 * _SUGGESTED])
    raise MemtuiError(f"{page.path} has no section called {name!r}. Choose from: {titles}")
