"""Turns with their durable passages, from the model-written files here and from a file of real ones.

A line of `turns/` and `sentences/` is one turn, with each durable passage as «kind|passage». A real turn is a line of
JSON with `author`, `text`, a `label` (durable, unsure or none) and `memories`, each with a verbatim `quote`, a
`kind` and a clean `statement`.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from memtui.records import Kind

HERE = Path(__file__).parent
KINDS = "pcndf"  # in the order of records.Kind
MARK = re.compile(r"«(\w)\|(.*?)»", re.DOTALL)


@dataclass(frozen=True)
class Labelled:
    text: str
    passages: tuple  # (start, end, kind's number)
    is_real: bool = False
    is_unsure: bool = False
    statements: tuple = ()  # of a real turn: each passage as a clean sentence
    author: str = ""

    def kind(self, start, end):
        """The kind of the passage that this span mostly lies in or covers, or -1 if there is none."""
        for first, last, kind in self.passages:
            if min(last, end) - max(first, start) > min(end - start, last - first) / 2:
                return kind
        return -1


def marked_lines(pattern):
    lines = (line for path in sorted(HERE.glob(pattern)) for line in path.read_text(encoding="utf-8").split("\n"))
    return [line.replace("\\n", "\n") for line in lines if line.strip()]


def unmark(marked):
    text, passages = "", []
    pieces = MARK.split(marked)
    for plain, letter, passage in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
        text += plain
        passages.append((len(text), len(text) + len(passage), KINDS.index(letter)))
        text += passage
    return Labelled(text + pieces[-1], tuple(passages))


def real_turns(path):
    turns = []
    for row in map(json.loads, path.read_bytes().splitlines()):
        quotes = [(row["text"].index(each["quote"]), each["quote"], each["kind"]) for each in row["memories"]]
        passages = [(start, start + len(quote), list(Kind).index(kind)) for start, quote, kind in quotes]
        statements = tuple(each["statement"] for each in row["memories"])
        turns.append(Labelled(row["text"], tuple(passages), True, row["label"] == "unsure", statements, row["author"]))
    return turns
