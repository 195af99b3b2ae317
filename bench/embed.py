"""The embedder's throughput against llama-cpp-python's defaults, on the same file: python bench/embed.py"""

import time
from collections.abc import Callable

import llama_cpp
import numpy as np
from recall import messages

from memtui.inference import catalog
from memtui.inference.encoder import Encoder

TEXTS = 320
BATCH = 16  # as the sidecar takes them


def cpu_seconds(embed: Callable[[list[str]], object], texts: list[str]) -> float:
    start = time.process_time()
    embed(texts)
    return time.process_time() - start


def measure() -> None:
    """Each has one thread, so that threads which spin while they wait count against neither."""
    texts, ours = messages(TEXTS, 1), Encoder(catalog.EMBEDDER.path, threads=1)
    theirs = llama_cpp.Llama(str(catalog.EMBEDDER.path), embedding=True, n_threads=1, n_threads_batch=1, verbose=False)
    tokens = sum(len(ours.tokens(text)) + 2 for text in texts)
    batches = [texts[first : first + BATCH] for first in range(0, TEXTS, BATCH)]
    costs = [(cpu_seconds(ours.embed, batch), cpu_seconds(theirs.embed, batch)) for batch in batches]
    fast, slow = tokens / np.sum(costs, axis=0)
    agreement = (ours.embed(texts[:BATCH]) * theirs.embed(texts[:BATCH], normalize=True)).sum(axis=1).min()
    print(f"tokens a CPU-second: memtui {fast:,.0f}, defaults {slow:,.0f}: {fast / slow:.1f} times")
    print(f"lowest cosine between the two vectors of a text: {agreement:.4f}")


if __name__ == "__main__":
    measure()
