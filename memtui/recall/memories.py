"""Ranking memories for a search or a task, by meaning, topic and keywords."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from memtui.core import terms
from memtui.inference.models import Models
from memtui.recall.wordings import vectors_of
from memtui.records import Memory, Status
from memtui.store import Store

# The plain embedder finds what is on the same subject. This adapter finds what a request will run into.
RELEVANCE = Path(__file__).with_name("weights") / "relevance.gguf"

_SAME_SUBJECT = 0.1  # similarity = max(adapted, plain - 0.1)
_KEYWORDS = 0.05  # what the best keyword match adds to a cosine
_FROM_TOPIC = 0.1  # the share of a score that comes from the best cosine in the memory's topic
_KEYWORDS_ALONE = 0.5  # the best match's score when there is no embedder
_NEAR_BEST = 0.6
LONGEST_QUERY = 500


@dataclass(frozen=True)
class Match:
    memory: Memory
    score: float  # about a cosine
    why: str


def rank_memories(store: Store, models: Models | None, query: str, memories: Sequence[Memory]) -> list[Match]:
    """All of `memories`, the most relevant first. Whatever has been superseded comes after everything that has not."""
    if not memories:
        return []
    bm25 = store.memories.matching(query, None, tuple(Status))
    keywords = np.array([bm25.get(memory.id, 0.0) for memory in memories])
    keywords /= max(keywords.max(), 1e-12)
    scores = _KEYWORDS_ALONE * keywords
    if models and models.has_embedder and query.strip():
        texts = [memory.text for memory in memories]
        plain, needed = (
            vectors_of(store, models, texts, adapter) @ models.embedder(adapter).embed([query[:LONGEST_QUERY]])[0]
            for adapter in (None, RELEVANCE)
        )
        cosines = np.maximum(needed, plain - _SAME_SUBJECT)
        topics = [memory.pinned_topic or memory.topic or memory.id for memory in memories]
        best: dict[str | int, float] = {}
        for topic, cosine in zip(topics, cosines.tolist(), strict=True):
            best[topic] = max(best.get(topic, -1.0), cosine)
        scores = (1 - _FROM_TOPIC) * cosines + _FROM_TOPIC * np.array([best[t] for t in topics]) + _KEYWORDS * keywords
    asked = set(terms.words(query))
    matches = [
        Match(memory, score, why_it_matches(memory, asked, score))
        for memory, score in zip(memories, scores.tolist(), strict=True)
    ]
    return sorted(matches, key=lambda match: (not match.memory.status.is_living, -match.score, -match.memory.said_at))


def relevant(matches: Sequence[Match], floor: float, count: int) -> list[Match]:
    """Those above the floor and not far below the best: silence is better than noise."""
    bar = max(floor, _NEAR_BEST * max((match.score for match in matches), default=0))
    return [match for match in matches if match.score >= bar][:count]


def why_it_matches(memory: Memory, asked: set[str], score: float) -> str:
    shared = [word for word in terms.words(memory.text) if word in asked]
    return f"shares “{', '.join(shared[:3])}”" if shared else f"near in meaning ({score:.2f})"
