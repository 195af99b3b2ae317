"""A memory that an agent proposes. It waits in the Inbox like any other, and an agent cannot nag."""

import time
from dataclasses import replace

from memtui.core import marker
from memtui.distill.classifiers.relations import compare
from memtui.distill.language.kinds import guess_kind
from memtui.distill.language.wording import stances
from memtui.distill.triggers import triggers
from memtui.errors import MemtuiError
from memtui.inference.models import Models
from memtui.records import LONGEST_PROPOSAL, Memory, Origin, Relation, Status
from memtui.review.review import validate_and_redact
from memtui.sources.redaction import redact
from memtui.store import Store
from memtui.text import one_line, printable

MOST_WAITING = 20  # in one project, so that the review can still be finished

_SHORTEST_QUOTE = 8  # "yes" is in some turn, and shows nothing
_TURNS_TRIED = 200
_CONFIDENCE = 0.5


def suggest(store: Store, models: Models, project_id: int, text: str, quote: str = "") -> Memory | None:
    """The new, pending memory; None if the user already has one like it, in any state."""
    text = printable(one_line(validate_and_redact(marker.strip(text))))
    if len(text) > LONGEST_PROPOSAL:
        raise MemtuiError(f"That is {len(text):,} characters; a proposal has at most {LONGEST_PROPOSAL}. Shorten it.")
    quotes = _evidence(store, project_id, redact(quote).strip())
    draft = Memory(text, guess_kind(text), project_id, Origin.SUGGESTED, time.time(), confidence=_CONFIDENCE)
    # A likely repeat is enough, unlike for the user's own words: to drop an agent's sentence hides nothing of theirs.
    wordings = list(dict.fromkeys(wording for _, wording in store.wordings.of(project_id)))
    if models.has_embedder and any(v.relation is Relation.SAME for v in compare(store, models, text, wordings)):
        return None
    with store.transaction():
        if _gist(text) in {_gist(wording) for _, wording in store.wordings.of(project_id)}:
            return None
        if store.memories.quoting(quotes, Origin.SUGGESTED) or store.forgotten.covers(quotes):
            return None
        if sum(m.origin is Origin.SUGGESTED for m in store.memories.of(project_id, [Status.PENDING])) >= MOST_WAITING:
            raise MemtuiError(f"{MOST_WAITING} proposals by agents await review. Ask the user to open `memtui` first.")
        memory = store.memories.add(replace(draft, trigger=triggers.suggest_for(store, draft)))
        for turn_id, passage in quotes.items():
            store.memories.add_evidence(memory.id, turn_id, passage)
    return store.memories.get(memory.id)


def _evidence(store: Store, project_id: int, quote: str) -> dict[int, str]:
    """Only the user's words count: the agent's own call, quote and all, is a stored turn too."""
    ids = list(store.turns.matching(quote, project_id, _TURNS_TRIED)) if len(quote) >= _SHORTEST_QUOTE else []
    said = [turn for turn in store.turns.many(ids) if turn.role.is_human and not turn.delegated and quote in turn.text]
    return {max(said, key=lambda turn: turn.at).id: quote} if said else {}


def _gist(text: str) -> object:
    """The telling words, each with whether it is denied, in any order."""
    return frozenset(stances(text).items()) or text
