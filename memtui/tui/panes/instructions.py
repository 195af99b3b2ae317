"""Agents' own files in one list: their cost, their problems worst first, then each file by section."""

import os
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.errors import MemtuiError
from memtui.instructions import adoption, editing
from memtui.instructions.audit import Audit, Entry, Fault, Problem
from memtui.instructions.places import Passage
from memtui.instructions.reading import files_changed, read_files
from memtui.records import Job, Memory, Status
from memtui.sources import registry
from memtui.store.memory.instruction_records import InstructionFile, Section, Statement
from memtui.text import one_line, plural
from memtui.tui import look
from memtui.tui.panes import instruction_cards as cards
from memtui.tui.panes.base import Pane
from memtui.tui.panes.instruction_edits import confirm_edit
from memtui.tui.screens.choice import Choice

Row = Audit | Problem | Passage | Entry  # the summary; a problem; a file, section or label; a statement

# A statement's marks, in words for its row.
_MARKS = {
    "contradiction": ("conflict", look.BAD),
    "dead reference": ("missing", look.BAD),
    "past cap": ("not loaded", look.WARNING),
    "said again": ("ignored", look.WARNING),
    "duplicate": ("duplicate", look.ACCENT),
    "in memtui": ("in memtui", look.GOOD),
}
_FAULTS = {
    Fault.NO_INSTRUCTIONS: ("not loaded", look.BAD),
    Fault.UNREADABLE: ("unreadable", look.BAD),
    Fault.TOO_LONG: ("too long", look.WARNING),
    Fault.CONTRADICTION: _MARKS["contradiction"],
    Fault.DEAD_REFERENCE: _MARKS["dead reference"],
    Fault.REPEATED: _MARKS["said again"],
    Fault.DUPLICATE: _MARKS["duplicate"],
}
_LEAD_WIDTH = 12


