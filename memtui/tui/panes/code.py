"""The project's code: its files and symbols, and trees of callers, callees and impact that can be walked."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.visual import VisualType

from memtui.codegraph import coverage, impact, lookup
from memtui.codegraph.index import index_project
from memtui.codegraph.languages import SUPPORTED
from memtui.codegraph.overview import sessions_that_edited
from memtui.errors import MemtuiError
from memtui.records import Project
from memtui.store.code.records import Editing, Symbol, SymbolKind
from memtui.text import plural
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.background import run_in_thread
from memtui.tui.panes import code_card, code_trees
from memtui.tui.panes.base import Pane
from memtui.tui.panes.code_trees import Children, Key, Row, Tree
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.conversation import Conversation

_HITS = 200
_STYLES = {
    **dict.fromkeys((SymbolKind.CLASS, SymbolKind.INTERFACE, SymbolKind.TYPE), look.ACCENT),
    SymbolKind.VARIABLE: look.MUTED,
}


@dataclass
class _View:
    tree: Tree
    subject: Symbol | None = None  # an impact without one is that of the uncommitted changes
    opened: set[Key] = field(default_factory=set)
    cursor: Key = ()  # the cursor and the search are restored when the user comes back to this view
    query: str = ""
    summary: str = ""
    warning: str = ""  # why the tree may be incomplete
    tests: Sequence[Symbol] = ()
    made_for: Hashable = None
    roots: Sequence[Row] = ()
    children: Children = field(default=lambda _: [])


class Code(Pane[Row]):
    ABOUT = "The project's files and symbols, who calls what, and what a change would reach."
    ONE_PROJECT = True
    WITHOUT_A_ROW = ("index", "diff")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space,enter", "open", "open"),
        Binding("c", f"show('{Tree.CALLERS}')", "callers"),
        Binding("C", f"show('{Tree.CALLEES}')", "calls", tooltip="what it calls"),
        Binding("i", f"show('{Tree.IMPACT}')", "impact", tooltip="what a change to it would affect"),
        Binding("d", "diff", "changes", tooltip="what the uncommitted changes affect"),
        Binding("t", "tests", "the tests that it affects", show=False),
        Binding("s", "sessions", "sessions that edited it", show=False),
        Binding("R", "index", "index now", show=False),
        Binding("backspace", "up", "up the tree", show=False),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._views = [_View(Tree.FILES)]
        self._project_id, self._query, self._indexing = 0, "", False
        self._map: tuple[Hashable, list[VisualType]] = None, []

    @property
    def _project(self) -> Project:
        return self.context.project or self.context.folder

    def load(self, query: str) -> Sequence[Row]:
        project = self._project
        if project.id != self._project_id:
            self._project_id, self._views = project.id, [_View(Tree.FILES)]
        self._query, view = query, self._views[-1]
        if query:
            hits = lookup.search(self.store, project.id, query, _HITS)
            rows = [code_trees.symbol_row(symbol, has_children=False) for symbol in hits]
            return list(code_trees.flatten(rows, view.children, ()))
        if view.made_for != (revision := (self.context.reset_id, self.store.code.revision(project.id))):
            is_new, view.made_for = not view.roots, revision
            view.roots, view.children = self._grow(view)
            if is_new:
                view.opened |= {row.key for row in code_trees.flatten(view.roots[:1], view.children, ())}
        return list(code_trees.flatten(view.roots, view.children, view.opened))

    def key(self, item: Row) -> Hashable:
        return item.key

    def label(self, item: Row) -> Content:
        fold = "▾ " if item.is_open else "▸ " if item.has_children else "  "
        style = _STYLES.get(item.symbol.kind, "") if item.symbol else look.PRIMARY if item.path[-1:] == "/" else ""
        in_files = self._views[-1].tree is Tree.FILES and not self._query
        where = "" if in_files or item.name == item.path else item.path.rpartition("/")[2]
        return Content.assemble(
            look.plain(" " * (len(item.key) - 1) + fold, look.MUTED),
            look.line(item.name, style),
            look.plain(f" {item.remark}" if item.remark else "", look.GOOD if item.remark == "test" else look.WARNING),
            look.plain(f" {where}", look.MUTED),
        )

    def filter_name(self) -> str:
        view = self._views[-1]
        if len(self._views) == 1 or self._query:
            return ""
        return f"{view.tree} of {view.subject.name if view.subject else 'the diff'}"

    def counter(self) -> str:
        return "indexing…" if self._indexing else self._views[-1].summary or super().counter()

    def describe(self, item: Row) -> tuple[str, Sequence[VisualType]]:
        if symbol := self._symbol(item):
            title = f"{symbol.kind} · {symbol.path}:{item.line or symbol.line}"
            card = code_card.symbol_card(self.store, self._project_id, symbol, item.line)
            warning = self._views[-1].warning if len(item.key) == 1 and not self._query else ""
            return title, [code_card.warning(warning), *card] if warning else card
        if file := self.store.code.file(self._project_id, item.path):
            return item.path, [look.quote(f"Skipped: {file.skipped}.")]
        if what := self.store.code.unlisted(self._project_id).get(item.path):
            return item.path, [look.quote(f"Not indexed: {what}. Calls from and into it are not known.")]
        state = self.context.reset_id, self._project_id, self.store.code.revision(self._project_id)
        if self._map[0] != state:
            self._map = state, code_card.project_card(self.store, self._project_id)
        return self._project.name, self._map[1]

    def when_unmatched(self) -> str:
        if not self.store.code.root(self._project_id):
            return "The code is not indexed yet. Press esc, then R to index it."
        return f"Nothing matches. {coverage.warning_for_names(self.store, self._project_id)}".strip()

    def when_empty(self) -> Sequence[VisualType]:
        if len(self._views) > 1:
            why = "It is no longer in the code." if self._views[-1].subject else "No source file has changed."
            warning = [code_card.warning(self._views[-1].warning)] if self._views[-1].warning else []
            return [look.heading(why), *warning, look.keys(("esc", "back"))]
        if self._indexing:
            return [look.heading(f"Indexing the code of {self._project.name}…")]
        if self.store.code.root(self._project_id):
            return [
                look.heading(f"No source file of {self._project.name} is indexed."),
                look.plain(f"memtui reads {SUPPORTED}."),
            ]
        return [
            look.heading(f"The code of {self._project.name} is not indexed yet."),
            look.plain("A git project is indexed automatically once an agent works in it."),
            look.keys(("R", "index it now"), ("p", "switch project")),
        ]

    def text_of(self, item: Row) -> str:
        return item.symbol.place if item.symbol else item.path

    def go_to(self, key: Hashable) -> None:
        """To a symbol, among its namesakes."""
        assert isinstance(key, Symbol)
        self.search_for(key.name)
        self.rows.go_to(next((row.key for row in self.rows.items if row.symbol == key), None))

    def action_open(self) -> None:
        if (row := self.rows.current) and row.has_children:
            self._views[-1].opened ^= {row.key}
            self.reload()
        else:
            super().action_open()

    def action_up(self) -> None:
        if (row := self.rows.current) and not self.rows.go_to(row.key[:-1]):
            raise MemtuiError("This row is at the top of the tree.")

    def action_show(self, tree: str) -> None:
        self._push(_View(Tree(tree), self._chosen()))

    def action_diff(self) -> None:
        self.action_index(partial(self._push, _View(Tree.IMPACT)))

    def action_tests(self) -> None:
        if self._views[-1].tree is not Tree.IMPACT:
            self._push(_View(Tree.IMPACT, self._chosen()))
        if not (tests := self._views[-1].tests):
            raise MemtuiError("No test is known to call this, even indirectly.")

        def label(test: Symbol) -> Content:
            return Content.assemble(look.line(test.qualified), look.plain(f"  {test.place}", look.MUTED))

        self.ask(Choice("Tests reached", tests, label), lambda test: self._push(_View(Tree.CALLEES, test)))

    def action_sessions(self) -> None:
        if not (edits := sessions_that_edited(self.store, self._project_id, symbol := self._chosen())):
            raise MemtuiError(f"No session is known to have edited {symbol.path}.")

        def read(editing: Editing) -> None:
            self.app.push_screen(Conversation(self.context, editing.session_id, editing.turn_id))

        self.ask(Choice(f"Edited {symbol.path}", edits, partial(code_card.editing_label, self.store)), read)

    def action_clear(self) -> None:
        """Back one step: out of a search, or else to the tree before this one."""
        if len(self._views) > 1 and not self.has_something_to_clear:
            self._pop()
        else:
            super().action_clear()

    def action_index(self, then: Callable[[], None] | None = None) -> None:
        project = self._project
        root = self.store.code.root(project.id)
        folder = Path(root if root and Path(root).is_dir() else project.path)

        async def index() -> None:
            with self.context.reporting():
                try:
                    await run_in_thread(lambda store: index_project(store, project, folder, gently=True))
                finally:
                    self._indexing = False
                    self.context.changed()
                then() if then else self.context.tell("The index is up to date.", False)

        if not self._indexing:
            self._indexing = True
            self.reload()
            self.run_worker(index())

    def _symbol(self, row: Row) -> Symbol | None:
        """The row's symbol, or for a file its module."""
        return row.symbol or next(iter(self.store.code.symbols.in_file(self._project_id, row.path)), None)

    def _chosen(self) -> Symbol:
        if not (self.rows.current and (symbol := self._symbol(self.rows.current))):
            raise MemtuiError("Go to a file or a symbol first.")
        return symbol

    def _push(self, view: _View) -> None:
        self._views[-1].cursor = self.rows.current.key if self.rows.current else ()
        self._views[-1].query = self._query
        self._views.append(view)
        try:
            self.search_for("")
        except MemtuiError:
            self._pop()
            raise
        self.rows.go_to_top()
        self.take_focus()

    def _pop(self) -> None:
        self._views.pop()
        self.search_for(self._views[-1].query)
        self.rows.go_to(self._views[-1].cursor)

    def _grow(self, view: _View) -> tuple[Sequence[Row], Children]:
        store, project_id = self.store, self._project_id
        if view.tree is Tree.FILES:
            files = code_trees.Files(store, project_id)
            return files.below(Row("", "")), files.below
        subjects = self._as_it_is_now(view.subject) if view.subject else []
        if view.tree is not Tree.IMPACT:
            children = code_trees.callers if view.tree is Tree.CALLERS else code_trees.callees
            view.warning = coverage.warning_for_calls(store, project_id, subjects if view.tree is Tree.CALLERS else ())
            return [code_trees.symbol_row(symbol) for symbol in subjects], partial(children, store)
        changed = [part for symbol in subjects for part in lookup.with_members(store, project_id, symbol)]
        found = impact.impact(store, project_id, changed) if view.subject else impact.impact_of_diff(store, project_id)
        view.tests = found.tests
        view.warning = coverage.warning_for_calls(store, project_id, found.changed)
        more = "+" if found.cut_short else ""
        view.summary = f"{len(found.reached):,}{more} reached · {plural(len(found.tests), 'test')} (t)"
        return code_trees.reach(found)

    def _as_it_is_now(self, symbol: Symbol) -> list[Symbol]:
        inside = self.store.code.symbols.in_file(self._project_id, symbol.path)
        namesakes = [known for known in inside if known.qualified == symbol.qualified]
        return sorted(namesakes, key=lambda known: abs(known.line - symbol.line))[:1]
