"""Activity, repeats, deliveries, staleness and the layers' sizes, on one screen."""

import math
from collections.abc import Hashable
from datetime import UTC, datetime
from functools import partial
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from memtui.review.overview import DAY, Overview, Repeat, days_shown, overview
from memtui.sources import registry
from memtui.store.memory.assets import Asset
from memtui.text import one_line
from memtui.tui import charts, look, places
from memtui.tui.app_context import AppContext
from memtui.tui.background import run_in_thread
from memtui.tui.panes.base import View
from memtui.tui.widgets.rows import Rows

_COLOURS = (look.PRIMARY, look.ACCENT, look.WARNING, "$text-secondary", look.BAD)
_NAME, _TOTAL, _TICK = 13, 7, 14  # widths
_TALLEST_CHART = 4
_LAYERS = {"Turns": "Sessions", "Memories": "Approved", "Pages": "Wiki", "Symbols": "Code"}  # else the same name


class Dashboard(View):
    ABOUT = "How much you work with each agent, what you keep saying, and what agents were given."
    DEFAULT_CSS = """
    Dashboard { layout: vertical; }
    Dashboard > Static { height: auto; padding: 0 1; text-wrap: nowrap; }
    Dashboard > Static, Dashboard Rows {
        border: round $foreground 25%; border-title-color: $text-muted; border-subtitle-color: $text-muted;
    }
    Dashboard Rows { height: 1fr; min-height: 3; }
    Dashboard .layers { height: 10; max-height: 76%; }
    Dashboard Rows:focus { border: round $primary; border-title-color: $text-primary; border-title-style: bold; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "open"),
        Binding("tab", "app.focus_next", "next box"),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._found: Overview | None = None
        self._is_loading = self._is_outdated = False
        self._activity = Static()
        self._repeated: Rows[Repeat] = Rows(lambda r: r.memory.id, self._repeat, "Nothing was said in two sessions.")
        self._delivered: Rows[Asset] = Rows(lambda a: a[:2], self._delivery, "No agent has been given anything yet.")
        self._stale: Rows[Asset] = Rows(lambda a: a.key, lambda a: look.line(a.title), "All still matches the code.")
        self._layers: Rows[tuple[str, int]] = Rows(lambda layer: layer[0], self._layer)

    def compose(self) -> ComposeResult:
        self._activity.border_title = "Your prompts, and what agents were given"
        yield self._activity
        self._layers.add_class("layers")
        yield Horizontal(
            Vertical(_box("You repeat most", self._repeated), _box("Given most", self._delivered)),
            Vertical(_box("Layers", self._layers), _box("Stale", self._stale)),
        )

    def take_focus(self) -> None:
        self.screen.set_focus(self._repeated)

    def go_to(self, key: Hashable) -> None:
        self._repeated.go_to(key)

    def reload(self) -> None:
        self._is_outdated = True
        if not self._is_loading:
            self._is_loading = True
            self.run_worker(self._load())

    def on_resize(self) -> None:
        self._draw_activity()

    def on_rows_opened(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        match self.screen.focused.current if isinstance(self.screen.focused, Rows) else None:
            case Repeat() as repeat:
                places.show_memory(self.context, repeat.memory)
            case Asset() as asset if asset.status == "stale":
                places.show_asset(self.context, asset)
            case Asset() as asset:
                self.context.show("Library", (asset.project_id, asset.key))
            case (str(name), _):
                self.context.show(_LAYERS.get(name, name), None)

    async def _load(self) -> None:
        while self._is_outdated:
            self._is_outdated = False
            with self.context.reporting():
                self._found = found = await run_in_thread(partial(overview, project_id=self.context.project_id))
                self._repeated.show(found.repeated)
                self._delivered.show(found.delivered)
                self._stale.show(found.stale)
                self._layers.show(list(found.layers.items()))
                self._repeated.border_subtitle = "in sessions" if found.repeated else ""
                self._stale.border_subtitle = f"{len(found.stale):,}" if found.stale else ""
                self._draw_activity()
        self._is_loading = False

    def _draw_activity(self) -> None:
        if self._found is None:
            return
        width, room = (
            max(10, self.size.width - 4 - _NAME - _TOTAL),
            max(4, self.size.height * 2 // 5 - 4 + (self.size.height > 24)),
        )
        days = days_shown(self._found, fewest=14)
        agents = [(registry.title(agent), counts) for agent, counts in self._found.prompts.items()]
        if len(agents) > room - 1:
            rest = [counts for _, counts in agents[room - 2 :]]
            agents[room - 2 :] = [(f"{len(rest)} others", {d: sum(each.get(d, 0) for each in rest) for d in days})]
        height = min(_TALLEST_CHART, room // (len(agents) + 1))
        tallest = max((max(charts.spread(counts, days, width)) for _, counts in agents), default=0)
        lines = []
        for number, (name, counts) in enumerate([*agents, ("Given", self._found.deliveries)]):
            values, is_agent = charts.spread(counts, days, width), number < len(agents)
            colour = _COLOURS[number % len(_COLOURS)] if is_agent else look.GOOD
            *upper, base = charts.columns(values, height, tallest if is_agent else max(values))
            lines += [look.plain(" " * _NAME + line, colour) for line in upper]
            total = sum(count for day, count in counts.items() if day in days)
            chart = look.plain(base.replace(" ", "·"), colour).highlight_regex("·+", style="$foreground 20%")
            lines.append(Content.assemble(f"{one_line(name, _NAME - 1):{_NAME}}", chart, f"{total:>{_TOTAL},}"))
        self._activity.update(look.lines([*lines, look.plain(" " * _NAME + _axis(days, width), look.MUTED)]))

    def _repeat(self, repeat: Repeat) -> Content:
        return self._barred(repeat.sessions, self._repeated.items[0].sessions, repeat.memory.text, look.ACCENT)

    def _delivery(self, asset: Asset) -> Content:
        colour = look.WARNING if asset.said_again else look.GOOD
        return self._barred(asset.uses, self._delivered.items[0].uses, asset.title, colour)

    def _barred(self, count: int, most: int, text: str, colour: str) -> Content:
        drawn = look.plain(charts.bar(count / most, self.size.width // 16), colour)
        return Content.assemble(drawn, look.plain(f" {count:>{len(str(most))}} ", colour), look.line(text))

    def _layer(self, layer: tuple[str, int]) -> Content:
        """On a logarithmic scale: turns outnumber the rest a thousand times."""
        name, count = layer
        share = math.log1p(count) / math.log1p(max(1, *(count for _, count in self._layers.items)))
        drawn = charts.bar(share, max(4, self._layers.size.width - 25))
        return Content.assemble(f"{name:10}{count:>9,} ", look.plain(drawn, look.PRIMARY))


def _box(title: str, rows: Rows[Any]) -> Rows[Any]:
    rows.border_title, rows.cursor_needs_focus = title, True
    return rows


def _axis(days: range, width: int) -> str:
    def label(cell: int) -> str:
        moment = datetime.fromtimestamp(days[cell * len(days) // width] * DAY, UTC)
        return (f"{moment:%b %Y}" if len(days) > 200 else f"{moment.day} {moment:%b}").ljust(_TICK)

    return "".join(map(label, range(0, width - _TICK, _TICK))).rstrip().ljust(width - 5) + "today"
