"""The background job: read agents' own files, propose their notes, and check both files and proposals.

Each step does only what has changed since the last run, which `Checks` records.
"""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from memtui.codegraph import git
from memtui.inference.models import Models
from memtui.instructions import relations
from memtui.instructions.audit import Audit, Entry
from memtui.instructions.claims import wording
from memtui.instructions.notes import propose_notes
from memtui.instructions.reading import files_changed, is_readable, note_already_loaded, read_files
from memtui.instructions.references import references
from memtui.instructions.repository import Repository
from memtui.records import Memory, Origin, Relation, Scope, Status, Task
from memtui.store import Store
from memtui.store.memory.instruction_records import Checks
from memtui.store.memory.instructions import Verdicts
from memtui.store.tables import digest

_FILES, _CODE = "instructions", "repository"  # the sources of doubts

Matches = dict[int, list[tuple[Entry, Relation]]]  # by memory id


def is_outdated(store: Store, models: Models, project_id: int) -> bool:
    """Whether the files, the memories or the code have changed since the last check, or the embedder has come."""
    is_checked = store.instructions.checked_state(project_id) == _state(store, models, project_id)
    return not is_checked or files_changed(store, project_id)


def check_files(store: Store, models: Models, tasks: list[Task]) -> None:
    for task in tasks:
        check_project(store, models, task.subject)
        with store.transaction():
            store.tasks.finish(task)


def check_project(store: Store, models: Models, project_id: int) -> None:
    if files_changed(store, project_id):
        read_files(store, project_id)
    audit = Audit(store, project_id)
    propose_notes(store, models, project_id, audit.files)

    state, checks = _state(store, models, project_id), store.instructions.checks(project_id)
    memories = store.memories.of(project_id, [Status.PENDING, Status.APPROVED, Status.REJECTED])
    known = store.instructions.verdicts(project_id, relations.VERSION)
    verdicts = relations.judge_all(store, models, audit.entries, memories, known, checks)
    matches = _matches(audit, memories, verdicts)
    _count_repeats(store, audit, matches, checks)
    proposals = [each for each in memories if each.project_id == project_id and each.status is Status.PENDING]
    dead = _find_dead_references(store, project_id, audit, proposals, checks)

    with store.transaction():
        if verdicts != known:
            store.instructions.save_verdicts(project_id, verdicts, relations.VERSION)
        doubted = store.doubts.counts().keys() & {each.id for each in memories if each.project_id == project_id}
        for memory in store.memories.many(sorted(doubted | {each.id for each in proposals})):  # as they are now
            if memory.status is not Status.PENDING:
                store.doubts.replace(memory.id, _FILES, [])
                store.doubts.replace(memory.id, _CODE, [])
                continue
            store.doubts.replace(memory.id, _FILES, _doubts(audit, memory, matches[memory.id]))
            if memory.id in dead:
                store.doubts.replace(memory.id, _CODE, dead[memory.id])
        note_already_loaded(store, project_id)
        store.instructions.save_checks(project_id, checks, state)


def _state(store: Store, models: Models, project_id: int) -> str:
    memories = store.changes.fingerprint(), store.instructions.proposals_state(project_id)
    return f"{memories} {store.code.revision(project_id)} {models.has_embedder}"


def _matches(audit: Audit, memories: Sequence[Memory], verdicts: Verdicts) -> Matches:
    """The statements that each memory repeats or contradicts, in files that some agent of the user's loads."""
    saying: dict[int, list[tuple[Entry, Relation]]] = defaultdict(list)
    for entry in audit.entries:
        if entry.file.loads:
            saying[entry.wording].append((entry, Relation.SAME))
    related: dict[int, list[tuple[Entry, Relation]]] = defaultdict(list)
    for (one, other), relation in verdicts.items():
        if relation:
            related[one] += [(entry, relation) for entry, _ in saying[other]]
            related[other] += [(entry, relation) for entry, _ in saying[one]]
    keys = {memory.id: wording(memory.text) for memory in memories}
    return {memory_id: saying[key] + related[key] for memory_id, key in keys.items()}


def _doubts(audit: Audit, proposal: Memory, matches: list[tuple[Entry, Relation]]) -> list[str]:
    """One sentence at most: each doubt lowers the proposal's rank. A note is not held against its own file."""
    for entry, relation in matches:
        if proposal.origin is Origin.NOTED and _is_noted(entry):
            continue
        if relation is Relation.SAME:
            return [f"It is already in {audit.place(entry)}."]
        if not entry.file.globs:
            return [f"{audit.place(entry)} says otherwise."]
    return []


def _is_noted(entry: Entry) -> bool:
    in_a_note = any(note.line <= entry.statement.line <= note.last_line for note in entry.file.notes)
    return in_a_note or bool(entry.file.written_by)


def _count_repeats(store: Store, audit: Audit, matches: Matches, checks: Checks) -> None:
    """Only sessions count that began after the statement was written, and whose agent loads it at the start."""
    sessions: dict[int, set[int]] = defaultdict(set)
    written_at = {}
    for memory_id, matched in matches.items():
        entries = [entry for entry, relation in matched if relation is Relation.SAME]
        for evidence in store.memories.evidence(memory_id) if entries else []:
            for entry in entries:
                if not evidence.role.is_human or evidence.agent not in entry.file.loading_at_start(entry.statement):
                    continue
                if entry.key not in written_at:
                    written_at[entry.key] = checks.written_at.get(entry.key) or _written_at(entry)
                if store.sessions.get(evidence.session_id).started_at > written_at[entry.key]:
                    sessions[entry.key].add(evidence.session_id)
    checks.written_at, checks.repeated = written_at, {key: len(found) for key, found in sessions.items()}


def _written_at(entry: Entry) -> float:
    """When git says that the line was written, or else when its file was last changed."""
    path, line = Path(entry.file.path), entry.statement.line
    arguments = "blame", "--porcelain", "--no-textconv", f"-L{line},{line}", "--", path.name
    found = re.search(r"^author-time (\d+)$", git.run(path.parent, *arguments, may_fail=True), re.MULTILINE)
    return min(entry.file.modified, float(found[1])) if found else entry.file.modified


def _find_dead_references(
    store: Store, project_id: int, audit: Audit, proposals: Sequence[Memory], checks: Checks
) -> dict[int, list[str]]:
    """Sets `checks.dead`, and returns the proposals' by memory id: none at all if nothing has changed."""
    root = Path(os.path.realpath(audit.root))
    entries = [entry for entry in audit.entries if not (entry.file.is_global or entry.file.skill)]
    texts = {entry.key: (entry.statement.markdown, Path(entry.file.path).parent) for entry in entries}
    for memory in proposals:
        texts[memory.id] = memory.text if memory.scope is Scope.PROJECT else "", root
    state = f"{store.code.revision(project_id)} {digest(repr(texts))}"
    if state == checks.searched:
        return {}
    named = {key: [(each, folder) for each in references(text)] for key, (text, folder) in texts.items()}
    wanted = {each for found in named.values() for each in found}
    dead = Repository(root).dead(wanted, checks) if wanted and is_readable(audit.root) else {}
    sentences = {key: [dead[each] for each in found if each in dead] for key, found in named.items()}
    checks.searched = state
    checks.dead = {entry.key: sentences[entry.key] for entry in entries if sentences[entry.key]}
    return {memory.id: sentences[memory.id][:1] for memory in proposals}
