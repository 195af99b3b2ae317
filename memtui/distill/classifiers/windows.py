"""A turn as the spotter reads it, in training and in use: runs of clauses short enough to be seen together."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from memtui.distill.language.clauses import Span, clauses, prose

_WINDOW_TOKENS = 110
_CLAUSE_TOKENS = 80
_LONGEST_WINDOW = 250
_LINE_BREAK = "¶ "  # the tokenizer drops newlines, and with them the shape of a list


@dataclass(frozen=True)
class Clause:
    span: Span  # in the turn
    sentence: Span
    tokens: slice  # in the window, after the opening mark


@dataclass
class Window:
    tokens: list[int] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)


def windows(text: str, tokenize: Callable[[str], list[int]]) -> Iterator[Window]:
    window, previous_end = Window(), 0
    for sentence in prose(text):
        for start, end in clauses(text, sentence):
            tokens = tokenize(_LINE_BREAK * ("\n" in text[previous_end:start]) + text[start:end])[:_CLAUSE_TOKENS]
            room = _WINDOW_TOKENS if start == sentence[0] else _LONGEST_WINDOW
            if window.clauses and len(window.tokens) + len(tokens) > room:
                yield window
                window = Window()
            if tokens:
                first = len(window.tokens) + 1
                window.clauses.append(Clause((start, end), sentence, slice(first, first + len(tokens))))
                window.tokens += tokens
            previous_end = end
    if window.clauses:
        yield window
