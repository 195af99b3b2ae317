"""Cutting a turn into the pieces that could each be a memory."""

import re

Span = tuple[int, int]

_SENTENCE_END = re.compile(
    r"\n+|(?<=[。！？])|(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!^\d\.)[ \t]+", re.MULTILINE
)


def sentences(text: str) -> list[Span]:
    edges = [0, *(edge for found in _SENTENCE_END.finditer(text) for edge in found.span()), len(text)]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if text[start:end].strip()]
