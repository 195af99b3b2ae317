"""The models of one process, each loaded when it is first needed."""

import os
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from memtui.config import ModelSettings
from memtui.errors import ModelMissingError
from memtui.inference import catalog

if TYPE_CHECKING:
    from memtui.inference.encoder import Encoder

_WRITER_IDLE_SECONDS = 120


class Writer(Protocol):
    name: str  # changes when the model does

    def reply(self, messages: Sequence[tuple[str, str]], schema: dict[str, Any]) -> dict[str, Any]:
        """The JSON object that follows these (role, content) messages; empty if it gave none."""


class Models:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._threads = settings.threads or max(1, min(8, (os.cpu_count() or 2) // 2))
        self._encoders: dict[Path | None, Encoder] = {}
        self._loading = threading.Lock()
        self._writer: Writer | None = None
        self._writer_used = 0.0

    @property
    def has_embedder(self) -> bool:
        return catalog.EMBEDDER.path.exists()

    def embedder(self, adapter: Path | None = None) -> "Encoder":
        with self._loading:
            if adapter not in self._encoders:
                if not self.has_embedder:
                    raise ModelMissingError("The embedder has not been downloaded. Run `memtui models pull`.")
                from memtui.inference.encoder import Encoder

                self._encoders[adapter] = Encoder(catalog.EMBEDDER.path, self._threads, adapter)
            return self._encoders[adapter]

    def writer(self) -> Writer | None:
        """For one thread only."""
        self._writer_used = time.monotonic()
        if self._writer is None and (path := catalog.writer_path(self._settings)):
            from memtui.inference.writer import LlamaWriter

            self._writer = LlamaWriter(path, self._threads)
        return self._writer

    def unload_idle_writer(self) -> None:
        if time.monotonic() - self._writer_used > _WRITER_IDLE_SECONDS:
            self._writer = None
