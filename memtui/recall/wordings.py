"""The vectors of memories and other short texts, each worked out once."""

import zlib
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from memtui.inference.models import Models
from memtui.inference.vectors import Vectors, from_blobs, to_blob
from memtui.store import Store


def vectors_of(store: Store, models: Models, texts: Sequence[str], adapter: Path | None = None) -> Vectors:
    """Call it outside a transaction: it may have to run the model."""
    return cached_vectors(store, texts, adapter, lambda missing: models.embedder(adapter).embed(missing))


def cached_vectors(
    store: Store, texts: Sequence[str], adapter: Path | None, compute: Callable[[list[str]], Vectors]
) -> Vectors:
    """What `compute` gives for each text. `adapter` names the weights that it uses."""
    space = _space(adapter)
    blobs = store.wordings.vectors(texts, space)
    if missing := [text for text in dict.fromkeys(texts) if text not in blobs]:
        fresh = dict(zip(missing, map(to_blob, compute(missing)), strict=True))
        with store.transaction():
            store.wordings.save_vectors(fresh, space)
        blobs |= fresh
    vectors = from_blobs(blobs[text] for text in texts)
    return vectors.reshape(len(texts), -1) if texts else vectors


@cache
def _space(adapter: Path | None) -> str:
    """Retrained weights must not meet vectors made with the old ones."""
    return f"{zlib.crc32(adapter.read_bytes()):x}" if adapter else ""
