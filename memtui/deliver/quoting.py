"""Raw history as an agent is shown it: who said it and when, and the ids by which to read on."""

from memtui.deliver.inert import inert
from memtui.recall.query import Query
from memtui.recall.turns import TurnHit, searchable
from memtui.records import Role, Turn
from memtui.sources import registry
from memtui.store import Store
from memtui.text import day


def quoted_hit(store: Store, query: Query, hit: TurnHit, longest: int) -> list[str]:
    """A bullet, and under it the last word on the subject if that took something back."""
    lines = [f"- {inert(f'{source(store, hit.turn)}: {query.passage(searchable(hit.turn), longest)}')}"]
    if hit.later:
        text = query.passage(hit.later.text[: 2 * longest], longest)
        lines.append(f"  - {inert(f'Later, and this may overrule it: {source(store, hit.later)}: {text}')}")
    return lines


def source(store: Store, turn: Turn) -> str:
    session = store.sessions.get(turn.session_id)
    return f"{day(turn.at)}, {speaker(turn, session.agent)} (session {session.native_id[:8]}, turn {turn.id})"


def speaker(turn: Turn, agent: str) -> str:
    title = registry.title(agent)
    if turn.role is Role.TOOL:
        return f"{title}, {turn.tool}"
    return f"the user, to {title}" if turn.role.is_human and not turn.delegated else title
