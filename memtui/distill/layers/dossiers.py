"""All that a project knows of one person, service, library or error."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from memtui.distill.language.clauses import sentences
from memtui.errors import MemtuiError
from memtui.records import Entity, EntityKind, Field, Memory, Mention
from memtui.store import Store

HIDDEN = "hidden"

_SESSIONS = {EntityKind.TERM: 3}  # in which it must come up; two for the other kinds
_MENTIONS = 30
_RELATED = 8


@dataclass(frozen=True)
class Dossier:
    entity: Entity
    note: str
    memories: list[Memory]
    mentions: list[Mention]
    related: list[Entity]

    @property
    def fixes(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.fix]


def subjects(store: Store, project_id: int) -> list[Entity]:
    """What has a dossier: what the user tracks, and what recurs and is not hidden."""
    chosen = store.edits.of(project_id, Field.DOSSIER_KIND)
    found = {entity.name.lower(): entity for entity in store.mentions.entities(project_id)}
    tracked = []
    for name, kind in chosen.items():
        entity = found.pop(name.lower(), Entity(project_id, name, EntityKind.TERM, 0))
        if kind != HIDDEN:
            tracked.append(replace(entity, kind=EntityKind(kind)))
    return tracked + [entity for entity in found.values() if entity.sessions >= _SESSIONS.get(entity.kind, 2)]


def named_in(store: Store, project_id: int, text: str) -> list[Entity]:
    lowered = text.lower()
    return [e for e in subjects(store, project_id) if e.name.lower() in lowered and _names(e.name, text)]


def find(store: Store, project_id: int, name: str) -> Entity:
    containing = [entity for entity in subjects(store, project_id) if name.lower() in entity.name.lower()]
    matches = [entity for entity in containing if entity.name.lower() == name.lower()] or containing
    if not matches:
        raise MemtuiError(f"There is no dossier on {name!r}. See `memtui dossiers`, or start one with --track.")
    return matches[0]


def dossier(store: Store, entity: Entity) -> Dossier:
    known = {other.name.lower(): other for other in subjects(store, entity.project_id)}
    notes = {name.lower(): note for name, note in store.edits.of(entity.project_id, Field.DOSSIER_NOTE).items()}
    return Dossier(
        entity,
        notes.get(entity.name.lower(), ""),
        [memory for memory in store.memories.deliverable(entity.project_id) if _names(entity.name, memory.text)],
        store.mentions.of(entity, _MENTIONS),
        [known[name.lower()] for name in store.mentions.names_near(entity) if name.lower() in known][:_RELATED],
    )


def further_mentions(store: Store, project_id: int) -> Iterator[Mention]:
    """Once a name is known, it is recognised wherever it is said, not only where its wording gave it away."""
    installed = [entity for entity in store.mentions.entities(project_id) if entity.kind is EntityKind.LIBRARY]
    for entity in {entity.name: entity for entity in [*installed, *subjects(store, project_id)]}.values():
        if entity.kind is not EntityKind.ERROR:
            yield from mentions_of(store, entity)


def mentions_of(store: Store, entity: Entity) -> Iterator[Mention]:
    for turn in store.turns.many(store.habits.messages_naming(entity.name, entity.project_id, _MENTIONS)):
        said = (turn.text[slice(*span)] for span in sentences(turn.text))
        if sentence := next((sentence for sentence in said if _names(entity.name, sentence)), None):
            yield Mention(turn.id, turn.session_id, entity.kind, entity.name, turn.at, sentence[:300])


def _names(name: str, text: str) -> bool:
    return bool(re.search(rf"(?<![A-Za-z0-9_]){re.escape(name)}(?![A-Za-z0-9_])", text, re.IGNORECASE))
