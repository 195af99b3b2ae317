"""A turn in its thread: what is around it, whether it states a finding, and what later took it back."""

import re
from collections.abc import Sequence

from memtui.errors import MemtuiError
from memtui.inference.vectors import Vectors
from memtui.records import Role, Turn
from memtui.store import Store

_SAME_SUBJECT = 0.5  # a cosine, within a session
_SAME_SUBJECT_ELSEWHERE = 0.65
_OPENING = 600  # characters

_FINDING = re.compile(
    r"root cause|\b(?:found (?:the|it)|the (?:real |actual )?(?:issue|problem|bug|fix|cause|culprit) (?:is|was)"
    r"|i see the (?:issue|problem)|that's (?:why|the)|fixed|because)",
    re.IGNORECASE,
)
_REVERSAL = re.compile(
    r"^(?:actually|revert)"
    r"|\b(?:i was (?:wrong|mistaken)|scratch that|on second thought|changed? (?:my|our) minds?|turn(?:s|ed) out"
    r"|misdiagnos\w+|(?:didn't|did not) (?:work|help)|no longer (?:use|need|true)|roll(?:ed|ing) back"
    r"|the (?:real|actual) (?:root )?(?:cause|issue|problem|bug))"
    r"|\b(?:we|i|let's|let me)(?: have|'ve|'re)? "
    r"(?:revert|abandon|drop(?:ped)?\b|(?:switch|mov|go|went|chang)\w* (?:back|away|from))",
    re.IGNORECASE,
)


def turns_around(store: Store, turn_id: int, project_id: int | None, before: int, after: int) -> list[Turn]:
    """A turn among the messages next to it. Around a tool call or a sub-agent's turn, those count as messages too."""
    found = store.turns.many([turn_id])
    if not found or project_id not in (None, store.sessions.get(found[0].session_id).project_id):
        raise MemtuiError(f"This project has no turn {turn_id}. Use an id that a search gave.")
    roles = [role for role in Role if role is not Role.TOOL or found[0].role is Role.TOOL]
    turns = store.turns.of(found[0].session_id, roles, delegated=found[0].delegated)
    place = [turn.id for turn in turns].index(turn_id)
    return turns[max(0, place - before) : place + after + 1]


def states_a_finding(turn: Turn) -> bool:
    return turn.role is Role.AGENT and bool(_FINDING.search(turn.text, 0, _OPENING))


def last_word(turn: Turn, others: Sequence[Turn], vectors: dict[int, Vectors]) -> Turn | None:
    """The latest of `others` that is on this turn's subject, and opens by saying that something no longer holds."""

    def is_on_subject(other: Turn) -> bool:
        least = _SAME_SUBJECT if other.session_id == turn.session_id else _SAME_SUBJECT_ELSEWHERE
        return turn.id in vectors and other.id in vectors and bool(vectors[other.id] @ vectors[turn.id] >= least)

    later = (other for other in others if other.at > turn.at and other.role is not Role.SUMMARY)
    reversals = [other for other in later if is_on_subject(other) and _takes_back(other.text)]
    return max(reversals, key=lambda other: other.at, default=None)


def _takes_back(text: str) -> bool:
    return bool(_REVERSAL.search(text[:_OPENING].replace("’", "'")))
