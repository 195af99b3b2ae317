"""What an agent is likely to search for, from its task and a directory of the project's topics."""

from collections.abc import Iterator

from memtui.distill import probation, writing
from memtui.distill.layers import dossiers, scenarios
from memtui.inference.models import Models
from memtui.recall.wordings import vectors_of
from memtui.store import Store
from memtui.text import one_line

_LONGEST_TASK = 500
_NEAREST = 4
_SHOWN_TO_WRITER = 30
_MOST_DOSSIERS = 200


def predictions(store: Store, models: Models, project_id: int, task: str) -> Iterator[list[str]]:
    """First the task itself with the nearest topics and dossiers, then a trusted writer's, which take seconds."""
    task = one_line(task, _LONGEST_TASK)
    topics = _directory(store, models, project_id, task)
    named = [entity.name for entity in dossiers.named_in(store, project_id, task)]
    yield [task, *named[:_NEAREST], *topics[:_NEAREST]]
    if writer := probation.trusted(store, models, writing.Duty.PREDICT):
        yield writing.predict_queries(writer, task, topics[:_SHOWN_TO_WRITER])


def _directory(store: Store, models: Models, project_id: int, task: str) -> list[str]:
    """The names of scenarios and dossiers, the nearest first. A scenario is as near as its nearest memory."""
    entries = [(entity.name, entity.name) for entity in dossiers.subjects(store, project_id)[:_MOST_DOSSIERS]]
    for scenario in scenarios.scenarios(store, project_id):
        if scenario.name != scenarios.OTHER:
            entries += [(scenario.name, memory.text) for memory in scenario.memories]
    cosines = vectors_of(store, models, [text for _, text in entries]) @ models.embedder().embed([task])[0]
    return list(dict.fromkeys(entries[index][0] for index in (-cosines).argsort()))
