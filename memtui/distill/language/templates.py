"""Telling a prompt that was sent again, by a script or from a template, from a thing that was said again."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from memtui.records import Role, Turn
from memtui.store import Store

_COMPARED = 4_000  # characters
_PASTED = 25  # words in common: nobody types so many twice
_RETYPED = 8  # words, up to which people do type a whole prompt just as before
_MOSTLY = 0.6
_SEARCHED = 20


@dataclass(frozen=True)
class _Prompt:
    turn: Turn
    runs: frozenset[tuple[str, ...]]  # for each word, it and the next two


def typed_afresh(store: Store, turns: Iterable[Turn]) -> list[Turn]:
    """The earliest of each set of copies. Even a short prompt is a copy if it answers nothing that the agent did."""
    kept: list[_Prompt] = []
    for prompt in map(_prompt, sorted(turns, key=lambda turn: turn.id)):
        shared = max((len(prompt.runs & earlier.runs) for earlier in kept), default=0)
        is_mostly_old = shared >= _MOSTLY * len(prompt.runs)
        if shared < _PASTED and not (is_mostly_old and (shared > _RETYPED or not _is_a_reply(store, prompt.turn))):
            kept.append(prompt)
    return [prompt.turn for prompt in kept]


def was_pasted_before(store: Store, turn: Turn, quote: str, project_id: int) -> bool:
    """Whether the quote, and a long stretch with it, is in an earlier prompt too."""
    runs = _prompt(turn).runs
    if len(runs) < _PASTED:
        return False
    found = store.turns.many(store.habits.prompts_like(quote, project_id, _SEARCHED))
    earlier = [other for other in found if other.id < turn.id and quote in other.text]
    return any(len(runs & _prompt(other).runs) >= _PASTED for other in earlier)


def _prompt(turn: Turn) -> _Prompt:
    words = re.sub(r"\d+", "0", turn.text[:_COMPARED]).split()
    return _Prompt(turn, frozenset(tuple(words[start : start + 3]) for start in range(len(words))))


def _is_a_reply(store: Store, turn: Turn) -> bool:
    return bool(store.turns.before(turn, 1, [Role.AGENT, Role.TOOL]))
