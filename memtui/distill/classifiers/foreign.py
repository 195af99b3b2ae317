"""Stands in for the spotter, which reads only English: a linear model on the runs of letters in a sentence.

Runs of letters need no tokenizer and no spaces between words, so one model serves every language and script.
"""

import math
import re
import zlib
from collections.abc import Iterator, Sequence

import numpy as np

from memtui.distill.classifiers.linear import apply_head
from memtui.distill.classifiers.spotter import Find, knows
from memtui.distill.language.clauses import Span, is_english
from memtui.distill.language.kinds import guess_kind
from memtui.inference.models import Models
from memtui.inference.vectors import Vectors
from memtui.records import LONGEST_PROPOSAL

WORTH_JUDGING = -1.0  # log odds

_BUCKETS = 2**16
_LONGEST_RUN = 5
_SHORTEST = 8  # characters
_SHORTEST_TELLING = 4  # words
_FREE_WORD = re.compile(r"(?<!\S)[^\W\d_]{3,}(?=[.,:;!?]*(?!\S))")  # not a part of a path or a name in code
_QUESTION_ENDS = ("?", "？", "؟", "か", "かね", "か。", "吗", "呢")


def is_foreign(models: Models, sentence: str) -> bool:
    """`is_english` has hints of a few languages only. Any other shows in words that the spotter has never seen."""
    if not is_english(sentence):
        return True
    words = _FREE_WORD.findall(sentence.lower())
    return len(words) >= _SHORTEST_TELLING and 3 * sum(knows(models, word) for word in words) <= len(words)


def could_be_proposed(sentence: str) -> bool:
    """It is proposed whole, so it must fit. Questions are left out: the models mistake too many."""
    return _SHORTEST <= len(sentence) < LONGEST_PROPOSAL and not sentence.rstrip().endswith(_QUESTION_ENDS)


def spot(text: str, sentences: Sequence[Span]) -> Iterator[Find]:
    """A find for each of these sentences of `text` that is worth judging, in order."""
    for span in sentences:
        sentence = text[slice(*span)]
        if could_be_proposed(sentence):
            odds = float(apply_head("foreign.npy", runs_of_letters(sentence)))
            if odds >= WORTH_JUDGING:
                yield Find(span, span, odds, guess_kind(sentence))


def runs_of_letters(sentence: str) -> Vectors:
    """A vector of length 1 that marks, by their hashes, the runs of up to five characters within each word."""
    words = [f" {word} " for word in sentence.lower().split()]
    runs = {
        word[start : start + length]
        for word in words
        for start in range(len(word))
        for length in range(1, _LONGEST_RUN + 1)
    }
    present = list({zlib.crc32(run.encode(errors="replace")) % _BUCKETS for run in runs})
    vector = np.zeros(_BUCKETS, np.float32)
    vector[present] = 1 / math.sqrt(len(present) or 1)
    return vector
