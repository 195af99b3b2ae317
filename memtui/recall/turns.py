"""Searching raw history: keywords and vectors, summed, with what a turn's surroundings say for it."""

import time
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate

import numpy as np

from memtui.inference.models import Models
from memtui.inference.vectors import Vectors
from memtui.recall import threads
from memtui.recall.dates import period_in
from memtui.recall.query import ANSWERED, COMMON, FLOOR, Query
from memtui.recall.turn_index import Numbers, Snapshot, TurnIndex
from memtui.records import Turn
from memtui.store import Store

# Scores are in standard deviations of the cosines in scope.
_KEYWORDS = 4.0  # for the best BM25 score
_COVERAGE = 4.0  # for having every word of the query
_COVERAGE_ALONE = 8.0  # for a turn without a vector
_FROM_PREVIOUS = 0.25  # an answer often shares no word with the question before it
_FROM_NEARBY = 0.1
_FROM_SESSION = 0.7  # of the session's best turn
_SUBSTANCE = 1.2  # for each factor of e in length, up to a few sentences,
_DETAIL = 1.2  # and from there up to a few paragraphs
_FINDING = 1.0
_LESSON = 2.0  # for a message that a lesson quotes
_CLOSING = 0.7  # for the agent's last message before the user's next
_IN_PERIOD = 7.0
_RECENT = 0.4

_NEARLY_AS_RELEVANT = 0.3
_FOLLOWED = 15  # the hits for which a last word is looked for
_JUDGED = 5  # the hits by which a query counts as answered
_KEYWORD_HITS = 400
_RANKED = 2_000  # turns that BM25 may look at
_EMBEDDED_QUERY = 200  # characters
_USUAL_LENGTH = 100
_SPARE = 50  # further candidates: some are reranked, and an index in memory still lists erased turns
_DAY = 86400


@dataclass(frozen=True)
class Gates:
    count: int = 10
    characters: int = 10**9
    seconds: float = 2.0  # for keywords; past it, vectors answer alone


@dataclass(frozen=True)
class TurnHit:
    turn: Turn
    relevance: float  # on the scale of `Query.relevance`
    weak: bool  # it is shown only for want of a real answer
    later: Turn | None = None  # the last word on its subject, if that takes something back


def search_turns(
    store: Store, models: Models | None, index: TurnIndex, text: str, project_id: int | None, gates: Gates
) -> list[TurnHit]:
    """The best first. With no models, or no vectors yet, keywords answer alone."""
    snapshot = _in_scope(store, index, project_id) if models and models.has_embedder and text.strip() else None
    query, keywords, wanted = Query(text, {}, {}), dict[int, float](), gates.count + _SPARE
    with store.giving_up_after(gates.seconds):
        query = Query.of(store, text, project_id)
        keywords = _keywords(store, query, project_id, max(_KEYWORD_HITS, wanted), alone=snapshot is None)
    vectors: dict[int, Vectors] = {}
    scores: dict[int, float] = {}
    asked = None
    if models and snapshot:
        asked = models.embedder().embed([text[:_EMBEDDED_QUERY]])[0]
        scores = _embedded_scores(snapshot, asked, query, keywords, wanted)
        places = snapshot.places_of([*scores, *keywords])
        vectors = dict(zip(snapshot.turns[places].tolist(), snapshot.vectors_at(places), strict=True))
    scores |= _keyword_scores(store, query, keywords, [each for each in keywords if each not in vectors][:wanted])
    turns = _reranked(store, scores)

    def relevance(turn: Turn) -> float:
        cosine = float(vectors[turn.id] @ asked) if asked is not None and turn.id in vectors else None
        return query.relevance(searchable(turn), cosine)

    relevances = {turn.id: relevance(turn) for turn in turns}
    best = max((relevances[turn.id] for turn in turns[:_JUDGED]), default=0)
    is_answered = best - query.penalty() >= ANSWERED
    hits = []
    for place, turn in enumerate(_within(gates, turns)):
        is_weak = not is_answered or relevances[turn.id] < FLOOR
        later = None
        if not is_weak and place < _FOLLOWED:
            least = relevances[turn.id] - _NEARLY_AS_RELEVANT
            later = threads.last_word(turn, [each for each in turns if relevances[each.id] >= least], vectors)
        hits.append(TurnHit(turn, relevances[turn.id], is_weak, later))
    return hits


def searchable(turn: Turn) -> str:
    """A turn's text, and the error of a call that failed."""
    return f"{turn.text} (failed: {turn.output[-400:]})" if turn.failed else turn.text


def _in_scope(store: Store, index: TurnIndex, project_id: int | None) -> Snapshot | None:
    snapshot = index.current(store)
    if project_id is not None:
        snapshot = snapshot.within(store.vectors.sessions_of(project_id))
    return snapshot if len(snapshot.turns) else None


