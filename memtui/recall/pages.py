"""Searching a Wiki's sections by keywords and vectors, and making those vectors in the background."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from memtui.core import client, terms
from memtui.core.asset_keys import page_key
from memtui.core.loadouts import EVERYTHING, Loadout
from memtui.inference.models import Models
from memtui.inference.vectors import from_blobs, to_blob
from memtui.records import Task
from memtui.store import Store
from memtui.store.wiki.records import Page, Section
from memtui.text import one_line

_KEYWORDS = 0.25  # what the best keyword match adds to a cosine
_FLOOR = 0.25  # the cosine below which a section that shares no word is no answer
_KEYWORD_HITS = 200
_BATCH = 16
_LONGEST_QUERY = 500
_EXCERPT = 240

# A section's id, its score, where in its words the best passage starts, and that passage's cosine if it has a vector.
Ranked = list[tuple[int, float, int, float | None]]


@dataclass(frozen=True, slots=True)
class Hit:
    page: Page
    section: Section
    score: float  # about a cosine
    excerpt: str
    prose: str  # all of the section's words
    cosine: float | None


def search_pages(
    store: Store, models: Models | None, query: str, project_id: int, count: int = 10, *,
    patience: float = 5.0, loadout: Loadout = EVERYTHING,
) -> list[Hit]:  # fmt: skip
    """The best sections first, from the sidecar if it answers in `patience` seconds. With no model, by keywords."""
    query = query[:_LONGEST_QUERY].encode(errors="replace").decode()
    answer: Any = client.ask("pages", patience, text=query, project_id=project_id, count=count, loadout=loadout.id)
    ranked: Ranked = (
        answer["sections"]
        if "sections" in (answer or ())
        else rank_sections(store, models, query, project_id, count, loadout)
    )
    by_id = {entry[0]: entry for entry in ranked}
    hits = []
    for page, section, prose in store.wiki.found(list(by_id)):
        _, score, start, cosine = by_id[section.id]
        hits.append(Hit(page, section, score, _excerpt(prose, query, start), prose, cosine))
    return hits


def rank_sections(
    store: Store, models: Models | None, query: str, project_id: int, count: int, loadout: Loadout = EVERYTHING
) -> Ranked:
    """Each section stands by its best passage."""
    limit = -1 if loadout.id else max(count, _KEYWORD_HITS)
    bm25 = store.wiki.matching(query, project_id, limit) or store.wiki.matching(query, project_id, limit, typing=True)
    left_out = {
        section.id
        for page in (store.wiki.pages(project_id) if loadout.id else ())
        if not loadout.priority(page_key(page.path))
        for section in store.wiki.sections(page.id)
    }
    bm25 = {key: score for key, score in bm25.items() if key not in left_out}
    best_keyword = max(bm25.values(), default=1.0)
    nearest: dict[int, tuple[float, int]] = {}
    if models and models.has_embedder and query.strip() and (rows := store.wiki.passages.vectors(project_id)):
        cosines = from_blobs(row[2] for row in rows) @ models.embedder().embed([query])[0]
        nearest = {rows[i][0]: (float(cosines[i]), rows[i][1]) for i in np.argsort(cosines).tolist()}
    # For a section that has no vector, keywords speak for meaning too.
    usual = float(np.mean([nearest[key][0] for key in list(bm25)[:10] if key in nearest] or [_FLOOR]))
    ranked: Ranked = []
    for key in bm25.keys() | {key for key, (cosine, _) in nearest.items() if cosine >= _FLOOR} - left_out:
        share = bm25.get(key, 0.0) / best_keyword
        cosine, start = nearest.get(key, (usual * share, 0))
        ranked.append((key, cosine + _KEYWORDS * share, start, cosine if key in nearest else None))
    return sorted(ranked, key=lambda entry: (-entry[1], entry[0]))[:count]


def embed_pages(store: Store, models: Models, tasks: list[Task]) -> None:
    """One batch for each task. A long page stays queued, so that more urgent work gets its turn in between."""
    for task in tasks:
        embed_batch(store, models, task.subject)
        with store.transaction():
            if not store.wiki.passages.waiting(task.subject, 1):
                store.tasks.finish(task)


def embed_batch(store: Store, models: Models, page_id: int) -> int:
    """Returns how many passages got a vector."""
    if waiting := store.wiki.passages.waiting(page_id, _BATCH):
        vectors = models.embedder().embed(list(waiting.values()))
        with store.transaction():
            store.wiki.passages.save(zip(waiting, map(to_blob, vectors), strict=True))
    return len(waiting)


def _excerpt(prose: str, query: str, start: int) -> str:
    """From the paragraph that shares most with the query, or else from the passage nearest in meaning."""
    asked = terms.words(query)
    shared, best = max(
        (([at for word in asked if (at := part.lower().find(word)) >= 0], part) for part in prose.split("\n")),
        key=lambda entry: len(entry[0]),
    )
    if not shared:
        return one_line(prose[start:], _EXCERPT)
    skipped = best.rfind(" ", 0, max(0, min(shared) - _EXCERPT // 2)) + 1
    return ("…" if skipped else "") + one_line(best[skipped:], _EXCERPT)
