"""Taking what one agent's file says into memtui, so that it reaches the other agents. The file stays as it is."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from memtui.distill.language.kinds import guess_kind
from memtui.distill.triggers import triggers
from memtui.errors import MemtuiError
from memtui.instructions.marks import Entry, entries, note_already_loaded, place, wording
from memtui.records import Memory, Origin, Procedure, Scope, Skill, Status
from memtui.review import skills
from memtui.review.review import validate_and_redact
from memtui.sources.instructions.skill_files import files_beside
from memtui.store import Store
from memtui.store.memory.instructions import FileEvidence


def at(store: Store, project_id: int, places: Sequence[str]) -> list[Entry]:
    """The statements that each FILE or FILE:LINE names. A path starts at this folder or at the project's top."""
    known, root, chosen = entries(store, project_id), store.projects.get(project_id).path, []
    for given in places:
        name, line = found.groups() if (found := re.fullmatch(r"(.+):(\d{1,9})", given)) else (given, "")
        path = os.path.expanduser(name)
        path = os.path.realpath(path if os.path.exists(path) else os.path.join(root, path))
        named = [entry for entry in known if entry.file.path == path]
        if line:
            named = [entry for entry in named if entry.statement.line <= int(line) <= entry.statement.last_line]
        if not named:
            raise MemtuiError(f"There is no statement at {given}. See `memtui instructions` for the files and lines.")
        chosen += named
    return chosen


def adopt(store: Store, project_id: int, chosen: Sequence[Entry], scope: Scope | None = None) -> list[Memory | Skill]:
    """Approve statements as memories and SKILL.md files as Skills, in one act. Returns those that are new.

    A memory's scope is by default that of its file.
    """
    adopted: list[Memory | Skill] = []
    with store.transaction():
        held = {(wording(m.text), m.scope) for m in store.memories.of(project_id, [Status.APPROVED])}
        change = store.changes.begin("Adopted")
        for entry in chosen:
            evidence = FileEvidence(entry.file.path, entry.statement.line, entry.statement.quote)
            key, reach = wording(entry.text), scope or (Scope.GLOBAL if entry.file.is_global else Scope.PROJECT)
            try:
                if entry.file.skill:
                    adopted += _adopt_skill(store, project_id, entry.file.skill, evidence, change)
                elif held.isdisjoint({(key, reach), (key, Scope.GLOBAL)}):
                    held.add((key, reach))
                    adopted.append(memory := store.memories.add(_memory(project_id, entry, reach), change))
                    store.instructions.add_evidence(evidence, memory_id=memory.id)
            except MemtuiError as error:
                raise MemtuiError(f"{evidence.path}:{evidence.line}: {error}") from error
        if not adopted:
            raise MemtuiError("memtui already holds that. Change it among the memories or the Skills.")
        note_already_loaded(store, project_id)
    return adopted


def _memory(project_id: int, entry: Entry, scope: Scope) -> Memory:
    text = validate_and_redact(entry.text)
    memory = Memory(text, guess_kind(text), project_id, Origin.IMPORTED, entry.file.modified, Status.APPROVED, scope)
    return replace(memory, trigger=triggers.suggest(text) if entry.statement.is_prose else "")


def _adopt_skill(
    store: Store, project_id: int, procedure: Procedure, evidence: FileEvidence, change: int
) -> list[Skill]:
    if not procedure.when or not procedure.steps:
        raise MemtuiError("A Skill needs a description and at least one step. Add what is missing.")
    procedure, texts = _with_its_files(procedure, Path(evidence.path), store.projects.get(project_id).path)
    skills.from_text(skills.as_text(replace(procedure, steps=tuple(map(repr, procedure.steps)))))  # its limits
    skill = next((each for each in store.skills.of(project_id) if each.procedure.name == procedure.name), None)
    if skill and not store.instructions.evidence(skill_id=skill.id):
        raise MemtuiError(f"This project already has a Skill named {procedure.name}. Rename one of the two.")
    if skill is None:  # an undo leaves it archived, rather than as a draft to review
        skill = replace(store.skills.get(store.skills.add(project_id, procedure)), status=Status.ARCHIVED)
        store.skills.update(skill, store.changes.begin("Read a Skill", undoable=False))
    elif (skill.procedure, store.skill_files.of(skill)) != (procedure, texts):
        skill = replace(skill, version=store.skills.add_version(skill.id, procedure, by_user=True))
    elif skill.status is Status.APPROVED:
        return []
    store.skills.update(replace(skill, status=Status.APPROVED), change)
    store.skill_files.add(skill, texts)
    store.instructions.add_evidence(evidence, skill_id=skill.id)
    return [store.skills.get(skill.id)]


def _with_its_files(procedure: Procedure, skill_file: Path, root: str) -> tuple[Procedure, dict[str, str]]:
    """A file that cannot be kept is a resource all the same, named by where it lies."""
    beside = files_beside(skill_file)
    texts = {name: text for name, text in beside.items() if text is not None}
    resources = (name if name in texts else place(str(skill_file.parent / name), root) for name in beside)
    return replace(procedure, resources=tuple(resources)), texts
