"""The relation model's input for a pair of statements. Training and inference share it."""

import re
from collections.abc import Callable

import numpy as np

from memtui.distill.language.wording import stances
from memtui.inference.vectors import Vectors

_SEPARATOR = 102  # BERT's
_MOST_TOKENS = 100
_CHANGE = re.compile(
    r"\b(now|no longer|any ?more|instead|switch\w*|moved?|changed?|back|again|from here)\b", re.IGNORECASE
)


def joined(old: str, new: str, tokenize: Callable[[str], list[int]]) -> tuple[list[int], slice, slice]:
    """The tokens of both statements as one sequence, and the slice of the encoder's states for each."""
    first, second = tokenize(old)[:_MOST_TOKENS], tokenize(new)[:_MOST_TOKENS]
    middle = len(first) + 1
    return [*first, _SEPARATOR, *second], slice(0, middle), slice(middle, middle + len(second) + 1)


def measures(old: str, new: str, cosine: float) -> Vectors:
    """Features that a small encoder misses: exact word overlap, numbers and negation."""
    before, after = stances(old), stances(new)
    shared = [word for word in before if word in after]
    lost, gained = before.keys() - after.keys(), after.keys() - before.keys()
    flipped = sum(before[word] != after[word] for word in shared)
    return np.array(
        [
            4 * (cosine - 0.6),
            2 * len(shared) / max(1, len(before | after)),
            min(len(lost), 4) / 2,
            min(len(gained), 4) / 2,
            not lost,
            not gained,
            min(flipped, 2),
            flipped == len(shared) > 0,
            all(before.values()) != all(after.values()),
            any(word[0].isdigit() for word in lost) and any(word[0].isdigit() for word in gained),
            list(before)[:1] == list(after)[:1],
            list(before)[-1:] == list(after)[-1:],
            shared != [word for word in after if word in before],
            bool(_CHANGE.search(new)),
        ],
        np.float32,
    )
