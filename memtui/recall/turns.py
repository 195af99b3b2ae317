"""Searching raw history: keywords and vectors, summed, with what a turn's surroundings say for it."""

import time
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from memtui.hook import terms
from memtui.inference.models import Models
from memtui.inference.vectors import Vectors
from memtui.recall.dates import period_in
from memtui.recall.turn_index import Numbers, Snapshot, TurnIndex
from memtui.records import Turn
from memtui.store import Store

# Scores are in standard deviations of the cosines in scope. The best keyword match counts for `_KEYWORDS` of them.
_KEYWORDS = 3.2
_FROM_PREVIOUS = 0.25  # an answer often shares no word with the question before it
_FROM_NEARBY = 0.1
_FROM_SESSION = 0.7  # of the session's best turn
_SUBSTANCE = 1.2  # for each factor of e in length, up to a few sentences
_IN_PERIOD = 7.0
_RECENT = 0.4
_LINKED = 0.6

_KEYWORD_HITS = 400
_TOO_COMMON = 4_000  # turns: ranking a commoner word takes longer than all else, and tells little
_SPARE = 20  # an index in memory still lists the turns that were erased after it read them
_DAY = 86400


@dataclass(frozen=True)
class Gates:
    count: int = 10
    characters: int = 10**9
    seconds: float = 2.0  # for keywords; past it, vectors answer alone


def search_turns(
    store: Store, models: Models | None, index: TurnIndex, query: str, project_id: int | None, gates: Gates
) -> list[Turn]:
    """The best first. With no models, or no vectors yet, keywords answer alone."""
    keywords: dict[int, float] = {}
    with store.giving_up_after(gates.seconds):
        keywords = store.turns.matching(_telling(store, query), project_id, max(_KEYWORD_HITS, gates.count))
    ranked, wanted = list(keywords), gates.count + _SPARE
    if models and models.has_embedder and query.strip() and len((snapshot := index.current(store)).turns):
        ranked = _fuse(store, snapshot, models.embedder().embed([query])[0], query, project_id, keywords, wanted)
    turns: list[Turn] = []
    room = gates.characters
    for turn in store.turns.many(ranked[:wanted])[: gates.count]:
        if (room := room - len(turn.text)) < 0 and turns:
            break
        turns.append(turn)
    return turns


def _telling(store: Store, query: str) -> str:
    if not query.isascii():
        return query
    rare = [word for word in terms.words(query)[:64] if not store.vectors.is_commoner_than(word, _TOO_COMMON)]
    return " ".join(rare) or query


def _fuse(
    store: Store,
    index: Snapshot,
    vector: Vectors,
    query: str,
    project_id: int | None,
    keywords: dict[int, float],
    count: int,
) -> list[int]:
    inside = slice(None) if project_id is None else np.isin(index.sessions, store.vectors.sessions_of(project_id))
    turns, sessions, times, lengths = (a[inside] for a in (index.turns, index.sessions, index.times, index.lengths))
    if not len(turns):
        return list(keywords)
    cosines, best_keyword = index.cosines(vector)[inside], max(keywords.values(), default=1.0)
    own = (cosines - cosines.mean()) / max(float(cosines.std()), 0.05)
    matched = np.flatnonzero(np.isin(turns, list(keywords)))
    own[matched] += [_KEYWORDS * keywords[turn] / best_keyword for turn in turns[matched].tolist()]

    starts = np.flatnonzero(np.diff(sessions, prepend=-1))
    scores = own + _FROM_SESSION * np.repeat(np.maximum.reduceat(own, starts), np.diff(starts, append=len(own)))
    for distance, share in ((1, _FROM_PREVIOUS), (2, _FROM_NEARBY), (-2, _FROM_NEARBY)):
        scores += share * np.roll(own, distance) * (np.roll(sessions, distance) == sessions)
    scores += _priors(query, times, lengths)
    scores += _LINKED * np.isin(turns, store.mentions.turns_linked_to(query, project_id))

    best = np.argpartition(-scores, min(count, len(scores) - 1))[:count]
    found = dict(zip(turns[best].tolist(), scores[best].tolist(), strict=True))
    # Tool calls have no vectors, and the newest messages none yet: there, keywords speak for meaning too.
    embedded = set(turns[matched].tolist())
    for turn in store.turns.many([turn_id for turn_id in keywords if turn_id not in embedded][:count]):
        alone = 1.6 * _KEYWORDS * keywords[turn.id] / best_keyword
        found[turn.id] = alone * (1 + _FROM_SESSION) + float(_priors(query, np.array([turn.at]), np.array([100]))[0])
    return sorted(found, key=lambda turn_id: -found[turn_id])


def _priors(query: str, times: Numbers, lengths: Numbers) -> Vectors:
    """People tell of a thing on the day or in the days after, hardly ever before."""
    now = time.time()
    priors = _SUBSTANCE * np.log(np.clip(lengths, 20, 300).astype(np.float32) / 300)
    priors += _RECENT / (1 + np.maximum(now - times, 0) / (30 * _DAY))
    if period := period_in(query, datetime.fromtimestamp(now)):
        early, late = np.maximum(period[0] - times, 0) / _DAY, np.maximum(times - period[1], 0) / _DAY
        priors += _IN_PERIOD * np.exp(-early / 1.5 - late / 7)
    return np.asarray(priors, np.float32)
