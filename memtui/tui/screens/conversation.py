"""One conversation, turn by turn. Any passage of it can be remembered."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content
from textual.screen import Screen
from textual.widgets import TextArea
from textual.widgets.text_area import Document, Selection

from memtui.distill.language.clauses import sentences
from memtui.errors import MemtuiError
from memtui.records import Evidence, Role, Turn
from memtui.review import review, skills
from memtui.sources import registry
from memtui.text import ago, one_line, printable
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.copying import copy
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.dialog import ask
from memtui.tui.widgets.key_line import KeyLine
from memtui.tui.widgets.rows import Rows
from memtui.tui.widgets.status_line import StatusLine


class Conversation(Screen[None]):
    ABOUT = "One conversation. Remember any passage of it, or make a Skill from several turns."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "dismiss", "back", key_display="esc"),
        Binding("m", "remember", "remember"),
        Binding("s", "skill", "Skill", tooltip="make a Skill: s on its first turn, s on its last"),
        Binding("l", "step(1)", "sentence", key_display="h/l"),
        Binding("h", "step(-1)", "previous sentence", show=False),
        Binding("L", "step(1, True)", "also the next sentence", show=False),
        Binding("n", "next_prompt(1)", "next prompt"),
        Binding("N", "next_prompt(-1)", "previous prompt", show=False),
        Binding("t", "toggle_tools", "tool calls"),
        Binding("y", "copy", "copy", show=False),
    ]

    def __init__(self, context: AppContext, session_id: int, turn_id: int | None = None, passage: str = "") -> None:
        super().__init__()
        self.context, self._session = context, context.store.sessions.get(session_id)
        self._wanted, self._passage = turn_id, passage
        target = context.store.turns.get(turn_id) if turn_id else None
        self._with_tools = target is not None and (target.role is Role.TOOL or target.delegated)
        self._quotes: dict[int, list[str]] = {}
        self._shown: Turn | None = None
        self._marked: int | None = None  # the turn at which a Skill is to start
        self.rows: Rows[Turn] = Rows(lambda turn: turn.id, self._label)
        self.rows.add_class("box")
        self.text = TextArea(read_only=True, soft_wrap=True, highlight_cursor_line=False, classes="box")

    def compose(self) -> ComposeResult:
        with Container():
            yield self.rows
            yield self.text
        yield StatusLine()
        yield KeyLine()

    def on_mount(self) -> None:
        session = self._session
        self.rows.border_title = look.line(
            " · ".join(filter(None, [registry.title(session.agent), session.branch, session.title]))
        )
        self.reload()
        self.rows.go_to(self._wanted)
        self._show_turn()
        self.set_focus(self.rows)

    def reload(self) -> None:
        store, roles = self.context.store, [role for role in Role if self._with_tools or role is not Role.TOOL]
        self._quotes = store.memories.quotes_in(self._session.id)
        self.rows.show(store.turns.of(self._session.id, roles, delegated=self._with_tools, rewound=True))
        self._show_turn()

    def on_rows_moved(self) -> None:
        self._show_turn()

    def action_toggle_tools(self) -> None:
        self._with_tools = not self._with_tools
        self.reload()

    def action_next_prompt(self, direction: int) -> None:
        later = self.rows.items[self.rows.cursor :: direction][1:]
        if turn := next((turn for turn in later if turn.role.is_human), None):
            self.rows.go_to(turn.id)
        else:
            raise MemtuiError(f"You wrote nothing {'after' if direction > 0 else 'before'} this.")

    def action_step(self, direction: int, extend: bool = False) -> None:
        start, end = self._selection()
        spans = sentences(self.text.text)
        ahead = (
            [span for span in spans if span[0] >= end] if direction > 0 else [s for s in spans[::-1] if s[1] <= start]
        )
        if ahead:
            self._select(start if extend and start < end else ahead[0][0], ahead[0][1])

    def action_remember(self) -> None:
        """The selection, or else the whole turn."""
        if turn := self._shown:
            start, end = self._selection()
            memory = review.remember(self.context.store, turn.id, _whole(turn)[start:end] or turn.text)
            self.context.done(f"Remembered “{one_line(memory.text, 50)}”")

    def action_skill(self) -> None:
        """The first press marks one end of the stretch, and the second drafts the Skill."""
        if (turn := self.rows.current) is None:
            return
        if self._marked is None:
            self._marked = turn.id
            self.context.tell("The Skill starts here. Move to its last turn, and press s again.", False)
            return
        first, last = sorted([self._marked, turn.id])
        self._marked = None
        skill = skills.learn(self.context.store, self._session, first, last)
        self.context.done(f"Drafted {skill.procedure.name}. Review it in the Inbox.")

    def action_copy(self) -> None:
        text = self.text.selected_text or self.text.text
        self.context.tell(f"{copy(self.app, text)} “{one_line(text, 40)}”", False)

    def _label(self, turn: Turn) -> Content:
        name, style = speaker(turn)
        star = look.plain("★ ", look.ACCENT) if turn.id in self._quotes else Content()
        return Content.assemble(
            look.plain(f"{name[:6]:7}", style), star, look.line(turn.text, "" if turn.role.is_human else look.MUTED)
        )

    def _show_turn(self) -> None:
        turn = self.rows.current
        self.rows.border_subtitle = f"{self.rows.cursor + 1:,} of {len(self.rows.items):,}" if turn else ""
        if turn is None or turn == self._shown:
            return
        self._shown, whole = turn, _whole(turn)
        self.text.border_title = look.line(
            f"{speaker(turn)[0]} · {ago(turn.at)}" + (" · failed" if turn.failed else "")
        )
        # One character for one, so that a selection can be cut from the stored text.
        self.text.load_text(re.sub("[\u2028\u2029]", "\n", printable(whole)))
        passage = self._passage if turn.id == self._wanted else self._quotes.get(turn.id, [""])[0]
        if passage and (start := whole.find(passage)) >= 0:
            self._select(start, start + len(passage))

    def _document(self) -> Document:
        assert isinstance(self.text.document, Document)
        return self.text.document

    def _selection(self) -> tuple[int, int]:
        start, end = sorted(map(self._document().get_index_from_location, self.text.selection))
        return start, end

    def _select(self, start: int, end: int) -> None:
        locate = self._document().get_location_from_index
        self.text.selection = Selection(locate(start), locate(end))
        self.call_after_refresh(self.text.scroll_cursor_visible)


def speaker(turn: Turn) -> tuple[str, str]:
    """Who a turn is from, and in which style to say so."""
    if turn.role is Role.TOOL:
        return turn.action or "tool", look.BAD if turn.failed else look.MUTED
    if turn.rewound:
        return "undone", look.MUTED
    if turn.role is Role.PROGRAM:
        return "script", look.MUTED
    if turn.role.is_human:
        return "you", f"bold {look.ACCENT}"
    return "recap" if turn.role is Role.SUMMARY else "helper" if turn.delegated else "agent", look.PRIMARY


def open_evidence(app: App[Any], context: AppContext, evidence: Sequence[Evidence]) -> None:
    """Go to a quote's place in its conversation, asking which if there are several."""

    def go(item: Evidence) -> None:
        app.push_screen(Conversation(context, item.session_id, item.turn_id, item.quote))

    def label(item: Evidence) -> Content:
        return look.labelled(f"{registry.title(item.agent)}, {ago(item.at)}", one_line(item.quote))

    if not evidence:
        raise MemtuiError("This was not said in a conversation, so there is none to go to.")
    if len(evidence) == 1:
        go(evidence[0])
    else:
        ask(app, context, Choice("Go to", evidence, label), go)


def _whole(turn: Turn) -> str:
    return f"{turn.text}\n\n{turn.output}" if turn.output else turn.text
