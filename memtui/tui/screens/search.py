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
from memtui.recall.memories import Match
from memtui.recall.pages import Hit
from memtui.recall.query import Query
from memtui.recall.results import Result
from memtui.recall.service import Recall
from memtui.recall.turns import TurnHit, searchable
from memtui.records import Entity, Memory, Skill, Status, Turn
from memtui.review import skills
from memtui.sources import registry
from memtui.store import Store
from memtui.store.code.records import Symbol
from memtui.text import day, excerpt, one_line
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
_RESULTS, _NAMED, _CLOSEST = 30, 3, 5
_PASSAGE = 280  # characters
_LIVING = (Status.APPROVED, Status.PENDING)
_NO_ANSWER = "Nothing answers this. These come closest:"


class Found(NamedTuple):
    kind: str
    text: str
    source: str
    thing: Memory | Skill | Entity | Hit | Symbol | Turn
    weak: bool = False


class Search(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,ctrl+n", "move(1)", "down"),
        Binding("up,ctrl+p", "move(-1)", "up"),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context, self._asked = context, ""
        self.rows: Rows[Found] = Rows(
            id, self._label, "Searches memories, Skills, dossiers, pages, code and conversations."
        )
        self._preview = Static(id="preview")
        self._verdict = Static(look.plain(_NO_ANSWER, look.WARNING), id="verdict")

    def compose(self) -> ComposeResult:
        where = self.context.project.name if self.context.project else "all projects"
        with self.frame(f"Search {where}", ("↑↓", "move"), ("enter", "go there")):
            yield Input(self.context.last_search, placeholder="Type to search")
            yield self._verdict
            yield self.rows
            yield self._preview

    def on_mount(self) -> None:
        self.rows.can_focus = False

    def on_input_changed(self, event: Input.Changed) -> None:
        self._asked = self.context.last_search = event.value.strip()
        self._search(self._asked)

    def on_input_submitted(self) -> None:
        self.on_rows_opened()

    def on_rows_moved(self) -> None:
        found = self.rows.current
        parts = [look.line(found.source, look.MUTED), self._marked(one_line(found.text, 400))] if found else []
        self._preview.update(look.lines(parts))

    def on_rows_opened(self) -> None:
        if (found := self.rows.current) is None:
            return
        context = self.context
        if not isinstance(found.thing, Turn):  # a conversation opens on top, and esc leads back to the results
            self.dismiss(None)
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
            self.rows.show(await run_in_thread(find) if query else [])
            self._verdict.display = any(found.weak for found in self.rows.items)
            self.rows.go_to_top()

    def _label(self, found: Found) -> Content:
        width = max(20, self.rows.size.width - 12)
        opening = one_line(found.text, width)
        shows_a_match = any(word in opening.lower() for word in terms.words(self._asked))
        text = self._marked(opening if shows_a_match else excerpt(found.text, self._asked, width))
        return Content.assemble(look.plain(f"{found.kind:8}", look.PRIMARY), text)

    def _marked(self, text: str) -> Content:
        return look.stressing(look.plain(text), terms.words(self._asked))


def _everything(text: str, project_id: int | None, repository: int, store: Store) -> list[Found]:
    """The answers in one ranking, with what has the text in its name after the first few. Or else the closest.

    Pages and code are those of one project, the `repository`.
    """
    query = Query.of(store, text, project_id)
    results = Recall(store, patience=_PATIENCE).everything(query, project_id, repository, _RESULTS)
    rows = [row for result in results if not result.weak for row in _rows(store, query, result)]
    rows += _unfinished(store, query, project_id)
    rows[_NAMED:_NAMED] = _named(store, text, project_id, repository)
    if not rows:
        rows = [row._replace(weak=True) for result in results[:_CLOSEST] for row in _rows(store, query, result)]
    first = {(type(row.thing), row.text): row for row in reversed(rows)}
    return [row for row in rows if first[type(row.thing), row.text] is row]


def _named(store: Store, text: str, project_id: int | None, repository: int) -> Iterator[Found]:
    asked = text.casefold()
    for skill in store.skills.of(project_id, _LIVING):
        whole = skills.as_text(skill.procedure).removeprefix("# ")
        if asked in whole.casefold():
            yield Found("Skill", whole, f"{skill.procedure.name} · {skill.status}", skill)
    for entity in [each for each in dossiers.subjects(store, repository) if asked in each.name.casefold()][:_NAMED]:
        yield Found("dossier", entity.name, entity.kind, entity)
    for symbol in lookup.search(store, repository, text, _NAMED):
        yield Found("code", symbol.qualified or symbol.path, f"{symbol.kind} · {symbol.place}", symbol)


def _unfinished(store: Store, query: Query, project_id: int | None) -> Iterator[Found]:
    """What has every word, of which the last may be only begun."""
    for memory in store.memories.many(list(store.memories.matching(query.text, project_id, _LIVING, typing=True))):
        if query.is_all_in(memory.text):
            yield _memory_row(memory)
    for turn in store.turns.many(list(store.turns.matching(query.text, project_id, _RESULTS, typing=True))):
        if query.is_all_in(searchable(turn)):
            yield _turn_row(store, query, turn)


def _rows(store: Store, query: Query, result: Result) -> Iterator[Found]:
    match result.found:
        case Match(memory=memory):
            yield _memory_row(memory)
        case Hit(page=page, section=section, prose=prose) as hit:
            yield Found("page", query.passage(prose, _PASSAGE) or section.trail, f"{page.path} · {section.trail}", hit)
        case TurnHit(turn=turn, later=later):
            yield _turn_row(store, query, turn)
            if later:
                yield _turn_row(store, query, later)._replace(kind="↳ later")


def _memory_row(memory: Memory) -> Found:
    source = f"{memory.status} {memory.kind} · {day(memory.said_at)}"
    return Found("memory" if memory.status is Status.APPROVED else "inbox", memory.text, source, memory)


def _turn_row(store: Store, query: Query, turn: Turn) -> Found:
    session = store.sessions.get(turn.session_id)
    about = one_line(session.title or session.first_prompt, 28)
    source = " · ".join(filter(None, [day(turn.at), registry.title(session.agent), f"turn {turn.id}", about]))
    return Found(speaker(turn)[0], query.passage(searchable(turn), _PASSAGE), source, turn)
