"""The user's edits to agents' own files. Each is planned first, so that its diff can be shown, and then applied."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from memtui import files
from memtui.core import locations, marker
from memtui.core.deliverable import worded
from memtui.errors import MemtuiError
from memtui.instructions import adoption, lines, notes
from memtui.instructions.audit import Audit
from memtui.instructions.places import Passage
from memtui.instructions.reading import read_files
from memtui.records import Job, Memory, Status
from memtui.review import file_edits
from memtui.review.acts import act
from memtui.review.file_edits import FileEdit, TextFile
from memtui.sources import registry
from memtui.sources.instructions import markdown
from memtui.sources.instructions.notes import INDEX
from memtui.sources.instructions.survey import TEXT_SUFFIXES
from memtui.store import Store
from memtui.store.memory.instruction_records import InstructionFile, Section, Statement
from memtui.store.tables import digest
from memtui.text import plural, short_path

_SECRET_WARNING = "This holds a secret, which memtui does not keep: undo will bring the text back without it."


@dataclass(frozen=True)
class Plan:
    project_id: int
    label: str  # in the past tense. It names no statement, because labels outlive what is forgotten
    edits: list[FileEdit]
    memories: list[adoption.Draft] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @property
    def warnings(self) -> list[str]:
        """What the user should know before agreeing."""
        if any(edit.loses_a_secret for edit in self.edits):
            return [*self.remarks, _SECRET_WARNING]
        return self.remarks


def apply(store: Store, plan: Plan) -> list[Memory]:
    """Returns the memories that it made. Nothing happens if a file has changed since the plan."""
    with act(store, plan.label) as change:
        made = adoption.add_new(store, plan.project_id, plan.memories, change)
        store.tasks.queue(Job.INSTRUCTIONS, plan.project_id)
        file_edits.apply(store, change, plan.edits)
        store.instructions.clear_already_loaded()  # other projects may load the same file
    read_files(store, plan.project_id)
    return made


def source_text(passage: Passage) -> str:
    """What an editor starts with."""
    return lines.source_text(_open(passage.file), _own_lines(passage))


def edit(project_id: int, passage: Passage, text: str) -> Plan:
    """Reword a statement or a heading."""
    change = lines.rewritten(_open(passage.file), _own_lines(passage), text)
    if change.lines == change.file.lines:
        raise MemtuiError("It already says that, so nothing was changed.")
    return Plan(project_id, f"Edited {_name(passage.file)}", [change])


def remove(project_id: int, passage: Passage) -> Plan:
    return Plan(project_id, f"Removed text from {_name(passage.file)}", [_removal(passage)])


def move(project_id: int, passage: Passage) -> Plan:
    """Take a statement or a section out of its file, as memories that come only when they are relevant."""
    removal = _removal(passage)
    imported = markdown.imports("".join(removal.file.lines[removal.start : removal.stop]))
    if any(name.endswith(TEXT_SUFFIXES) for name in imported):
        raise MemtuiError("That text imports a file, which a memory cannot do. Move the statements around it.")
    memories = adoption.moved(project_id, passage)
    if not memories:
        raise MemtuiError("There is no statement there to move. Remove it instead.")
    remarks = [f"It becomes {plural(len(memories), 'memory')}, given only with a prompt or a call that needs it."]
    unconnected = [agent for agent in passage.file.loads if not os.path.exists(locations.receipt_path(agent))]
    if unconnected:
        remarks.append(f"Not connected, and so left without it: {', '.join(map(registry.title, unconnected))}.")
    if not (passage.file.is_global or passage.file.written_by or ".local." in passage.file.path):
        remarks.append("Others who use this file will no longer have it.")
    return Plan(project_id, f"Moved text out of {_name(passage.file)}", [removal], memories, remarks)


def add(audit: Audit, memory: Memory, path: str, line: int = 0) -> Plan:
    """Write an approved memory into a file: after the statement or in the section at `line`, or else at its end."""
    if memory.status is not Status.APPROVED:
        raise MemtuiError(f"Memory {memory.id} is {memory.status}. Approve it first.")
    if not path.lower().endswith(TEXT_SUFFIXES) or Path(path).name == "SKILL.md":
        raise MemtuiError(f"{short_path(path)} is no instruction file. Name a Markdown file, such as AGENTS.md.")
    known = next((file for file in audit.files if file.path == path), None)
    if known and known.written_by:
        raise MemtuiError(f"{registry.title(known.written_by)} writes {short_path(path)} itself. Choose another file.")
    if any(entry.memory == memory for entry in audit.by_file.get(path, [])):
        raise MemtuiError(f"{short_path(path)} already says that.")
    file = _open(known) if known else TextFile.read(Path(path))
    after, sibling = _insertion_point(file, line)
    text = worded(memory.text, "", 0, memory.rationale, memory.alternative)
    for name in set(markdown.imports(text)):  # in backticks, `@path` imports nothing
        text = re.sub(rf"(?<!\S)@{re.escape(name)}(?![\w/-])", r"`\g<0>`", text)
    change = lines.item_added(file, after, text, sibling)
    label = f"Added a memory to {Path(path).name}"
    return Plan(audit.project_id, label, [change], remarks=_unread(known, file, after))


def remove_note(store: Store, memory: Memory) -> Plan | None:
    """Delete the note that a memory was proposed from, in the agent's own memory. None if it is no longer there."""
    read_files(store, memory.project_id)
    source = notes.source_of(store, memory)
    if source is None:
        return None
    known, note = source
    file, label = _open(known), f"Deleted a note of {registry.title(note.agent)}'s"
    if not note.is_whole_file:
        return Plan(memory.project_id, label, [lines.removed(file, note.line, note.last_line)])
    edits = [FileEdit(file, 0, len(file.lines), deletes_file=True)]
    index = TextFile.read(file.path.with_name(INDEX))
    link = re.compile(rf"\]\((?:\./)?{re.escape(file.path.name)}\)")
    linking = [number for number, text in enumerate(index.lines, 1) if link.search(text) and text.count("](") == 1]
    return Plan(memory.project_id, label, edits + [lines.removed(index, number, number) for number in linking[:1]])


