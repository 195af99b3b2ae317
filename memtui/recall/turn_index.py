"""The vectors of turns: made in the background, and held in memory for searching."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from memtui.inference.catalog import DIMENSIONS
from memtui.inference.models import Models
from memtui.inference.vectors import Vectors, from_blobs, to_blob
from memtui.recall.gist import MOST_TOKENS, gist
from memtui.records import Task
from memtui.store import Store

# Reading 100,000 whole vectors takes longer than all the rest of a search, so a long history is scanned by sketches.
_LONG_HISTORY = 20_000
_AXES = 96
_SAMPLE = 8_000
_EXACT = 2_000

Numbers = NDArray[np.int64]


def embed_turns(store: Store, models: Models, tasks: list[Task]) -> None:
    turns = store.turns.many([task.subject for task in tasks])
    vectors = models.embedder().embed([gist(turn.text) for turn in turns], MOST_TOKENS)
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
    _rows: Numbers  # of the vectors and sketches, which are too large to sort
    _vectors: Vectors
    _axes: Vectors | None  # a vector's sketch is its projection on these
    _sketches: Vectors
    _narrowed: dict[tuple[int, ...], "Snapshot"] = field(default_factory=dict, init=False)

    @cached_property
    def starts(self) -> Numbers:
        """Where each session begins."""
        return np.flatnonzero(np.diff(self.sessions, prepend=-1))

    @cached_property
    def _by_id(self) -> Numbers:
        return np.argsort(self.turns, kind="stable")

    def within(self, session_ids: tuple[int, ...]) -> "Snapshot":
        if session_ids not in self._narrowed:
            inside = np.isin(self.sessions, session_ids)
            turns, sessions, times, lengths, rows = (
                each[inside] for each in (self.turns, self.sessions, self.times, self.lengths, self._rows)
            )
            shared = self._vectors, self._axes, self._sketches
            self._narrowed[session_ids] = Snapshot(turns, sessions, times, lengths, rows, *shared)
        return self._narrowed[session_ids]

    def places_of(self, turn_ids: Sequence[int]) -> Numbers:
        """Where those of these turns are that are here."""
        wanted = np.array(turn_ids, np.int64)
        places = self._by_id[np.searchsorted(self.turns, wanted, sorter=self._by_id) % len(self.turns)]
        return np.compress(self.turns[places] == wanted, places)

    def vectors_at(self, places: Numbers) -> Vectors:
        return self._vectors[self._rows[places]]

    def cosines(self, vector: Vectors, wanted: Numbers) -> Vectors:
        """In a long history they are exact only for the nearest turns and at the `wanted` places."""
        # Not `@`: BLAS would start threads, which doubles the time when another program wants a core.
        if self._axes is None:
            return np.asarray(np.vecdot(self._vectors, vector)[self._rows], np.float32)
        cosines: Vectors = np.vecdot(self._sketches, np.vecdot(self._axes.T, vector))[self._rows]
        nearest = np.argpartition(cosines, -min(_EXACT, len(cosines)))[-_EXACT:]
        places = np.concatenate([nearest, wanted])
        cosines[places] = np.vecdot(self._vectors[self._rows[places]], vector)
        return cosines


class TurnIndex:
    """Of one project, or with None of all. It reads only what is new, and may be shared between threads."""

    def __init__(self, project_id: int | None = None, *, sketch_from: int = _LONG_HISTORY) -> None:
        self._project_id, self._sketch_from = project_id, sketch_from
        self._lock = threading.Lock()
        self._begin("")

    def _begin(self, reset_id: str) -> None:
        self._reset_id = reset_id
        self._vectors = self._sketches = np.zeros((0, DIMENSIONS), np.float32)
        self._axes: Vectors | None = None
        self._sketched = 0
        self._facts = np.zeros((0, 5), np.int64)
        self._snapshot: Snapshot | None = None

    def current(self, store: Store) -> Snapshot:
        with self._lock:
            if (reset_id := store.reset_id()) != self._reset_id:
                self._begin(reset_id)
            for rows in store.vectors.since(int(self._facts[-1, 0]) if len(self._facts) else 0, self._project_id):
                start, end = len(self._facts), len(self._facts) + len(rows)
                if end > len(self._vectors):  # pages of the spare half take no memory until they are written
                    self._vectors, full = np.empty((2 * end, DIMENSIONS), np.float32), self._vectors
                    self._vectors[:start], self._axes = full[:start], None
                self._vectors[start:end] = from_blobs(row[5] for row in rows)
                self._facts = np.concatenate([self._facts, np.array([row[:5] for row in rows], np.int64)])
                self._snapshot = None
            if self._snapshot is None:
                count, order = len(self._facts), np.lexsort((self._facts[:, 1], self._facts[:, 2]))
                if count >= self._sketch_from:
                    self._sketch(count)
                turns, sessions, times, lengths = (column[order] for column in self._facts.T[1:])
                shared = self._vectors[:count], self._axes, self._sketches[:count]
                self._snapshot = Snapshot(turns, sessions, times, lengths, order, *shared)
            return self._snapshot

    def _sketch(self, count: int) -> None:
        """The axes are the principal ones, found again each time that the history has doubled."""
        if self._axes is None:
            sample = self._vectors[: count : 1 + count // _SAMPLE]
            self._axes = np.linalg.eigh(sample.T @ sample)[1][:, -_AXES:].astype(np.float32)
            self._sketches, self._sketched = np.empty((len(self._vectors), _AXES), np.float32), 0
        self._sketches[self._sketched : count] = self._vectors[self._sketched : count] @ self._axes
        self._sketched = count
