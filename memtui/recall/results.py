"""One ranking across memories, document sections and raw history."""

from collections.abc import Sequence
from dataclasses import dataclass

from memtui.recall.memories import Match
from memtui.recall.pages import Hit
from memtui.recall.query import ANSWERED, Query
from memtui.recall.turns import TurnHit
from memtui.records import Status

_REVIEWED = 0.1  # what a memory gains by having been approved


@dataclass(frozen=True)
class Result:
    found: Match | Hit | TurnHit
    relevance: float  # on the scale of `Query.relevance`
    weak: bool  # it is shown only for want of a real answer


def one_ranking(
    query: Query, memories: Sequence[Match], pages: Sequence[Hit], turns: Sequence[TurnHit], *, by_meaning: bool
) -> list[Result]:
    """The real answers, the best first, and then the weak ones. Without `by_meaning` the scores are no cosines."""
    results = []
    for match in memories:
        relevance = query.relevance(match.memory.text, match.score if by_meaning else None)
        if relevance > 0 and match.memory.status is Status.APPROVED:
            relevance += _REVIEWED
        results.append(Result(match, relevance, relevance < ANSWERED))
    for page in pages:
        relevance = query.relevance(f"{page.section.trail} {page.prose}", page.cosine)
        results.append(Result(page, relevance, relevance < ANSWERED))
    results += _in_their_own_order(turns)
    return sorted((each for each in results if each.relevance > 0), key=lambda each: (each.weak, -each.relevance))


def _in_their_own_order(hits: Sequence[TurnHit]) -> list[Result]:
    """History is ranked by more than relevance, so its nth hit takes the nth best relevance. A repeat is dropped."""
    first = {hit.turn.text: hit for hit in reversed(hits)}
    distinct = [hit for hit in hits if first[hit.turn.text] is hit]
    relevances = sorted((hit.relevance for hit in distinct), reverse=True)
    return [Result(hit, relevance, hit.weak) for hit, relevance in zip(distinct, relevances, strict=True)]
