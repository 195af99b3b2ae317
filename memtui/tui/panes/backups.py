"""Snapshots and backups, and the way back to one."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.maintenance import backups, restoring
from memtui.maintenance.restoring import Restored
from memtui.store import Store
from memtui.store.maintenance import database_file
from memtui.store.maintenance.snapshots import Reason
from memtui.text import ago, plural, short_path
from memtui.tui import look
from memtui.tui.background import run_errand
from memtui.tui.panes.base import Pane
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.confirm import Confirm
from memtui.tui.screens.dialog import Ask, typed_path

_REASONS = {
    Reason.DAILY: "daily", Reason.MANUAL: "taken by you", Reason.UPGRADE: "before an upgrade",
    Reason.RESTORE: "before a restore", Reason.FORGET: "after forgetting",
}  # fmt: skip
_ENCRYPT = {"Encrypted to your key": True, "Not encrypted": False}


@dataclass(frozen=True)
class Saved:
    path: Path
    sort: str  # "Snapshot" or "Backup"
    remark: str
    at: float


class Backups(Pane[Saved]):
    ABOUT = "memtui takes snapshots automatically, on this disk. A backup is a file to keep elsewhere."
    WITHOUT_A_ROW = ("take", "back_up")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "take", "snapshot"),
        Binding("b", "back_up", "back up"),
        Binding("enter", "open", "restore"),
    ]

    def load(self, query: str) -> Sequence[Saved]:
        every = [Saved(s.path, "Snapshot", _REASONS[s.reason], s.at) for s in self.store.snapshots.all()]
        every += [Saved(Path(c.path), "Backup", Path(c.path).name, c.at) for c in backups.known_backups(self.store)]
        found = [each for each in every if query.lower() in f"{each.sort} {each.remark} {each.path.name}".lower()]
        return sorted(found, key=lambda each: -each.at)

    def key(self, item: Saved) -> Hashable:
        return item.path

    def label(self, item: Saved) -> Content:
        when = look.plain(f"{_when(item)}  ", look.MUTED)
        return Content.assemble(when, look.line(item.remark, look.ACCENT if item.sort == "Backup" else ""))

    def describe(self, item: Saved) -> tuple[str, Sequence[Content]]:
        try:
            size = look.labelled("Size", database_file.megabytes(item.path.stat().st_size))
        except OSError:
            size = look.plain("The file is not there now.", look.WARNING)
        return f"{item.sort} · {ago(item.at)}", [
            look.lines([look.plain(short_path(item.path)), size]),
            *self._the_store(),
        ]

    def when_empty(self) -> Sequence[Content]:
        keys = [look.keys(("n", "takes a snapshot now")), look.keys(("b", "backs up to a file"))]
        return [look.heading("No snapshot or backup yet."), look.lines(keys), *self._the_store()]

    def action_take(self) -> None:
        run_errand(
            self.app,
            self.context,
            "Taking a snapshot",
            lambda store, _: backups.take_snapshot(store),
            lambda snapshot: self._made(snapshot.path, "Took a snapshot."),
        )

    def action_back_up(self) -> None:
        def choose(name: str) -> None:
            self.ask(Choice("Back up", list(_ENCRYPT), look.line), lambda how: write(name, _ENCRYPT[how]))

        def write(name: str, encrypt: bool) -> None:
            def back_up(store: Store, passphrase: str) -> Path:
                return backups.back_up(store, typed_path(name), encrypt=encrypt, passphrase=passphrase)

            said = "Backed up. Save your key too: `memtui key export`." if encrypt else "Backed up."
            run_errand(self.app, self.context, "Backing up", back_up, lambda written: self._made(written, said))

        self.ask(Ask("Back up to", f"~/memtui-{datetime.now():%Y-%m-%d}.backup"), choose)

    def action_open(self) -> None:
        if (item := self.rows.current) is None:
            return

        def restore(_: str) -> None:
            run_errand(self.app, self.context, "Restoring", lambda _, given: restoring.restore(item.path, given), done)

        def done(restored: Restored) -> None:
            self.context.follow_reset()
            self.context.done(restored.sentences()[0])

        blocks = [
            look.plain(f"All projects go back to {_when(item)}, and newer logs are read again."),
            look.plain("A snapshot of the present state is taken first.", look.MUTED),
        ]
        self.ask(Confirm(f"Restore this {item.sort.lower()}?", blocks, y="restore"), restore)

    def _made(self, path: Path, message: str) -> None:
        self.context.done(message)
        self.go_to(path)

    def _the_store(self) -> list[Content]:
        watermark, problem = self.context.settings.keeping.watermark_mb, self.store.snapshots.problem()
        facts = {
            "Size": database_file.megabytes(database_file.size(self.store.path)),
            "Compress above": f"{watermark:,} MB" if watermark else "no limit",
            "Compressed": plural(self.store.cold.count(), "turn"),
            "Snapshots": database_file.megabytes(sum(each.size for each in self.store.snapshots.all())),
        }
        blocks = [look.lines([look.heading("memtui's database"), look.table(facts)])]
        if problem:
            blocks.append(look.plain(f"A snapshot was skipped. {problem}", look.WARNING))
        return blocks


def _when(item: Saved) -> str:
    return f"{datetime.fromtimestamp(item.at):%b %d %H:%M}"
