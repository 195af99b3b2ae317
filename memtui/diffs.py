"""Comparing texts line by line."""

import difflib
import operator
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

_FEW_LINES = 4_000


class LineMatcher(difflib.SequenceMatcher):  # type: ignore[type-arg]
    """`difflib` takes quadratic time where many lines are alike, so a long file is first cut at its unique lines."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__(None, old, new)
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[difflib.Match]:
        blocks: list[difflib.Match] = []
        for start, new_start, size in _matching_blocks(self._old, self._new, 0, 0):
            if blocks and (blocks[-1].a + blocks[-1].size, blocks[-1].b + blocks[-1].size) == (start, new_start):
                blocks[-1] = blocks[-1]._replace(size=blocks[-1].size + size)
            elif size:
                blocks.append(difflib.Match(start, new_start, size))
        return [*blocks, difflib.Match(len(self._old), len(self._new), 0)]


def _matching_blocks(old: list[str], new: list[str], start: int, new_start: int) -> Iterator[tuple[int, int, int]]:
    if len(old) + len(new) <= _FEW_LINES:
        for block in difflib.SequenceMatcher(None, old, new).get_matching_blocks()[:-1]:
            yield start + block.a, new_start + block.b, block.size
        return
    head = _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
    yield start, new_start, head
    old, new, start, new_start = (
        old[head : len(old) - tail],
        new[head : len(new) - tail],
        start + head,
        new_start + head,
    )
    in_old, in_new = Counter(old), Counter(new)
    unique = [number for number, line in enumerate(old) if in_old[line] == in_new[line] == 1]
    if len(old) + len(new) <= _FEW_LINES:
        yield from _matching_blocks(old, new, start, new_start)
    elif unique:
        cut = unique[len(unique) // 2]
        new_cut = new.index(old[cut])
        yield from _matching_blocks(old[:cut], new[:new_cut], start, new_start)
        yield from _matching_blocks(old[cut:], new[new_cut:], start + cut, new_start + new_cut)
    yield start + len(old), new_start + len(new), tail


def _common_length(one: list[str], other: list[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(operator.eq, one, other)))