def _keywords(store: Store, query: Query, project_id: int | None, limit: int, *, alone: bool) -> dict[int, float]:
    """BM25 by the rarest words. Its time goes with the turns that it ranks, and a common word tells little."""
    counts = {word: len(ids) for word, ids in query.holders.items() if ids}
    if alone or sum(counts.values()) <= _RANKED:
        return store.turns.matching(query.text, project_id, limit)
    rarest = sorted(counts, key=lambda word: counts[word])
    if telling := rarest[: bisect(list(accumulate(counts[word] for word in rarest)), _RANKED)]:
        return store.turns.matching(" ".join(telling), project_id, limit)
    return store.vectors.latest_holding(rarest, project_id, limit)


def _embedded_scores(
    index: Snapshot, asked: Vectors, query: Query, keywords: dict[int, float], count: int
) -> dict[int, float]:
    """Of the best `count` turns that have a vector."""
    turns, sessions, matched = index.turns, index.sessions, index.places_of(list(keywords))
    cosines, best_keyword = index.cosines(asked, matched), max(keywords.values(), default=1.0)
    own = (cosines - cosines.mean()) / max(float(cosines.std()), 0.05)
    own[matched] += [_KEYWORDS * keywords[turn] / best_keyword for turn in turns[matched].tolist()]
    for word, ids in query.holders.items():
        if len(ids) <= COMMON:
            own[index.places_of(ids)] += _COVERAGE * query.weights[word]

    session_best = np.repeat(np.maximum.reduceat(own, index.starts), np.diff(index.starts, append=len(own)))
    scores = own + _FROM_SESSION * session_best + _priors(query.text, index.times, index.lengths)
    scores[1:] += _FROM_PREVIOUS * own[:-1] * (sessions[1:] == sessions[:-1])
    together = sessions[2:] == sessions[:-2]
    scores[2:] += _FROM_NEARBY * own[:-2] * together
    scores[:-2] += _FROM_NEARBY * own[2:] * together
    best = np.argpartition(-scores, min(count, len(scores) - 1))[:count]
    return dict(zip(turns[best].tolist(), scores[best].tolist(), strict=True))


def _keyword_scores(store: Store, query: Query, keywords: dict[int, float], ids: Sequence[int]) -> dict[int, float]:
    """Tool calls have no vectors, and the newest messages none yet: there, keywords speak for meaning too."""
    turns, best_keyword = store.turns.many(ids), max(keywords.values(), default=1.0)
    priors = _priors(query.text, np.array([turn.at for turn in turns], np.int64), np.full(len(turns), _USUAL_LENGTH))
    scores = {}
    for turn, prior in zip(turns, priors.tolist(), strict=True):
        coverage = query.coverage(searchable(turn))
        own = coverage * (_KEYWORDS * keywords[turn.id] / best_keyword + _COVERAGE_ALONE)
        scores[turn.id] = (1 + _FROM_SESSION) * own + prior
    return scores


def _reranked(store: Store, scores: dict[int, float]) -> list[Turn]:
    """The candidates that still exist, with conclusions moved ahead of the talk on the way to them."""
    closing, lessons = store.vectors.closing_messages(list(scores)), store.findings.quoted_by_lessons(list(scores))

    def score(turn: Turn) -> float:
        bonus = _FINDING if threads.states_a_finding(turn) else 0
        bonus += _CLOSING if turn.id in closing else 0
        bonus += _LESSON if turn.id in lessons else 0
        return scores[turn.id] + bonus

    return sorted(store.turns.many(list(scores)), key=score, reverse=True)


def _within(gates: Gates, turns: Sequence[Turn]) -> list[Turn]:
    kept: list[Turn] = []
    room = gates.characters
    for turn in turns[: gates.count]:
        room -= len(turn.text)
        if room < 0 and kept:
            break
        kept.append(turn)
    return kept


def _priors(query: str, times: Numbers, lengths: Numbers) -> Vectors:
    """People tell of a thing on the day or in the days after, hardly ever before."""
    now = int(time.time())
    ages = (now - times).astype(np.float32) / _DAY
    priors = _SUBSTANCE * np.log(np.clip(lengths.astype(np.float32), 20, 300) / 300)
    priors += _DETAIL * np.log(np.clip(lengths.astype(np.float32), 300, 1000) / 300)
    priors += _RECENT / (1 + np.maximum(ages, 0) / 30)
    if period := period_in(query, datetime.fromtimestamp(now)):
        first, end = ((now - moment) / _DAY for moment in period)
        early, late = np.maximum(ages - first, 0), np.maximum(end - ages, 0)
        priors += _IN_PERIOD * np.exp(np.maximum(-early / 1.5 - late / 7, -20))  # smaller floats are slow
    return np.asarray(priors, np.float32)
