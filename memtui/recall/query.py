"""A query's words, each weighted by how rare it is in the history, and the one scale on which hits are compared.

    relevance = cosine + 0.5 * coverage

`coverage` is the weighted share of the query's words that a text has.
"""

import math
import re
from dataclasses import dataclass, field

from memtui.core import terms
from memtui.store import Store
from memtui.text import excerpt, one_line

COMMON = 2_000  # turns; a word that more of them hold is not looked up further
FLOOR = 0.35  # a hit below this relevance is weak
ANSWERED = 0.51  # all hits are weak if the best one is below this

_COVERAGE = 0.5
_UNKNOWN = 0.5  # the relevance that is lost if no word of the query was ever said
_MOST_WORDS = 32
_HEADING_OR_BOLD = re.compile(r"^#{2,6} |(?<!\S)\*\*(\w[^*\n]{0,200})\*\*", re.MULTILINE)


@dataclass(frozen=True)
class Query:
    text: str
    holders: dict[str, list[int]]  # for each word, the turns that hold it: at most COMMON + 1
    weights: dict[str, float]  # they add up to 1
    penalties: dict[str, float] = field(default_factory=dict)  # for the words that nobody ever used in the project

    @classmethod
    def of(cls, store: Store, text: str, project_id: int | None) -> "Query":
        holders = {word: store.vectors.holding(word, COMMON + 1) for word in terms.words(text)[:_MOST_WORDS]}
        total = max(store.turns.last_id(), COMMON)
        rarity = {word: math.log(1 + total / (len(ids) + 0.5)) for word, ids in holders.items()}
        weights = {word: value / sum(rarity.values()) for word, value in rarity.items()}
        rare = (word for word, ids in holders.items() if len(ids) <= COMMON)
        unknown = [word for word in rare if not store.vectors.any_in(holders[word], project_id)]
        sureness = store.vectors.count(project_id, COMMON) / COMMON  # a short history lacks most words
        return cls(text, holders, weights, {word: _UNKNOWN * sureness * weights[word] for word in unknown})

    def penalty(self, text: str = "") -> float:
        """A query about something that never came up is not answered by a text that lacks it too."""
        return sum(penalty for word, penalty in self.penalties.items() if not _occurs(word, text.lower()))

    def coverage(self, text: str) -> float:
        lowered = text.lower()
        return sum(weight for word, weight in self.weights.items() if _occurs(word, lowered))

    def is_all_in(self, text: str) -> bool:
        return all(word in text.lower() for word in self.weights)

    def relevance(self, text: str, cosine: float | None) -> float:
        """Without a vector, the words speak for the meaning too."""
        coverage = self.coverage(text)
        return coverage if cosine is None else cosine + _COVERAGE * coverage

    def passage(self, text: str, longest: int) -> str:
        """Of a long text, the lines in a row that cover the most of the query; the earliest if several do."""
        parts = re.split(r"\n|(?<=[^\d][.!?]) ", _HEADING_OR_BOLD.sub(lambda found: found[1] or "", text))
        sentences = [" ".join(part.split()) for part in parts]
        sentences = [each for each in sentences if re.search(r"\w", each) and not each.startswith("```")]
        windows = [_filled(sentences[start : start + 20], longest) for start in range(min(len(sentences), 300))]
        if not windows or len(" ".join(sentences)) <= longest:
            return " ".join(sentences) or " ".join(text.split())[:longest]
        start = max(range(len(windows)), key=lambda place: round(self.coverage(windows[place]), 1))
        best = excerpt(windows[start], self.text, longest)
        return f"…{best}" if start and not best.startswith("…") else best


def _filled(sentences: list[str], longest: int) -> str:
    window = sentences[0]
    for sentence in sentences[1:]:
        if len(window) + len(sentence) >= longest:
            return one_line(f"{window} {sentence}", longest) if len(window) < longest // 2 else window
        window = f"{window} {sentence}"
    return window


def _occurs(word: str, text: str) -> bool:
    """Roughly as the keyword index matches: "retries" is in "retry", but "ci" is not in "decide"."""
    if word.isascii() and len(word) <= 3:
        return bool(re.search(rf"(?<![a-z]){word}s?(?![a-z])", text))
    return re.sub(r"(?<=\w{4})(?:ies|ied|ing|ed|es|s|e|y)$", "", word) in text
