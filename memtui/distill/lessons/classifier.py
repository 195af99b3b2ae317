"""Whether an agent's message holds a lesson, and in which passage.

Three linear models vote: one on the words of the whole message, one on the words of each statement, and one on the
embedding of the chosen passage. They run in that order, and each passes on only what could still become a lesson.
"""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from memtui.distill.classifiers.linear import logit, sigmoid
from memtui.distill.lessons import features
from memtui.distill.lessons.passages import Passage, best_passage, statements
from memtui.inference.vectors import Vectors

WEIGHTS = Path(__file__).with_name("weights.npz")

_SHORTEST_MESSAGE = 80


@dataclass(frozen=True)
class Weights:
    """Each is a logistic regression's coefficients, with its intercept last."""

    message: Vectors
    statement: Vectors
    meaning: Vectors
    vote: Vectors  # on the scores of the three above, then on `features.signals`


@dataclass(frozen=True)
class Suspect:
    """A passage that has been scored by its words, and not yet by its meaning."""

    passage: Passage
    message_score: float
    signals: list[float]

    def votes(self, meaning_score: float) -> list[float]:
        return [self.message_score, logit(self.passage.score), meaning_score, *self.signals]


@cache
def shipped() -> Weights:
    with np.load(WEIGHTS) as arrays:
        return Weights(**{name: arrays[name].astype(np.float32) for name in arrays})


def suspect(weights: Weights, message: str, prompt: str, floor: float = -math.inf) -> Suspect | None:
    """The message's best passage, unless the message as a whole scores below `floor`. `prompt` is what it answers."""
    if len(message) < _SHORTEST_MESSAGE:
        return None
    message_score = _word_score(weights.message, features.message_phrases(message))
    if message_score < floor:
        return None
    said = statements(message)
    scores = [sigmoid(_word_score(weights.statement, each)) for each in features.statement_phrases(message, said)]
    passage = best_passage(said, scores)
    if passage is None:
        return None
    return Suspect(passage, message_score, features.signals(message, passage.text, prompt))


def meaning_score(weights: Weights, vector: Vectors) -> float:
    return float(vector @ weights.meaning[:-1] + weights.meaning[-1])


def log_odds(weights: Weights, found: Suspect, meaning: float) -> float:
    return float(np.dot(found.votes(meaning), weights.vote[:-1]) + weights.vote[-1])


def _word_score(coefficients: Vectors, buckets: list[int]) -> float:
    return float(coefficients[buckets].sum() * features.scale(buckets) + coefficients[-1])
