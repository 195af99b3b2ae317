"""All that a project knows of one topic, person, service, library or error."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from memtui.distill.language.chatter import substance
from memtui.distill.language.clauses import sentences
from memtui.distill.layers.entities import proper_names
from memtui.errors import MemtuiError
from memtui.records import Entity, EntityKind, Field, Kind, Memory, Mention, Origin, Role, Status, Turn
from memtui.store import Store

HIDDEN = "hidden"

# What it takes to get a dossier: in how many sessions the name came up, and how many memories must name it.
_NEEDED = {
    EntityKind.PERSON: (2, 0),
    EntityKind.SERVICE: (2, 0),
    EntityKind.LIBRARY: (2, 1),
    EntityKind.ERROR: (2, 1),  # or a known fix
    EntityKind.TERM: (3, 1),
    EntityKind.TOPIC: (3, 2),
}
_GIVEN_AWAY = (EntityKind.PERSON, EntityKind.SERVICE, EntityKind.LIBRARY)  # by wording, such as "ask NAME"
_LIVING = (Status.APPROVED, Status.PENDING)
_MOST_NAMES = 40
_MENTIONS = 30
_RELATED = 8
_TELLING_WORDS = 3


@dataclass(frozen=True)
class Dossier:
    entity: Entity
    note: str
    memories: list[Memory]  # approved ones only
    mentions: list[Mention]
    related: list[Entity]

    @property
    def sections(self) -> dict[str, list[Memory]]:
        sections: dict[str, list[Memory]] = {"Lessons": [], "Decisions": [], "Memories": []}
        for memory in self.memories:
            if memory.origin is Origin.LEARNED:
                sections["Lessons"].append(memory)
            else:
                sections["Decisions" if memory.kind is Kind.DECISION else "Memories"].append(memory)
        return sections

    @property
    def fixes(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.fix]

    @property
    def statements(self) -> list[Mention]:
        """For want of anything better, the mentions that say something: no questions and no small talk."""
        if self.memories or self.fixes:
            return []
        said = (mention for mention in self.mentions if not mention.quote.rstrip().endswith("?"))
        return [mention for mention in said if substance(mention.quote) >= _TELLING_WORDS]


def subjects(store: Store, project_id: int, statuses: Collection[Status] = _LIVING) -> list[Entity]:
    """What has a dossier: what the user tracks, and what recurs, is not hidden and is named by such memories."""
    chosen = store.edits.of(project_id, Field.DOSSIER_KIND)
    texts = [(text, text.lower()) for text in store.findings.texts_with_status(project_id, statuses)]
    found = {entity.name.lower(): entity for entity in store.mentions.entities(project_id)}
    for entity in _named_by_memories(store, project_id, [text for text, _ in texts]):
        seen = found.get(entity.name.lower(), entity)
        found[entity.name.lower()] = replace(seen, sessions=max(seen.sessions, entity.sessions))
    found.pop(store.projects.get(project_id).name.lower(), None)  # everything here is about the project itself
    tracked = []
    for name, kind in chosen.items():
        entity = found.pop(name.lower(), Entity(project_id, name, EntityKind.TERM, 0))
        if kind != HIDDEN:
            tracked.append(replace(entity, name=name, kind=EntityKind(kind)))
    recurring = [entity for entity in found.values() if entity.sessions >= _NEEDED[entity.kind][0]]
    recurring.sort(key=lambda entity: -entity.sessions)
    noted = {name.lower() for name in store.edits.of(project_id, Field.DOSSIER_NOTE)}
    kept = noted | store.mentions.fixed_errors(project_id)
    known = [entity for entity in recurring if entity.name.lower() in kept or _is_known(entity, texts)]
    # "Code" is only a part of "Claude Code".
    parts = {word for e in known if e.kind is EntityKind.TOPIC and " " in e.name for word in e.name.split()}
    return tracked + [entity for entity in known if entity.kind is not EntityKind.TOPIC or entity.name not in parts]


def _named_by_memories(store: Store, project_id: int, texts: Sequence[str]) -> Iterator[Entity]:
    """People type "posthog" as they would any word. It takes a memory's spelling to show that it is a name."""
    counts = Counter(name for text in texts for name in proper_names(text))
    for name, count in counts.most_common(_MOST_NAMES):
        if count >= _NEEDED[EntityKind.TOPIC][1]:
            yield Entity(project_id, name, EntityKind.TOPIC, store.habits.sessions_naming(name, project_id))


