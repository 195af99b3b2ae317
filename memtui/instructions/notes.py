"""Proposing what agents wrote into their own memory, each note once."""

import os
from collections.abc import Sequence

from memtui.distill.language.kinds import guess_kind
from memtui.distill.proposals import filing
from memtui.distill.triggers import triggers
from memtui.inference.models import Models
from memtui.instructions.claims import wording
from memtui.records import Memory, Origin, Scope, Status
from memtui.store import Store
from memtui.store.memory.instruction_records import FileEvidence, InstructionFile, Note
from memtui.store.tables import digest

# Estimates of the chance of approval. A note with a file of its own was written with more care than a line in a list.
_CONFIDENCE_OF_A_FILE = 0.6
_CONFIDENCE_OF_A_LINE = 0.4


def propose_notes(store: Store, models: Models, project_id: int, files: Sequence[InstructionFile]) -> None:
    notes = {_key(file, note): (file, note) for file in files for note in file.notes}
    proposed = store.instructions.proposed_notes()
    _withdraw(store, project_id, files, {key: proposed[key] for key in proposed.keys() - notes.keys()})
    new = [key for key in notes if key not in proposed]
    known = {wording(memory.text) for memory in store.memories.of(project_id)} if new else set()
    for key in new:
        file, note = notes[key]
        memory = _proposal(project_id, file, note)
        is_known = wording(note.text) in known or (
            models.has_embedder and filing.repeated(store, models, filing.Candidate(memory, {})) is not None
        )
        known.add(wording(note.text))
        with store.transaction():
            if store.instructions.add_proposed_note(key) and not is_known:
                memory_id = store.memories.add(memory).id
                store.instructions.tie_proposed_note(key, memory_id)
                store.instructions.add_evidence(FileEvidence(file.path, note.line, note.quote), memory_id=memory_id)


def source_of(store: Store, memory: Memory) -> tuple[InstructionFile, Note] | None:
    """The note that a memory was proposed from, if it was still in its file at the last reading."""
    keys = {key for key, memory_id in store.instructions.proposed_notes().items() if memory_id == memory.id}
    files = store.instructions.files(memory.project_id) if keys else []
    return next(((file, note) for file in files for note in file.notes if _key(file, note) in keys), None)


def _key(file: InstructionFile, note: Note) -> int:
    return digest(f"{file.path}\n{wording(note.text)}")


def _proposal(project_id: int, file: InstructionFile, note: Note) -> Memory:
    return Memory(
        note.text,
        guess_kind(note.text),
        project_id,
        Origin.NOTED,
        file.modified,
        scope=Scope.GLOBAL if file.is_global else Scope.PROJECT,
        confidence=_CONFIDENCE_OF_A_FILE if note.is_whole_file else _CONFIDENCE_OF_A_LINE,
        rationale=note.why,
        trigger=triggers.suggest(note.text.partition("\n")[0]),
    )


def _withdraw(store: Store, project_id: int, files: Sequence[InstructionFile], absent: dict[int, int | None]) -> None:
    """Drop the untouched proposals whose notes the agent has since deleted or rewritten."""
    readable = {file.path for file in files if not file.problem}
    keys = {memory_id: key for key, memory_id in absent.items() if memory_id}
    for memory in store.memories.many(list(keys)):
        if (memory.project_id, memory.status, memory.version, memory.times) != (project_id, Status.PENDING, 1, 0):
            continue
        evidence = store.instructions.evidence(memory_id=memory.id)
        if evidence and (evidence.path in readable or not os.path.exists(evidence.path)):
            with store.transaction():
                store.instructions.remove_proposed_note(keys[memory.id])
                store.memories.delete(memory.id)
