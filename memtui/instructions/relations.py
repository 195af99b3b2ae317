"""The background work on agents' own files: read them, and ask the model which statements agree or clash."""

import zlib

import numpy as np

from memtui.distill.classifiers.relations import compare
from memtui.distill.classifiers.spotter import WEIGHTS
from memtui.distill.language.wording import stances
from memtui.inference.models import Models
from memtui.instructions.marks import files_changed, note_already_loaded, read_files, wording
from memtui.recall.wordings import vectors_of
from memtui.records import LONGEST_PROPOSAL, Relation, Status, Task
from memtui.store import Store
from memtui.store.memory.instructions import Statement, Verdicts

MOST_COMPARED = 2_000

_NEAREST = 3
_CLOSE = 0.55
_SURE = 0.85
_LIKELY = 0.6
_STEM = 6  # letters, so that "commit" and "committing" are one word


def is_outdated(store: Store, models: Models, project_id: int) -> bool:
    """Whether `review_files` has anything to do: the files or the memories changed, or the embedder came."""
    return store.instructions.compared(project_id) != _state(store, models) or files_changed(store, project_id)


def review_files(store: Store, models: Models, tasks: list[Task]) -> None:
    for task in tasks:
        review_project(store, models, task.subject)
        with store.transaction():
            store.tasks.finish(task)


def review_project(store: Store, models: Models, project_id: int) -> None:
    """Without the embedder, only statements in the same words count as the same."""
    state = _state(store, models)
    read_files(store, project_id)
    weights = zlib.crc32((WEIGHTS / "relations.npz").read_bytes())
    verdicts = store.instructions.verdicts(project_id, weights)
    if models.has_embedder:
        verdicts = _verdicts(store, models, project_id, verdicts)
    with store.transaction():
        store.instructions.save_verdicts(project_id, verdicts, weights)
        note_already_loaded(store, project_id)
        store.instructions.set_compared(project_id, state)


def _state(store: Store, models: Models) -> str:
    return f"{store.changes.fingerprint()} {models.has_embedder}"


def _verdicts(store: Store, models: Models, project_id: int, known: Verdicts) -> Verdicts:
    files = [file for file in store.instructions.files(project_id) if not file.skill]
    stated = {wording(each.text): each.text for file in files for each in file.statements if _is_comparable(each)}
    if not (stated := dict(list(stated.items())[:MOST_COMPARED])):
        return {}
    texts = stated | {wording(memory.text): memory.text for memory in store.memories.of(project_id, [Status.APPROVED])}
    keys, vectors, verdicts = list(texts), vectors_of(store, models, list(texts.values())), Verdicts()
    for key, vector in zip(stated, vectors, strict=False):
        cosines = vectors @ vector
        for index in np.argsort(-cosines)[: _NEAREST + 1]:
            pair = min(key, keys[index]), max(key, keys[index])
            if cosines[index] >= _CLOSE and key != keys[index] and pair not in verdicts:
                verdicts[pair] = known[pair] if pair in known else _judge(store, models, texts[pair[0]], texts[pair[1]])
    return verdicts


def _is_comparable(statement: Statement) -> bool:
    is_a_sentence = statement.is_prose and " " in statement.text and len(statement.text) <= LONGEST_PROPOSAL
    return is_a_sentence and not statement.ours


def _judge(store: Store, models: Models, one: str, other: str) -> Relation | None:
    """Neither of two lines in files is the newer, so the model must be sure whichever it reads first."""
    first, second = ({word[:_STEM]: stance for word, stance in stances(text).items()} for text in (one, other))
    lost, gained = first.keys() - second.keys(), second.keys() - first.keys()
    flipped = any(first[word] != second[word] for word in first.keys() & second.keys())
    # A file is full of parallel lines on different subjects, which the model takes for replacements.
    one_change = max(len(lost), len(gained)) <= 1 and (flipped or bool(lost and gained))
    only_a_figure = one_change and not flipped and all(word[0].isdigit() for word in lost | gained)
    relations = set()
    for new, old in ((one, other), (other, one)):
        found = compare(store, models, new, [old])
        if not found or found[0].probability < (_LIKELY if only_a_figure else _SURE):
            return None
        relations.add(found[0].relation)
    return relations.pop() if relations == {Relation.REPLACES if one_change else Relation.SAME} else None
