"""Which memories a prompt needs. It is told them unasked, so this is much stricter than a search.

One developer's memories are all alike, and a rambling prompt is near all of them. What counts is therefore how far a
memory stands out from the prompt's `mean` cosine with the others:

    score = plain + 0.5 (adapted - mean) + 0.015 min(bm25, 16) - 0.14
    score = max(score, adapted - 0.7 mean + 0.05)        only for the memory with the highest `adapted`
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from memtui.core import terms
from memtui.inference.models import Models
from memtui.inference.vectors import Vectors
from memtui.recall.memories import LONGEST_QUERY, RELEVANCE, Match, why_it_matches
from memtui.recall.wordings import vectors_of
from memtui.records import Memory, Status
from memtui.store import Store

# A project with few memories has no meaningful mean, so these ordinary rules count as some more.
_ORDINARY_RULES = (
    "Keep changes small and focused on the request.",
    "Ask before doing anything that is hard to undo.",
    "Follow the patterns that the code already uses.",
    "Explain the cause before proposing a fix.",
    "Run the tests before saying that the work is done.",
    "Keep the documentation in step with the code.",
    "Do not add features that were not asked for.",
    "Give short, direct answers.",
)
_ORDINARY_WEIGHT = 4  # in memories


def needed(store: Store, models: Models, prompt: str, memories: Sequence[Memory], floor: float) -> list[Match]:
    """The memories whose score reaches `floor`, the best first."""
    if not memories:
        return []
    texts = [memory.text for memory in memories]
    plain_prompt, adapted_prompt = (
        models.embedder(each).embed([prompt[:LONGEST_QUERY]])[0] for each in (None, RELEVANCE)
    )
    plain = vectors_of(store, models, texts) @ plain_prompt
    adapted = vectors_of(store, models, texts, RELEVANCE) @ adapted_prompt
    ordinary = float(_ordinary_centroid(models) @ adapted_prompt)
    mean = (adapted.sum() + _ORDINARY_WEIGHT * ordinary) / (len(memories) + _ORDINARY_WEIGHT)
    matching = store.memories.matching(prompt, None, tuple(Status))
    bm25 = np.array([matching.get(memory.id, 0.0) for memory in memories])

    scores = plain + 0.5 * (adapted - mean) + 0.015 * np.minimum(bm25, 16) - 0.14
    best = int(adapted.argmax())
    scores[best] = max(scores[best], adapted[best] - 0.7 * mean + 0.05)

    asked = set(terms.words(prompt))
    return [
        Match(memories[at], float(scores[at]), why_it_matches(memories[at], asked, float(scores[at])))
        for at in np.argsort(-scores)
        if scores[at] >= floor
    ]


@lru_cache(maxsize=1)
def _ordinary_centroid(models: Models) -> Vectors:
    centroid: Vectors = models.embedder(RELEVANCE).embed(_ORDINARY_RULES).mean(axis=0)
    return centroid
