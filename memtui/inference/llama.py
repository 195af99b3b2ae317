"""Loading and freeing a model whose states are read: the embedder and the judge."""

import threading
from pathlib import Path
from typing import Any

import llama_cpp

from memtui.errors import MemtuiError


def load(path: Path, adapter: Path | None, threads: int, longest: int, **options: Any) -> llama_cpp.Llama:
    """`longest` is the most tokens that it reads at once."""
    try:
        return llama_cpp.Llama(
            str(path), lora_path=str(adapter) if adapter else None, embedding=True,
            n_ctx=longest, n_batch=longest, n_ubatch=longest, n_threads=threads, n_threads_batch=threads,
            flash_attn=True, verbose=False, **options,
        )  # fmt: skip
    except (ValueError, RuntimeError) as error:
        raise MemtuiError(f"{path} cannot be loaded. Delete it and run `memtui models pull`.") from error


def free(llama: llama_cpp.Llama, batch: llama_cpp.llama_batch, lock: threading.Lock) -> None:
    """Left to the garbage collector, a model may be freed before its adapter, which crashes the process."""
    lock.acquire()  # never released, so that a daemon thread cannot use the freed model at exit
    llama_cpp.llama_batch_free(batch)
    llama.close()
