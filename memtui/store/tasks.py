"""The queue of background work. A task is finished in the transaction that stores its result."""

import json
import time

from memtui.records import Job, Role, Task, TaskState
from memtui.store.tables import Tables

_COLUMNS = "job, subject, round, attempts, error"
_TURN_JOBS = {
    Job.PROPOSE: (Role.HUMAN, Role.ASIDE, Role.ANSWER),
    Job.EMBED: (Role.HUMAN, Role.ASIDE, Role.AGENT, Role.SUMMARY),  # tool calls are found by their words
}
_FIRST_RETRY_SECONDS = 30
_LONGEST_RETRY_SECONDS = 6 * 3600


class Tasks(Tables):
    def queue(self, job: str, subject: int, rank: float | None = None) -> None:
        """Ask for the work, again if it was done before. The highest rank, by default the time now, goes first."""
        self._db.execute(
            "INSERT INTO tasks (job, subject, rank) VALUES (?, ?, ?) ON CONFLICT DO UPDATE"
            " SET state = 'pending', rank = excluded.rank, round = round + 1, attempts = 0, error = ''",
            (job, subject, time.time() if rank is None else rank),
        )

    def follow_up(self, session_id: int, after: int) -> None:
        """Queue all that follows from a session's growth: its turns with an id above `after`, the last said first."""
        for job, roles in _TURN_JOBS.items():
            self._db.execute(
                "INSERT OR IGNORE INTO tasks (job, subject, rank) SELECT ?, id, at FROM turns"
                " WHERE id > ? AND NOT delegated AND role IN (SELECT value FROM json_each(?))",
                (job, after, json.dumps(roles)),
            )
        ended_at = self._db.execute("SELECT ended_at FROM sessions WHERE id = ?", (session_id,)).fetchone()[0]
        self.queue(Job.DIGEST, session_id, min(ended_at, time.time()))

    def due(self, job: str, limit: int, ranked_below: float) -> list[Task]:
        """The next batch of tasks. A failed task is retried alone, so that it cannot fail a whole batch again."""
        query = f"SELECT {_COLUMNS} FROM tasks WHERE job = ? AND state = ? AND {{}} <= ? ORDER BY rank DESC LIMIT ?"
        rows = (
            self._db.execute(query.format("rank"), (job, TaskState.PENDING, ranked_below, limit)).fetchall()
            or self._db.execute(query.format("retry_at"), (job, TaskState.FAILED, time.time(), 1)).fetchall()
        )
        return [Task(*row) for row in rows]

    def waiting_for(self, job: str, subject: int) -> list[Task]:
        """That one task, as a batch, if it is pending."""
        query = f"SELECT {_COLUMNS} FROM tasks WHERE job = ? AND subject = ? AND state = 'pending'"
        return [Task(*row) for row in self._db.execute(query, (job, subject))]

    def finish(self, task: Task, *, found: bool = True) -> bool:
        """Mark the task done. False if it was finished or requeued meanwhile: the result must then be dropped."""
        cursor = self._db.execute(
            "UPDATE tasks SET state = ?, error = '' WHERE job = ? AND subject = ? AND round = ?"
            " AND state IN ('pending', 'failed')",
            (TaskState.DONE if found else TaskState.EMPTY, task.job, task.subject, task.round),
        )
        return cursor.rowcount == 1

    def fail(self, task: Task, error: str) -> None:
        wait = min(_FIRST_RETRY_SECONDS * 4 ** min(task.attempts, 10), _LONGEST_RETRY_SECONDS)
        self._db.execute(
            "UPDATE tasks SET state = 'failed', error = ?, attempts = attempts + 1, retry_at = ?"
            " WHERE job = ? AND subject = ? AND round = ? AND state IN ('pending', 'failed')",
            (error, time.time() + wait, task.job, task.subject, task.round),
        )

    def retry_failed(self) -> None:
        self._db.execute("UPDATE tasks SET retry_at = 0 WHERE state = 'failed'")

    def failed(self) -> list[Task]:
        return [Task(*row) for row in self._db.execute(f"SELECT {_COLUMNS} FROM tasks WHERE state = 'failed'")]

    def backlog(self) -> dict[str, int]:
        """By job, the tasks that are waiting or have failed."""
        query = "SELECT job, count(*) FROM tasks WHERE state IN ('pending', 'failed') GROUP BY job"
        return {row[0]: row[1] for row in self._db.execute(query)}
