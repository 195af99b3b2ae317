"""The vectors of memories and other short texts, each worked out once."""

from collections.abc import Sequence

from memtui.inference.models import Models
from memtui.inference.vectors import Vectors, from_blobs, to_blob
from memtui.store import Store


def vectors_of(store: Store, models: Models, texts: Sequence[str]) -> Vectors:
    """Call it outside a transaction: it may have to run the model."""
    blobs = store.wordings.vectors(texts)
    if missing := [text for text in dict.fromkeys(texts) if text not in blobs]:
        fresh = dict(zip(missing, map(to_blob, models.embedder().embed(missing)), strict=True))
        with store.transaction():
            store.wordings.save_vectors(fresh)
        blobs |= fresh
    return from_blobs(blobs[text] for text in texts)
