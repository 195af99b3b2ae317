"""The tabs, and the keys that work on all of them."""

from collections.abc import Callable, Hashable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content
from textual.screen import Screen

from memtui import inbox
from memtui.records import Project, Status
from memtui.review import review
from memtui.text import plural, short_path
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.panes.base import View
from memtui.tui.screens import forget, sharing
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.dialog import ask
from memtui.tui.screens.palette import open_palette
from memtui.tui.tabs import TABS, view_titled
from memtui.tui.widgets.key_line import KeyLine
from memtui.tui.widgets.status_line import StatusLine
from memtui.tui.widgets.top_bar import TopBar
from memtui.tui.widgets.welcome import Welcome

_ALL = Project(0, "All projects", "")
_KEYLESS = {
    "import a memory pack": "import_pack",
    "export a memory pack": "export_pack",
    "forget this project, for good": "forget_project",
    "choose a theme": "app.pick_theme",
    "pause the background work, or carry on": "app.pause",
}


class Main(Screen[None]):
    # Textual cuts up every visible layer for each frame, so those that only hold others are invisible.
    # That leaves them without a size, which a view that is no pane may need.
    DEFAULT_CSS = """
    Main View, Main Pane > * { visibility: visible; }
    Main > Container, Main Container > Pane { visibility: hidden; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("colon,ctrl+p", "palette", "commands", key_display=":", tooltip="all commands"),
        Binding("ctrl+f", "search", "search everything", show=False),
        Binding("x", "export", "export"),
        *(Binding(str(n + 1), f"tab({n})", "go to a tab", show=False, key_display="1-9") for n in range(9)),
        Binding("0", "show('Overview')", "overview", show=False),
        Binding("right,l", "step_tab(1)", "previous, next tab", show=False, key_display="h l"),
        Binding("left,h", "step_tab(-1)", show=False),
        Binding("right_square_bracket", "step_pane(1)", "this tab's lists", show=False, key_display="[ ]"),
        Binding("left_square_bracket", "step_pane(-1)", show=False),
        Binding("tab", "app.focus_next", "list or detail", show=False),
        Binding("p", "pick_project", "switch project", show=False),
        Binding("P", "merge_project", "merge projects", show=False),
        Binding("M", "offer_models", "get models", show=False),
        Binding("Y", "answer_offer(True)", show=False),
        Binding("N", "answer_offer(False)", show=False),
        Binding("q", "app.quit", "quit", show=False),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context = context
        self._tab, self._pane_of_tab = 0, [0] * len(TABS)
        self._panes: dict[str, View] = {}  # each is made when it is first shown
        self._fresh: set[str] = set()  # those loaded since the user last changed anything
        self._waiting = 0
        self._top, self._body, self.welcome = TopBar(), Container(), Welcome(context)

    def compose(self) -> ComposeResult:
        yield self._top
        yield self.welcome
        yield self._body
        yield StatusLine()
        yield KeyLine()

    async def on_mount(self) -> None:
        self._waiting = inbox.count(self.context.store, self.context.project_id)
        self.welcome.offer()
        await self.action_tab(0)

    def on_resize(self) -> None:
        self._show_tabs()

    def on_screen_resume(self) -> None:
        with self.context.reporting():
            self.reload()

    @property
    def pane(self) -> View:
        return self._panes[self._siblings()[self._pane_of_tab[self._tab]]]

    def reload(self, *, by_user: bool = True) -> None:
        if by_user:
            self._fresh.clear()
        self._waiting = inbox.count(self.context.store, self.context.project_id)
        self._show_tabs()
        self.welcome.offer()
        self._load_pane()

    async def action_tab(self, number: int) -> None:
        self._tab = number
        with self.app.batch_update():
            if (title := self._siblings()[self._pane_of_tab[number]]) not in self._panes:
                self._panes[title] = view = view_titled(title)(self.context)
                view.title = title
                await self._body.mount(view)
            for pane in self._panes.values():
                pane.display = pane is self.pane
            self.pane.take_focus()
            self._show_tabs()
            if title in self._fresh:  # only the sidecar can have changed it, and that can wait for a frame
                self.call_after_refresh(self._load_pane)
            else:
                self._load_pane()
        self.check_idle()

    async def action_pane(self, number: int) -> None:
        self._pane_of_tab[self._tab] = number % len(self._siblings())
        await self.action_tab(self._tab)

    async def action_step_tab(self, by: int) -> None:
        await self.action_tab((self._tab + by) % len(TABS))

    async def action_step_pane(self, by: int) -> None:
        await self.action_pane(self._pane_of_tab[self._tab] + by)

    async def action_show(self, title: str, key: Hashable = None) -> None:
        self._fresh.discard(title)
        self._tab = next(tab for tab, titles in enumerate(TABS.values()) if title in titles)
        await self.action_pane(self._siblings().index(title))
        if key is not None:
            self.pane.go_to(key)

    def action_palette(self) -> None:
        going = {
            f"go to {tab}" + f" ▸ {title}" * (len(titles) > 1): f"show({title!r})"
            for tab, titles in TABS.items()
            for title in titles
        }
        open_palette(self.app, _KEYLESS | going)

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

        self._choose_project(f"Merge {merged.name} into", [p for p in store.projects.in_use() if p != merged], merge)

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

    def action_answer_offer(self, accepted: bool) -> None:
        self.welcome.answer(accepted)

    def _load_pane(self) -> None:
        for title, pane in self._panes.items():
            if pane.display and pane.is_mounted:
                self._fresh.add(title)
                with self.context.reporting():
                    pane.reload()

    def _siblings(self) -> list[str]:
        return list(list(TABS.values())[self._tab])

    def _show_tabs(self) -> None:
        names = [f"{name} {self._waiting}" if name == "Inbox" and self._waiting else name for name in TABS]
        self._top.show(
            (self.context.project or _ALL).name, names, self._tab, self._siblings(), self._pane_of_tab[self._tab]
        )

    def _choose_project(self, title: str, projects: list[Project], then: Callable[[Project], None]) -> None:
        pending = self.context.store.memories.count_by_project(Status.PENDING)
        pending[_ALL.id] = sum(pending.values())

        def label(project: Project) -> Content:
            waiting = plural(pending[project.id], "proposal") if pending.get(project.id) else ""
            name = look.line(project.name).truncate(22, ellipsis=True, pad=True)
            count = look.plain(f"{waiting:>14}  ", look.ACCENT)
            return Content.assemble(name, count, look.line(short_path(project.path), look.MUTED))

        ask(self.app, self.context, Choice(title, projects, label), then)
