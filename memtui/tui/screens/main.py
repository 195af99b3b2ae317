"""The tabs, and the keys that work on all of them."""

import asyncio
from collections.abc import Callable, Hashable
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import Screen

from memtui import inbox
from memtui.errors import MemtuiError
from memtui.records import Project, Status
from memtui.review import review
from memtui.text import plural, short_path
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.panes.base import Pane
from memtui.tui.screens import forget, sharing
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.dialog import ask
from memtui.tui.screens.palette import open_palette
from memtui.tui.tabs import TAB_OF, TABS, pane_class, siblings
from memtui.tui.widgets.key_line import KeyLine
from memtui.tui.widgets.status_line import StatusLine
from memtui.tui.widgets.top_bar import TopBar
from memtui.tui.widgets.welcome import Welcome

_ALL = Project(0, "All projects", "")
_KEYLESS = {
    "import a memory pack": "import_pack",
    "export a memory pack": "export_pack",
    "forget this project permanently": "forget_project",
    "choose a theme": "app.pick_theme",
    "pause or resume the background work": "app.pause",
}


class Main(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("colon,ctrl+p", "palette", "commands", key_display=":", tooltip="all commands"),
        Binding("ctrl+f", "search", "search everything", show=False),
        Binding("x", "export", "export"),
        *(
            Binding(str(number), f"tab({tab!r})", "go to a tab", show=False, key_display="1-6")
            for number, tab in enumerate(TABS, 1)
        ),
        Binding("0", "show('Overview')", "overview", show=False),
        Binding("right,l", "step_tab(1)", "previous, next tab", show=False, key_display="h l"),
        Binding("left,h", "step_tab(-1)", show=False),
        Binding("right_square_bracket", "step_pane(1)", "previous, next list", show=False, key_display="[ ]"),
        Binding("left_square_bracket", "step_pane(-1)", show=False),
        Binding("tab", "app.focus_next", "list or card", show=False),
        Binding("p", "pick_project", "switch project", show=False),
        Binding("P", "merge_project", "merge projects", show=False),
        Binding("M", "offer_models", "get models", show=False),
        Binding("F", "show_files", "check agents' files", show=False),
        Binding("Y", "answer_offer(True)", show=False),
        Binding("N", "answer_offer(False)", show=False),
        Binding("q", "app.quit", "quit", show=False),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context = context
        self.welcome = Welcome(context)
        self._top = TopBar()
        self._current = "Inbox"
        self._last_shown = {tab: next(iter(titles)) for tab, titles in TABS.items()}
        self._panes: dict[str, Pane[Any]] = {}  # by title
        self._loaded_for: dict[str, tuple[int | None, str]] = {}  # each pane's last `_subject`
        self._is_outdated = False
        self._preparing = asyncio.Lock()
        self._waiting = 0

    def compose(self) -> ComposeResult:
        yield self._top
        yield self.welcome
        yield StatusLine()
        yield KeyLine()

    async def on_mount(self) -> None:
        self._waiting = inbox.count(self.context.store, self.context.project_id)
        self.welcome.offer()
        await self.action_show(self._current)
        self.catch_up()

    def on_resize(self) -> None:
        self._show_tabs()

    def on_screen_resume(self) -> None:
        with self.context.reporting():
            self.reload()

    @property
    def pane(self) -> Pane[Any]:
        return self._panes[self._current]

    def reload(self) -> None:
        self._waiting = inbox.count(self.context.store, self.context.project_id)
        self._show_tabs()
        self.welcome.offer()
        self._is_outdated = True
        self.catch_up()

    def catch_up(self) -> None:
        """Load the pane on show, if it may have missed a change."""
        if self._is_outdated and self._current in self._panes:
            self._is_outdated = False
            self._loaded_for[self._current] = self._subject
            with self.context.reporting():
                self.pane.reload()

    async def prepare(self, title: str) -> None:
        """Make the pane, hidden. That takes longer than showing it."""
        async with self._preparing:
            if title not in self._panes:
                pane = pane_class(title)(self.context)
                pane.title, pane.display = title, False
                await self.mount(pane, after=self.welcome)
                self._panes[title] = pane

    async def action_show(self, title: str, key: Hashable = None) -> None:
        """Go to the list with this title and, unless `key` is None, to that row of it.

        The list is drawn as it last was, and then loaded. The app calls `catch_up` before any key can act on it.
        """
        with self.app.batch_update():
            await self.prepare(title)
            self._current = self._last_shown[TAB_OF[title]] = title
            for pane in self._panes.values():
                pane.display = pane is self.pane
            self.welcome.follow(title)
            self.pane.take_focus()
            self._show_tabs()
            self._is_outdated = True
            if key is not None or self._loaded_for.get(title, self._subject) != self._subject:
                self.catch_up()  # not even for a frame may it show another project, or what was forgotten
            if key is not None:
                self.pane.go_to(key)
        self.check_idle()
        # Through the app's queue: while the app batches a key's updates, "after the refresh" would mean at once.
        self.app.call_later(self.call_after_refresh, self.catch_up)

    async def action_tab(self, tab: str) -> None:
        await self.action_show(self._last_shown[tab])

    async def action_step_tab(self, by: int) -> None:
        await self.action_tab(_beside(TAB_OF[self._current], list(TABS), by))

    async def action_step_pane(self, by: int) -> None:
        if siblings(self._current) == [self._current]:
            raise MemtuiError("This tab has only one list. Press 1 to 6 for another tab.")
        await self.action_show(_beside(self._current, siblings(self._current), by))

    def action_palette(self) -> None:
        places = {title: tab if title == tab else f"{tab} ▸ {title}" for title, tab in TAB_OF.items()}
        open_palette(self.app, _KEYLESS | {f"go to {place}": f"show({title!r})" for title, place in places.items()})

    def action_search(self) -> None:
        from memtui.tui.screens.search import Search

        self.app.push_screen(Search(self.context))

    def action_pick_project(self) -> None:
        def switch(project: Project) -> None:
            self.context.project = None if project is _ALL else project
            self.context.changed()

        self._choose_project("Switch project", [_ALL, *self.context.store.projects.in_use()], switch)

    def action_merge_project(self) -> None:
        store = self.context.store
        merged = store.projects.get(self.pane.project_id)

        def merge(into: Project) -> None:
            review.merge_projects(store, merged.id, into.id)
            self.context.project = into
            self.context.done(f"Merged {merged.name} into {into.name}")

        others = [project for project in store.projects.in_use() if project != merged]
        if not others:
            raise MemtuiError(f"There is no other project to merge {merged.name} into.")
        self._choose_project(f"Merge {merged.name} into", others, merge)

    def action_export(self) -> None:
        from memtui.tui.screens.export import Export

        self.app.push_screen(Export(self.context, self.pane.request()))

    def action_import_pack(self) -> None:
        sharing.import_pack(self.app, self.context)

    def action_export_pack(self) -> None:
        sharing.export_pack(self.app, self.context, self.context.store.projects.get(self.pane.project_id))

    def action_forget_project(self) -> None:
        forget.forget_project(self.app, self.context, self.context.store.projects.get(self.pane.project_id))

    def action_offer_models(self) -> None:
        self.welcome.offer_models()

    async def action_answer_offer(self, accepted: bool) -> None:
        await self.welcome.answer(accepted)

    async def action_show_files(self) -> None:
        """Agents' files belong to one project. With all on show, take the one that the first run reports on."""
        if self.context.project is None and (project := self.context.latest_project()):
            self.context.project = project
            self.context.done(f"Showing {project.name}. Press p for another project.")
        await self.action_show("Agents' files")

    async def action_connect_all(self) -> None:
        await self.action_show("Agents")
        self.catch_up()
        await self.app.run_action("connect_all", self.pane)

    @property
    def _subject(self) -> tuple[int | None, str]:
        return self.context.project_id, self.context.reset_id

    def _show_tabs(self) -> None:
        self._top.show((self.context.project or _ALL).name, TAB_OF[self._current], self._waiting)

    def _choose_project(self, title: str, projects: list[Project], then: Callable[[Project], None]) -> None:
        pending = self.context.store.memories.count_by_project(Status.PENDING)
        pending[_ALL.id] = sum(pending.values())

        def label(project: Project) -> Content:
            waiting = plural(pending[project.id], "proposal") if pending.get(project.id) else ""
            name = look.line(project.name).truncate(22, ellipsis=True, pad=True)
            count = look.plain(f"{waiting:>14}  ", look.ACCENT)
            return Content.assemble(name, count, look.line(short_path(project.path), look.MUTED))

        ask(self.app, self.context, Choice(title, projects, label), then)


def _beside(current: str, names: list[str], by: int) -> str:
    return names[(names.index(current) + by) % len(names)]
