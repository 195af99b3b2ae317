"""The line above the keys: what just happened, and what the sidecar is doing."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.timer import Timer
from textual.widgets import Static

from memtui.sidecar.status import Standing
from memtui.text import plural
from memtui.tui import look
from memtui.tui.pace import Pace

_MESSAGE_SECONDS = 6


class StatusLine(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self.message, self.standing = Static(classes="message"), Static(classes="standing")
        self._timer: Timer | None = None

    def compose(self) -> ComposeResult:
        yield self.message
        yield self.standing

    def tell(self, message: str, is_error: bool) -> None:
        shown = look.plain(f"✗ {message}", look.BAD) if is_error else look.plain(message, look.GOOD)
        is_one_line = self.message.size.height == 1 and shown.cell_length <= self.message.size.width
        self.message.update(shown, layout=not is_one_line)
        if self._timer:
            self._timer.stop()
        self._timer = self.set_timer(_MESSAGE_SECONDS * (2 if is_error else 1), self.message.update)

    def show(self, now: Standing, pace: Pace) -> None:
        troubles = len(now.problems) + len(now.failures)
        warning = look.plain(f"{plural(troubles, 'problem')}: press !  ", look.WARNING) if troubles else Content()
        if now.connections:
            warning += look.plain(f"reconnect {now.connections[0].title}: press !  ", look.WARNING)
        if (summary := Content.assemble(warning, _summary(now, pace))) != self.standing.content:
            self.standing.update(summary)


def _summary(now: Standing, pace: Pace) -> Content:
    if now.trouble:
        return look.plain("● cannot write: press !", look.BAD)
    if not now.running:
        return look.plain("○ not watching", look.MUTED)
    if now.paused:
        return look.plain("‖ paused", look.WARNING)
    if pace.doing:
        return look.plain(f"◐ {pace.doing} · {pace.time_left or f'{pace.left:,} to go'}", look.ACCENT)
    agents = plural(len(now.sessions), "agent") if now.sessions else "for logs"
    return Content.assemble(look.plain("● ", look.GOOD), look.plain(f"watching {agents}", look.MUTED))
