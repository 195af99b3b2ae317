"""Foresight: while the agent thinks about a task, retrieve what it is likely to ask for."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Generic, TypeVar

from memtui.core import terms
from memtui.inference.vectors import Vectors
from memtui.recall.dates import period_in

DEPTH = 15  # results of each kind that are retrieved, and so the most that an agent can ask for

_NEAR = 0.75  # the cosine at which a predicted query may stand in for a real one
_LIFETIME = 600.0  # seconds; what was said since is not in the results
_MOST_TASKS = 8
_LONGEST_WAIT = 2.0

Found = TypeVar("Found")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Guess(Generic[Found]):
    query: str
    vector: Vectors
    found: Future[Found]


@dataclass
class _Task(Generic[Found]):
    project_id: int
    text: str
    fingerprint: str
    began: float
    guesses: list[_Guess[Found]] = field(default_factory=list)


class Foresight(Generic[Found]):
    """Safe to share between threads.

    A task is the latest prompt of an agent's session. A query does not say which session it comes from, so it is held
    against all of its project's tasks. That is sound, since results depend only on the project and the query.
    """

    def __init__(
        self,
        predict: Callable[[int, str], Iterable[Sequence[str]]],
        retrieve: Callable[[int, str], Found],
        embed: Callable[[Sequence[str]], Vectors],
        *,
        settle: float = 0.3,
    ) -> None:
        """`predict` gives queries in rounds, the quickest first. Work starts `settle` seconds after the last prompt."""
        self._predict, self._retrieve, self._embed, self._settle = predict, retrieve, embed, settle
        self._tasks: dict[str, _Task[Found]] = {}
        self._lock = threading.Lock()
        self._quiet_at = 0.0
        self._predicting, self._retrieving = ThreadPoolExecutor(1, "predict"), ThreadPoolExecutor(1, "retrieve")

    def begin(self, project_id: int, context: str, text: str, fingerprint: str) -> Future[None]:
        """Returns at once. The future is done when all has been predicted and queued."""
        task = _Task[Found](project_id, text, fingerprint, time.monotonic())
        with self._lock:
            self._quiet_at = task.began + self._settle
            self._tasks.pop(context, None)
            self._tasks = dict([*self._tasks.items(), (context, task)][-_MOST_TASKS:])
        return self._predicting.submit(self._foresee, task)

    def take(self, project_id: int, query: str, fingerprint: str) -> Found | None:
        """What was retrieved for a query like this one, waiting if it is under way. With None, search as usual."""
        if guess := self._match(project_id, query, fingerprint):
            with suppress(Exception):  # it failed, or it is stuck: a normal search will tell which
                return guess.found.result(_LONGEST_WAIT)
        return None

    def _match(self, project_id: int, query: str, fingerprint: str) -> _Guess[Found] | None:
        """A guess must have every word of the query: "Stripe webhooks" is near "PayPal webhooks", but no answer."""
        with self._lock:
            oldest = time.monotonic() - _LIFETIME
            self._tasks = {
                key: t for key, t in self._tasks.items() if t.fingerprint == fingerprint and t.began > oldest
            }
            guesses = [g for task in self._tasks.values() if task.project_id == project_id for g in task.guesses]
        now, words = datetime.now(), _words(query)
        fitting = [g for g in guesses if words <= _words(g.query) and period_in(g.query, now) == period_in(query, now)]
        if not words or not fitting:
            return None
        if same := [guess for guess in fitting if _words(guess.query) == words]:
            return same[-1]
        vector = self._embed([query])[0]
        best = max(fitting, key=lambda guess: float(guess.vector @ vector))
        return best if best.vector @ vector >= _NEAR else None

    def _foresee(self, task: _Task[Found]) -> None:
        while (pause := self._quiet_at - time.monotonic()) > 0:  # a hook that is waiting needs the embedder more
            time.sleep(pause)
        try:
            for queries in self._predict(task.project_id, task.text) if self._is_live(task) else ():
                known = {guess.query for guess in task.guesses}
                new = [query for query in dict.fromkeys(queries) if query not in known]
                for query, vector in zip(new, self._embed(new), strict=True):
                    found = self._retrieving.submit(self._retrieve, task.project_id, query)
                    task.guesses.append(_Guess(query, vector, found))
                if not self._is_live(task):
                    break
        except Exception as error:  # every query can still be answered without
            _log.warning("Foresight failed: %r", error)

    def _is_live(self, task: _Task[Found]) -> bool:
        with self._lock:
            return any(each is task for each in self._tasks.values())


def _words(query: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in terms.words(query))
