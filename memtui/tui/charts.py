"""Bars and columns, in block characters."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

_EIGHTHS_UP = " ▁▂▃▄▅▆▇█"


def bar(share: float, width: int) -> str:
    """Anything above zero shows."""
    whole, half = divmod(math.ceil(2 * width * min(1.0, share)), 2)
    return ("━" * whole + "╸" * half).ljust(width)


def columns(values: Sequence[int], height: int, tallest: int) -> list[str]:
    """Lines from the top down."""
    eighths = [math.ceil(8 * height * value / max(1, tallest)) for value in values]
    return ["".join(_EIGHTHS_UP[min(8, max(0, each - 8 * row))] for each in eighths) for row in reversed(range(height))]


def spread(counts: Mapping[int, int], days: range, width: int) -> list[int]:
    """One value for each of `width` cells: a day's count over several cells, or several days' in one."""
    edges = [days.start + cell * len(days) // width for cell in range(width + 1)]
    spans = (range(start, max(end, start + 1)) for start, end in pairwise(edges))
    return [sum(counts.get(day, 0) for day in span) for span in spans]
