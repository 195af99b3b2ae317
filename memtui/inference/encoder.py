"""The embedder in llama.cpp, plain or with an adapter."""

import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import llama_cpp
import numpy as np

from memtui.errors import MemtuiError
from memtui.inference.llama import free, load
from memtui.inference.vectors import Vectors, normalised

LONGEST = 256  # tokens; the model was trained on no more

# Texts in one batch attend to each other before they are masked, so the cost of a batch grows with its square.
_BATCH_TOKENS = 128
_MOST_CHARACTERS = LONGEST * 12

_known: ContextVar[dict[tuple["Encoder", tuple[str, ...], int], Vectors]] = ContextVar("known")


@contextmanager
def embedding_once() -> Iterator[None]:
    """Within it, this thread's searches for one query share its vector."""
    token = _known.set({})
    try:
        yield
    finally:
        _known.reset(token)


class Encoder:
    """Safe to share between threads."""

    def __init__(self, path: Path, threads: int, adapter: Path | None = None, *, use_gpu: bool = False) -> None:
        no_pooling = {"bert.pooling_type": llama_cpp.LLAMA_POOLING_TYPE_NONE}
        self._llama = load(path, adapter, threads, LONGEST, kv_overrides=no_pooling, n_gpu_layers=-1 if use_gpu else 0)
        self._first, self._last = self._llama.tokenize(b"")
        self._batch = llama_cpp.llama_batch_init(LONGEST, 0, 1)
        self._width = self._llama.n_embd()
        self._lock = threading.Lock()
        weakref.finalize(self, free, self._llama, self._batch, self._lock)

    def embed(self, texts: Sequence[str], most_tokens: int = LONGEST) -> Vectors:
        """One unit vector for each text, from its first `most_tokens` tokens."""
        known, key = _known.get({}), (self, tuple(texts), most_tokens)
        if key in known:
            return known[key]
        vectors = np.zeros((len(texts), self._width), np.float32)
        for number, states in enumerate(self.states([self.tokens(text)[:most_tokens] for text in texts])):
            vectors[number] = states.mean(axis=0)
        return known.setdefault(key, normalised(vectors))

    def tokens(self, text: str) -> list[int]:
        data = text[:_MOST_CHARACTERS].encode(errors="replace")
        with self._lock:
            return self._llama.tokenize(data, add_bos=False)[: LONGEST - 2]

    def states(self, sequences: Sequence[list[int]]) -> Iterator[Vectors]:
        """For each sequence, a vector for the opening mark, for each of its tokens and for the closing mark."""
        batch: list[list[int]] = []
        for tokens in sequences:
            marked = [self._first, *tokens[: LONGEST - 2], self._last]
            if batch and sum(map(len, batch)) + len(marked) > _BATCH_TOKENS:
                yield from self._run(batch)
                batch = []
            batch.append(marked)
        if batch:
            yield from self._run(batch)

    def _run(self, sequences: list[list[int]]) -> list[Vectors]:
        """`Llama.embed` would do, but it builds Python lists of every float."""
        with self._lock:
            batch, count = self._batch, 0
            token, position, owners, owner, wanted = batch.token, batch.pos, batch.n_seq_id, batch.seq_id, batch.logits
            for number, tokens in enumerate(sequences):
                for index, value in enumerate(tokens):
                    token[count], position[count], owners[count], wanted[count] = value, index, 1, True
                    owner[count][0] = number
                    count += 1
            batch.n_tokens = count
            if code := llama_cpp.llama_encode(self._llama.ctx, batch):
                raise MemtuiError(f"The embedder failed with code {code}. Free some memory and try again.")
            shape = (count, self._width)
            states = np.ctypeslib.as_array(llama_cpp.llama_get_embeddings(self._llama.ctx), shape).copy()
        return np.split(states, np.cumsum([len(tokens) for tokens in sequences[:-1]], dtype=int))
