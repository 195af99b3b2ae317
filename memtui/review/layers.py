"""What a user does to the rebuilt layers. Each edit is kept apart, so no rebuild loses it."""

from collections.abc import Sequence

from memtui.distill.layers import dossiers
from memtui.distill.layers.scenarios import Scenario
from memtui.records import Entity, EntityKind, Field, Job, Session
from memtui.review.acts import act
from memtui.review.review import validate_and_redact
from memtui.store import Store
from memtui.text import one_line

_LONGEST_NAME = 100


def rename_scenario(store: Store, scenario: Scenario, name: str) -> str:
    """Its memories are pinned to it, and another scenario's name joins the two. Returns the name as kept."""
    name = _name(name)
    with act(store, "Renamed a scenario") as change:
        _pin(store, [memory.id for memory in scenario.memories], name, change)
        if scenario.note:
            there = store.edits.of(scenario.project_id, Field.SCENARIO_NOTE).get(name, scenario.note)
            store.edits.set(
                scenario.project_id, Field.SCENARIO_NOTE, name, "\n".join(dict.fromkeys([there, scenario.note])), change
            )
    return name


def note_scenario(store: Store, scenario: Scenario, note: str) -> None:
    """Set a scenario's note, and pin its memories, so that regrouping cannot orphan the note."""
    with act(store, "Edited a scenario") as change:
        _pin(store, [memory.id for memory in scenario.memories], scenario.name, change)
        store.edits.set(scenario.project_id, Field.SCENARIO_NOTE, scenario.name, _note(note), change)


def move_memories(store: Store, memory_ids: Sequence[int], topic: str) -> None:
    """Into a scenario, or a section of the persona. With no topic, they are placed for the user again."""
    with store.transaction():
        _pin(store, memory_ids, topic.strip() and _name(topic), store.changes.begin("Moved"))


def track(store: Store, project_id: int, name: str, kind: EntityKind = EntityKind.TERM) -> Entity:
    """Keep a dossier on a name, whether or not it recurs."""
    entity = Entity(project_id, _name(name), kind, 0)
    mentions = list(dossiers.mentions_of(store, entity))
    with store.transaction():
        store.edits.set(project_id, Field.DOSSIER_KIND, entity.name, kind, store.changes.begin("Tracked a name"))
        store.mentions.add(mentions)
    return dossiers.find(store, project_id, entity.name)


def hide_dossier(store: Store, entity: Entity) -> None:
    _set(store, "Hid a dossier", entity.project_id, Field.DOSSIER_KIND, entity.name, dossiers.HIDDEN)


def note_dossier(store: Store, entity: Entity, note: str) -> None:
    _set(store, "Edited a dossier", entity.project_id, Field.DOSSIER_NOTE, entity.name, _note(note))


def edit_resume_card(store: Store, session: Session, field: Field, text: str) -> None:
    """The goal or the note of the session's branch. An empty goal goes back to the one that was found."""
    _set(store, "Edited a resume card", session.project_id, field, session.branch, _note(text))


def _set(store: Store, label: str, project_id: int, field: Field, subject: str, value: str) -> None:
    with store.transaction():
        store.edits.set(project_id, field, subject, value, store.changes.begin(label))


def _pin(store: Store, memory_ids: Sequence[int], topic: str, change: int) -> None:
    store.edits.pin_topic(memory_ids, topic, change)
    for project_id in {store.memories.get(memory_id).project_id for memory_id in memory_ids}:
        store.tasks.queue(Job.LAYERS, project_id)


def _name(text: str) -> str:
    return one_line(validate_and_redact(text), _LONGEST_NAME)


def _note(text: str) -> str:
    return text.strip() and validate_and_redact(text)
