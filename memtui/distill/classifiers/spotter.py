"""Finds the passages of a turn that may be worth remembering, and where each starts and ends.

It is the embedder with an adapter, and cheap enough to read every turn. The judge then scores what it found.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from memtui.distill.classifiers.linear import WEIGHTS, apply_head
from memtui.distill.classifiers.windows import Clause, Window, windows
from memtui.distill.language.clauses import Span
from memtui.inference.models import Models
from memtui.inference.vectors import Vectors
from memtui.records import LONGEST_PROPOSAL, Kind

if TYPE_CHECKING:
    from memtui.inference.encoder import Encoder

WORTH_JUDGING = -2.5  # log odds

_ADAPTER = WEIGHTS / "spotter.gguf"

# The columns of the head's output for a word. From KINDS on, there is one for each kind.
DURABLE, INSIDE, START, END, KINDS = range(5)

# A turn with more is mostly pasted, and what the user typed stands at its ends.
_FIRST_WINDOWS, _LAST_WINDOWS = 5, 2
# In choosing a passage, each word adds `_INSIDE_WEIGHT * (its log odds + _INSIDE_BONUS)`. The bonus favours the longer
# passage in a close call, because a fragment is useless and a spare clause is not.
_INSIDE_WEIGHT, _INSIDE_BONUS = 0.15, 0.7
_LONGEST_LEAD_IN = 80  # characters


@dataclass(frozen=True)
class Find:
    sentence: Span
    passage: Span  # the words that say it: a part of the sentence, or more than one
    odds: float  # log odds that it is durable
    kind: Kind

    @property
    def judged(self) -> Span:
        """What the judge reads: the passage, and the start of its sentence, which often tells a rule from a task."""
        start, end = self.passage
        return max(min(start, self.sentence[0]), start - _LONGEST_LEAD_IN), end


def spot(models: Models, text: str, sentences: Sequence[Span], floor: float) -> Iterator[Find]:
    """A find for each of these sentences of `text` whose log odds reach `floor`, in order."""
    encoder = models.embedder(_ADAPTER)
    read = list(windows(text, sentences, _word_tokenizer(encoder)))
    del read[_FIRST_WINDOWS:-_LAST_WINDOWS]
    for window, states in zip(read, encoder.states([window.tokens for window in read]), strict=True):
        words = _word_outputs(window, states)
        for sentence, clauses in itertools.groupby(window.clauses, key=lambda clause: clause.sentence):
            best = max(clauses, key=lambda clause: float(words[clause.words, DURABLE].mean()))
            output = words[best.words].mean(axis=0)
            if output[DURABLE] >= floor:
                kind = list(Kind)[int(output[KINDS:].argmax())]
                yield Find(sentence, _passage(text, window, words, best), float(output[DURABLE]), kind)


def knows(models: Models, word: str) -> bool:
    """Whether the word is whole in its vocabulary, which is English."""
    return len(_word_tokenizer(models.embedder(_ADAPTER))(word)) == 1


def _word_outputs(window: Window, states: Vectors) -> Vectors:
    """The head's output for each word: the mean over its tokens."""
    tokens = apply_head("spotter.npy", states[1:-1])
    lengths = np.diff([*window.first_tokens, len(tokens)])
    return np.asarray(np.add.reduceat(tokens, window.first_tokens) / lengths[:, None])


def _passage(text: str, window: Window, words: Vectors, clause: Clause) -> Span:
    """The run of words around the clause that is most like a whole passage, within the length of a proposal."""
    anchor = clause.words.start + int(words[clause.words, INSIDE].argmax())
    starts, ends = np.array(window.words).T
    gains = np.concatenate([[0], _INSIDE_WEIGHT * (words[:, INSIDE] + _INSIDE_BONUS).cumsum()])
    as_first = words[:, START] - gains[:-1]
    as_last = words[:, END] + gains[1:]
    scores = as_first[: anchor + 1, None] + as_last[None, anchor:]  # by first word and last word
    paragraph_start = text.rfind("\n", 0, starts[anchor])
    paragraph_end = f"{text}\n".find("\n", ends[anchor])
    scores[starts[: anchor + 1] < paragraph_start, :] = -np.inf
    scores[:, ends[anchor:] > paragraph_end] = -np.inf
    scores[ends[None, anchor:] - starts[: anchor + 1, None] >= LONGEST_PROPOSAL] = -np.inf
    first, past_anchor = np.unravel_index(scores.argmax(), scores.shape)
    return int(starts[first]), int(ends[anchor + past_anchor])


@lru_cache(maxsize=1)
def _word_tokenizer(encoder: "Encoder") -> Callable[[str], list[int]]:
    return lru_cache(maxsize=2**14)(encoder.tokens)
