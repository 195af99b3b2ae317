"""What agents' own memory files hold."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import msgspec

from memtui.records import Procedure, Relation
from memtui.store.tables import Tables

Verdicts = dict[tuple[int, int], Relation | None]  # by the digests of two texts, the lower first


@dataclass(frozen=True, slots=True)
class Statement:
    line: int
    last_line: int
    text: str  # with the words that lead up to its list, so that it stands alone
    quote: str
    heading: str = ""
    is_prose: bool = True  # not code, and not a table's row
    ours: bool = False  # in a block or a Skill that memtui exported


@dataclass(frozen=True, slots=True)
class Load:
    """When one agent loads one file, and how much of it."""

    condition: str = ""  # empty if it is loaded whenever a session starts
    cap: str = ""  # the limit that the file exceeds,
    lines: int = 0  # and how many of its lines are within it

    def cuts(self, statement: Statement) -> bool:
        return bool(self.cap) and statement.last_line > self.lines


@dataclass(slots=True)
class InstructionFile:
    path: str
    is_global: bool = False
    modified: float = 0
    statements: list[Statement] = field(default_factory=list)
    loads: dict[str, Load] = field(default_factory=dict)  # by agent
    skill: Procedure | None = None  # for a SKILL.md, whose one statement is its description
    problem: str = ""  # why it was set aside

    def loading_at_start(self, statement: Statement) -> list[str]:
        return [agent for agent, load in self.loads.items() if not load.condition and not load.cuts(statement)]

    def cutting(self, statement: Statement) -> list[str]:
        return [agent for agent, load in self.loads.items() if load.cuts(statement)]


@dataclass(frozen=True, slots=True)
class FileEvidence:
    path: str
    line: int
    quote: str


class Instructions(Tables):
    def files(self, project_id: int) -> list[InstructionFile]:
        row = self._db.execute("SELECT files FROM instruction_surveys WHERE project_id = ?", (project_id,)).fetchone()
        return msgspec.json.decode(row[0], type=list[InstructionFile]) if row else []

    def save_files(self, project_id: int, files: Sequence[InstructionFile], paths: Sequence[str], stamp: str) -> None:
        """`paths` is all that was looked at, found or not, and `stamp` the state that it was in."""
        self._db.execute(
            "INSERT OR REPLACE INTO instruction_surveys VALUES (?, ?, ?, '', ?)",
            (project_id, json.dumps(paths), stamp, msgspec.json.encode(files).decode()),
        )

    def looked_at(self, project_id: int) -> tuple[list[str], str]:
        query = "SELECT paths, stamp FROM instruction_surveys WHERE project_id = ?"
        row = self._db.execute(query, (project_id,)).fetchone()
        return (json.loads(row[0]), row[1]) if row else ([], "")

    def compared(self, project_id: int) -> str:
        """The state of memory with which the files were last compared."""
        query = "SELECT compared FROM instruction_surveys WHERE project_id = ?"
        row = self._db.execute(query, (project_id,)).fetchone()
        return str(row[0]) if row else ""

    def set_compared(self, project_id: int, state: str) -> None:
        self._db.execute("UPDATE instruction_surveys SET compared = ? WHERE project_id = ?", (state, project_id))

    def verdicts(self, project_id: int, weights: int | None = None) -> Verdicts:
        """With `weights`, only those that this version of the model gave."""
        query = "SELECT one, other, relation FROM instruction_verdicts WHERE project_id = ?"
        rows = self._db.execute(f"{query} AND weights = coalesce(?, weights)", (project_id, weights))
        return {(one, other): Relation(relation) if relation else None for one, other, relation in rows}

    def save_verdicts(self, project_id: int, verdicts: Verdicts, weights: int) -> None:
        self._db.execute("DELETE FROM instruction_verdicts WHERE project_id = ?", (project_id,))
        rows = [(project_id, *pair, relation, weights) for pair, relation in verdicts.items()]
        self._db.executemany("INSERT INTO instruction_verdicts VALUES (?, ?, ?, ?, ?)", rows)

    def already_loaded(self, project_id: int) -> set[tuple[int, str]]:
        """Memory ids, each with an agent that reads the same in its own files."""
        query = "SELECT memory_id, agent FROM already_loaded WHERE project_id = ?"
        return {(row[0], row[1]) for row in self._db.execute(query, (project_id,))}

    def set_already_loaded(self, project_id: int, loaded: Iterable[tuple[int, str]]) -> None:
        self._db.execute("DELETE FROM already_loaded WHERE project_id = ?", (project_id,))
        self._db.executemany("INSERT INTO already_loaded VALUES (?, ?, ?)", [(*pair, project_id) for pair in loaded])

    def evidence(self, *, memory_id: int | None = None, skill_id: int | None = None) -> FileEvidence | None:
        """Where a memory or a Skill stood when it was adopted."""
        query = "SELECT path, line, quote FROM file_evidence WHERE memory_id = ? OR skill_id = ?"
        row = self._db.execute(query, (memory_id, skill_id)).fetchone()
        return FileEvidence(*row) if row else None

    def add_evidence(
        self, evidence: FileEvidence, *, memory_id: int | None = None, skill_id: int | None = None
    ) -> None:
        row = memory_id, skill_id, evidence.path, evidence.line, evidence.quote
        self._db.execute("INSERT OR REPLACE INTO file_evidence VALUES (?, ?, ?, ?, ?)", row)
