"""Whether a statement repeats another, replaces it, or neither. When unsure, the answer is neither."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from memtui.distill.classifiers import contrast
from memtui.distill.classifiers.linear import WEIGHTS
from memtui.distill.classifiers.pairs import joined, measures
from memtui.distill.language.wording import stances
from memtui.inference.models import Models
from memtui.inference.vectors import Vectors
from memtui.recall.wordings import vectors_of
from memtui.records import Relation
from memtui.store import Store

_NEAREST = 4
_ORDERED = re.compile(r"\b(?:before|after|then|to|from|into|for|in|on|and|is|are)\b", re.IGNORECASE)

# Cosines of the plain embedder. The lower the cosine, the more other evidence a verdict needs.
_UNRELATED = 0.15
_LOOSE = 0.35
_SAME_SUBJECT = 0.5
_ALIKE = 0.7

# Probabilities.
_SUGGESTED = 0.5  # of a repeat that only the cosine shows: one in ten is a replacement, so it must not be merged unseen
_LIKELY = 0.7
_VERY_LIKELY = 0.8


@dataclass(frozen=True)
class Verdict:
    index: int  # of the other statement
    relation: Relation
    probability: float
    cosine: float


class _Odds(NamedTuple):
    """The relation model's probabilities."""

    independent: float
    same: float
    replaces: float


def compare(
    store: Store,
    models: Models,
    text: str,
    others: Sequence[str],
    *,
    least_cosine: float = _UNRELATED,
    others_are_newer: bool = False,
) -> list[Verdict]:
    """Those of `others` that `text` repeats or replaces, the nearest first. Call it outside a transaction.

    With `others_are_newer`, those that repeat or replace `text`.
    """
    if not others:
        return []
    vectors = vectors_of(store, models, [text, *others])
    cosines = vectors[1:] @ vectors[0]
    verdicts = []
    for index in np.argsort(-cosines)[:_NEAREST]:
        cosine = float(cosines[index])
        old, new = (text, others[index]) if others_are_newer else (others[index], text)
        if cosine >= least_cosine and (found := _relation(models, old, new, cosine)):
            verdicts.append(Verdict(int(index), *found, cosine))
    return verdicts


def says_the_same(one: str, other: str) -> bool:
    """Whether both have the same content words with the same polarity, and in the same order where order matters."""
    first, second = stances(one), stances(other)
    if _ORDERED.search(f"{one} {other}"):
        return list(first.items()) == list(second.items()) and (bool(first) or one == other)
    return first == second and (bool(first) or one == other)


def _relation(models: Models, old: str, new: str, cosine: float) -> tuple[Relation, float] | None:
    if says_the_same(old, new):
        return Relation.SAME, 1.0
    differs = contrast.announces_change(old, new)
    if cosine >= _SAME_SUBJECT:
        differs = differs or contrast.is_reversed(old, new) or contrast.is_swapped(old, new)
    if cosine < _LOOSE and not differs:
        return None
    odds = _odds(models, old, new, cosine)
    if _take_one_side(old, new) and odds.independent < _SUGGESTED:
        return Relation.SAME, 1 - odds.independent
    if odds.same >= (_LIKELY if cosine >= _SAME_SUBJECT else _VERY_LIKELY):
        return Relation.SAME, odds.same
    if differs:
        return (Relation.REPLACES, odds.replaces) if odds.replaces >= _LIKELY else None
    return (Relation.SAME, _SUGGESTED) if cosine >= _ALIKE else None


def _take_one_side(one: str, other: str) -> bool:
    """Both favour and oppose the same things, and one only says more: "pnpm, never npm", "we want pnpm, not npm"."""
    fewer, more = sorted((stances(one), stances(other)), key=len)
    return len(set(fewer.values())) == 2 and fewer.items() <= more.items()


def _odds(models: Models, old: str, new: str, cosine: float) -> _Odds:
    encoder = models.embedder(WEIGHTS / "relations.gguf")
    tokens, first, second = joined(old, new, encoder.tokens)
    (states,) = encoder.states([tokens])
    u, v = states[first].mean(axis=0), states[second].mean(axis=0)
    features = np.concatenate([u + v, np.abs(u - v), measures(old, new, cosine)])
    hidden, output = _layers()
    scores = np.exp(np.maximum(features @ hidden[:-1] + hidden[-1], 0) @ output[:-1] + output[-1])
    return _Odds(*map(float, scores / scores.sum()))


@cache
def _layers() -> tuple[Vectors, Vectors]:
    """The classifier's two layers. The last row of each is its bias."""
    with np.load(WEIGHTS / "relations.npz") as layers:
        return layers["hidden"], layers["output"]
