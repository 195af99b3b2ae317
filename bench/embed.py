"""The embedder's throughput against llama-cpp-python's defaults, on the same model: python bench/embed.py [F16.gguf]

By default both read memtui's own GGUF. With a file, the defaults read that one.
"""

import sys
import time
from collections.abc import Callable

import llama_cpp
import numpy as np
from recall import messages

from memtui.inference import catalog
from memtui.inference.encoder import Encoder

TEXTS = 128
BATCH = 16  # as the sidecar takes them
ROUNDS = 3


def cpu_seconds(embed: Callable[[list[str]], object], texts: list[str]) -> float:
    start = time.process_time()
    for first in range(0, len(texts), BATCH):
        embed(texts[first : first + BATCH])
    return time.process_time() - start


def measure(baseline: str) -> None:
    """Each has one thread, so that threads which spin while they wait count against neither."""
    texts, ours = messages(TEXTS, 1), Encoder(catalog.EMBEDDER.path, threads=1)
    theirs = llama_cpp.Llama(baseline, embedding=True, n_threads=1, n_threads_batch=1, verbose=False)
    tokens = sum(len(ours.tokens(text)) + 2 for text in texts)
    rounds = [(cpu_seconds(ours.embed, texts), cpu_seconds(theirs.embed, texts)) for _ in range(ROUNDS)]
    fast, slow = tokens / np.median(rounds, axis=0)
    agreement = (ours.embed(texts[:BATCH]) * theirs.embed(texts[:BATCH], normalize=True)).sum(axis=1).min()
    print(f"tokens a CPU-second: memtui {fast:,.0f}, defaults {slow:,.0f}: {fast / slow:.1f} times")
    print(f"lowest cosine between the two vectors of a text: {agreement:.4f}")


if __name__ == "__main__":
    measure(sys.argv[1] if sys.argv[1:] else str(catalog.EMBEDDER.path))
