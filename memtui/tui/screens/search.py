"""One search across memories, Skills, conversations, pages and code."""

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import ClassVar, NamedTuple

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input, Static

from memtui.codegraph import lookup
from memtui.core import terms
from memtui.core.asset_keys import skill_key
from memtui.distill.layers import dossiers
from memtui.recall.memories import relevant
from memtui.recall.pages import Hit, search_pages
from memtui.recall.service import Recall
from memtui.records import Entity, Memory, Skill, Status, Turn
from memtui.review import skills
from memtui.store import Store
from memtui.store.code.records import Symbol
from memtui.text import ago, excerpt
from memtui.tui import look, places
from memtui.tui.app_context import AppContext
from memtui.tui.background import run_in_thread
from memtui.tui.ordered_keys import SEARCHING
from memtui.tui.panes import wiki_rows
from memtui.tui.screens.conversation import Conversation, speaker
from memtui.tui.screens.dialog import Dialog
from memtui.tui.widgets.rows import Rows

_PAUSE_SECONDS = 0.12
_PATIENCE = 1.0
_OF_EACH, _ALIKE, _TURNS = 6, 3, 30
_NEAR_IN_MEANING = 0.4


class Found(NamedTuple):
    kind: str
    text: str
    source: str
    thing: Memory | Skill | Entity | Hit | Symbol | Turn


class Search(Dialog[None]):
    DEFAULT_CSS = """
    Search > Vertical { height: 90%; max-width: 140; }
    Search Rows { height: 1fr; }
    Search Static { height: 5; border-top: solid $foreground 25%; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,ctrl+n", "move(1)", "down"),
        Binding("up,ctrl+p", "move(-1)", "up"),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context, self._asked = context, ""
        self.rows: Rows[Found] = Rows(id, self._label, "Memories, Skills, dossiers, pages, code and all that was said.")
        self._preview = Static()

    def compose(self) -> ComposeResult:
        where = self.context.project.name if self.context.project else "all projects"
        with self.frame(f"Search {where}", ("↑↓", "move"), ("enter", "go there")):
            yield Input(placeholder="Type to search")
            yield self.rows
            yield self._preview

    def on_mount(self) -> None:
        self.rows.can_focus = False

    def on_input_changed(self, event: Input.Changed) -> None:
        self._asked = event.value.strip()
        self._search(self._asked)

    def on_input_submitted(self) -> None:
        self.on_rows_opened()

    def on_rows_moved(self) -> None:
        found = self.rows.current
        parts = (
            [look.line(found.source, look.MUTED), self._marked(excerpt(found.text, self._asked, 400))] if found else []
        )
        self._preview.update(look.lines(parts))

    def on_rows_opened(self) -> None:
        if (found := self.rows.current) is None:
            return
        self.dismiss(None)
        context = self.context
        match found.thing:
            case Memory() as memory:
                places.show_memory(context, memory)
            case Skill() as skill:
                context.show("Skills", skill_key(skill.id))
            case Entity() as entity:
                context.show("Dossiers", (entity.project_id, entity.name.lower()))
            case Hit() as hit:
                context.show("Wiki", wiki_rows.section_key(hit.page, hit.section))
            case Symbol() as symbol:
                context.show("Code", symbol)
            case Turn() as turn:
                self.app.push_screen(Conversation(context, turn.session_id, turn.id))

    def action_move(self, by: int) -> None:
        self.rows.action_move(by)

    @work(exclusive=True, group=SEARCHING)
    async def _search(self, query: str) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        with self.context.reporting():
            find = partial(
                _everything, query, self.context.project_id, (self.context.project or self.context.folder).id
            )
            self.rows.when_empty = "Nothing matches."
            self.rows.show(await run_in_thread(lambda store: list(find(store))) if query else [])
            self.rows.go_to_top()

    def _label(self, found: Found) -> Content:
        text = self._marked(excerpt(found.text, self._asked, max(20, self.rows.size.width - 12)))
        return Content.assemble(look.plain(f"{found.kind:8}", look.PRIMARY), text)

    def _marked(self, text: str) -> Content:
        return look.stressing(look.plain(text), terms.words(self._asked))


def _everything(query: str, project_id: int | None, repository: int, store: Store) -> Iterator[Found]:
    """Pages and code are those of one project, the `repository`."""
    recall, asked = Recall(store, patience=_PATIENCE), query.casefold()
    near = relevant(recall.memories(query, project_id, (Status.APPROVED, Status.PENDING)), _NEAR_IN_MEANING, _OF_EACH)
    typed = list(store.memories.matching(query, project_id, tuple(Status), typing=True))
    alike = sorted((each.memory.id for each in near), key=lambda number: number not in typed)[:_ALIKE]
    for memory in store.memories.many(list(dict.fromkeys([*alike, *typed]))[:_OF_EACH]):
        yield Found("memory", memory.text, f"{memory.status} {memory.kind} · {ago(memory.said_at)}", memory)
    for skill in store.skills.of(project_id):
        if asked in (text := skills.as_text(skill.procedure)).casefold():
            yield Found("Skill", text.removeprefix("# "), f"{skill.procedure.name} · {skill.status}", skill)
    for entity in [each for each in dossiers.subjects(store, repository) if asked in each.name.casefold()][:_OF_EACH]:
        yield Found("dossier", entity.name, entity.kind, entity)
    for symbol in lookup.search(store, repository, query, _OF_EACH):
        yield Found("code", symbol.qualified or symbol.path, f"{symbol.kind} · {symbol.place}", symbol)
    for hit in search_pages(store, None, query, repository, _OF_EACH, patience=_PATIENCE):
        yield Found("page", hit.excerpt or hit.section.trail, f"{hit.page.path} · {hit.section.trail}", hit)
    turns = recall.turns_while_typing(query, project_id, _TURNS)
    for turn in {each.text: each for each in turns}.values():  # once, however often it was said
        yield Found(speaker(turn)[0], f"{turn.text} {turn.output}", ago(turn.at), turn)
