"""The tools for the Wiki. They read only an indexed project's documents, as they are now."""

from collections.abc import Iterator
from typing import Annotated

import msgspec

from memtui.core.asset_keys import page_key
from memtui.core.loadouts import CODE
from memtui.deliver.tools.protocol import Caller, Line, Tool, about, bullets, heading, remark
from memtui.errors import MemtuiError
from memtui.recall.pages import search_pages
from memtui.wiki.index import index_wiki
from memtui.wiki.reading import read_page

_LONG_PAGE = 6_000  # bytes; past it, an outline tells the agent more than the page's first part would
_LINKS = 15


class Search(Tool):
    """Search this project's documents (READMEs, guides, design records) by words and by meaning, section by section.
    With no query, lists the pages."""

    called = "wiki_search"
    query: Annotated[str, about("A few words or a question.")] = ""
    limit: Annotated[int, msgspec.Meta(ge=1, le=20)] = 8

    def answer(self, caller: Caller) -> list[Line]:
        _refresh(caller)
        if not self.query.strip():
            held = (p for p in caller.store.wiki.pages(caller.project.id) if caller.loadout.priority(page_key(p.path)))
            pages = (f"{page.path}: {page.title}" for page in held)
            return [heading("Pages", "wiki:pages"), *bullets(pages, "This project has no documents.")]
        hits = search_pages(
            caller.store, caller.models, self.query, caller.project.id, self.limit, loadout=caller.loadout
        )
        lines = bullets(f"{hit.page.path}, {hit.section.trail}: {hit.excerpt}" for hit in hits)
        found = [
            Line(line.text, page_key(h.page.path), "found by a search") for line, h in zip(lines, hits, strict=True)
        ]
        return found or [remark("No page speaks of that.")]


class Read(Tool):
    """Read one of this project's documents or a section of it, with its links, its backlinks and the code it names."""

    called = "wiki_read"
    page: Annotated[str, about("Its title or its path.", 1_000)]
    section: Annotated[str, about("A heading's title.")] = ""

    def answer(self, caller: Caller) -> Iterator[Line]:
        _refresh(caller)
        pages = caller.store.wiki.pages(caller.project.id)
        left_out = {page.path for page in pages if not caller.loadout.priority(page_key(page.path))}
        try:
            read = read_page(caller.store, caller.project.id, self.page, self.section)
        except MemtuiError as error:
            if left_out:  # its suggestions could name their titles and headings
                raise MemtuiError("Your loadout has no one such page or section. `wiki_search` lists them.") from error
            raise
        caller.require(page_key(read.page.path), "that page")
        links, backlinks = ([end for end in ends if end.path not in left_out] for ends in (read.links, read.backlinks))
        code = read.code if caller.loadout.priority(CODE) else []
        title = read.section.trail if read.section else read.page.title
        yield heading(f"{title} ({read.page.path})", page_key(read.page.path))
        if len(read.text.encode()) > _LONG_PAGE and len(read.outline) > 1:
            yield remark(f"It is long. Its sections are: {'; '.join(part.title[:60] for part in read.outline[:50])}")
        yield from (Line(f"> {line}".rstrip()) for line in read.text.split("\n"))
        for name, texts in {
            "Links": [link.title + f" ({link.path})" * bool(link.path) for link in links],
            "Backlinks": [f"{link.title} ({link.path})" for link in backlinks],
            "Code": [f"{named.name} ({named.symbol.place if named.symbol else named.path})" for named in code],
        }.items():
            yield from [heading(name), *bullets(texts[:_LINKS])] if texts else []


def _refresh(caller: Caller) -> None:
    """First, so that a page that has since been ignored or deleted is not read from the store."""
    store, project = caller.store, caller.project
    if store.wiki.root(project.id) is None and store.code.root(project.id) is None:
        raise MemtuiError("This project has not been indexed. Run `memtui wiki index` in its folder.")
    index_wiki(store, project, caller.folder)
