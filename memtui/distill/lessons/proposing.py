"""Proposing lessons. Digesting a session picks the messages by their words; this job weighs them by their meaning."""

import math
from collections.abc import Iterator, Sequence

from memtui.distill.classifiers.linear import sigmoid
from memtui.distill.lessons import clarity, classifier, features, ties
from memtui.distill.lessons.classifier import Suspect
from memtui.distill.reversals import retraction
from memtui.inference.models import Models
from memtui.inference.vectors import Vectors
from memtui.recall.wordings import vectors_of
from memtui.records import Kind, Memory, Origin, Role, Task, Turn
from memtui.store import Store

# All in log odds.
_WORTH_READING = -1.7  # by the words of the whole message
_WORTH_EMBEDDING = 0.2
_PROPOSED = 0.6
_ANNOUNCED = 0.5  # most training messages were picked for such a phrase, so the model cannot learn what it adds
_FIX_FOLLOWS = 0.3
_NOTHING_RAN = -1.0  # an answer from general knowledge is no finding
_LONG = -0.4  # for each factor of e beyond _LONG_MESSAGE: each further statement is another chance to be wrong
_UNEDITED = 0.9  # a true finding is approved less often than it is true
_FLAW = -0.6

_LONG_MESSAGE = 1_500
_NEARBY = 20  # turns on each side
_FIX_WITHIN = 4  # turns
_SAME_LESSON = 0.65  # cosine
_PER_REPEAT = 0.03
_SUREST = 0.8


def suspects(turns: Sequence[Turn]) -> Iterator[tuple[int, float]]:
    """The ids of the messages that may hold a lesson, each with its odds so far. It needs no language model."""
    weights, prompt = classifier.shipped(), ""
    for place, turn in enumerate(turns):
        if turn.role.is_human:
            prompt = turn.text
        elif turn.role is Role.AGENT and (found := classifier.suspect(weights, turn.text, prompt, _WORTH_READING)):
            nearby = turns[max(0, place - _NEARBY) : place + _NEARBY + 1]
            odds = classifier.log_odds(weights, found, meaning=0) + _circumstances(turn, nearby)
            if odds >= _WORTH_EMBEDDING:
                yield turn.id, odds


def propose_lessons(store: Store, models: Models, tasks: list[Task]) -> None:
    """The likeliest messages are taken first, so a lesson that was stated twice keeps its better wording."""
    for task in tasks:
        message = next(iter(store.turns.many([task.subject])), None)
        prompts = store.turns.before(message, 1, [Role.HUMAN, Role.ASIDE]) if message else []
        found = message and classifier.suspect(classifier.shipped(), message.text, "".join(p.text for p in prompts))
        if message and found:
            _propose(store, models, task, message, found)
        else:
            store.tasks.finish(task, found=False)


def _propose(store: Store, models: Models, task: Task, message: Turn, found: Suspect) -> None:
    session, weights, text = store.sessions.get(message.session_id), classifier.shipped(), found.passage.text
    nearby = [*store.turns.before(message, _NEARBY), *store.turns.starting_at(session.id, message.id, _NEARBY + 1)]
    [vector] = vectors_of(store, models, [text])
    odds = classifier.log_odds(weights, found, classifier.meaning_score(weights, vector))
    odds += _circumstances(message, nearby)
    quote = message.text[slice(*found.passage.span)]
    # A correction resembles the lesson that it corrects, and must not count as evidence for it.
    same = None if retraction(message) else _same_lesson(store, models, session.project_id, vector)
    trigger = ties.trigger(text, message, nearby, [session.cwd, store.projects.get(session.project_id).path])
    with store.transaction():
        known = store.memories.quoting({message.id: quote}, Origin.LEARNED)
        is_lesson = bool(known or same or odds >= _PROPOSED) and not store.forgotten.covers({message.id: quote})
        if not store.tasks.finish(task, found=is_lesson) or not is_lesson:
            return
        if known:  # read again because the session grew, and the fix may have come since
            if store.memories.get(known).origin is Origin.LEARNED:
                store.findings.set_first_trigger(known, trigger)
        elif same:
            confidence = min(_SUREST, store.memories.get(same).confidence + _PER_REPEAT)
            store.memories.add_evidence(same, message.id, quote)
            store.findings.raise_confidence(same, round(confidence, 2))
        else:
            confidence = _confidence(odds, text)
            lesson = Memory(
                text, Kind.FACT, session.project_id, Origin.LEARNED, message.at, confidence=confidence, trigger=trigger
            )
            store.memories.add_evidence(store.memories.add(lesson).id, message.id, quote)


def _circumstances(message: Turn, nearby: Sequence[Turn]) -> float:
    """What the turns around a message add to its odds. The training messages come without them."""
    odds = _LONG * math.log(max(1, len(message.text) / _LONG_MESSAGE))
    if features.announces_finding(message.text):
        odds += _ANNOUNCED
    if ties.edits_after(message, [turn for turn in nearby if turn.id > message.id][:_FIX_WITHIN]):
        odds += _FIX_FOLLOWS
    if not any(turn.role is Role.TOOL for turn in nearby):
        odds += _NOTHING_RAN
    return odds


def _same_lesson(store: Store, models: Models, project_id: int, vector: Vectors) -> int | None:
    """A rejected lesson counts too, so that it does not return in other words."""
    lessons = store.findings.texts(project_id, Origin.LEARNED)
    if not lessons:
        return None
    cosines = vectors_of(store, models, list(lessons.values())) @ vector
    return list(lessons)[int(cosines.argmax())] if cosines.max() >= _SAME_LESSON else None


def _confidence(odds: float, passage: str) -> float:
    """The chance of approval, which is lower than that of a true finding: the passage must also stand alone."""
    return round(_SUREST * sigmoid(odds - _UNEDITED + _FLAW * clarity.flaws(passage)), 2)
