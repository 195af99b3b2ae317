"""The chart of activity, in block characters."""

import math
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from itertools import pairwise

from textual.content import Content

from memtui.review.overview import DAY, Overview, days_shown
from memtui.sources import registry
from memtui.text import one_line
from memtui.tui import look

_EIGHTHS_UP = " ▁▂▃▄▅▆▇█"
_COLOURS = (look.PRIMARY, look.ACCENT, look.WARNING, "$text-secondary", look.BAD)
_NAME_WIDTH, _TOTAL_WIDTH, _TICK_WIDTH = 15, 7, 14
_TALLEST = 4  # lines for one agent


def activity(found: Overview, width: int, height: int) -> Content:
    """A band for each agent's prompts, all on one scale, and a last band for what was sent to agents."""
    width = max(10, width - _NAME_WIDTH - _TOTAL_WIDTH)
    days = days_shown(found, fewest=14)
    band_height = max(1, min(_TALLEST, (height - 1) // (len(found.prompts) + 1)))
    busiest = max((max(spread(counts, days, width)) for counts in found.prompts.values()), default=0)

    def band(name: str, counts: Mapping[int, int], colour: str, tallest: int) -> list[Content]:
        values = spread(counts, days, width)
        *upper, base = columns(values, band_height, tallest or max(values))
        chart = look.plain(base.replace(" ", "·"), colour).highlight_regex("·+", style="$foreground 20%")
        total = sum(count for day, count in counts.items() if day in days)
        labelled = Content.assemble(
            f"{one_line(name, _NAME_WIDTH - 1):{_NAME_WIDTH}}", chart, f"{total:>{_TOTAL_WIDTH},}"
        )
        return [*(look.plain(line, colour).pad_left(_NAME_WIDTH) for line in upper), labelled]

    lines = []
    for number, (agent, counts) in enumerate(found.prompts.items()):
        lines += band(registry.title(agent), counts, _COLOURS[number % len(_COLOURS)], busiest)
    lines += band("Sent to agents", found.deliveries, look.GOOD, 0)
    return look.lines([*lines, look.plain(_axis(days, width), look.MUTED).pad_left(_NAME_WIDTH)])


def columns(values: Sequence[int], height: int, tallest: int) -> list[str]:
    """Lines from the top down."""
    eighths = [math.ceil(8 * height * value / max(1, tallest)) for value in values]
    return ["".join(_EIGHTHS_UP[min(8, max(0, each - 8 * row))] for each in eighths) for row in reversed(range(height))]


def spread(counts: Mapping[int, int], days: range, width: int) -> list[int]:
    """One value for each of `width` cells: a day's count over several cells, or several days' in one."""
    edges = [days.start + cell * len(days) // width for cell in range(width + 1)]
    spans = (range(start, max(end, start + 1)) for start, end in pairwise(edges))
    return [sum(counts.get(day, 0) for day in span) for span in spans]


def _axis(days: range, width: int) -> str:
    def label(cell: int) -> str:
        moment = datetime.fromtimestamp(days[cell * len(days) // width] * DAY, UTC)
        return (f"{moment:%b %Y}" if len(days) > 200 else f"{moment.day} {moment:%b}").ljust(_TICK_WIDTH)

    return "".join(map(label, range(0, width - _TICK_WIDTH, _TICK_WIDTH))).rstrip().ljust(width - 5) + "today"
