"""Vectors in memory, and as the blobs that the store keeps."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from memtui.inference.catalog import DIMENSIONS

Vectors = NDArray[np.float32]


def normalised(vectors: Vectors) -> Vectors:
    unit: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return unit


def to_blob(vector: Vectors) -> bytes:
    return vector.astype("<f2").tobytes()


def from_blobs(blobs: Iterable[bytes]) -> Vectors:
    return np.frombuffer(b"".join(blobs), "<f2").reshape(-1, DIMENSIONS).astype(np.float32)
