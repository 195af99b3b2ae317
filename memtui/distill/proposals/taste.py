"""What the user's approvals and rejections say about the proposals that still wait.

Each decision is a surprise: 1 for an approval and 0 for a rejection, less the confidence that the models had. A
Gaussian process carries these surprises over to proposals that are alike: of the same origin, on the same subject by
the embedder, or the same sort of statement by the judge's states.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from memtui.distill.classifiers import judge
from memtui.inference.models import Models
from memtui.inference.vectors import Vectors, normalised
from memtui.recall.wordings import cached_vectors, vectors_of
from memtui.records import Memory, Status
from memtui.store import Store

_DECISIONS = 200  # the latest ones: taste changes
_PROPOSALS = 300  # the likeliest ones: the judge has to read each once
_MOST_EXPECTED = 0.7  # so that approving what was certain, such as a memory of the user's own, still teaches a little

# The variance of a decision that is put down to each kind of likeness, and to chance.
_ORIGIN, _SUBJECT, _SORT, _CHANCE = 0.04, 0.1, 0.12, 0.2
_UNRELATED = 0.2  # the embedder's cosine for two statements that have nothing in common
_FEWEST_TO_CENTRE = 20  # the judge's states differ only around their mean, and a few texts give a poor one


def changed_affinities(store: Store, models: Models) -> dict[int, float]:
    """By proposal id, what to add to its confidence, where that differs from what is stored."""
    waiting = sorted(store.memories.of(None, [Status.PENDING]), key=lambda memory: -memory.confidence)
    pending = waiting[:_PROPOSALS]
    decided = store.memories.many(store.scores.latest_decided(_DECISIONS))
    scores = dict.fromkeys((memory.id for memory in waiting), 0.0)
    if pending and decided:
        gains = affinities(decided, likeness(store, models, decided + pending))
        scores |= {memory.id: round(float(gain), 2) for memory, gain in zip(pending, gains, strict=True)}
    return {memory.id: scores[memory.id] for memory in waiting if scores[memory.id] != memory.affinity}


def likeness(store: Store, models: Models, memories: Sequence[Memory]) -> Vectors:
    """The covariance of the decisions on each pair of these memories."""
    texts = [memory.text for memory in memories]
    origins = np.array([memory.origin for memory in memories])
    subjects = vectors_of(store, models, texts)
    same_subject = np.maximum(subjects @ subjects.T - _UNRELATED, 0) / (1 - _UNRELATED)
    covariance = _ORIGIN * (origins[:, None] == origins) + _SUBJECT * same_subject**2
    if models.has_judge and len(texts) >= _FEWEST_TO_CENTRE:
        states = cached_vectors(store, texts, judge.ADAPTER, partial(judge.readings, models))
        sorts = normalised(states - states.mean(axis=0))
        covariance += _SORT * (sorts @ sorts.T)
    return np.asarray(covariance, np.float32)


def affinities(decided: Sequence[Memory], covariance: Vectors) -> Vectors:
    """The first rows of `covariance` are the decided memories. Gives a number from -1 to 1 for each further row."""
    count = len(decided)
    surprises = [(memory.status is Status.APPROVED) - min(memory.confidence, _MOST_EXPECTED) for memory in decided]
    weights = np.linalg.solve(covariance[:count, :count] + _CHANCE * np.eye(count), surprises)
    return np.asarray(np.clip(covariance[count:, :count] @ weights, -1, 1))
