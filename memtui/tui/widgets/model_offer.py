"""The first run's offer to download the models, and the download's progress. It never takes the keyboard."""

import asyncio
import json
import sys
from contextlib import suppress

from textual import work
from textual.content import Content
from textual.widgets import Static

from memtui.inference import catalog
from memtui.inference.catalog import Published
from memtui.tui import look
from memtui.tui.desk import Desk

_BAR = 20
_REASONS = {
    catalog.EMBEDDER.gguf: "Proposing memories needs a local model",
    catalog.WRITER.gguf: "Optional: a local model to reword proposals",
}


class ModelOffer(Static):
    DEFAULT_CSS = "ModelOffer { display: none; padding: 0 1; background: $primary 20%; }"

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.offered: Published | None = None
        self._pulling = False

    def offer(self, *, again: bool = False) -> None:
        """Offer the next missing model, unless it was declined before."""
        if self._pulling:
            return
        missing = catalog.EMBEDDER if not catalog.EMBEDDER.path.exists() else None
        missing = missing or (None if catalog.writer_path(self._desk.settings.models) else catalog.WRITER)
        self.offered = (
            missing if missing and (again or not self._desk.store.notes.get(f"declined {missing.gguf}")) else None
        )
        self.display = self.offered is not None
        if self.offered:
            reason = f"{_REASONS[self.offered.gguf]} ({self.offered.size}).  "
            self.update(Content.assemble(reason, look.keys(("y", "download"), ("N", "not\xa0now"))))
        elif again:
            self._desk.tell("Both models are here.", False)

    def decline(self) -> None:
        if self.offered:
            self._desk.store.notes.set(f"declined {self.offered.gguf}", "yes")
            self._desk.tell("M offers it again.", False)
            self.offer()

    def accept(self) -> None:
        if self.offered:
            model, self.offered, self._pulling = self.offered, None, True
            self.update("Connecting…")
            self._pull(model)

    @work
    async def _pull(self, model: Published) -> None:
        """In a process of its own, which quitting can end at once."""
        command = [
            "-P",
            "-m",
            "memtui",
            "models",
            "pull",
            "--progress-lines",
            *["--writer"] * (model is catalog.WRITER),
        ]
        pipe, nothing = asyncio.subprocess.PIPE, asyncio.subprocess.DEVNULL
        process = await asyncio.create_subprocess_exec(
            sys.executable, *command, stdin=nothing, stdout=pipe, stderr=asyncio.subprocess.STDOUT
        )
        last = ""
        try:
            assert process.stdout
            async for line in process.stdout:
                last = line.decode(errors="replace").strip()
                with suppress(ValueError, TypeError):
                    self._show_progress(*json.loads(last))
            failed = await process.wait()
        finally:
            if process.returncode is None:
                process.terminate()
        self._pulling = False
        self._desk.tell(last.removeprefix("Error: ") if failed else "The model is ready.", bool(failed))
        self.offer()

    def _show_progress(self, doing: str, done: int, total: int) -> None:
        filled = _BAR * done // total if total else 0
        bar: list[Content | str] = [
            look.plain("━" * filled, look.ACCENT),
            look.plain("━" * (_BAR - filled), look.MUTED),
            f" {done / 1e6:,.0f} of {total / 1e6:,.0f} MB",
        ]
        self.update(Content.assemble(look.plain(f"{doing}  "), *(bar if total else [])))
