"""Searching raw history: keywords and vectors, summed, with what a turn's surroundings say for it."""

import time
from bisect import bisect
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate

import numpy as np

from memtui.core import terms
from memtui.inference.models import Models
from memtui.inference.vectors import Vectors
from memtui.recall.dates import period_in
from memtui.recall.turn_index import Numbers, Snapshot, TurnIndex
from memtui.records import Turn
from memtui.store import Store

# Scores are in standard deviations of the cosines in scope. The best keyword match counts for `_KEYWORDS` of them.
_KEYWORDS = 3.2
_KEYWORDS_ALONE = 1.6 * _KEYWORDS
_FROM_PREVIOUS = 0.25  # an answer often shares no word with the question before it
_FROM_NEARBY = 0.1
_FROM_SESSION = 0.7  # of the session's best turn
_SUBSTANCE = 1.2  # for each factor of e in length, up to a few sentences
_IN_PERIOD = 7.0
_RECENT = 0.4
_LINKED = 0.6

_KEYWORD_HITS = 400
_RANKED = 2_000  # turns that BM25 may look at
_MOST_WORDS = 32
_EMBEDDED_QUERY = 200  # characters
_USUAL_LENGTH = 100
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
    snapshot = _in_scope(store, index, project_id) if models and models.has_embedder and query.strip() else None
    keywords, wanted = dict[int, float](), gates.count + _SPARE
    with store.giving_up_after(gates.seconds):
        keywords = _keywords(store, query, project_id, max(_KEYWORD_HITS, wanted), alone=snapshot is None)
    ranked = list(keywords)
    if models and snapshot:
        vector = models.embedder().embed([query[:_EMBEDDED_QUERY]])[0]
        ranked = _fuse(store, snapshot, vector, query, project_id, keywords, wanted)
    turns: list[Turn] = []
    room = gates.characters
    for turn in store.turns.many(ranked[:wanted])[: gates.count]:
        if (room := room - len(turn.text)) < 0 and turns:
            break
        turns.append(turn)
    return turns


def _in_scope(store: Store, index: TurnIndex, project_id: int | None) -> Snapshot | None:
    snapshot = index.current(store)
    if project_id is not None:
        snapshot = snapshot.within(store.vectors.sessions_of(project_id))
    return snapshot if len(snapshot.turns) else None


def _keywords(store: Store, query: str, project_id: int | None, limit: int, *, alone: bool) -> dict[int, float]:
    """BM25 by the rarest words. Its time goes with the turns that it ranks, and a common word tells little."""
    words = terms.words(query)[:_MOST_WORDS]
    counts = {word: count for word in words if (count := store.vectors.count_holding(word, _RANKED + 1))}
    if alone or sum(counts.values()) <= _RANKED:
        return store.turns.matching(query, project_id, limit)
    rarest = sorted(counts, key=lambda word: counts[word])
    if telling := rarest[: bisect(list(accumulate(counts[word] for word in rarest)), _RANKED)]:
        return store.turns.matching(" ".join(telling), project_id, limit)
    return store.vectors.latest_holding(rarest, project_id, limit)


def _fuse(
    store: Store,
    index: Snapshot,
    vector: Vectors,
    query: str,
    project_id: int | None,
    keywords: dict[int, float],
    count: int,
) -> list[int]:
    turns, sessions, matched = index.turns, index.sessions, index.places_of(list(keywords))
    cosines, best_keyword = index.cosines(vector, matched), max(keywords.values(), default=1.0)
    own = (cosines - cosines.mean()) / max(float(cosines.std()), 0.05)
    own[matched] += [_KEYWORDS * keywords[turn] / best_keyword for turn in turns[matched].tolist()]

    session_best = np.repeat(np.maximum.reduceat(own, index.starts), np.diff(index.starts, append=len(own)))
    scores = own + _FROM_SESSION * session_best + _priors(query, index.times, index.lengths)
    scores[1:] += _FROM_PREVIOUS * own[:-1] * (sessions[1:] == sessions[:-1])
    together = sessions[2:] == sessions[:-2]
    scores[2:] += _FROM_NEARBY * own[:-2] * together
    scores[:-2] += _FROM_NEARBY * own[2:] * together
    scores[index.places_of(store.mentions.turns_linked_to(query, project_id))] += _LINKED

    best = np.argpartition(-scores, min(count, len(scores) - 1))[:count]
    found = dict(zip(turns[best].tolist(), scores[best].tolist(), strict=True))
    # Tool calls have no vectors, and the newest messages none yet: there, keywords speak for meaning too.
    embedded = set(turns[matched].tolist())
    others = store.turns.many([turn_id for turn_id in keywords if turn_id not in embedded][:count])
    priors = _priors(query, np.array([turn.at for turn in others], np.int64), np.full(len(others), _USUAL_LENGTH))
    for turn, prior in zip(others, priors.tolist(), strict=True):
        found[turn.id] = _KEYWORDS_ALONE * keywords[turn.id] / best_keyword * (1 + _FROM_SESSION) + prior
    return sorted(found, key=lambda turn_id: -found[turn_id])


def _priors(query: str, times: Numbers, lengths: Numbers) -> Vectors:
    """People tell of a thing on the day or in the days after, hardly ever before."""
    now = int(time.time())
    ages = (now - times).astype(np.float32) / _DAY
    priors = _SUBSTANCE * np.log(np.clip(lengths.astype(np.float32), 20, 300) / 300)
    priors += _RECENT / (1 + np.maximum(ages, 0) / 30)
    if period := period_in(query, datetime.fromtimestamp(now)):
        first, end = ((now - moment) / _DAY for moment in period)
        early, late = np.maximum(ages - first, 0), np.maximum(end - ages, 0)
        priors += _IN_PERIOD * np.exp(np.maximum(-early / 1.5 - late / 7, -20))  # smaller floats are slow
    return np.asarray(priors, np.float32)
