"""Rewriting, removing and inserting lines of Markdown, keeping the list, table or code block around them valid."""

import re

from memtui.errors import MemtuiError
from memtui.review.file_edits import FileEdit, TextFile
from memtui.store.memory.instruction_records import Form, Statement

_PREFIX = re.compile(r"(?:[ \t\xa0>]|(?:[-*+•◦–]|\d{1,9}[.)]|#{1,6}|\[[ xX]\])(?=[ \t\xa0]))*")
_BULLET = re.compile(r"([ \t]*)([-*+•◦–]|\d{1,9}[.)])[ \t]")
_FENCE = re.compile(r"```+|~~~+")
_SEPARATORS = ("", "§")  # Hermes puts § between its entries


def source_text(file: TextFile, statement: Statement) -> str:
    """The statement as it stands in the file, without its bullet, indentation or fences."""
    start, stop, first, rest = _layout(file, statement)
    lines = [line.rstrip("\r\n") for line in file.lines[start:stop]]
    own = [line.removeprefix(first) for line in lines[:1]]
    own += [line.removeprefix(rest) if line.startswith(rest) else line.lstrip() for line in lines[1:]]
    return "\n".join(own).rstrip()


def rewritten(file: TextFile, statement: Statement, text: str) -> FileEdit:
    """Lines that the text leaves as they were keep their bytes."""
    start, stop, first, rest = _layout(file, statement)
    text = text.replace("\r\n", "\n").removeprefix(statement.lead).strip("\n").rstrip()
    if statement.form in (Form.PROSE, Form.LABEL):
        text = text.lstrip()
        if _prefix(text).strip() == first.strip():  # the bullet was typed as well
            text = text.removeprefix(_prefix(text))
    if not text:
        raise MemtuiError("That is empty. Write something, or remove the statement.")
    if statement.form is Form.TABLE_ROW and ("|" not in text or "\n" in text):
        raise MemtuiError(f"That is a table's row. Write it in one line, like this: {statement.quote}")
    old, new = file.lines[start:stop], []
    for number, line in enumerate(text.split("\n")):
        new.append(((rest if number else first) + line).rstrip() + file.newline)
    if old:
        new[-1] = new[-1].rstrip() + old[-1][len(old[-1].rstrip()) :]  # its trailing spaces, and its line end if any
    unchanged = {line.rstrip(): line for line in old[:-1]}
    return FileEdit(file, start, stop, [*(unchanged.get(line.rstrip(), line) for line in new[:-1]), new[-1]])


def removed(file: TextFile, line: int, last_line: int) -> FileEdit:
    """What stood between two blank lines takes one of them with it."""
    start, stop = line - 1, last_line
    above = file.lines[start - 1].strip() if start else None
    below = file.lines[stop].strip() if stop < len(file.lines) else None
    if below in _SEPARATORS and above in (below, None):
        stop += 1
    elif below is None and above in _SEPARATORS:
        start -= 1
    return FileEdit(file, start, stop)


def item_added(file: TextFile, after_line: int, text: str, sibling: Statement | None) -> FileEdit:
    """A list item after the last text up to that line. It continues the list of `sibling` if that is an item."""
    at = after_line
    while at and not file.lines[at - 1].strip():
        at -= 1
    bullet = _BULLET.match(file.lines[sibling.line - 1]) if sibling else None
    prefix = "- "
    if bullet:
        prefix = bullet[1] + re.sub(r"\d+", lambda number: str(int(number[0]) + 1), bullet[2]) + " "
    first, *others = text.split("\n")
    new = [prefix + first, *((" " * len(prefix) + line).rstrip() for line in others)]
    if not bullet:
        is_followed = at < len(file.lines) and file.lines[at].strip()
        new = [*([""] if at else []), *new, *([""] if is_followed else [])]
    lines = [line + file.newline for line in new]
    if at and not file.lines[at - 1].endswith(("\n", "\r")):
        return FileEdit(file, at - 1, at, [file.lines[at - 1] + file.newline, *lines])
    return FileEdit(file, at, at, lines)


def _layout(file: TextFile, statement: Statement) -> tuple[int, int, str, str]:
    """The slice of lines that holds the statement's own text, and what precedes it on the first line and the rest."""
    start, stop = statement.line - 1, min(statement.last_line, len(file.lines))
    first = _prefix(file.lines[start])
    rest = re.sub(r"[^\t>]", " ", first)
    if statement.form is not Form.CODE:
        return start, stop, first, rest
    if not _FENCE.match(file.lines[start], len(first)):
        indents = (line[: len(line) - len(line.lstrip())] for line in file.lines[start:stop] if line.strip())
        indent = min(indents, key=len)
        return start, stop, indent, indent
    is_closed = stop - 1 > start and _FENCE.fullmatch(file.lines[stop - 1].strip(" \t>\r\n"))
    return start + 1, stop - 1 if is_closed else stop, rest, rest


def _prefix(line: str) -> str:
    found = _PREFIX.match(line)
    return found[0] if found else ""
