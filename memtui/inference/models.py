"""The models of one process, each loaded when it is first needed."""

import os
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from memtui.config import ModelSettings
from memtui.errors import MemtuiError
from memtui.inference import catalog, integrity, runtime

if TYPE_CHECKING:
    from memtui.inference.decoder import Decoder
    from memtui.inference.encoder import Encoder

_IDLE_SECONDS = 120


class Writer(Protocol):
    def reply(self, messages: Sequence[tuple[str, str]], schema: dict[str, Any]) -> dict[str, Any]:
        """The JSON object that follows these (role, content) messages; empty if it gave none."""


class Models:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._threads = settings.threads or max(1, min(8, (os.cpu_count() or 2) // 2))
        # Every Mac's llama.cpp is built with Metal. Elsewhere, only a user who wants the GPU builds it in.
        self._use_gpu = sys.platform != "darwin" or settings.metal
        self._encoders: dict[Path | None, Encoder] = {}
        self._loading, self._loading_large = threading.Lock(), threading.Lock()
        self._judge: Decoder | None = None
        self._writer: Writer | None = None
        self._judge_used = self._writer_used = 0.0

    @property
    def has_embedder(self) -> bool:
        return integrity.is_ready(catalog.EMBEDDER.path) and runtime.is_ready()

    def embedder(self, adapter: Path | None = None) -> "Encoder":
        with self._loading:
            if adapter not in self._encoders:
                runtime.refuse_unbuilt()
                integrity.refuse_damaged(catalog.EMBEDDER.path)
                if not self.has_embedder:
                    raise MemtuiError("The embedder has not been downloaded. Run `memtui models pull`.")
                from memtui.inference.encoder import Encoder

                self._encoders[adapter] = Encoder(catalog.EMBEDDER.path, self._threads, adapter, use_gpu=self._use_gpu)
            return self._encoders[adapter]

    @property
    def has_judge(self) -> bool:
        return integrity.is_ready(catalog.JUDGE.path) and runtime.is_ready()

    def judge(self, adapter: Path) -> "Decoder":
        self._judge_used = time.monotonic()
        with self._loading_large:
            if self._judge is None:
                integrity.refuse_damaged(catalog.JUDGE.path)
                from memtui.inference.decoder import Decoder

                self._judge = Decoder(catalog.JUDGE.path, self._threads, adapter)
            return self._judge

    def writer_name(self) -> str | None:
        """Tells one writer from another without loading it. None if there is none, or it cannot run yet."""
        if (path := catalog.writer_path(self._settings)) is None or not runtime.is_ready():
            return None
        if not path.is_file():
            raise MemtuiError(f"The writer {path} does not exist. Correct `models.writer` in the settings.")
        return f"{path.name}:{path.stat().st_size}"

    def writer(self) -> Writer:
        self._writer_used = time.monotonic()
        with self._loading_large:
            if self._writer is None:
                if (path := catalog.writer_path(self._settings)) is None:
                    raise MemtuiError("There is no writer. Run `memtui models pull --writer`, or set `models.writer`.")
                integrity.refuse_damaged(path)
                from memtui.inference.writer import LlamaWriter

                self._writer = LlamaWriter(path, self._threads, use_gpu=self._use_gpu)
            return self._writer

    def unload_idle(self) -> None:
        """Free the judge and the writer when they have not been used for a while. Hooks need neither."""
        if time.monotonic() - self._judge_used > _IDLE_SECONDS:
            self._judge = None
        if time.monotonic() - self._writer_used > _IDLE_SECONDS:
            self._writer = None
