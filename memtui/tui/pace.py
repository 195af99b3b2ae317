"""How far the sidecar's present work has come, and how long the rest will take."""

import time
from collections import deque

from memtui.records import Job
from memtui.sidecar.jobs import WORK
from memtui.sidecar.status import Standing

_REMEMBERED = 60  # looks at it, one a second
_SHORTEST_SAMPLE = 3  # seconds
_WEIGHTS = (0.1, 0.6, 0.3)  # roughly how the time is shared by reading logs, proposing and indexing


class Pace:
    def __init__(self) -> None:
        self.doing, self.left = "", 0
        self.share = 0.0  # of all the work since the app opened. It only grows
        self._most = [0] * len(_WEIGHTS)
        self._stage = ""
        self._seen: deque[tuple[float, int]] = deque(maxlen=_REMEMBERED)

    def note(self, now: Standing, at: float | None = None) -> None:
        """Small jobs come and go between the steps of a long one, so the stage is the first with much to do."""
        stages = {"reading logs": now.unread_logs} | {w.doing: now.tasks.get(job, 0) for job, w in WORK.items()}
        lasting = (name for name, left in stages.items() if left > 50 or (left and name == self._stage))
        stage = next(lasting, now.doing) if now.doing and not now.paused else ""
        if stage != self._stage:
            self._stage = stage
            self._seen.clear()
        self.doing, self.left = stage, stages.get(stage, 0)
        if now.watching:
            self._advance(now)
        self._seen.append((time.monotonic() if at is None else at, self.left))

    @property
    def time_left(self) -> str:
        """ "" until there is something to go by."""
        (start, then), (end, left) = (self._seen[0], self._seen[-1]) if self._seen else ((0.0, 0), (0.0, 0))
        if end - start < _SHORTEST_SAMPLE or left >= then:
            return ""
        seconds = left * (end - start) / (then - left)
        if seconds < 55:
            return f"{max(5, round(seconds / 5) * 5)} s left"
        return f"{round(seconds / 60)} min left" if seconds < 5400 else f"{round(seconds / 3600)} h left"

    def _advance(self, now: Standing) -> None:
        indexing = now.tasks.get(Job.EMBED, 0)
        lefts = (now.unread_logs, sum(now.tasks.values()) - indexing, indexing)
        self._most = [max(pair) for pair in zip(self._most, lefts, strict=True)]
        if any(self._most):
            undone = [left / max(1, most) for left, most in zip(lefts, self._most, strict=True)]
            if now.unread_logs:  # they will queue work of the other kinds
                undone[1:] = 1, 1
            share_left = sum(weight * part for weight, part in zip(_WEIGHTS, undone, strict=True))
            self.share = max(self.share, 1 - share_left)
