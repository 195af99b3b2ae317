"""Finds the durable clauses in a turn.

The embedder, with an adapter, scores each clause in its context, and so decides where to trim. Whether the sentence
is worth remembering at all is decided together with its words and phrases: the two make different mistakes.
"""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from memtui.distill.classifiers.phrases import phrases
from memtui.distill.classifiers.windows import Clause, windows
from memtui.distill.language.clauses import Span
from memtui.inference.models import Models
from memtui.inference.vectors import Vectors
from memtui.records import LONGEST_PROPOSAL, Kind

SURE = 0.5  # proposed on the spotter's word alone
LOOSE = 0.15  # worth a writer's time

WEIGHTS = Path(__file__).with_name("weights")

_ENCODER_SHARE = 0.5
_CAUTION = 0.9  # in log odds: two in five training turns are durable, and one in twenty real ones
# When the user says outright that a thing is to last, or is not, the models get less of a say.
_SAID_OUTRIGHT = 1.5
_STANDING = re.compile(
    r"\b(?:from now on|next time|as a (?:general )?rule|for future reference|remember that)\b", re.IGNORECASE
)
_PASSING = re.compile(
    r"\b(?:for now|yet|right now|this (?:time|once)|(?:in|for) this (?:\w+ )?(?:turn|pr|task))\b", re.IGNORECASE
)
_DICTATES = re.compile(  # "add a rule", but not "add a firewall rule"
    r"\b(?:add|create|make|write|record)(?: (?:a|me|this|that|it|as|new|global|project|cursor|agent))+ rule\b",
    re.IGNORECASE,
)

_MOST_IN_A_TURN = 4
_LONG_TURN = 10  # sentences
_MOST_WINDOWS = 24  # about 2,000 words; a longer turn is a pasted document
_FEWEST_WORDS = 2
_LEANS_BACK = re.compile(
    r"(?:it|it'?s|that'?s|they|they'?re|because|otherwise|instead|not|never|ever|only)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Find:
    span: Span
    confidence: float
    kind: Kind


def spot(models: Models, text: str, threshold: float = SURE) -> list[Find]:
    """The passages of `text` that may be worth remembering, in order."""
    sentences = [
        (span, [find for _, find in scored])
        for span, scored in itertools.groupby(_score(models, text), key=lambda pair: pair[0].sentence)
    ]
    # Each further sentence of a long turn is another chance to be wrong, and such turns are often pasted.
    length_penalty = math.log(max(1, len(sentences) / _LONG_TURN))
    prior = _SAID_OUTRIGHT * bool(_DICTATES.search(text[:2000])) - _CAUTION - length_penalty
    finds: list[Find] = []
    for sentence, clauses in sentences:
        find = _with_phrases(_best_run(clauses), text[slice(*sentence)], prior)
        start, end = find.span
        if finds and find.confidence >= LOOSE and _continues(text, finds[-1], find):
            last = finds[-1]
            finds[-1] = Find((last.span[0], end), max(last.confidence, find.confidence), last.kind)
        elif find.confidence >= min(threshold, LOOSE) and end - start < LONGEST_PROPOSAL:
            finds.append(find)
    fit = [f for f in finds if f.confidence >= threshold and len(text[slice(*f.span)].split()) >= _FEWEST_WORDS]
    return sorted(sorted(fit, key=lambda find: -find.confidence)[:_MOST_IN_A_TURN], key=lambda find: find.span)


def _score(models: Models, text: str) -> Iterator[tuple[Clause, Find]]:
    encoder, head = models.embedder(WEIGHTS / "spotter.gguf"), _weights("spotter")
    seen = list(itertools.islice(windows(text, encoder.tokens), _MOST_WINDOWS))
    for window, states in zip(seen, encoder.states([window.tokens for window in seen]), strict=True):
        for clause in window.clauses:
            durable, *kinds = states[clause.tokens].mean(axis=0) @ head[:-1] + head[-1]
            yield clause, Find(clause.span, float(1 / (1 + np.exp(-durable))), list(Kind)[int(np.argmax(kinds))])


def _with_phrases(find: Find, sentence: str, prior: float) -> Find:
    chance = min(max(find.confidence, 0.015), 0.995)
    odds = float(_weights("phrases")[phrases(sentence)].sum()) + _ENCODER_SHARE * math.log(chance / (1 - chance))
    odds += prior + _SAID_OUTRIGHT * (bool(_STANDING.search(sentence)) - bool(_PASSING.search(sentence)))
    return replace(find, confidence=(1 + math.tanh(odds / 2)) / 2)


@cache
def _weights(name: str) -> Vectors:
    return np.asarray(np.load(WEIGHTS / f"{name}.npy"), np.float32)


def _best_run(clauses: Sequence[Find]) -> Find:
    """A sentence's best clause, with the neighbours that belong to it, as far as they fit."""
    first = last = max(range(len(clauses)), key=lambda number: clauses[number].confidence)
    peak = clauses[first]

    def belongs(number: int) -> bool:
        if not 0 <= number < len(clauses) or clauses[number].confidence < 0.4 * peak.confidence:
            return False
        return clauses[max(last, number)].span[1] - clauses[min(first, number)].span[0] < LONGEST_PROPOSAL

    while belongs(last + 1):
        last += 1
    while belongs(first - 1):
        first -= 1
    return replace(peak, span=(clauses[first].span[0], clauses[last].span[1]))


def _continues(text: str, earlier: Find, later: Find) -> bool:
    """So that "Don't edit gen/. It's rebuilt on every run." is one memory."""
    adjacent = not text[earlier.span[1] : later.span[0]].strip(" ")
    fits = later.span[1] - earlier.span[0] < LONGEST_PROPOSAL
    return adjacent and fits and bool(_LEANS_BACK.match(text, later.span[0]))
