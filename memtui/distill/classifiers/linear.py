"""What the classifiers share: their shipped weights, and the step between log odds and probabilities."""

import math
from functools import cache
from pathlib import Path

import numpy as np

from memtui.inference.vectors import Vectors

WEIGHTS = Path(__file__).with_name("weights")


def apply_head(name: str, states: Vectors) -> Vectors:
    """The output of the linear layer in the weights file `name`, whose last row is its bias."""
    head = _head(name)
    return np.asarray(states @ head[:-1] + head[-1])


def sigmoid(log_odds: float) -> float:
    smaller = math.exp(-abs(log_odds))  # cannot overflow
    return 1 / (1 + smaller) if log_odds >= 0 else smaller / (1 + smaller)


def logit(probability: float) -> float:
    return math.log(probability / (1 - probability))


@cache
def _head(name: str) -> Vectors:
    return np.asarray(np.load(WEIGHTS / name), np.float32)
