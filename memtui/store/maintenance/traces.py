"""Finding what rests on turns, and what else holds a text, before anything is forgotten."""

import json
import os
from collections import defaultdict
from collections.abc import Collection, Iterator

from memtui.records import Role
from memtui.store.maintenance.forgotten import Passage
from memtui.store.tables import Tables

_AMONG = "IN (SELECT value FROM json_each(:ids))"


class Traces(Tables):
    def sessions_of_project(self, project_id: int) -> list[int]:
        return [row[0] for row in self._db.execute("SELECT id FROM sessions WHERE project_id = ?", (project_id,))]

    def turns_of_sessions(self, session_ids: Collection[int]) -> list[int]:
        return self._column(f"SELECT id FROM turns WHERE session_id {_AMONG}", session_ids)

    def sessions_of_turns(self, turn_ids: Collection[int]) -> list[int]:
        return self._column(f"SELECT DISTINCT session_id FROM turns WHERE id {_AMONG} ORDER BY 1", turn_ids)

    def openings(self, turn_ids: Collection[int], length: int, limit: int) -> list[str]:
        """Of the latest messages among these turns."""
        query = (
            f"SELECT substr(text, 1, :length) FROM turns WHERE id {_AMONG} AND role != 'tool'"
            " ORDER BY id DESC LIMIT :limit"
        )
        given = {"ids": json.dumps(list(turn_ids)), "length": length, "limit": limit}
        return [row[0] for row in self._db.execute(query, given)]

    def memories_quoting(self, turn_ids: Collection[int]) -> dict[int, bool]:
        """The memories that quote these turns, by id, each with whether it has no other evidence."""
        query = f"SELECT memory_id, min(turn_id {_AMONG}) FROM evidence GROUP BY memory_id HAVING max(turn_id {_AMONG})"
        return {row[0]: bool(row[1]) for row in self._db.execute(query, {"ids": json.dumps(list(turn_ids))})}

    def skills_learned_from(self, turn_ids: Collection[int]) -> dict[int, bool]:
        """The Skills learned from these turns or requests, by id, each with whether it has no other evidence."""
        query = f"""
            SELECT skill_id, min(turn_id {_AMONG}) FROM skill_evidence GROUP BY skill_id
            HAVING max(turn_id {_AMONG} OR turn_id IN (SELECT turn_id FROM steps WHERE episode {_AMONG}))
        """
        return {row[0]: bool(row[1]) for row in self._db.execute(query, {"ids": json.dumps(list(turn_ids))})}

    def passages(self, phrases: set[str], commands: set[str]) -> Iterator[Passage]:
        """Where turns hold these phrases, or tool calls these commands, in lower case. Output has no index."""
        in_calls = phrases | commands
        for turn_id, role, text, output in self._db.execute("SELECT id, role, text, output FROM turns"):
            lowered = f"{text}\0{output}".lower()
            for phrase in in_calls if role == Role.TOOL else phrases:
                if phrase in lowered:
                    yield Passage(turn_id, lowered.find(phrase), len(phrase))

    def pages_holding(self, phrases: Collection[str]) -> list[str]:
        rows = self._db.execute("SELECT root, path, text FROM wiki_pages JOIN wikis USING (project_id)")
        return [os.path.join(root, path) for root, path, text in rows if any(map(text.lower().__contains__, phrases))]

    def sent_pages_holding(self, phrases: Collection[str]) -> list[str]:
        """The pages from packs and teams that contain these phrases, approved or not."""
        rows = self._db.execute("SELECT path, text FROM shared_pages")
        return sorted({path for path, text in rows if any(map(text.lower().__contains__, phrases))})

    def sent_quotes(self) -> defaultdict[int, list[str]]:
        """By memory id, the quotes that came with it in a pack."""
        found = defaultdict(list)
        for memory_id, quote in self._db.execute("SELECT memory_id, value FROM revisions, json_each(quotes)"):
            found[memory_id].append(quote)
        return found

    def instruction_files(self) -> list[str]:
        """The instruction files of every project."""
        query = "SELECT DISTINCT json_extract(value, '$.path') FROM instruction_surveys, json_each(files)"
        return [row[0] for row in self._db.execute(f"{query} UNION SELECT path FROM file_evidence")]

    def _column(self, query: str, ids: Collection[int]) -> list[int]:
        return [row[0] for row in self._db.execute(query, {"ids": json.dumps(list(ids))})]