class Instructions(Pane[Row]):
    ABOUT = (
        "What agents load from CLAUDE.md, AGENTS.md and the like, and what that costs. Problems come first: lines that"
        " conflict, name something missing, come too late to be loaded, were ignored, or stand twice."
    )
    CAN_MARK = True
    ONE_PROJECT = True
    WITHOUT_A_ROW = ("filter", "read", "add")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("e", "edit", "edit"),
        Binding("d", "remove", "delete"),
        Binding("m", "move_out", "move to memtui", tooltip="move to memtui: sent only when relevant"),
        Binding("a", "adopt", "copy to memtui", tooltip="copy it into memtui, for every agent"),
        Binding("n", "add", "write a memory into the file, here", show=False),
        Binding("E", "edit(True)", "edit in $EDITOR", show=False),
        Binding("f", "filter", "filter", tooltip="only the problems, or everything"),
        Binding("enter", "open", "go to a problem's line", show=False),
        Binding("R", "read", "check the files again", show=False),
    ]

    _audit: Audit
    _only_problems = False
    _checked_project = 0

    def load(self, query: str) -> Sequence[Row]:
        if self._checked_project != self.project_id or files_changed(self.store, self.project_id):
            self._check()
        self._audit = audit = Audit(self.store, self.project_id)
        if not audit.entries and not audit.problems:
            return []
        if query:
            return [entry for entry in audit.entries if self._matches(entry, query)]
        files = [] if self._only_problems else audit.files
        return [audit, *audit.problems, *(row for file in files for row in self._rows_of(file))]

    def key(self, item: Row) -> Hashable:
        """Not by line, so that the cursor stays on its row when lines above it go."""
        match item:
            case Audit():
                return "summary"
            case Problem():
                return item.file.path, item.entry and item.entry.key, item.sentence
            case Entry():
                return item.key, item.occurrence
            case Passage():
                return item.file.path, item.part

    def filter_name(self) -> str:
        return "problems" if self._only_problems else ""

    def label(self, item: Row) -> Content:
        match item:
            case Audit():
                return look.Row(Content(), look.line(item.summary, "bold"))
            case Problem():
                is_self_explaining = item.entry is None or item.fault in (Fault.DEAD_REFERENCE, Fault.TOO_LONG)
                text = item.entry.text if item.entry and not is_self_explaining else item.sentence
                place = one_line(Path(self._audit.place(item)).name, 24)
                return look.Row(_lead(*_FAULTS[item.fault]), look.line(_bare(text)), place)
            case Entry():
                lead = _lead("Skill" if item.file.skill else "", look.PRIMARY)
                if item.marks:
                    lead = _lead(*_MARKS[item.marks[0]])
                return look.Row(lead, look.line(_bare(item.statement.own_text)))
            case Passage(part=Section() as section):
                title = look.line(f"{'#' * section.level} {_bare(section.title)}", look.PRIMARY)
                return look.Row(_lead(), title, plural(section.tokens, "token"))
            case Passage(part=Statement() as label):
                return look.Row(_lead(), look.line(_bare(label.own_text), "italic"))
            case Passage():
                name = look.line(self._audit.place(item.file), f"bold {look.ACCENT}")
                return look.Row(Content(), name, self._audit.cost(item.file))

    def describe(self, item: Row) -> tuple[str, Sequence[Content]]:
        audit = self._audit
        match item:
            case Audit():
                return "Summary", cards.summary_card(audit)
            case Problem(entry=Entry() as entry) | (Entry() as entry):
                return audit.place(entry), cards.statement_card(audit, entry)
            case Passage(part=Section() as section):
                return f"{audit.place(item.file)}:{section.line}", cards.section_card(item.file, section)
            case Passage(part=Statement() as label):
                return f"{audit.place(item.file)}:{label.line}", cards.label_card(item.file, label)
            case _:
                return audit.place(item.file), cards.file_card(audit, item.file)

    def when_empty(self) -> Sequence[Content]:
        return [
            look.heading("No agent has files of its own here."),
            look.plain(
                "CLAUDE.md, AGENTS.md, rules, agents' notes and Skills appear here, with what is wrong in them."
            ),
            look.keys(("n", "write a memory into a new AGENTS.md")),
        ]

    def refusal(self, action: str, item: Row) -> str:
        passage = _passage(item)
        if action in ("edit", "remove", "move_out"):
            if passage and passage.file.skill:
                return "A Skill's file is not edited here. Press a to copy the Skill into memtui."
            return "" if passage and passage.part else "Go to a line or a section of a file first."
        return "Go to a file, a section or a line first." if action == "adopt" and passage is None else ""

    def action_open(self) -> None:
        item = self.rows.current
        if isinstance(item, Problem) and not item.file.problem:
            self._only_problems = False
            self.go_to(self.key(item.entry or Passage(item.file)))
        else:
            super().action_open()

    def action_edit(self, outside: bool = False) -> None:
        def save(text: str) -> None:
            if text.strip() != old.strip():
                confirm_edit(self, "Save this change?", editing.edit(project_id, passage, text))

        passage, project_id = self._current(), self.project_id
        old = editing.source_text(passage)
        self.edit(f"Edit {self._audit.place(passage.file)}:{passage.line}", old, save, outside=outside)

    def action_remove(self) -> None:
        confirm_edit(self, "Delete this from the file?", editing.remove(self.project_id, self._current()))

    def action_move_out(self) -> None:
        confirm_edit(self, "Move this out of the file, into memtui?", editing.move(self.project_id, self._current()))

    def action_adopt(self) -> None:
        passages = [passage for passage in map(_passage, self.rows.chosen) if passage]
        adopted = adoption.adopt(self.store, self.project_id, passages)
        self.rows.clear_marks()
        first = adopted[0].text if isinstance(adopted[0], Memory) else adopted[0].procedure.name
        named = f"“{one_line(first, 40)}”" if len(adopted) == 1 else plural(len(adopted), "statement")
        self.context.done(f"Copied {named} into memtui, for every agent.")

    def action_add(self) -> None:
        def add(memory: Memory) -> None:
            confirm_edit(self, "Add this to the file?", editing.add(audit, memory, path, line))

        audit, passage = self._audit, _passage(self.rows.current)
        path, line = self._main_file(), 0
        if passage:
            path, line = passage.file.path, passage.line if passage.part else 0
        written = {entry.memory for entry in audit.by_file.get(path, [])}
        memories = [each for each in self.store.memories.of(self.project_id, [Status.APPROVED]) if each not in written]
        if not memories:
            raise MemtuiError("There is no approved memory to add. Approve one in the Inbox first.")
        self.ask(Choice(f"Add to {Path(path).name}", memories, lambda memory: look.line(memory.text)), add)

    def action_filter(self) -> None:
        self._only_problems = not self._only_problems
        self.reload()

    def action_read(self) -> None:
        self._check()
        self.context.done("Checking the files again.")

    def _check(self) -> None:
        """Reading is quick. The sidecar does the rest, which needs the model and a search of the repository."""
        self._checked_project = self.project_id
        read_files(self.store, self.project_id)
        with self.store.transaction():
            self.store.instructions.forget_search(self.project_id)
            self.store.tasks.queue(Job.INSTRUCTIONS, self.project_id)

    def _current(self) -> Passage:
        passage = _passage(self.rows.current)
        if passage is None or self.rows.marks > 1:
            raise MemtuiError("A file is changed at one place at a time. Press esc to clear the marks.")
        return passage

    def _main_file(self) -> str:
        own = (file for file in self._audit.files if file.session_tokens and not (file.is_global or file.written_by))
        default = os.path.realpath(os.path.join(self._audit.root, "AGENTS.md"))
        return next((file.path for file in own if not file.skill), default)

    def _rows_of(self, file: InstructionFile) -> Iterator[Row]:
        entries = self._audit.by_file[file.path]
        if entries and not file.skill:
            yield Passage(file)
        rows: dict[int, Row] = {section.line: Passage(file, section) for section in file.sections if entries}
        rows |= {label.line: Passage(file, label) for label in file.labels}
        rows |= {entry.statement.line: entry for entry in entries}
        yield from (rows[line] for line in sorted(rows))

    def _matches(self, entry: Entry, query: str) -> bool:
        about = [entry.text, self._audit.place(entry.file), *map(registry.title, entry.file.loads), *entry.marks]
        return all(word in " ".join(about).casefold() for word in query.casefold().split())


def _passage(item: Row | None) -> Passage | None:
    """What an act on this row is about."""
    match item:
        case Problem(entry=Entry() as entry) | (Entry() as entry):
            return Passage(entry.file, entry.statement)
        case Problem():
            return Passage(item.file)
        case Passage():
            return item
        case _:
            return None


def _lead(word: str = "", style: str = "") -> Content:
    return look.plain(word.ljust(_LEAD_WIDTH), style)


def _bare(text: str) -> str:
    return text.replace("**", "").replace("`", "")
