"""Which passages of a user's message are worth remembering, by the spotter and the judge together."""

import math
import re
from dataclasses import dataclass

from memtui.core.terms import STOP_WORDS
from memtui.distill.classifiers import judge, spotter
from memtui.distill.classifiers.linear import sigmoid
from memtui.distill.classifiers.spotter import Find
from memtui.distill.language.clauses import Span, is_english, own_words
from memtui.distill.language.kinds import guess_kind
from memtui.inference.models import Models
from memtui.records import LONGEST_PROPOSAL, Kind

LIKELY = 0.25  # proposed
POSSIBLE = 0.12  # worth a writer's time

_MOST_JUDGED = 6  # in one turn
_MOST_KEPT = 3
_LONG_TURN = 12  # sentences
_QUESTION_ENDS = ("?", "？", "؟", "か", "かね", "か。", "吗", "呢")
_SHORTEST_TELLING = 7  # words
_SHORTEST_FOREIGN, _LONGEST_READ = 8, 40_000  # characters


@dataclass(frozen=True)
class Passage:
    span: Span
    confidence: float  # about the chance that it is durable
    kind: Kind


def durable_passages(models: Models, text: str, threshold: float = LIKELY) -> list[Passage]:
    """The best few passages that reach `threshold`, in order. None overlap."""
    sentences = own_words(text[:_LONGEST_READ])
    english = [span for span in sentences if _is_for_the_spotter(text[slice(*span)])]
    finds = sorted(spotter.spot(models, text, english, spotter.WORTH_JUDGING), key=lambda find: -find.odds)
    finds = finds[:_MOST_JUDGED]
    # A very long turn is often a pasted plan or review, and each of its sentences is a chance to be wrong.
    penalty = math.log(max(1, len(sentences) / _LONG_TURN))
    if models.has_judge:
        foreign = _foreign(text, sorted(set(sentences) - set(english)))
        judged = judge.odds(models, [text[slice(*find.judged)] for find in finds + foreign])
        odds = [_together(find.odds, own) for find, own in zip(finds, judged, strict=False)]
        odds += [_judge_alone(own) for own in judged[len(finds) :]]
        finds += foreign
    else:
        odds = [_spotter_alone(find.odds) for find in finds]
    scored = [Passage(f.passage, sigmoid(own - penalty), f.kind) for f, own in zip(finds, odds, strict=True)]
    kept: list[Passage] = []
    for passage in sorted(scored, key=lambda passage: -passage.confidence):
        if passage.confidence >= threshold and not any(overlap(passage.span, other.span) for other in kept):
            kept.append(passage)
    return sorted(kept[:_MOST_KEPT], key=lambda passage: passage.span)


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _is_for_the_spotter(sentence: str) -> bool:
    """A long sentence without one common English word is probably in a language that `is_english` has no hint of."""
    words = re.findall(r"[^\W\d_]{3,}", sentence.lower())
    return is_english(sentence) and (len(words) < _SHORTEST_TELLING or not STOP_WORDS.isdisjoint(words))


def _foreign(text: str, sentences: list[Span]) -> list[Find]:
    """The spotter reads only English, so these go to the judge whole. Questions do not: it mistakes too many."""
    fitting = [
        (start, end)
        for start, end in sentences
        if _SHORTEST_FOREIGN <= end - start < LONGEST_PROPOSAL and not text[start:end].rstrip().endswith(_QUESTION_ENDS)
    ]
    return [Find(span, span, 0.0, guess_kind(text[slice(*span)])) for span in fitting[:_MOST_JUDGED]]


# Each of these three turns a model's log odds into those of real histories, where one turn in thirty is durable.
def _together(spotted: float, judged: float) -> float:
    return 0.3 * spotted + 0.55 * judged - 1.33


def _judge_alone(judged: float) -> float:
    return 0.75 * judged - 1.25


def _spotter_alone(spotted: float) -> float:
    return 0.52 * spotted - 1.57
