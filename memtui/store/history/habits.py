"""What a project's sessions show when taken together: the commands run, the files edited, the things asked again."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import astuple

from memtui.core import terms
from memtui.records import Purpose, Step
from memtui.store.tables import Tables

_COLUMNS = "turn_id, session_id, episode, at, text, signature, purpose, failed"
_OF_PROJECT = "session_id IN (SELECT id FROM sessions WHERE :project IS NULL OR project_id = :project)"


class Habits(Tables):
    def add_steps(self, steps: Sequence[Step]) -> None:
        self._db.executemany(f"INSERT INTO steps ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", map(astuple, steps))

    def steps(self, project_id: int | None, limit: int) -> list[Step]:
        """The latest shell steps, in the order they ran, without those of forgotten Skills."""
        query = (
            f"SELECT {_COLUMNS} FROM steps WHERE {_OF_PROJECT}"
            " AND turn_id NOT IN (SELECT id FROM turns WHERE key IN forgotten_calls)"
            " ORDER BY at DESC, id DESC LIMIT :limit"
        )
        rows = self._db.execute(query, {"project": project_id, "limit": limit}).fetchall()
        return [Step(r[0], r[1], r[2], r[3], r[4], r[5], Purpose(r[6]), bool(r[7])) for r in reversed(rows)]

    def files_edited_after(self, turn_ids: Collection[int]) -> Counter[str]:
        """What was edited between each of these turns and the user's next prompt."""
        rows = self._db.execute(
            """
            SELECT edit.files FROM turns AS said JOIN turns AS edit ON edit.session_id = said.session_id
            WHERE said.id IN (SELECT value FROM json_each(?)) AND edit.action = 'edit' AND edit.files != ''
                AND edit.id > said.id AND edit.id < coalesce(
                    (SELECT min(id) FROM turns
                     WHERE session_id = said.session_id AND id > said.id + 1 AND role = 'human'),
                    1 << 62
                )
            """,
            (json.dumps(list(turn_ids)),),
        )
        return Counter(path for row in rows for path in row[0].split("\n"))

    def prompts_like(self, text: str, project_id: int, limit: int) -> list[int]:
        return self._search(terms.match_any(text), project_id, ("human", "aside"), "rank", limit)

    def messages_naming(self, name: str, project_id: int, limit: int) -> list[int]:
        """The latest messages with these words in a row."""
        phrase = _phrase(name)
        query = phrase if name.isascii() else f"{phrase} OR {terms.match_any(name) or phrase}"
        return self._search(query, project_id, ("human", "aside", "agent"), "at DESC", limit)

    def sessions_naming(self, name: str, project_id: int) -> int:
        """In how many sessions the user typed these words in a row."""
        row = self._db.execute(
            "SELECT count(DISTINCT session_id) FROM turns_fts JOIN turns ON turns.id = turns_fts.rowid"
            f" WHERE turns_fts MATCH :query AND role IN ('human', 'aside') AND NOT delegated AND {_OF_PROJECT}",
            {"query": _phrase(name), "project": project_id},
        ).fetchone()
        return int(row[0])

    def _search(self, query: str, project_id: int, roles: Sequence[str], order: str, limit: int) -> list[int]:
        if not query:
            return []
        rows = self._db.execute(
            "SELECT turns.id FROM turns_fts JOIN turns ON turns.id = turns_fts.rowid WHERE turns_fts MATCH :query"
            f" AND role IN (SELECT value FROM json_each(:roles)) AND NOT delegated AND {_OF_PROJECT}"
            f" ORDER BY {order} LIMIT :limit",
            {"query": query, "project": project_id, "roles": json.dumps(roles), "limit": limit},
        )
        return [row[0] for row in rows]


def _phrase(words: str) -> str:
    return '"' + words.replace('"', '""').replace("\0", "") + '"'
