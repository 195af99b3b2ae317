"""Where work stands, the conversations behind it, and a search through all that was said."""

from collections.abc import Hashable, Sequence

from textual.content import Content

from memtui.records import Role, Session, Turn
from memtui.sources import registry
from memtui.text import ago, one_line, plural
from memtui.tui import look
from memtui.tui.panes.base import Pane
from memtui.tui.screens.conversation import Conversation, speaker

Entry = Session | Turn

_HITS = 200
_SHOWN_PROMPTS = 12


class Sessions(Pane[Entry]):
    TITLE = "Sessions"

    def load(self, query: str) -> Sequence[Entry]:
        if query:
            return self.store.turns.many(
                list(self.store.turns.matching(query, self.desk.project_id, _HITS, typing=True))
            )
        return self.store.sessions.recent(self.desk.project_id)

    def key(self, item: Entry) -> Hashable:
        return type(item).__name__, item.id

    def project_of(self, item: Entry) -> int:
        return self._session(item).project_id

    def label(self, item: Entry) -> Content:
        if isinstance(item, Turn):
            name, style = speaker(item)
            return Content.assemble(look.plain(f"{name[:6]:7}", style), look.line(item.text))
        return Content.assemble(
            look.plain(f"{_age(item.ended_at):>4} ", look.MUTED),
            look.line(item.title or item.first_prompt or "(no prompt)"),
        )

    def describe(self, item: Entry) -> tuple[str, Sequence[Content]]:
        session = self._session(item)
        place = [registry.title(session.agent), self.store.projects.get(session.project_id).name, session.branch]
        title = " · ".join(filter(None, place))
        if isinstance(item, Turn):
            return title, [
                look.plain(f"{speaker(item)[0]} · {ago(item.at)}", look.MUTED),
                look.quote(f"{item.text[:3000]}\n{item.output}".strip()),
            ]
        counts = f"{plural(session.human_turns, 'prompt')} · {plural(session.tool_calls, 'tool call')}"
        prompts = self.store.turns.of(session.id, [Role.HUMAN, Role.ASIDE])
        blocks = [look.plain(f"{ago(session.ended_at)} · {counts}", look.MUTED)]
        blocks += [
            Content.assemble(look.plain("› ", look.ACCENT), look.plain(one_line(turn.text, 240)))
            for turn in prompts[:_SHOWN_PROMPTS]
        ]
        return title, [*blocks, look.keys(("enter", "read it all"))]

    def when_empty(self) -> Sequence[Content]:
        if self.desk.project and self.store.sessions.count_by_agent():
            return [look.heading("No agent has worked in this project yet."), look.keys(("p", "switch project"))]
        agents = ", ".join(source.title for source in registry.SOURCES)
        return [
            look.heading("No sessions yet."),
            look.plain(f"Talk to an agent and it appears here. memtui reads {agents}."),
        ]

    def action_open(self) -> None:
        if item := self.rows.current:
            self.app.push_screen(
                Conversation(self.desk, self._session(item).id, item.id if isinstance(item, Turn) else None)
            )

    def _session(self, item: Entry) -> Session:
        return item if isinstance(item, Session) else self.store.sessions.get(item.session_id)


def _age(moment: float) -> str:
    """ "3 days ago" as "3d"."""
    count, unit, *_ = ago(moment).split()
    return f"{count}{unit[:2] if unit.startswith('mo') else unit[0]}" if count.isdigit() else "now"
