"""The vectors of turns: made in the background, and held in memory for searching."""

import threading
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from memtui.inference.catalog import DIMENSIONS
from memtui.inference.models import Models
from memtui.inference.vectors import Vectors, from_blobs, to_blob
from memtui.records import Task
from memtui.store import Store

_EMBEDDED = 600  # characters: a message's opening says what it is about, and keywords still reach the rest

Numbers = NDArray[np.int64]


def embed_turns(store: Store, models: Models, tasks: list[Task]) -> None:
    turns = store.turns.many([task.subject for task in tasks])
    vectors = models.embedder().embed([turn.text[:_EMBEDDED] for turn in turns])
    with store.transaction():
        store.vectors.save(zip(turns, map(to_blob, vectors), strict=True))
        for task in tasks:
            store.tasks.finish(task)


@dataclass(frozen=True)
class Snapshot:
    """Arrays with one entry for each embedded turn, ordered by session and then as they were said."""

    turns: Numbers
    sessions: Numbers
    times: Numbers
    lengths: Numbers
    _rows: Numbers  # of `_vectors`, which are too large to sort
    _vectors: Vectors

    def cosines(self, vector: Vectors) -> Vectors:
        return (self._vectors @ vector)[self._rows]


class TurnIndex:
    """Of one project, or with None of all. It reads only what is new, and may be shared between threads."""

    def __init__(self, project_id: int | None = None) -> None:
        self._project_id = project_id
        self._vectors = np.zeros((0, DIMENSIONS), np.float32)
        self._facts = np.zeros((0, 5), np.int64)
        self._snapshot: Snapshot | None = None
        self._lock = threading.Lock()

    def current(self, store: Store) -> Snapshot:
        with self._lock:
            for rows in store.vectors.since(int(self._facts[-1, 0]) if len(self._facts) else 0, self._project_id):
                start, end = len(self._facts), len(self._facts) + len(rows)
                if end > len(self._vectors):  # pages of the spare half take no memory until they are written
                    self._vectors, full = np.empty((2 * end, DIMENSIONS), np.float32), self._vectors
                    self._vectors[:start] = full[:start]
                self._vectors[start:end] = from_blobs(row[5] for row in rows)
                self._facts = np.concatenate([self._facts, np.array([row[:5] for row in rows], np.int64)])
                self._snapshot = None
            if self._snapshot is None:
                order = np.lexsort((self._facts[:, 1], self._facts[:, 2]))
                _, turns, sessions, times, lengths = self._facts[order].T.copy()
                self._snapshot = Snapshot(turns, sessions, times, lengths, order, self._vectors[: len(order)])
            return self._snapshot
