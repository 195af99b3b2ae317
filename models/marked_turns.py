"""The format of `turns/` and `sentences/`: one turn a line, with each durable passage as «kind|passage»."""

import re

KINDS = "pcndf"  # in the order of records.Kind
MARK = re.compile(r"«(\w)\|(.*?)»", re.DOTALL)


def read(path):
    return [line.replace("\\n", "\n") for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]


def unmark(marked):
    """The plain turn, and a function that gives a span's kind, or -1 where it is not durable."""
    text, passages = "", []
    pieces = MARK.split(marked)
    for plain, letter, passage in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
        text += plain
        passages.append((len(text), len(text) + len(passage), KINDS.index(letter)))
        text += passage

    def kind(start, end):
        return next((k for a, b, k in passages if min(b, end) - max(a, start) > min(end - start, b - a) / 2), -1)

    return text + pieces[-1], kind
