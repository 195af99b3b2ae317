"""Agents' own files as they were last read and checked, and what was taken from them."""

import json
from collections.abc import Iterable, Sequence

import msgspec

from memtui.records import Job, Relation
from memtui.store.memory.instruction_records import Checks, FileEvidence, InstructionFile
from memtui.store.tables import Tables

Verdicts = dict[tuple[int, int], Relation | None]  # by the digests of two texts, the lower first


class Instructions(Tables):
    def files(self, project_id: int) -> list[InstructionFile]:
        row = self._db.execute("SELECT files FROM instruction_surveys WHERE project_id = ?", (project_id,)).fetchone()
        return msgspec.json.decode(row[0], type=list[InstructionFile]) if row else []

    def save_files(self, project_id: int, files: Sequence[InstructionFile], paths: Sequence[str], stamp: str) -> None:
        """`paths` is every path that was looked at, found or not. `stamp` changes when any of them does."""
        self._db.execute(
            "INSERT INTO instruction_surveys (project_id, paths, stamp, compared, files) VALUES (?1, ?2, ?3, '', ?4)"
            " ON CONFLICT DO UPDATE SET paths = ?2, stamp = ?3, compared = '', files = ?4",
            (project_id, json.dumps(paths), stamp, msgspec.json.encode(files).decode()),
        )

    def looked_at(self, project_id: int) -> tuple[list[str], str]:
        query = "SELECT paths, stamp FROM instruction_surveys WHERE project_id = ?"
        row = self._db.execute(query, (project_id,)).fetchone()
        return (json.loads(row[0]), row[1]) if row else ([], "")

    def checked_state(self, project_id: int) -> str:
        """The state of the memories and the code when the files were last checked; "" if they changed since."""
        query = "SELECT compared FROM instruction_surveys WHERE project_id = ?"
        row = self._db.execute(query, (project_id,)).fetchone()
        return str(row[0]) if row else ""

    def checks(self, project_id: int) -> Checks:
        row = self._db.execute("SELECT checks FROM instruction_surveys WHERE project_id = ?", (project_id,)).fetchone()
        return msgspec.json.decode(row[0], type=Checks) if row else Checks()

    def save_checks(self, project_id: int, checks: Checks, state: str) -> None:
        query = "UPDATE instruction_surveys SET checks = ?, compared = ? WHERE project_id = ?"
        self._db.execute(query, (msgspec.json.encode(checks).decode(), state, project_id))

    def projects_queued(self) -> set[int]:
        """Those whose check is waiting, or has failed and will be retried."""
        query = "SELECT subject FROM tasks WHERE job = ? AND state IN ('pending', 'failed')"
        return {row[0] for row in self._db.execute(query, (Job.INSTRUCTIONS,))}

    def forget_search(self, project_id: int) -> None:
        """Make the next check search the repository, although the code index has not changed."""
        query = "UPDATE instruction_surveys SET checks = json_remove(checks, '$.searched') WHERE project_id = ?"
        self._db.execute(query, (project_id,))

    def agents_working(self, project_id: int, seconds: float) -> list[str]:
        """Those with a session in the project that ended within `seconds` of its latest."""
        query = """
            SELECT DISTINCT agent FROM sessions WHERE project_id = ?1 AND human_turns > 0
                AND ended_at >= (SELECT max(ended_at) FROM sessions WHERE project_id = ?1) - ?2
        """
        return [row[0] for row in self._db.execute(query, (project_id, seconds))]

    def proposals_state(self, project_id: int) -> str:
        """Changes when the project gains a memory, or one of its memories gains a quote."""
        query = """
            SELECT max(id), count(*) FROM memories LEFT JOIN evidence ON memory_id = id
            WHERE project_id = ? OR scope = 'global'
        """
        return str(tuple(self._db.execute(query, (project_id,)).fetchone()))

    def verdicts(self, project_id: int, version: int | None = None) -> Verdicts:
        """With `version`, only those that this version of the comparison gave."""
        query = "SELECT one, other, relation FROM instruction_verdicts WHERE project_id = ?"
        rows = self._db.execute(f"{query} AND weights = coalesce(?, weights)", (project_id, version))
        return {(one, other): Relation(relation) if relation else None for one, other, relation in rows}

    def save_verdicts(self, project_id: int, verdicts: Verdicts, version: int) -> None:
        self._db.execute("DELETE FROM instruction_verdicts WHERE project_id = ?", (project_id,))
        rows = [(project_id, *pair, relation, version) for pair, relation in verdicts.items()]
        self._db.executemany("INSERT INTO instruction_verdicts VALUES (?, ?, ?, ?, ?)", rows)

    def already_loaded(self, project_id: int) -> set[tuple[int, str]]:
        """Memory ids, each with an agent that reads the same in its own files."""
        query = "SELECT memory_id, agent FROM already_loaded WHERE project_id = ?"
        return {(row[0], row[1]) for row in self._db.execute(query, (project_id,))}

    def set_already_loaded(self, project_id: int, loaded: Iterable[tuple[int, str]]) -> None:
        self._db.execute("DELETE FROM already_loaded WHERE project_id = ?", (project_id,))
        self._db.executemany("INSERT INTO already_loaded VALUES (?, ?, ?)", [(*pair, project_id) for pair in loaded])

    def clear_already_loaded(self) -> None:
        self._db.execute("DELETE FROM already_loaded")

    def proposed_notes(self) -> dict[int, int | None]:
        """By key, each note that was ever proposed, with its memory unless that was forgotten."""
        return {row[0]: row[1] for row in self._db.execute("SELECT key, memory_id FROM proposed_notes")}

    def add_proposed_note(self, key: int) -> bool:
        """False if another process has proposed it meanwhile."""
        return self._db.execute("INSERT OR IGNORE INTO proposed_notes (key) VALUES (?)", (key,)).rowcount == 1

    def tie_proposed_note(self, key: int, memory_id: int) -> None:
        self._db.execute("UPDATE proposed_notes SET memory_id = ? WHERE key = ?", (memory_id, key))

    def remove_proposed_note(self, key: int) -> None:
        self._db.execute("DELETE FROM proposed_notes WHERE key = ?", (key,))

    def evidence(self, *, memory_id: int | None = None, skill_id: int | None = None) -> FileEvidence | None:
        """The file and line that a memory or a Skill was taken from."""
        query = "SELECT path, line, quote FROM file_evidence WHERE memory_id = ? OR skill_id = ?"
        row = self._db.execute(query, (memory_id, skill_id)).fetchone()
        return FileEvidence(*row) if row else None

    def add_evidence(
        self, evidence: FileEvidence, *, memory_id: int | None = None, skill_id: int | None = None
    ) -> None:
        row = memory_id, skill_id, evidence.path, evidence.line, evidence.quote
        self._db.execute("INSERT OR REPLACE INTO file_evidence VALUES (?, ?, ?, ?, ?)", row)
