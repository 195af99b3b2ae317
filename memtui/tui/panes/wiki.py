"""The project's documents: a tree of pages, their text, and links that can be followed and retraced."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import ClassVar, cast

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.visual import VisualType

from memtui.core.asset_keys import page_key
from memtui.distill.layers.page_ties import ties
from memtui.errors import MemtuiError
from memtui.recall.pages import search_pages
from memtui.records import Project
from memtui.store.wiki.records import Reach
from memtui.text import plural
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.background import run_in_thread
from memtui.tui.panes import wiki_rows, wiki_text, wiki_ways
from memtui.tui.panes.asset_pane import AssetPane
from memtui.tui.panes.wiki_rows import Key, Row
from memtui.tui.panes.wiki_ways import BACKLINK, Peek, Way
from memtui.tui.screens.choice import Choice
from memtui.wiki.blocks import Shape
from memtui.wiki.documents import blocks_of
from memtui.wiki.folders import add_folder, remove_folder
from memtui.wiki.index import refresh
from memtui.wiki.reading import Connection, Reading, reading, section_at
from memtui.wiki.report import report

_HITS = 50
_PATIENCE = 0.3  # seconds for the sidecar, at each key; after that, keywords answer
_PREVIEW = 40  # blocks: the rest is drawn once the reader goes into the text
_blocks_of = lru_cache(maxsize=8)(blocks_of)


@dataclass(frozen=True)
class _Place:
    """Where the reader was before following a link."""

    key: Key
    query: str
    only_problems: bool
    scroll: float


class Wiki(AssetPane[Row]):
    CAN_MARK = False  # space folds
    ABOUT = "The project's documents, with their links to each other, to code and to memories."
    ONE_PROJECT = True
    WITHOUT_A_ROW = ("back", "problems", "add", "index")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "read"),
        Binding("space", "fold", "unfold"),
        Binding("f", "follow", "links"),
        Binding("b", "follow(True)", "backlinks"),
        Binding("backspace", "back", "back"),
        Binding("o", "problems", "broken links, and unlinked pages", show=False),
        Binding("n", "add", "add a folder", show=False),
        Binding("r", "drop", "remove an added folder", show=False),
        Binding("R", "index", "index now", show=False),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._project_id, self._only_problems, self._runs = 0, False, 0
        self._opened: set[Key] = set()
        self._trail: list[_Place] = []

    @property
    def _project(self) -> Project:
        return self.context.project or self.context.folder

    def load(self, query: str) -> Sequence[Row]:
        if self._project.id != self._project_id:
            self._project_id, self._opened, self._trail = self._project.id, {("docs/", ""), ("doc/", "")}, []
        store, project_id = self.store, self._project_id
        if query:
            return list(wiki_rows.hits(search_pages(store, None, query, project_id, _HITS, patience=_PATIENCE)))
        if self._only_problems:
            return list(wiki_rows.troubles(store, project_id, report(store, project_id)))
        return list(wiki_rows.tree(store, project_id, self._opened))

    def key(self, item: Row) -> Hashable:
        return item.key

    def label(self, item: Row) -> Content:
        fold = {True: "▾ ", False: "▸ ", None: "  " if item.depth or not (item.trouble or item.section) else ""}
        return Content.assemble(
            look.plain(" " * item.depth + fold[item.is_open], look.MUTED),
            look.line(item.name, look.WARNING if item.trouble else "" if item.page else look.PRIMARY),
            look.plain(" "),
            look.line(item.remark, look.MUTED),
        )

    def counter(self) -> str:
        return "indexing…" if self._runs else super().counter()

    def describe(self, item: Row) -> tuple[str, Sequence[VisualType]]:
        trouble = [look.plain(item.trouble, look.WARNING)] if item.trouble else []
        if not item.page:
            return item.key[0], trouble or self._folder_card(item)
        read = reading(self.store, self._project_id, item.page, item.section)
        blocks = [
            block
            for block in _blocks_of(self.store.wiki.text(item.page.id), item.page.format)
            if block.line in read.lines and block.shape not in (Shape.ANCHOR, Shape.TITLE) and block.text.strip()
        ]
        shown = blocks if self._detail.has_focus else blocks[:_PREVIEW]
        broken = sum(end.link.to.reach.is_broken for end in read.links)
        counts = {"link": len(read.links), "backlink": len(read.backlinks), "code name": len(read.code)}
        summary = " · ".join(plural(count, noun) for noun, count in counts.items() if count) or "no links"
        return item.page.path + (f":{item.section.line}" if item.section else ""), [
            *trouble,
            Content.assemble(
                look.plain(summary, look.MUTED), look.plain(f" · {broken} broken" if broken else "", look.BAD)
            ),
            wiki_text.drawn(shown, read.links, self.app.current_theme),
            look.lines(way.label() for way in self._ways(read)) if shown == blocks else look.keys(("enter", "read on")),
        ]

    def when_empty(self) -> Sequence[VisualType]:
        if self._only_problems:
            return [look.heading("No link is broken, and every page is linked to."), look.keys(("esc", "back"))]
        if self._runs:
            return [look.heading(f"Indexing the Wiki of {self._project.name}…")]
        state = "has no documents" if self.store.wiki.root(self._project_id) else "is not indexed yet"
        return [
            look.heading(f"The Wiki of {self._project.name} {state}."),
            look.plain("It is made of the project's Markdown, reStructuredText and text files."),
            look.keys(("R", "index now"), ("n", "add a folder")),
        ]

    def asset_key(self, item: Row) -> str:
        return page_key(item.page.path) if item.page else ""

    def text_of(self, item: Row) -> str:
        return self.store.wiki.text(item.page.id) if item.page else item.key[0]

    def filter_name(self) -> str:
        return "problems" if self._only_problems else ""

    def refusal(self, action: str, item: Row) -> str:
        if action == "forget":
            return "A page is read from your files. Delete the file, or forget the project."
        if action == "fold" and item.is_open is None and not self._detail.has_focus:
            return "There is nothing below this row to unfold."
        return ""

    def go_to(self, key: Hashable) -> None:
        self._go(cast(Key, key), "", False)

    def on_descendant_focus(self) -> None:
        if self._detail.has_focus:
            with self.context.reporting():
                self._describe()

    def action_open(self) -> None:
        if (row := self.rows.current) and row.page:
            super().action_open()
        else:
            self.action_fold()

    def action_fold(self) -> None:
        if self._detail.has_focus:
            self._detail.scroll_page_down(animate=False)
        elif (row := self.rows.current) and row.is_open is not None:
            self._opened ^= {row.key}
            self.reload()

    def action_follow(self, backwards: bool = False) -> None:
        if not ((row := self.rows.current) and row.page):
            raise MemtuiError("Go to a page first.")
        ways = self._ways(reading(self.store, self._project_id, row.page, row.section))
        if not (ways := [way for way in ways if way.kind == BACKLINK or not backwards]):
            raise MemtuiError("No other page links here." if backwards else "Nothing is linked from here.")

        self.ask(Choice("Backlinks" if backwards else "Links", ways, Way.label), lambda way: self._take(way, row))

    def action_back(self) -> None:
        if not self._trail:
            raise MemtuiError("No link has been followed yet. Press f to follow one.")
        place = self._trail.pop()
        self._go(place.key, place.query, place.only_problems)
        self.call_after_refresh(self._detail.scroll_to, y=place.scroll, animate=False)

    def action_clear(self) -> None:
        """Back one step: out of the text, a search or the problems."""
        if self._only_problems and not self.has_something_to_clear:
            self.action_problems()
        else:
            super().action_clear()

    def action_problems(self) -> None:
        self._go(("", ""), "", not self._only_problems)
        self.rows.go_to_top()

    def action_add(self) -> None:
        def save(typed: str) -> None:
            root = Path(self.store.wiki.root(self._project_id) or self._project.path)
            added = add_folder(self.store, self._project, root, Path(typed.strip()))
            self._opened.add((f"{added}/", ""))
            self.action_index()

        self.edit("Path of a folder of documents", "", save)

    def action_drop(self) -> None:
        if not ((row := self.rows.current) and row.key[0][:-1] in self.store.wiki.folders(self._project_id)):
            raise MemtuiError("Go to a folder that you added first.")
        remove_folder(self.store, self._project, Path(row.key[0]))
        self.action_index()

    def action_index(self) -> None:
        project = self._project

        async def index() -> None:
            with self.context.reporting():
                try:
                    problems = await run_in_thread(lambda store: refresh(store, project).problems)
                finally:
                    self._runs -= 1
                    self.context.changed()
                self.context.tell(" ".join(problems) or "The Wiki is up to date.", bool(problems))

        self._runs += 1
        self.reload()
        self.run_worker(index())

    def _ways(self, read: Reading) -> list[Way]:
        return wiki_ways.ways(read, ties(self.store, self._project_id, read))

    def _folder_card(self, row: Row) -> list[Content]:
        count = sum(page.path.startswith(row.key[0]) for page in self.store.wiki.pages(self._project_id))
        keys = [("o", "broken links, and unlinked pages"), ("n", "add a folder")]
        if row.remark:
            keys.append(("r", "remove this one"))
        return [look.heading(plural(count, "page")), look.lines(map(look.keys, keys))]

    def _take(self, way: Way, row: Row) -> None:
        pages = {page.path: page for page in self.store.wiki.pages(self._project_id)}
        end = way.end
        if isinstance(end, Connection) and (page := pages.get(end.path)):
            self._trail.append(_Place(row.key, self._search.value, self._only_problems, self._detail.scroll_y))
            key = wiki_rows.section_key(page, section_at(self.store.wiki.sections(page.id), end.line))
            self._go(key, "", False)
        elif isinstance(end, Connection) and end.link.to.reach.is_broken:
            raise MemtuiError(f"{end.title} leads nowhere. Correct it at {end.link.path}:{end.link.line}.")
        elif isinstance(end, Connection) and end.link.to.reach is not Reach.FILE:
            self.app.push_screen(Peek("Outside the Wiki, and not opened", [look.plain(end.title)]))
        else:
            self.app.push_screen(Peek(way.heading, wiki_ways.card(self.store, self._project_id, way)))

    def _go(self, key: Key, query: str, only_problems: bool) -> None:
        self._only_problems = only_problems
        if not (query or only_problems):
            self._opened |= wiki_rows.way_to(key[0]) | ({(key[0], "")} if key[1] else set())
        self.search_for(query)
        self.rows.go_to(key)
