"""A turn as the spotter reads it, in training and in use: runs of sentences short enough to be seen together."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from memtui.distill.language.clauses import Span, clauses

_WINDOW_TOKENS = 110
_SENTENCE_TOKENS = 140  # the rest of a longer sentence is not read
_WORD_TOKENS = 12
_LINE_BREAK = "¶"  # the tokenizer drops newlines, and with them the shape of a list
_WORD = re.compile(r"\S+")


@dataclass(frozen=True)
class Clause:
    sentence: Span  # in the turn
    words: slice  # in the window


@dataclass
class Window:
    tokens: list[int] = field(default_factory=list)
    words: list[Span] = field(default_factory=list)  # in the turn
    first_tokens: list[int] = field(default_factory=list)  # where each word starts in `tokens`
    clauses: list[Clause] = field(default_factory=list)


def windows(text: str, sentences: Sequence[Span], tokenize: Callable[[str], Sequence[int]]) -> Iterator[Window]:
    """`tokenize` is called for one word at a time, so it is worth caching."""
    window, previous_end = Window(), 0
    for sentence in sentences:
        size = sum(len(tokenize(word)[:_WORD_TOKENS]) for word in text[slice(*sentence)].split()[:_SENTENCE_TOKENS])
        if window.words and len(window.tokens) + size > _WINDOW_TOKENS:
            yield window
            window = Window()
        if "\n" in text[previous_end : sentence[0]]:
            window.tokens += tokenize(_LINE_BREAK)
        _add_sentence(window, text, sentence, tokenize)
        previous_end = sentence[1]
    if window.words:
        yield window


def _add_sentence(window: Window, text: str, sentence: Span, tokenize: Callable[[str], Sequence[int]]) -> None:
    limit = len(window.tokens) + _SENTENCE_TOKENS
    for clause in clauses(text, sentence):
        first = len(window.words)
        for word in _WORD.finditer(text, *clause):
            if len(window.tokens) >= limit:
                break
            if tokens := tokenize(word[0])[:_WORD_TOKENS]:
                window.words.append(word.span())
                window.first_tokens.append(len(window.tokens))
                window.tokens += tokens
        if len(window.words) > first:
            window.clauses.append(Clause(sentence, slice(first, len(window.words))))
