"""Trying a trigger on the calls and prompts of past sessions."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import lru_cache

from memtui.core import repository
from memtui.core.calls import Call
from memtui.core.conditions import BLOCK, HOLD, Condition
from memtui.records import Action, Memory, Role, Scope, Turn
from memtui.store import Store
from memtui.text import plural

SEARCHED_CALLS = 3_000

_FEWEST_SESSIONS = 5  # fewer say too little about what is everyday
_EVERYDAY_SHARE = 0.5  # of the sessions


@dataclass(frozen=True)
class Preview:
    searched: list[Turn]  # the newest first, in every list
    matched: list[Turn]
    stopped: list[Turn]  # the calls that would have been refused
    is_rough: bool  # it has `adding`, and what an edit wrote is not stored: every edit of those files counts

    def summary(self) -> str:
        if not self.searched:
            return "There are no past calls to try it on."
        past = f"the last {len(self.searched):,} calls and prompts"
        if not self.matched:
            return f"It matches none of {past}."
        at_most = "at most " if self.is_rough else ""
        sessions = plural(count_sessions(self.matched), "session")
        stopped = f"{at_most}{len(self.stopped):,}" if self.stopped else "none"
        return f"It matches {at_most}{len(self.matched):,} of {past}, in {sessions}, and would have stopped {stopped}."


def preview(store: Store, conditions: Sequence[Condition], project_id: int | None) -> Preview:
    """What these conditions would have done to the latest calls and prompts."""
    past = _latest(store, project_id, store.turns.last_id(), store.reset_id()) if conditions else []
    rough = [_without_adding(condition) for condition in conditions]
    matched, stopped = [], []
    reminded: set[int] = set()  # sessions
    for turn, call in reversed(past):
        if any(condition.is_satisfied_by(call) for condition in rough):
            reminded.add(turn.session_id)
        strengths = {condition.strength for condition in rough if condition.matches(call)}
        if strengths:
            matched.append(turn)
        if BLOCK in strengths or (HOLD in strengths and turn.session_id not in reminded):
            stopped.append(turn)
            reminded.add(turn.session_id)
    is_rough = any(condition.adding for condition in conditions)
    return Preview([turn for turn, _ in past], matched[::-1], stopped[::-1], is_rough)


def reach_of(memory: Memory) -> int | None:
    """The project whose calls a memory's trigger sees, or None for all."""
    return None if memory.scope is Scope.GLOBAL else memory.project_id


def is_everyday(store: Store, condition: Condition, project_id: int) -> bool:
    """Whether this hold would have stopped a call in most past sessions."""
    if condition.adding:
        return False
    tried = preview(store, [condition], project_id)
    sessions = count_sessions([turn for turn in tried.searched if turn.role is Role.TOOL])
    return sessions >= _FEWEST_SESSIONS and count_sessions(tried.stopped) > _EVERYDAY_SHARE * sessions


def call_line(turn: Turn) -> str:
    """A matched turn, for a preview."""
    return f"{turn.action} {' '.join(turn.files)}" if turn.action in (Action.EDIT, Action.READ) else turn.text


@lru_cache(maxsize=2)
def _latest(store: Store, project_id: int | None, *_cache_key: object) -> list[tuple[Turn, Call]]:
    """Parsing thousands of commands is slow, and one card or proposal after another asks for the same ones."""
    folders = store.deliveries.occasions(project_id, SEARCHED_CALLS)
    roots = {folder: repository.checkout_root(folder) or folder for folder in set(folders.values())}
    return [(turn, _call(turn, folders[turn.id], roots[folders[turn.id]])) for turn in store.turns.many(list(folders))]


@lru_cache(maxsize=2 * SEARCHED_CALLS)  # while an agent works, only its newest calls need parsing
def _call(turn: Turn, folder: str, root: str) -> Call:
    call = Call(folder, root)
    if turn.role is Role.HUMAN:
        call.prompt = turn.text
    elif turn.action is Action.SHELL:
        call.run(turn.text)
        call.output = turn.output
    for path in turn.files:
        if turn.action is Action.EDIT:
            call.edit(path)
        else:
            call.read(path)
    return call


def _without_adding(condition: Condition) -> Condition:
    rough = copy(condition)
    rough.adding = []
    return rough


def count_sessions(turns: Sequence[Turn]) -> int:
    return len({turn.session_id for turn in turns})
