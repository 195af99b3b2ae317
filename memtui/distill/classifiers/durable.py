"""Which passages of a user's message are worth remembering, by the spotter and the judge together."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from memtui.distill.classifiers import foreign, judge, spotter
from memtui.distill.classifiers.linear import sigmoid
from memtui.distill.classifiers.spotter import Find
from memtui.distill.language.clauses import Span, own_words
from memtui.inference.models import Models
from memtui.records import Kind

LIKELY = 0.25  # proposed
POSSIBLE = 0.12  # worth a writer's time

_MOST_JUDGED = 6  # in one turn
_MOST_KEPT = 3
_LONG_TURN = 12  # sentences
_LONGEST_READ = 40_000  # characters


@dataclass(frozen=True)
class Passage:
    span: Span
    confidence: float  # about the chance that it is durable
    kind: Kind


def durable_passages(models: Models, text: str, threshold: float = LIKELY) -> list[Passage]:
    """The best few passages that reach `threshold`, in order. None overlap."""
    sentences = own_words(text[:_LONGEST_READ])
    # A very long turn is often a pasted plan or review, and each of its sentences is a chance to be wrong.
    penalty = math.log(max(1, len(sentences) / _LONG_TURN))
    scored = [
        Passage(find.passage, sigmoid(odds - penalty), find.kind) for find, odds in _scored(models, text, sentences)
    ]
    kept: list[Passage] = []
    for passage in sorted(scored, key=lambda passage: -passage.confidence):
        if passage.confidence >= threshold and not any(overlap(passage.span, other.span) for other in kept):
            kept.append(passage)
    return sorted(kept[:_MOST_KEPT], key=lambda passage: passage.span)


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _scored(models: Models, text: str, sentences: list[Span]) -> list[tuple[Find, float]]:
    """The likeliest finds, each with its log odds. Without the judge, other languages give too many wrong ones."""
    others = {span for span in sentences if foreign.is_foreign(models, text[slice(*span)])}
    english = [span for span in sentences if span not in others]
    finds = _best(spotter.spot(models, text, english, spotter.WORTH_JUDGING))
    if not models.has_judge:
        return [(find, _spotter_alone(find.odds)) for find in finds]
    finds += _best(foreign.spot(text, sorted(others)))
    scored = []
    for find, judged in zip(finds, judge.odds(models, [text[slice(*find.judged)] for find in finds]), strict=True):
        combined = in_other_languages if find.sentence in others else _together
        scored.append((find, combined(find.odds, judged)))
    return scored


def _best(finds: Iterable[Find]) -> list[Find]:
    return sorted(finds, key=lambda find: -find.odds)[:_MOST_JUDGED]


# Each of these three turns a model's log odds into those of real histories, where one turn in thirty is durable.
def _together(spotted: float, judged: float) -> float:
    return 0.3 * spotted + 0.55 * judged - 1.33


def in_other_languages(spotted: float, judged: float) -> float:
    return 0.7 * spotted + 0.35 * judged - 1.0


def _spotter_alone(spotted: float) -> float:
    return 0.52 * spotted - 1.57
