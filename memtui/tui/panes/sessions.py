"""Where work stands, the conversations behind it, and a search through all that was said."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.content import Content

from memtui.deliver.packs import PackRequest
from memtui.distill.layers import resume
from memtui.recall.service import Recall
from memtui.records import Field, Role, Session, Turn
from memtui.review import layers, skills
from memtui.sources import registry
from memtui.text import ago, one_line, plural, short_age
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.background import run_in_thread
from memtui.tui.ordered_keys import SEARCHING
from memtui.tui.panes.base import Pane
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.conversation import Conversation, speaker
from memtui.tui.screens.forget import forget_session

_CARDS = 4
_HITS = 100
_SHOWN_PROMPTS = 12


@dataclass(frozen=True)
class Branch:
    """Stands for the resume card of the branch that this was the last session on."""

    session: Session


Entry = Branch | Session | Turn


class Sessions(Pane[Entry]):
    ABOUT = "Where work stands on each branch, then every conversation. / searches every message."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "read"),
        Binding("n", "learn", "make a Skill"),
        Binding("D", "forget", "forget the session permanently", show=False),
        Binding("e", f"edit_card('{Field.RESUME_NOTE}')", "add a note to the resume card", show=False),
        Binding("E", f"edit_card('{Field.RESUME_GOAL}')", "reword the resume card's goal", show=False),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._asked: tuple[str, int | None] = "", None
        self._answered: tuple[str, int | None] = self._asked
        self._found: list[Turn] = []
        self._reset_id = context.reset_id
        self._cards: LRUCache[Hashable, resume.Card | None] = LRUCache(_CARDS)

    def load(self, query: str) -> Sequence[Entry]:
        project_id = self.context.project_id
        if self._reset_id != self.context.reset_id:
            self._reset_id, self._asked, self._found = self.context.reset_id, ("", None), []
            self._cards.clear()
        if query:
            if self._asked != (query, project_id):
                self._asked = query, project_id
                self._find(query, project_id)
            return self._found
        self._asked, self._found = ("", None), []
        return [
            *map(Branch, resume.latest_by_branch(self.store, project_id, _CARDS)),
            *self.store.sessions.recent(project_id),
        ]

    def key(self, item: Entry) -> Hashable:
        return (
            (item.session.project_id, item.session.branch)
            if isinstance(item, Branch)
            else (type(item).__name__, item.id)
        )

    def project_of(self, item: Entry) -> int:
        return self._session(item).project_id

    def request(self) -> PackRequest:
        """With the chosen card, or as a hand-off of the chosen session."""
        request, item = super().request(), self.rows.current
        if isinstance(item, Branch):
            return replace(request, resume_branch=item.session.branch)
        return replace(request, hand_off=self._session(item)) if item else request

    def label(self, item: Entry) -> Content:
        if isinstance(item, Turn):
            name, style = speaker(item)
            return look.Row(look.plain(f"{name[:6]:8}", style), look.line(one_line(item.text, 200)), short_age(item.at))
        session = self._session(item)
        if isinstance(item, Branch):
            lead = look.plain(f"{'resume':13}", look.ACCENT)
            text = f"Where work stands on {session.branch}" if session.branch else "Where work stands"
        else:
            lead = look.plain(f"{registry.title(session.agent)[:12]:13}", look.PRIMARY)
            text = one_line(session.title or session.first_prompt or "(no prompt)", 120)
        return look.Row(lead, self.project_tag(session.project_id) + look.line(text), short_age(session.ended_at))

    def describe(self, item: Entry) -> tuple[str, Sequence[Content]]:
        card = self._card(item)
        session = card.session if card else self._session(item)
        place = [registry.title(session.agent), self.store.projects.get(session.project_id).name, session.branch]
        title = " · ".join(filter(None, place))
        if card:
            parts = look.sections({name: [line.text for line in lines] for name, lines in card.sections.items()})
            return title, [
                Content.assemble(
                    look.plain(f"{ago(session.ended_at)}  ", look.MUTED), look.keys(("x", "continue in any agent"))
                ),
                *parts,
            ]
        if isinstance(item, Turn):
            said = look.quote(f"{item.text[:3000]}\n{item.output}".strip())
            return title, [look.plain(f"{speaker(item)[0]} · {ago(item.at)}", look.MUTED), said]
        counts = f"{plural(session.human_turns, 'prompt')} · {plural(session.tool_calls, 'tool call')}"
        prompts = self.store.turns.of(session.id, [Role.HUMAN, Role.ASIDE])[:_SHOWN_PROMPTS]
        blocks = [look.Hanging(look.plain("› ", look.ACCENT), look.plain(one_line(turn.text, 240))) for turn in prompts]
        return title, [look.plain(f"{ago(session.ended_at)} · {counts}", look.MUTED), look.lines(blocks)]

    def when_empty(self) -> Sequence[Content]:
        if self.context.project and self.store.sessions.count_by_agent():
            return [look.heading("No agent has worked in this project yet."), look.keys(("p", "switch project"))]
        agents = ", ".join(source.title for source in registry.SOURCES)
        return [
            look.heading("No sessions yet."),
            look.plain(f"Talk to an agent and it appears here. memtui reads: {agents}."),
        ]

    def when_unmatched(self) -> str:
        return super().when_unmatched() if self._answered == self._asked else "Searching…"

    def action_open(self) -> None:
        if (item := self.rows.current) is None:
            return
        session = card.session if (card := self._card(item)) else self._session(item)

        def go(turn_id: int | None) -> None:
            self.app.push_screen(Conversation(self.context, session.id, turn_id))

        if card:
            lines = [(name, line) for name, found in card.sections.items() for line in found if line.turn_id]
            choice = Choice("Go to", lines, lambda pair: look.labelled(f"{pair[0]:15}", one_line(pair[1].text)))
            self.ask(choice, lambda pair: go(pair[1].turn_id))
        else:
            go(item.id if isinstance(item, Turn) else None)

    def action_learn(self) -> None:
        if item := self.rows.current:
            self.context.done(
                f"Drafted {skills.learn(self.store, self._session(item)).procedure.name}. Review it in the Inbox."
            )

    def action_forget(self) -> None:
        if item := self.rows.current:
            forget_session(self.app, self.context, self._session(item))

    def action_edit_card(self, name: str) -> None:
        if self.rows.current:
            session, field = self._session(self.rows.current), Field(name)
            text = self.store.edits.of(session.project_id, field).get(session.branch, "")
            save = self.saving(lambda new: layers.edit_resume_card(self.store, session, field, new))
            self.edit("Goal" if field is Field.RESUME_GOAL else "Your note", text, save)

    @work(exclusive=True, group=SEARCHING)
    async def _find(self, query: str, project_id: int | None) -> None:
        """Through every turn, which takes too long to do between two keys."""
        with self.context.reporting():
            found = await run_in_thread(
                lambda store: Recall(store, patience=1).turns_while_typing(query, project_id, _HITS)
            )
            if self._asked == (query, project_id):
                self._found, self._answered = found, self._asked
                self.reload()
                self.rows.go_to_top()

    def _card(self, item: Entry) -> resume.Card | None:
        if not isinstance(item, Branch):
            return None
        if (state := (item, self.store.changes.fingerprint())) not in self._cards:  # it reads the whole session
            self._cards[state] = resume.resume_card(self.store, item.session.project_id, item.session.branch)
        return self._cards[state]

    def _session(self, item: Entry) -> Session:
        if isinstance(item, Turn):
            return self.store.sessions.get(item.session_id)
        return item.session if isinstance(item, Branch) else item
