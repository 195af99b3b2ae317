"""What the user's approvals and rejections say about the proposals that still wait.

Each decision is a surprise: 1 for an approval and 0 for a rejection, less the confidence that the models had. A
Gaussian process carries these surprises over to proposals of the same origin, and to those on the same subject.
"""

import numpy as np

from memtui.inference.models import Models
from memtui.inference.vectors import Vectors
from memtui.recall.wordings import vectors_of
from memtui.records import Memory, Status
from memtui.store import Store

_DECISIONS = 300  # the latest ones: taste changes
_MOST_EXPECTED = 0.7  # so that approving what was certain, such as a memory of the user's own, still teaches a little

# The variance that is put down to the origin, to the subject, and to chance.
_ORIGIN, _SUBJECT, _CHANCE = 0.04, 0.12, 0.2
_UNRELATED = 0.2  # the cosine of two statements that have nothing in common


def changed_affinities(store: Store, models: Models) -> dict[int, float]:
    """By proposal id, what to add to its confidence, where that differs from what is stored."""
    pending = store.memories.of(None, [Status.PENDING])
    decided = store.memories.many(store.scores.latest_decided(_DECISIONS))
    scores = np.zeros(len(pending), np.float32)
    if pending and decided:
        vectors = vectors_of(store, models, [memory.text for memory in decided + pending])
        scores = affinities(decided, pending, vectors).round(2)
    return {memory.id: float(score) for memory, score in zip(pending, scores, strict=True) if score != memory.affinity}


def affinities(decided: list[Memory], pending: list[Memory], vectors: Vectors) -> Vectors:
    """For each pending memory, a number from -1 to 1. `vectors` holds a row for each of `decided + pending`."""
    count = len(decided)
    origins = np.array([memory.origin for memory in decided + pending])
    likeness = np.maximum(vectors @ vectors[:count].T - _UNRELATED, 0) / (1 - _UNRELATED)
    covariance = _ORIGIN * (origins[:, None] == origins[:count]) + _SUBJECT * likeness
    surprises = [(memory.status is Status.APPROVED) - min(memory.confidence, _MOST_EXPECTED) for memory in decided]
    weights = np.linalg.solve(covariance[:count] + _CHANCE * np.eye(count), surprises)
    return np.asarray(np.clip(covariance[count:] @ weights, -1, 1))
