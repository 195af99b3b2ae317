"""What joins the Wiki's pages to scenarios, dossiers and decisions. It needs no model, so any front can ask."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from memtui.core import terms
from memtui.distill.language.wording import stem
from memtui.distill.layers import dossiers
from memtui.distill.layers.scenarios import OTHER, Scenario, scenarios
from memtui.records import Entity, Kind, Memory
from memtui.store import Store
from memtui.store.wiki.records import Page, Section
from memtui.wiki.reading import Reading

_SHARE = 0.6  # of a memory's telling words, which one paragraph must hold with the titles above it
_FEWEST_WORDS = 2
_CANDIDATES = 20
_MOST_PAGES = 8
_EMPTY_WORDS = frozenset(map(stem, "always never not no don use prefer instead rather must only keep make".split()))


@dataclass(frozen=True)
class Ties:
    scenarios: list[Scenario]
    dossiers: list[Entity]
    decisions: list[Memory]


def ties(store: Store, project_id: int, reading: Reading) -> Ties:
    """The dossiers whose subjects the page names, and the decisions and scenarios whose memories it speaks of."""
    memories = store.memories.deliverable(project_id)
    sections = store.wiki.found([section.id for section in reading.outline])
    holders: dict[str, list[int]] = {}
    paragraphs = (words for _, section, prose in sections for words in _paragraphs(section, prose)) if memories else ()
    for number, words in enumerate(paragraphs):
        for word in words:
            holders.setdefault(word, []).append(number)

    def is_told(memory: Memory) -> bool:
        wanted = _stems(memory.text)
        shared = Counter(number for word in wanted for number in holders.get(word, ()))
        return max(shared.values(), default=0) >= _enough(wanted) or _cites(memory, reading.page)

    told = {memory.id: memory for memory in memories if is_told(memory)}
    return Ties(
        [s for s in scenarios(store, project_id) if s.name != OTHER and any(m.id in told for m in s.memories)],
        dossiers.named_in(store, project_id, "\n".join(f"{section.title}\n{prose}" for _, section, prose in sections)),
        [memory for memory in told.values() if memory.kind is Kind.DECISION],
    )


def pages_on_memories(store: Store, project_id: int, memories: Iterable[Memory]) -> list[tuple[Page, Section]]:
    """For a decision or a scenario: the pages that speak of it, each with its best section."""
    found: dict[Page, Section] = {}
    pages = store.wiki.pages(project_id)
    for memory in memories:
        for page in (page for page in pages if _cites(memory, page)):
            found.setdefault(page, store.wiki.sections(page.id)[0])
        wanted = _stems(memory.text)
        for page, section, prose in _candidates(store, project_id, memory.text):
            if any(len(wanted & words) >= _enough(wanted) for words in _paragraphs(section, prose)):
                found.setdefault(page, section)
    return list(found.items())[:_MOST_PAGES]


def pages_on_entity(store: Store, entity: Entity) -> list[tuple[Page, Section]]:
    """For a dossier: the pages that name its subject, each with its best section."""
    found: dict[Page, Section] = {}
    for page, section, prose in _candidates(store, entity.project_id, entity.name):
        if _has_phrase(f"{section.title}\n{prose}".lower(), entity.name.lower()):
            found.setdefault(page, section)
    return list(found.items())[:_MOST_PAGES]


def _candidates(store: Store, project_id: int, text: str) -> list[tuple[Page, Section, str]]:
    return store.wiki.found(list(store.wiki.matching(text, project_id, _CANDIDATES)))


def _paragraphs(section: Section, prose: str) -> list[set[str]]:
    above = _stems(section.trail)
    return [above | _stems(paragraph) for paragraph in prose.split("\n")]


def _stems(text: str) -> set[str]:
    return set(map(stem, terms.words(text))) - _EMPTY_WORDS


def _enough(wanted: set[str]) -> int:
    return max(_FEWEST_WORDS, math.ceil(_SHARE * len(wanted)))


def _cites(memory: Memory, page: Page) -> bool:
    return _has_phrase(f"{memory.text} {memory.context} {memory.rationale}", page.path)


def _has_phrase(text: str, phrase: str) -> bool:
    return phrase in text and bool(re.search(rf"(?<![\w/]){re.escape(phrase)}(?!\w)", text, re.ASCII))