def _open(known: InstructionFile) -> TextFile:
    if known.skill:
        raise MemtuiError("That is a Skill. Adopt it to edit it in memtui, or open its file in your editor.")
    if known.problem:
        raise MemtuiError(f"{short_path(known.path)} was not read. {known.problem}")
    file = TextFile.read(Path(known.path))
    if file.data is None or digest(files.decode(file.data)) != known.digest:
        raise MemtuiError(f"{short_path(known.path)} has changed meanwhile, so it was left alone. Look at it again.")
    return file


def _name(file: InstructionFile) -> str:
    return "an agent's notes" if file.written_by else Path(file.path).name


def _own_lines(passage: Passage) -> Statement:
    if isinstance(passage.part, Section):
        return Statement(passage.line, passage.line, passage.part.title, passage.part.title)
    if passage.part is None:
        raise MemtuiError(f"Name a line too, as in {Path(passage.file.path).name}:12.")
    return passage.part


def _removal(passage: Passage) -> FileEdit:
    if passage.part is None:
        raise MemtuiError(f"Name the line of a statement or a heading too, as in {Path(passage.file.path).name}:12.")
    file = _open(passage.file)
    return lines.removed(file, passage.line, min(passage.last_line, len(file.lines)))


def _insertion_point(file: TextFile, line: int) -> tuple[int, Statement | None]:
    """The line to insert after, and the list item that ends there, if any. It is never in memtui's own block."""
    statements, sections = markdown.parse(files.decode(file.data or b""))
    own = [each for each in statements if not each.ours]
    chosen = next((each for each in own if each.line <= line <= each.last_line), None)
    if chosen:
        return max(chosen.last_line, chosen.nested_until), chosen
    block = (number for number, text in enumerate(file.lines) if text.strip() == marker.BEGIN)
    end = next(block, len(file.lines))
    if line:
        section = next((each for each in sections if each.line == line), None)
        if section is None:
            raise MemtuiError(f"There is no statement or heading at line {line}. Leave the line out to add at the end.")
        end = min([section.last_line, *(each.line - 1 for each in sections if each.line > line)])
    while end and not file.lines[end - 1].strip():
        end -= 1
    return end, next((each for each in own if max(each.last_line, each.nested_until) == end), None)


def _unread(known: InstructionFile | None, file: TextFile, after_line: int) -> list[str]:
    """Why an agent might not see a line added there, or might lose other text because of it."""
    if known:
        cut = [agent for agent, load in known.loads.items() if load.cap and load.lines <= after_line]
        return [f"{registry.title(agent)} stops reading before that line." for agent in cut]
    others = [name for name in ("CLAUDE.md", "AGENTS.md") if file.path.with_name(name).exists()]
    if file.data is None and others and file.path.name in ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "CODEBUDDY.md"):
        return [f"Some agents read {others[0]} only while there is no {file.path.name}."]
    return []
