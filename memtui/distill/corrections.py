"""A correction that recurs is a rule, although each time it looks like a one-off."""

import re
from dataclasses import dataclass

from memtui.distill.clauses import clauses, prose
from memtui.distill.filing import Candidate
from memtui.distill.wording import stances, tidy
from memtui.inference.models import Models
from memtui.recall.wordings import vectors_of
from memtui.records import Kind, Memory, Origin, Turn
from memtui.store import Store

_TIMES = 3
_LONGEST = 200
_SEARCHED = 60
_ALIKE = 0.72

_VERB = (
    r"(?:read|use|run|keep|check|write|ask|put|add|remove|delete|make|leave|show|tell|give|look|search|test|update"
    r"|follow"
    r"|name|call|import|wrap|split|explain|answer|reply|wait|verify|edit|print|paste|commit|format|sort|quote|cite|open"
    r"|stay|stick|be|do|include|mention|return|log|install|work|list|fix|push|rebase|squash|build|restart|translate)"
)
_ORDER = re.compile(
    rf"(?:you (?:need to|have to|must|should) )?(?:just )?(?:{_VERB}|don'?t|do not|stop|quit|never|always|no|less)\b",
    re.IGNORECASE,
)
# How, rather than what: "read it" is a task, and "read it in full" a lesson.
_MANNER = re.compile(
    rf"\b({_VERB})\b(?:(?! and | then ).){{0,120}}?\b(in full|in (?:its|their) entirety|yourself"
    rf"|first\b(?= *(?:[,.!]|$))"
    rf"|properly|verbatim"
    r"|one (?:\w+ )?at a time|in place|from scratch|step by step|in english|(?:before|without) \w+ing|before you \w+)",
    re.IGNORECASE,
)
_REPROACH = re.compile(
    r"^\W*(?:no+\b|nope|again\b|stop\b|ugh|wrong\b|don'?t|do not|never\b)|\bi (?:said|told you|asked)"
    r"|\byou (?:forgot|keep|didn'?t|haven'?t)"
    r"|how many times|, not \w|\binstead\b|!!",
    re.IGNORECASE,
)
_PARTICULAR = re.compile(r"\S*[\w][./_@#]\w\S*|@\S+|\d+")
_EMPTY = frozenset(stances("try fix work wrong right still error good thing stuff one different other yet change go"))


@dataclass(frozen=True)
class _Nudge:
    turn: Turn
    quote: str
    manner: tuple[str, ...]  # the verb and its manner, if it has one
    words: frozenset[tuple[str, bool]]
    reproach: bool


def recurring(store: Store, models: Models, turn: Turn, project_id: int) -> list[Candidate]:
    """The corrections in this turn that the user has now made three times in the project."""
    candidates = []
    for nudge in _nudges(turn):
        if nudge.manner or nudge.reproach:
            searched = store.turns.many(store.habits.prompts_like(nudge.quote, project_id, _SEARCHED))
            others = [other for found in searched if found.id != turn.id for other in _nudges(found)]
            group = {each.turn.id: each for each in [*_alike(store, models, nudge, others), nudge]}
            if len(group) >= _TIMES:
                text = tidy(min(group.values(), key=_particularity).quote)
                memory = Memory(text, Kind.PREFERENCE, project_id, Origin.REPEATED, turn.at, confidence=0.5)
                candidates.append(Candidate(memory, {turn_id: each.quote for turn_id, each in group.items()}))
    return candidates


def _nudges(turn: Turn) -> list[_Nudge]:
    nudges = []
    for span in prose(turn.text[:1500]):
        sentence = turn.text[slice(*span)]
        if manner := _MANNER.search(sentence):
            end = next(end for _, end in clauses(turn.text, span) if end >= span[0] + manner.end())
            quote = turn.text[span[0] + manner.start() : end]
        elif _ORDER.match(tidy(sentence)) and not sentence.endswith("?"):
            quote = sentence
        else:
            continue
        words = frozenset(item for item in stances(_PARTICULAR.sub("", tidy(quote))).items() if item[0] not in _EMPTY)
        if len(quote) <= _LONGEST and (manner or words):
            how = (manner[1].lower(), manner[2].lower()) if manner else ()
            nudges.append(_Nudge(turn, quote.strip(), how, words, bool(_REPROACH.search(sentence))))
    return nudges


def _alike(store: Store, models: Models, nudge: _Nudge, others: list[_Nudge]) -> list[_Nudge]:
    if nudge.manner:
        vague = nudge.manner[1] in ("first", "properly", "yourself")  # these need the same object as well
        return [o for o in others if o.manner == nudge.manner and (not vague or _overlap(o, nudge) >= 0.75)]
    near = [other for other in others if nudge.words & other.words]
    if len(near) < _TIMES - 1:
        return []
    vectors = vectors_of(store, models, [tidy(each.quote) for each in [nudge, *near]])
    group = [
        o
        for o, cosine in zip(near, vectors[1:] @ vectors[0], strict=True)
        if cosine >= _ALIKE or _overlap(o, nudge) >= 0.66
    ]
    # One "no, run the tests" among many a plain "run the tests" is a routine, not a lesson.
    return group if any(other.reproach for other in group) else []


def _overlap(one: _Nudge, other: _Nudge) -> float:
    return len(one.words & other.words) / max(1, len(one.words | other.words))


def _particularity(nudge: _Nudge) -> tuple[int, bool, int]:
    """The most general wording comes first: no file names, no "it", few words."""
    return (
        len(_PARTICULAR.findall(nudge.quote)),
        bool(re.search(r"\b(it|that|this|them)\b", nudge.quote)),
        len(nudge.words),
    )
