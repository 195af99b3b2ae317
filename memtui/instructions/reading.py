"""Keeping the store's copy of agents' own files current, and knowing which memories each agent already loads."""

import os
import re
from collections import defaultdict
from pathlib import Path

from memtui.config import load_settings
from memtui.core import locations
from memtui.instructions.claims import content_words, wording
from memtui.records import Relation, Status
from memtui.sources.exclusions import Exclusions
from memtui.sources.instructions.agents import survey_project
from memtui.sources.instructions.survey import Survey, stamp
from memtui.store import Store
from memtui.store.memory.instruction_records import outline

_EXPORTED_ASIDE = re.compile(r" \((?:instead of|why:|decided) .*\)$")


def place(path: str, root: str) -> str:
    """The path from the project's top if it lies there, and else from the home folder."""
    for folder, prefix in ((root, ""), (Path.home(), "~/")):
        if Path(path).is_relative_to(real := os.path.realpath(folder)):
            return prefix + str(Path(path).relative_to(real))
    return path


def is_readable(root: str) -> bool:
    """Whether the project's folder exists here, and the user has not excluded it."""
    excluded = Exclusions(load_settings().watch.exclude_projects)
    return os.path.isabs(root) and os.path.isdir(root) and not excluded.cover(root)


def files_changed(store: Store, project_id: int) -> bool:
    """Whether any of the project's or the user's files was changed, created or removed. It opens none."""
    paths, then = store.instructions.looked_at(project_id)
    return paths[:1] != [_first_path(store, project_id)] or stamp(paths) != then


def read_files(store: Store, project_id: int) -> None:
    """Read the files again, and work out what each agent already loads."""
    root, earlier = store.projects.get(project_id).path, store.instructions.files(project_id)
    survey = Survey(Path(root))
    if is_readable(root):
        survey = survey_project(Path(root), load_settings().watch.exclude_agents, earlier)
    own = [_first_path(store, project_id), locations.settings()]
    for path in own:
        survey.exists(path)
    paths = [*own, *survey.states]
    state = stamp(paths, survey.states)
    files = sorted(survey.files.values(), key=lambda file: (bool(file.skill), file.is_global, bool(file.written_by)))
    with store.transaction():
        if (paths, state) != store.instructions.looked_at(project_id) or files != earlier:
            store.instructions.save_files(project_id, files, paths, state)
        note_already_loaded(store, project_id)


def related_wordings(store: Store, project_id: int) -> dict[int, list[tuple[int, Relation]]]:
    """For each `wording`, those that were judged to repeat or contradict it."""
    related = defaultdict(list)
    for (one, other), relation in store.instructions.verdicts(project_id).items():
        if relation:
            related[one].append((other, relation))
            related[other].append((one, relation))
    return related


def note_already_loaded(store: Store, project_id: int) -> None:
    """Call it within a transaction. Hooks leave these memories out, so a doubtful match counts as not loaded."""
    loading: dict[int, set[str]] = defaultdict(set)
    texts = {}
    for file in store.instructions.files(project_id):
        for statement in file.statements:
            for text in {statement.text, _EXPORTED_ASIDE.sub("", statement.text)}:
                key = wording(text)
                texts[key] = text
                loading[key].update(file.loading_at_start(statement))
            if statement.nested_until and not statement.ours:
                item = file.with_nested(statement)
                loading[wording(outline(item))].update(file.loading_at_start(item[-1]))
        for note in file.notes:
            for statement in file.between(note.line, note.last_line)[-1:]:
                loading[wording(note.text)].update(file.loading_at_start(statement))
    related, loaded = related_wordings(store, project_id), set[tuple[int, str]]()
    for memory in store.memories.of(project_id, [Status.APPROVED]):
        keys = [wording(memory.text)]
        for other, relation in related[keys[0]]:
            if relation is Relation.SAME and content_words(memory.text) == content_words(texts.get(other, "")):
                keys.append(other)
        loaded.update((memory.id, agent) for key in keys for agent in loading[key])
    if loaded != store.instructions.already_loaded(project_id):
        store.instructions.set_already_loaded(project_id, loaded)


def _first_path(store: Store, project_id: int) -> str:
    """The first of the recorded paths is in the project, so that moving the project counts as a change."""
    return os.path.join(store.projects.get(project_id).path, "AGENTS.md")
