"""A correction that recurs is a rule, although each time it looks like a one-off."""

import re
from dataclasses import dataclass

from memtui.distill.language.clauses import clauses, prose
from memtui.distill.language.templates import typed_afresh
from memtui.distill.language.wording import stances, stem, tidy
from memtui.distill.proposals.filing import Candidate
from memtui.inference.models import Models
from memtui.recall.wordings import vectors_of
from memtui.records import Kind, Memory, Origin, Status, Turn
from memtui.store import Store

_TIMES = 3
_LONGEST = 200
_SEARCHED = 60
_KNOWN_MEMORIES = 5
_QUOTES_OF_EACH = 3
_ALIKE = 0.72

_VERB = (
    r"(?:read|use|run|keep|check|write|ask|put|add|remove|delete|make|leave|show|tell|give|look|search|test|update"
    r"|follow|name|call|import|wrap|split|explain|answer|reply|wait|verify|edit|print|paste|commit|format|sort|quote"
    r"|cite|open|stay|stick|be|do|include|mention|return|log|install|work|list|fix|push|rebase|squash|build|restart"
    r"|translate)"
)
_ORDER = re.compile(
    rf"(?:you (?:need to|have to|must|should) )?(?:just )?(?:{_VERB}|don'?t|do not|stop|quit|never|always|no|less)\b",
    re.IGNORECASE,
)
# How, rather than what: "read it" is a task, and "read it in full" a lesson.
_MANNER = re.compile(
    rf"\b({_VERB})\b(?:(?! and | then ).){{0,120}}?\b"
    r"(in full|in (?:its|their) entirety|yourself|first\b(?= *(?:[,.!]|$))|properly|verbatim"
    r"|one (?:\w+ )?at a time|in place|from scratch|step by step|in english|(?:before|without) \w+ing|before you \w+)",
    re.IGNORECASE,
)
_REPROACH = re.compile(
    r"^\W*(?:no+\b|nope|again\b|stop\b|ugh|wrong\b|don'?t|do not|never\b)|\bi (?:said|told you|asked)"
    r"|\byou (?:forgot|keep|didn'?t|haven'?t)|how many times|, not \w|\binstead\b|!!",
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
        if not (nudge.manner or nudge.reproach):
            continue
        others = [each for other in _prompts_like(store, nudge, project_id) for each in _nudges(other)]
        alike = {each.turn.id: each for each in [*_alike(store, models, nudge, others), nudge]}
        if len(alike) < _TIMES:
            continue
        group = [alike[typed.id] for typed in typed_afresh(store, (each.turn for each in alike.values()))]
        if len(group) >= _TIMES:
            text = tidy(min(group, key=_particularity).quote)
            memory = Memory(text, Kind.PREFERENCE, project_id, Origin.REPEATED, turn.at, confidence=0.5)
            candidates.append(Candidate(memory, {each.turn.id: each.quote for each in group}))
    return candidates


def _prompts_like(store: Store, nudge: _Nudge, project_id: int) -> list[Turn]:
    """With some that memories quote: one wording can fill the search, and would then be proposed beside another."""
    known = list(store.memories.matching(nudge.quote, project_id, list(Status)))[:_KNOWN_MEMORIES]
    quoted = [item.turn_id for memory_id in known for item in store.memories.evidence(memory_id)[:_QUOTES_OF_EACH]]
    ids = dict.fromkeys([*store.habits.prompts_like(nudge.quote, project_id, _SEARCHED), *quoted])
    return [
        turn
        for turn in store.turns.many(list(ids))
        if turn.id != nudge.turn.id
        and turn.role.is_human
        and store.sessions.get(turn.session_id).project_id == project_id
    ]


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
            how = (manner[1].lower(), _in_one_wording(manner[2].lower())) if manner else ()
            nudges.append(_Nudge(turn, quote.strip(), how, words, bool(_REPROACH.search(sentence))))
    return nudges


def _in_one_wording(manner: str) -> str:
    """So that "before you commit" is "before committing"."""
    if manner.endswith("entirety"):
        return "in full"
    if manner.startswith(("before ", "without ")):
        return f"{manner.split()[0]} {stem(manner.split()[-1])}"
    return "one at a time" if manner.endswith("at a time") else manner


def _alike(store: Store, models: Models, nudge: _Nudge, others: list[_Nudge]) -> list[_Nudge]:
    if nudge.manner:
        vague = nudge.manner[1] in ("first", "properly", "yourself")  # these need the same object as well
        return [o for o in others if o.manner == nudge.manner and (not vague or _overlap(o, nudge) >= 0.75)]
    near = [other for other in others if nudge.words & other.words]
    if len(near) < _TIMES - 1:
        return []
    vectors = vectors_of(store, models, [tidy(each.quote) for each in [nudge, *near]])
    cosines = zip(near, vectors[1:] @ vectors[0], strict=True)
    group = [other for other, cosine in cosines if cosine >= _ALIKE or _overlap(other, nudge) >= 0.66]
    # One "no, run the tests" among many a plain "run the tests" is a routine, not a lesson.
    return group if any(other.reproach for other in group) else []


def _overlap(one: _Nudge, other: _Nudge) -> float:
    return len(one.words & other.words) / max(1, len(one.words | other.words))


def _particularity(nudge: _Nudge) -> tuple[int, bool, int]:
    """The most general wording comes first: no file names, no "it", few words."""
    return (
        len(_PARTICULAR.findall(nudge.quote)),
        bool(re.search(r"\b(it|that|this|them|these|those|here)\b", nudge.quote)),
        len(nudge.words),
    )
