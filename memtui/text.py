"""Putting text in front of people."""

import os
import re
import time
from datetime import datetime

from memtui.core import terms
from memtui.diffs import LineMatcher
from memtui.errors import MemtuiError

# Control codes act on a terminal, and bidirectional overrides make text read as what it is not.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNITS = (("year", 365 * 86400), ("month", 30 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60))
# Each unit, its length, and the age from which it is used.
_SHORT_UNITS = (
    ("y", 365 * 86400, 365 * 86400),
    ("mo", 30 * 86400, 60 * 86400),
    ("w", 7 * 86400, 14 * 86400),
    ("d", 86400, 86400),
    ("h", 3600, 3600),
    ("m", 60, 60),
)


def printable(text: str) -> str:
    """`text` with each character that would act replaced by one that shows."""
    return _UNPRINTABLE.sub(lambda found: chr(0x2400 + ord(found[0])) if found[0] < " " else "\ufffd", text)


def one_line(text: str, longest: int | None = None) -> str:
    line = " ".join(text.split())
    if longest is None or len(line) <= longest:
        return line
    cut = line[: longest - 1]
    return (cut.rpartition(" ")[0] if " " in cut[longest // 2 :] else cut) + "…"


def excerpt(text: str, query: str, longest: int) -> str:
    """Of a long text, the stretch that holds the most words of the query."""
    line, words, step = one_line(text), terms.words(query), longest // 2
    starts = range(0, max(1, len(line) - step), step)
    start = max(starts, key=lambda start: sum(word in line[start : start + longest].lower() for word in words))
    return ("…" if start else "") + one_line(line[start:], longest)


def diff_lines(old: str, new: str, context: int = 2, *, line_numbers: bool = False) -> list[str]:
    """A unified diff without file names. Without `line_numbers`, " …" stands for the lines between hunks."""
    before, after, lines = old.splitlines(), new.splitlines(), []
    for hunk in LineMatcher(before, after).get_grouped_opcodes(context):
        if line_numbers:
            lines.append(f"@@ -{_span(hunk[0][1], hunk[-1][2])} +{_span(hunk[0][3], hunk[-1][4])} @@")
        elif lines:
            lines.append(" …")
        for tag, start, end, new_start, new_end in hunk:
            lines += [(" " if tag == "equal" else "-") + line for line in before[start:end]]
            if tag != "equal":
                lines += [f"+{line}" for line in after[new_start:new_end]]
    return lines


def _span(start: int, end: int) -> str:
    """A range of lines as a unified diff writes it."""
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"


def whole_number(typed: str) -> int:
    if not (digits := typed.strip().replace(",", "")).isdecimal() or len(digits) > 9:
        raise MemtuiError(f"{one_line(typed, 30)!r} is not a whole number. Type digits only.")
    return int(digits)


def short_path(path: str | os.PathLike[str]) -> str:
    name, home = os.fspath(path), os.path.expanduser("~/")
    return f"~/{name.removeprefix(home)}" if name.startswith(home) else name


def plural(count: int, noun: str) -> str:
    nouns = f"{noun[:-1]}ies" if re.search("[^aeiou]y$", noun) else f"{noun}s"
    return f"{count:,} {noun if count == 1 else nouns}"


def ago(moment: float) -> str:
    seconds = time.time() - moment
    return next((f"{plural(int(seconds // size), unit)} ago" for unit, size in _UNITS if seconds >= size), "just now")


def short_age(moment: float) -> str:
    """For a list's column: "now", "5m", "3h", "2d", "3w", "5mo" or "2y"."""
    seconds = time.time() - moment
    return next((f"{int(seconds // size)}{unit}" for unit, size, least in _SHORT_UNITS if seconds >= least), "now")


def day(moment: float) -> str:
    return datetime.fromtimestamp(moment).date().isoformat()
