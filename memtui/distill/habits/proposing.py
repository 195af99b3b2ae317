"""Proposing a project's habits, and adding new requests to the habits that it already has."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from memtui.core.terms import STOP_WORDS
from memtui.distill.habits import finding, topics
from memtui.distill.habits.finding import Asked, Habit
from memtui.distill.habits.requests import request_at, requests
from memtui.distill.language.templates import typed_afresh
from memtui.distill.proposals import filing
from memtui.distill.triggers import triggers
from memtui.inference.models import Models
from memtui.recall.wordings import vectors_of
from memtui.records import Kind, Memory, Origin, Turn
from memtui.store import Store
from memtui.store.history.digests import Excerpt

MOST_WAITING = 16  # further habits are proposed as the user reviews these

_WEIGHED = 120  # the latest requests on one topic
_NAMESAKES = 300  # the latest messages with a habit's subject
_MOST_AGENTS = 6  # in one rule
_SAME_RULE = 0.75  # cosine


@dataclass(frozen=True)
class Weighed:
    habit: Habit
    memory_id: int | None  # the memory that already says it
    topics: list[str]


def requests_in(turns: Sequence[Turn]) -> Iterator[tuple[str, Excerpt]]:
    """Each request in the user's turns, once for each of its topics."""
    for turn in turns:
        if turn.role.is_typed:
            for request in requests(turn.text):
                yield from ((topic, Excerpt(turn.id, *request.span)) for topic in topics.topics_of(request))


def weigh(store: Store, models: Models, project_id: int) -> list[Weighed]:
    """The habits among the topics that have new requests, the surest first. Call it outside a transaction."""
    known, embed = store.findings.habits_by_topic(project_id), partial(vectors_of, store, models)
    weighed = []
    for topic in store.digests.grown_topics(project_id, finding.FEWEST_SESSIONS):
        if habit := finding.habit_among(topic, _typed_requests(store, project_id, topic), embed):
            habit = _with_namesakes(store, project_id, habit)
            memory_id = known.get(topic) or _saying_the_same(store, models, project_id, habit)
            weighed.append(Weighed(habit, memory_id, [topic]))
    return sorted(_with_agents_joined(weighed), key=lambda each: -each.habit.confidence)


def file(store: Store, project_id: int, weighed: Sequence[Weighed]) -> None:
    """Within a transaction."""
    room = MOST_WAITING - len(store.findings.pending(project_id, [Origin.REPEATED]))
    postponed: list[str] = []
    for each in weighed:
        habit = each.habit
        if store.forgotten.covers(habit.quotes):
            continue
        proposal = _memory(habit, project_id)
        memory_id = each.memory_id or store.wordings.owner(proposal) or _quoting_most(store, habit)
        if memory_id is None and room <= 0:
            postponed += each.topics
            continue
        if memory_id is None:
            memory_id = store.memories.add(proposal).id
            room -= 1
        for topic in each.topics:
            store.findings.link(memory_id, topic)
        _add_sessions(store, memory_id, habit)
    store.digests.set_weighed(project_id, but=postponed)


def _with_agents_joined(weighed: Sequence[Weighed]) -> list[Weighed]:
    """Agents that become habits at the same time, as on a first sync, are one proposal."""
    agents = [each for each in weighed if each.memory_id is None and topics.agent_of(each.habit.topic)]
    agents = sorted(agents, key=lambda each: -len(each.habit.asked))[:_MOST_AGENTS]
    if len(agents) < 2:
        return list(weighed)
    habit = finding.consulting_all([each.habit for each in agents])
    joined = Weighed(habit, None, [each.habit.topic for each in agents])
    return [joined, *(each for each in weighed if each not in agents)]


def _saying_the_same(store: Store, models: Models, project_id: int, habit: Habit) -> int | None:
    """The memory whose own text is the habit. One that merely quotes a like request would hide the clean rule."""
    same = filing.repeated(store, models, filing.Candidate(_memory(habit, project_id), habit.quotes))
    if same is None:
        return None
    rule, text = vectors_of(store, models, [habit.rule, store.memories.get(same).text])
    return same if rule @ text >= _SAME_RULE else None


def _with_namesakes(store: Store, project_id: int, habit: Habit) -> Habit:
    """Once "follow the launch checklist" is a habit, "do it by the launch checklist" asks for it too."""
    subject = [word for word in habit.rule.lower().rstrip(".").split()[1:] if word not in STOP_WORDS]
    if topics.kind_of(habit.topic) != topics.ORDER or len(subject) < 2:
        return habit
    phrase = " ".join(subject)
    turns = store.turns.many(store.habits.messages_naming(phrase, project_id, _NAMESAKES))
    prompts = typed_afresh(store, (turn for turn in turns if turn.role.is_human))
    asked = [Asked(turn, request) for turn in prompts for request in requests(turn.text)]
    more = [each for each in asked if phrase in each.request.text.lower() and each.request.is_order]
    agreeing = [each for each in more if each.request.is_ban == habit.asked[0].request.is_ban]
    return replace(habit, asked=finding.one_for_each_session([*habit.asked, *agreeing]))


def _typed_requests(store: Store, project_id: int, topic: str) -> list[Asked]:
    """A prompt that a script or a template sends again is one request, however often it comes."""
    spans = {each.turn_id: (each.start, each.end) for each in store.digests.requests(project_id, topic, _WEIGHED)}
    found = ((turn, request_at(turn.text, spans[turn.id])) for turn in typed_afresh(store, store.turns.many([*spans])))
    return [Asked(turn, request) for turn, request in found if request]


def _memory(habit: Habit, project_id: int) -> Memory:
    said_at, trigger = max(each.turn.at for each in habit.asked), triggers.suggest(habit.rule)
    return Memory(
        habit.rule, Kind.PREFERENCE, project_id, Origin.REPEATED, said_at, confidence=habit.confidence, trigger=trigger
    )


def _quoting_most(store: Store, habit: Habit) -> int | None:
    """The memory that already quotes these requests: one request can have several topics, or be a said rule too."""
    owners = Counter(
        store.memories.quoting({turn_id: quote}, Origin.REPEATED) for turn_id, quote in habit.quotes.items()
    )
    del owners[None]
    # A common habit or a name is a subject of its own, even where one sentence often asks for two of them.
    share = 0.8 if topics.kind_of(habit.topic) in (topics.COMMON, topics.MEANS) else 0.3
    return next((owner for owner, count in owners.most_common(1) if count >= share * len(habit.asked)), None)


def _add_sessions(store: Store, memory_id: int, habit: Habit) -> None:
    """One quote from each session, so that the number of quotes is the number of sessions."""
    sessions = {evidence.session_id for evidence in store.memories.evidence(memory_id)}
    for asked in habit.asked:
        if asked.turn.session_id not in sessions:
            sessions.add(asked.turn.session_id)
            store.memories.add_evidence(memory_id, asked.turn.id, asked.quote)
    store.findings.raise_confidence(memory_id, finding.confidence(habit.topic, len(sessions)))
