"""Scores a sentence that the spotter found: would the user want an agent to know this next month?

It is a small language model with an adapter. It writes nothing: a linear head reads its last states.
"""

from collections.abc import Callable, Sequence

import numpy as np

from memtui.distill.classifiers.linear import WEIGHTS, apply_head
from memtui.inference.models import Models
from memtui.inference.vectors import Vectors

ADAPTER = WEIGHTS / "judge.gguf"

_OPENING = "Developer:\n"
_QUESTION = "\nLasting rule or one-off task?"
_SENTENCE_TOKENS = 56


def framed(sentence: str, tokenize: Callable[[str], list[int]]) -> tuple[list[int], slice, slice]:
    """The tokens that the judge reads, in training and in use, and which are the sentence's and the question's."""
    opening, said = tokenize(_OPENING), tokenize(" ".join(sentence.split()))[:_SENTENCE_TOKENS]
    end = len(opening) + len(said)
    return opening + said + tokenize(_QUESTION), slice(len(opening), end), slice(end, None)


def readings(models: Models, sentences: Sequence[str]) -> Vectors:
    """For each sentence, the judge's mean state over it, and over the question after it."""
    judge = models.judge(ADAPTER)
    inputs = [framed(sentence, judge.tokens) for sentence in sentences]
    rows = []
    for (_, said, question), states in zip(inputs, judge.states([tokens for tokens, _, _ in inputs]), strict=True):
        states = states / np.sqrt((states**2).mean(axis=1, keepdims=True))
        rows.append(np.concatenate([states[said].mean(axis=0), states[question].mean(axis=0)]))
    return np.array(rows, np.float32)


def odds(models: Models, sentences: Sequence[str]) -> list[float]:
    """For each sentence, the log odds that it is durable."""
    if not sentences:
        return []
    return [float(each) for each in apply_head("judge.npy", readings(models, sentences))]
