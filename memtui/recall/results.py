"""One ranking across memories, document sections and raw history."""

from collections.abc import Sequence
from dataclasses import dataclass

from memtui.inference.models import Models
from memtui.recall.memories import Match
from memtui.recall.pages import Hit
from memtui.recall.query import Query
from memtui.recall.turns import TurnHit
from memtui.recall.wordings import vectors_of
from memtui.records import Memory, Status
from memtui.store import Store

_REVIEWED = 0.1  # what a memory gains by having been approved
_MEMORY_FLOOR = 0.58
PAGE_FLOOR = 0.66  # a section is long, so it holds some of the query's words by chance
_LONGEST_QUERY = 500


@dataclass(frozen=True)
class Result:
    found: Match | Hit | TurnHit
    relevance: float  # on the scale of `Query.relevance`
    weak: bool  # it is shown only for want of a real answer


def memory_cosines(store: Store, models: Models | None, text: str, memories: Sequence[Memory]) -> dict[int, float]:
    """By the plain embedder, as for turns and pages. A `Match`'s score is high for any rule that a task may meet."""
    if not (models and models.has_embedder and memories):
        return {}
    vectors = vectors_of(store, models, [memory.text for memory in memories])
    cosines = vectors @ models.embedder().embed([text[:_LONGEST_QUERY]])[0]
    return dict(zip((memory.id for memory in memories), cosines.tolist(), strict=True))


def memory_result(query: Query, match: Match, cosine: float | None) -> Result:
    relevance = query.relevance(match.memory.text, cosine)
    if relevance > 0 and match.memory.status is Status.APPROVED:
        relevance += _REVIEWED
    return Result(match, relevance, relevance - query.penalty(match.memory.text) < _MEMORY_FLOOR)


def one_ranking(
    query: Query, memories: Sequence[Result], pages: Sequence[Hit], turns: Sequence[TurnHit]
) -> list[Result]:
    """The real answers, the best first, and then the weak ones."""
    results = list(memories)
    for page in pages:
        text = f"{page.section.trail} {page.prose}"
        relevance = query.relevance(text, page.cosine)
        results.append(Result(page, relevance, relevance - query.penalty(text) < PAGE_FLOOR))
    results += _in_their_own_order(turns)
    return sorted((each for each in results if each.relevance > 0), key=lambda each: (each.weak, -each.relevance))


def _in_their_own_order(hits: Sequence[TurnHit]) -> list[Result]:
    """History is ranked by more than relevance, so its nth hit takes the nth best relevance. A repeat is dropped."""
    first = {hit.turn.text: hit for hit in reversed(hits)}
    distinct = [hit for hit in hits if first[hit.turn.text] is hit]
    relevances = sorted((hit.relevance for hit in distinct), reverse=True)
    return [Result(hit, relevance, hit.weak) for hit, relevance in zip(distinct, relevances, strict=True)]