def named_in(store: Store, project_id: int, text: str) -> list[Entity]:
    lowered = text.lower()
    return [entity for entity in subjects(store, project_id) if _names(entity.name, lowered)]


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
        _naming(entity, store.memories.deliverable(entity.project_id)),
        store.mentions.of(entity, _MENTIONS) or list(mentions_of(store, entity)),
        [known[name.lower()] for name in store.mentions.names_near(entity) if name.lower() in known][:_RELATED],
    )


def waiting(store: Store, entity: Entity) -> list[Memory]:
    """The proposals that name it. They are for the user's eyes, so they are no part of a `Dossier`."""
    proposals = _naming(entity, store.memories.of(entity.project_id, [Status.PENDING]))
    return sorted(proposals, key=lambda memory: -memory.confidence)


def further_mentions(store: Store, project_id: int, turns: Sequence[Turn], found: Sequence[Mention]) -> list[Mention]:
    """Once a name is known, it is recognised wherever it is said, not only where its wording gave it away.

    Known names are looked for in `turns`. A name that `found` makes known is looked for in the earlier history.
    """
    entities = store.mentions.named(project_id)
    named = {mention.name: mention.kind for mention in found if mention.kind in _GIVEN_AWAY}
    known = {
        entity.name: entity.kind for entity in entities if entity.kind is EntityKind.LIBRARY or entity.sessions > 1
    }
    seen_once = {entity.name for entity in entities}
    further: list[Mention] = []
    for name, kind in named.items():
        if name not in known and (kind is EntityKind.LIBRARY or name in seen_once):
            further += mentions_of(store, Entity(project_id, name, kind, 0))
    for name, chosen in store.edits.of(project_id, Field.DOSSIER_KIND).items():
        if chosen != HIDDEN:
            known[name] = EntityKind(chosen)
    for turn in turns:
        if turn.role in (Role.HUMAN, Role.ASIDE, Role.AGENT):
            lowered = turn.text.lower()
            further += (m for name in known if name.lower() in lowered for m in _mention(turn, name, known[name]))
    return further


def mentions_of(store: Store, entity: Entity) -> Iterator[Mention]:
    for turn in store.turns.many(store.habits.messages_naming(entity.name, entity.project_id, _MENTIONS)):
        yield from _mention(turn, entity.name, entity.kind)


def _mention(turn: Turn, name: str, kind: EntityKind) -> Iterator[Mention]:
    """The turn's first sentence with the name, if it has one."""
    for span in sentences(turn.text):
        sentence = turn.text[slice(*span)]
        if _names(name, sentence.lower()):
            yield Mention(turn.id, turn.session_id, kind, name, turn.at, sentence[:300])
            return


def _is_known(entity: Entity, texts: Sequence[tuple[str, str]]) -> bool:
    """Whether enough memories name it. `texts` has each as written and in lower case."""
    name = entity.name.lower()
    naming = [text for text, lowered in texts if name in lowered and _names(name, lowered)]
    is_one_word = entity.name.istitle() and entity.name.isalpha() and entity.kind not in _GIVEN_AWAY
    if is_one_word and 2 * sum(name in text for text in naming) > len(naming):
        return False  # mostly in lower case, so an ordinary word and no name
    return len(naming) >= _NEEDED[entity.kind][1]


def _naming(entity: Entity, memories: Sequence[Memory]) -> list[Memory]:
    return [memory for memory in memories if _names(entity.name, memory.text.lower())]


def _names(name: str, lowered: str) -> bool:
    """Whether a lower-case text has the name as whole words, in the singular or the plural."""
    name = name.lower()
    return name in lowered and bool(re.search(rf"(?<![a-z0-9_]){re.escape(name)}(?:e?s)?(?![a-z0-9_])", lowered))
