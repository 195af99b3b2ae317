"""What agents wrote into their own memory, divided into notes. Each agent lays them out in its own way."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from pathlib import Path

from memtui.sources.instructions import markdown
from memtui.store.memory.instruction_records import Form, InstructionFile, Note, Statement
from memtui.text import one_line, short_path

INDEX = "MEMORY.md"

_LONGEST_NOTE = 1_200
_FEWEST_WORDS = 3
_WHY = re.compile(r"\W*why\W*:[\s*]*", re.IGNORECASE)
_LINK_TO_A_NOTE = re.compile(r"\]\((?!\w+://)[^)\s]+\.md\)")
_ADDED_MEMORIES = re.compile(r"(?:Gemini|CodeBuddy) Added Memories")
_CODEX_INDEX = re.compile(r"what.s in memory", re.IGNORECASE)


def in_folder(agent: str, file: InstructionFile, text: str) -> list[Note]:
    """Claude Code's and Gemini CLI's layout: an index, and beside it a file for each note or topic."""
    statements = file.between(1, text.count("\n") + 1)
    if Path(file.path).name == INDEX:  # older releases kept the notes themselves there
        unlinked = [each for each in statements if not _LINK_TO_A_NOTE.search(each.own_text)]
        return _one_by_one(agent, unlinked, with_heading=True)
    if fields := markdown.front_matter(text):
        return _whole_file(agent, file, statements, fields.get("description", ""))
    notes = []
    for heading, group in groupby(statements, key=lambda each: each.heading):
        section = list(group)
        body = _joined(section)
        if len(body) > _LONGEST_NOTE:
            notes += _one_by_one(agent, section, with_heading=True)
        else:
            notes.append(_note(agent, section, _under(heading, body)))
    return notes


def added_memories(agent: str, file: InstructionFile, _text: str) -> list[Note]:
    """The section that an agent appends to in a file of the user's."""
    sections = [section for section in file.sections if _ADDED_MEMORIES.fullmatch(section.title)]
    return [note for each in sections for note in _one_by_one(agent, file.between(each.line, each.last_line))]


def codex_summary(agent: str, file: InstructionFile, text: str) -> list[Note]:
    """Its last section only says which file holds what."""
    end = next((each.line for each in file.sections if _CODEX_INDEX.match(each.title)), text.count("\n") + 1)
    return _one_by_one(agent, file.between(1, end))


def hermes_entries(agent: str, file: InstructionFile, text: str) -> list[Note]:
    lines = text.split("\n")
    separators = [0, *(number for number, line in enumerate(lines, 1) if line.strip() == "§"), len(lines)]
    entries = [file.between(before + 1, after) for before, after in pairwise(separators)]
    return [_note(agent, entry, _joined(entry)) for entry in entries if entry]


def _whole_file(agent: str, file: InstructionFile, statements: Sequence[Statement], description: str) -> list[Note]:
    """A note that is too long to hand on is given as its description, with where to read the rest."""
    reasons = [each for each in statements if _WHY.match(each.text)]
    text = _joined([each for each in statements if not _WHY.match(each.text)]) or description
    why = " ".join(_WHY.sub("", each.text, count=1) for each in reasons)
    if len(text) + len(why) > _LONGEST_NOTE:
        summary = one_line(description or text, 300).rstrip(".")
        text, why = f"{summary}. The details are in {short_path(file.path)}.", ""
    if not text:
        return []
    line, last_line = (statements[0].line, statements[-1].last_line) if statements else (1, 1)
    return [Note(agent, line, last_line, text, _quote(statements) or description, why, is_whole_file=True)]


def _one_by_one(agent: str, statements: Sequence[Statement], *, with_heading: bool = False) -> list[Note]:
    """A list item keeps what is nested under it."""
    groups: list[list[Statement]] = []
    for statement in statements:
        if groups and statement.line <= groups[-1][0].nested_until:
            groups[-1].append(statement)
        else:
            groups.append([statement])
    return [
        _note(agent, group, _under(group[0].heading, _joined(group)) if with_heading else _joined(group))
        for group in groups
        if len(group[0].text.split()) >= _FEWEST_WORDS or not group[0].text.isascii()
    ]


def _note(agent: str, statements: Sequence[Statement], text: str) -> Note:
    if len(text) > _LONGEST_NOTE:
        text = one_line(text, _LONGEST_NOTE)
    return Note(agent, statements[0].line, statements[-1].last_line, text, _quote(statements))


def _under(heading: str, text: str) -> str:
    return text if text.startswith(heading) else f"{heading.rstrip(':')}: {text}"


def _joined(statements: Sequence[Statement]) -> str:
    return "\n".join(each.markdown if each.form is Form.CODE else each.text.replace("**", "") for each in statements)


def _quote(statements: Sequence[Statement]) -> str:
    return "\n".join(each.quote for each in statements)[: 2 * _LONGEST_NOTE]
