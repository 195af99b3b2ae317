"""A part of an agent's file that the user picks to act on, and finding it from FILE or FILE:LINE."""

import os
import re
from dataclasses import dataclass

from memtui.errors import MemtuiError
from memtui.instructions.audit import Audit
from memtui.store.memory.instruction_records import InstructionFile, Section, Statement


@dataclass(frozen=True)
class Passage:
    file: InstructionFile
    part: Statement | Section | None = None  # None for the whole file

    @property
    def line(self) -> int:
        return self.part.line if self.part else 1

    @property
    def last_line(self) -> int:
        """A list item includes what is nested under it, and a label what it introduces."""
        if isinstance(self.part, Statement):
            return max(self.part.last_line, self.part.nested_until)
        return self.part.last_line if self.part else max((each.last_line for each in self.file.statements), default=0)

    @property
    def statements(self) -> list[Statement]:
        return self.file.between(self.line, self.last_line)


def split_place(root: str, given: str) -> tuple[str, int]:
    """The real path, which starts at this folder or at the project's top, and the line or 0."""
    found = re.fullmatch(r"(.+):([1-9]\d{0,8})", given)
    path = os.path.expanduser(found[1] if found else given)
    return os.path.realpath(path if os.path.exists(path) else os.path.join(root, path)), int(found[2]) if found else 0


def passage_at(audit: Audit, given: str) -> Passage:
    """A heading's line names its section."""
    path, line = split_place(audit.root, given)
    file = next((file for file in audit.files if file.path == path), None)
    if file is None:
        raise MemtuiError(f"No agent loads a file at {given}. See `memtui instructions` for the files and lines.")
    if file.problem:
        raise MemtuiError(f"{audit.place(file)} was not read. {file.problem}")
    if not line:
        return Passage(file)
    for statement in (*file.statements, *file.labels):
        if statement.line <= line <= statement.last_line:
            if statement.ours:
                raise MemtuiError(f"memtui wrote {given}, and would write it again. Change the memory instead.")
            return Passage(file, statement)
    for section in file.sections:
        if section.line == line:
            return Passage(file, section)
    raise MemtuiError(f"There is no statement at {given}. See `memtui instructions` for the files and lines.")
