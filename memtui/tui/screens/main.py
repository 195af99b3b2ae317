"""The tabs, and the keys that work on all of them."""

from collections.abc import Callable
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content
from textual.screen import Screen

from memtui.library import review
from memtui.records import Project, Status
from memtui.text import plural
from memtui.tui import look
from memtui.tui.desk import Desk
from memtui.tui.panes.base import Pane
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.export import Export
from memtui.tui.tabs import Tabs
from memtui.tui.widgets.key_line import KeyLine
from memtui.tui.widgets.model_offer import ModelOffer
from memtui.tui.widgets.status_line import StatusLine
from memtui.tui.widgets.top_bar import TopBar

_ALL = Project(0, "All projects", "")


class Main(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(n + 1), f"tab({n})", "go to a tab", show=False, key_display="1-9") for n in range(9)),
        Binding("right,l", "step_tab(1)", "next tab", show=False),
        Binding("left,h", "step_tab(-1)", "previous tab", show=False),
        Binding("right_square_bracket", "step_pane(1)", "next list of this tab", show=False),
        Binding("left_square_bracket", "step_pane(-1)", "previous list of this tab", show=False),
        Binding("x", "export", "export"),
        Binding("p", "pick_project", "switch project", show=False),
        Binding("P", "merge_project", "merge this project into another", show=False),
        Binding("M", "offer_models", "get models", show=False),
        Binding("y", "answer_offer(True)", "Download", show=False),
        Binding("N", "answer_offer(False)", "Not now", show=False),
        Binding("q", "app.quit", "quit", show=False),
    ]

    def __init__(self, desk: Desk, tabs: Tabs) -> None:
        super().__init__()
        self._desk, self._tabs = desk, tabs
        self._tab, self._pane_of_tab = 0, [0] * len(tabs)
        self._panes: dict[type, Pane[Any]] = {}  # each is made when it is first shown
        self._top, self._body, self.offer = TopBar(), Container(), ModelOffer(desk)

    def compose(self) -> ComposeResult:
        yield self._top
        yield self.offer
        yield self._body
        yield StatusLine()
        yield KeyLine()

    async def on_mount(self) -> None:
        self.offer.offer()
        await self.action_tab(0)

    def on_resize(self) -> None:
        self._show_tabs()

    def on_screen_resume(self) -> None:
        with self._desk.reporting():
            self.reload()

    @property
    def pane(self) -> Pane[Any]:
        return self._panes[self._siblings()[self._pane_of_tab[self._tab]]]

    def reload(self) -> None:
        self._show_tabs()
        for pane in self._panes.values():
            if pane.display and pane.is_mounted:
                pane.reload()

    async def action_tab(self, number: int) -> None:
        if number >= len(self._tabs):
            return
        self._tab = number
        siblings, place = self._siblings(), self._pane_of_tab[number]
        if (kind := siblings[place]) not in self._panes:
            self._panes[kind] = kind(self._desk)
            await self._body.mount(self._panes[kind])
        for pane in self._panes.values():
            pane.display = pane is self.pane
        following = look.plain(f"  ] {siblings[(place + 1) % len(siblings)].TITLE}", f"not bold {look.MUTED}")
        self.pane.set_title(Content.assemble(kind.TITLE, following if len(siblings) > 1 else ""))
        self.pane.take_focus()
        self.reload()

    async def action_step_tab(self, by: int) -> None:
        await self.action_tab((self._tab + by) % len(self._tabs))

    async def action_step_pane(self, by: int) -> None:
        self._pane_of_tab[self._tab] = (self._pane_of_tab[self._tab] + by) % len(self._siblings())
        await self.action_tab(self._tab)

    def action_pick_project(self) -> None:
        def switch(project: Project | None) -> None:
            if project:
                self._desk.project = None if project is _ALL else project
                self._desk.changed()

        self._choose_project("Switch project", [_ALL, *self._desk.store.projects.in_use()], switch)

    def action_merge_project(self) -> None:
        store = self._desk.store
        merged = store.projects.get(self.pane.project_id)

        def merge(into: Project | None) -> None:
            if into:
                with self._desk.reporting():
                    review.merge_projects(store, merged.id, into.id)
                    self._desk.project = into
                    self._desk.done(f"Merged {merged.name} into {into.name}")

        self._choose_project(f"Merge {merged.name} into", [p for p in store.projects.in_use() if p != merged], merge)

    def action_export(self) -> None:
        self.app.push_screen(Export(self._desk, self.pane.order()))

    def action_offer_models(self) -> None:
        self.offer.offer(again=True)

    def action_answer_offer(self, accepted: bool) -> None:
        (self.offer.accept if accepted else self.offer.decline)()

    def _siblings(self) -> list[type[Pane[Any]]]:
        return list(list(self._tabs.values())[self._tab])

    def _show_tabs(self) -> None:
        store, project_id = self._desk.store, self._desk.project_id
        waiting = {
            "Inbox": store.memories.count_waiting(project_id),
            "Skills": sum(skill.is_waiting for skill in store.skills.of(project_id)),
        }
        names = [f"{name} {waiting[name]}" if waiting.get(name) else name for name in self._tabs]
        self._top.show((self._desk.project or _ALL).name, names, self._tab)

    def _choose_project(self, title: str, projects: list[Project], then: Callable[[Project | None], None]) -> None:
        pending = self._desk.store.memories.count_by_project(Status.PENDING)
        pending[_ALL.id] = sum(pending.values())

        def label(project: Project) -> Content:
            waiting = plural(pending[project.id], "proposal") if pending.get(project.id) else ""
            name = look.line(project.name).truncate(22, ellipsis=True, pad=True)
            return Content.assemble(
                name, look.plain(f"{waiting:>14}  ", look.ACCENT), look.line(project.path, look.MUTED)
            )

        self.app.push_screen(Choice(title, projects, label), then)
