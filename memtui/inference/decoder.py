"""A language model in llama.cpp that is read, not sampled: it gives its last state for each token."""

import threading
import weakref
from collections.abc import Iterator, Sequence
from pathlib import Path

import llama_cpp
import numpy as np

from memtui.errors import MemtuiError
from memtui.inference.llama import free, load
from memtui.inference.vectors import Vectors

LONGEST = 96  # tokens


class Decoder:
    """Safe to share between threads."""

    def __init__(self, path: Path, threads: int, adapter: Path) -> None:
        if not adapter.is_file():  # llama.cpp would crash the process
            raise MemtuiError(f"{adapter} is missing. Install memtui again.")
        self._llama = load(path, adapter, threads, LONGEST)
        self._batch = llama_cpp.llama_batch_init(LONGEST, 0, 1)
        self._lock = threading.Lock()
        weakref.finalize(self, free, self._llama, self._batch, self._lock)

    def tokens(self, text: str) -> list[int]:
        """Control tokens in `text` stay text."""
        with self._lock:
            return self._llama.tokenize(text.encode(errors="replace"), add_bos=False, special=False)

    def states(self, sequences: Sequence[list[int]]) -> Iterator[Vectors]:
        """For each sequence, a vector for each of its tokens."""
        for tokens in sequences:
            yield self._run(tokens[:LONGEST])

    def _run(self, tokens: list[int]) -> Vectors:
        with self._lock:
            batch, context = self._batch, self._llama.ctx
            for index, token in enumerate(tokens):
                batch.token[index], batch.pos[index], batch.logits[index] = token, index, True
                batch.n_seq_id[index], batch.seq_id[index][0] = 1, 0
            batch.n_tokens = len(tokens)
            llama_cpp.llama_memory_clear(llama_cpp.llama_get_memory(context), False)
            if code := llama_cpp.llama_decode(context, batch):
                raise MemtuiError(f"The judge failed with code {code}. Free some memory and try again.")
            shape = (len(tokens), self._llama.n_embd())
            return np.ctypeslib.as_array(llama_cpp.llama_get_embeddings(context), shape).copy()
