"""Noticing that a later message takes back a proposed rule or lesson. The proposal then carries a doubt."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memtui.distill.language.clauses import Span, prose
from memtui.distill.language.wording import stances
from memtui.distill.lessons.passages import prose_of
from memtui.inference.models import Models
from memtui.recall.wordings import vectors_of
from memtui.records import Memory, Origin, Relation, Role, Turn
from memtui.store import Store
from memtui.store.history.digests import Excerpt
from memtui.text import day

SOURCE = "reversals"  # of the doubts

_READ = 4_000  # characters of a message
_LONGEST_TYPED = 800  # a longer prompt is mostly pasted
_LATEST = 300  # retractions
_LONGEST = 500  # characters of a retraction, with the sentence after it
_RELATED = 0.45  # cosine
_VERY_RELATED = 0.6

_AGENT_RETRACTS = re.compile(
    r"\b(?:i was (?:wrong|mistaken|incorrect)|i stand corrected|i misdiagnosed|misdiagnosis|red herring|correction:"
    r"|(?:my|the|that|our) (?:\w+ )?(?:diagnosis|theory|hypothesis|assumption|analysis|explanation|claim)\b"
    r"[^.\n]{0,60}? (?:was|is) (?:\w+ )?(?:wrong|incorrect|mistaken)"
    r"|(?:was|is)(?:n['’]t| not| never) (?:actually |really )?the (?:real |actual |root )?(?:cause|culprit))",
    re.IGNORECASE,
)
_USER_WITHDRAWS = re.compile(
    r"\b(?:never ?mind|(?:scratch|scrap|forget|ignore|disregard|drop) (?:that(?= *[,.;:!—–-]|$| rule)|what i said|my "
    r"(?:earlier|last|previous)|the rule)|changed my mind|i take (?:that|it) back|on second thoughts?|i was wrong)",
    re.IGNORECASE,
)
_NAMES_NOTHING = re.compile(
    r"\b(?:never ?mind|(?:scratch|scrap|forget|ignore) that|take that back) *(?:[,.;!]|$)", re.IGNORECASE
)
# These reverse a rule only if the words take the other side on something in it.
_USER_CHANGES = re.compile(
    r"(?:^|[,.!] )(?:ok |no |hm+ )?actually\b"
    r"|\b(?:after all|no longer|any ?more|from now on|(?:go|going|switch|switching) back|now (?:fine|ok|allowed))\b",
    re.IGNORECASE | re.MULTILINE,
)
_CUE_WORDS = frozenset(
    stances(
        "actually mind scratch scrap forget ignore disregard earlier last previous rule changed take back second "
        "thought thoughts wrong longer anymore mistaken incorrect correction cause real root right sorry issue problem"
    )
)


@dataclass(frozen=True)
class _Retraction:
    turn: Turn
    text: str
    words: dict[str, bool]  # as `stances` gives them, less the words that only announce the change


def retraction(turn: Turn) -> Span | None:
    """The first sentence that takes something back, with the next one, which often says what holds instead."""
    if turn.role is Role.AGENT:
        patterns = [_AGENT_RETRACTS]
    elif turn.role.is_typed and len(turn.text) <= _LONGEST_TYPED:
        patterns = [_USER_WITHDRAWS, _USER_CHANGES]
    else:
        return None
    text = turn.text[:_READ]
    if not any(pattern.search(text) for pattern in patterns):
        return None
    spans = prose(prose_of(text))
    for number, (start, end) in enumerate(spans):
        if any(pattern.search(text[start:end]) for pattern in patterns):
            return start, min(spans[number : number + 2][-1][1], start + _LONGEST)
    return None


def retractions_in(turns: Sequence[Turn]) -> Iterator[Excerpt]:
    for turn in turns:
        if span := retraction(turn):
            yield Excerpt(turn.id, *span)


def doubts(store: Store, models: Models, project_id: int) -> dict[int, list[str]]:
    """For each waiting rule, habit and lesson, its doubts: none, or that it was reversed. Not within a transaction."""
    spans = {each.turn_id: each for each in store.digests.retractions(project_id, _LATEST)}
    retractions = []
    for turn in store.turns.many(list(spans)):
        text = turn.text[spans[turn.id].start : spans[turn.id].end]
        words = {word: stance for word, stance in stances(text).items() if word not in _CUE_WORDS}
        retractions.append(_Retraction(turn, text, words))
    waiting = store.findings.pending(project_id, [Origin.SAID, Origin.REPEATED, Origin.LEARNED])
    return {memory.id: _doubts(store, models, memory, retractions) for memory in store.memories.many(waiting)}


def _doubts(store: Store, models: Models, memory: Memory, retractions: Sequence[_Retraction]) -> list[str]:
    """Saying a thing again moves its time past the retraction, which clears the doubt."""
    is_lesson, words = memory.origin is Origin.LEARNED, stances(memory.text)
    for each in retractions:
        is_later = each.turn.at > memory.said_at and each.turn.role.is_human != is_lesson
        if is_later and _reverses(store, models, each, memory, words):
            who = "the agent corrected itself" if is_lesson else "you took it back"
            return [f"Reversed later: {who} on {day(each.turn.at)}."]
    for link in store.memories.links(memory.id):
        if link.relation is Relation.REPLACES and link.older == memory.id:
            newer = store.memories.get(link.newer)
            if newer.status.is_living and newer.origin in (Origin.SAID, Origin.ADDED):
                return [f"Reversed later: you said otherwise on {day(newer.said_at)}."]
    return []


def _reverses(store: Store, models: Models, later: _Retraction, memory: Memory, words: dict[str, bool]) -> bool:
    shared = words.keys() & later.words.keys()
    is_outright = not later.turn.role.is_human or bool(_USER_WITHDRAWS.search(later.text))
    if is_outright and (shared or _NAMES_NOTHING.search(later.text)) and _directly_follows(store, later.turn, memory):
        return True
    if not shared or not (is_outright or any(words[word] != later.words[word] for word in shared)):
        return False
    statement, retracted = vectors_of(store, models, [memory.text, later.text])
    # An agent's messages on one project are all alike, so it takes more to tie two of them.
    return bool(statement @ retracted >= (_RELATED if later.turn.role.is_human else _VERY_RELATED))


def _directly_follows(store: Store, turn: Turn, memory: Memory) -> bool:
    """Whether the memory quotes the same speaker's message before this one, which is what "scratch that" means."""
    roles = [Role.HUMAN, Role.ASIDE] if turn.role.is_human else [Role.AGENT]
    before = {earlier.id for earlier in store.turns.before(turn, 1, roles)}
    return any(evidence.turn_id in before for evidence in store.memories.evidence(memory.id))
