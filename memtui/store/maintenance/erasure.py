"""Deleting for good, with all that was derived. Foreign keys and triggers take the rest. Within a transaction."""

import json
import re
import sqlite3
from collections.abc import Collection

from memtui.records import Field, Job
from memtui.store.tables import Tables

_AMONG = "IN (SELECT value FROM json_each(?1))"
_GAP = "[forgotten]"
_SUBJECTS = {
    "turns": (Job.PROPOSE, Job.LESSON, Job.EMBED),
    "sessions": (Job.DIGEST,),
    "memories": (Job.RELATE,),
    "projects": (Job.HABITS, Job.REPEATS, Job.LAYERS, Job.INSTRUCTIONS),
    "wiki_pages": (Job.PAGES,),
}
# Free text that may repeat a memory, and has to stay: table, column and which rows.
_MAY_REPEAT = (
    ("edits", "value", "TRUE"),
    ("overwritten", "value", "column_name IN ('value', 'pinned_topic', 'stale', 'text')"),
    ("changes", "label", "instr(label, ' ')"),
    ("deliveries", "why", "TRUE"),
    ("sessions", "title", "TRUE"),
    ("memories", "pinned_topic", "TRUE"),
)
_NAMED = (Field.SCENARIO_NOTE, Field.DOSSIER_NOTE, Field.DOSSIER_KIND)


class Erasure(Tables):
    def names_in(self, memory_ids: Collection[int], turn_ids: Collection[int]) -> set[str]:
        """The scenarios and dossiers that these feed, in lower case."""
        topics = self._run(f"SELECT topic, pinned_topic FROM memories WHERE id {_AMONG}", memory_ids)
        mentioned = self._run(f"SELECT DISTINCT name FROM mentions WHERE turn_id {_AMONG}", turn_ids)
        return {name.lower() for row in [*topics, *mentioned] for name in row if name}

    def memories(self, ids: Collection[int]) -> None:
        topics = f"SELECT topic FROM memories WHERE id {_AMONG}"
        self._run(f"UPDATE memories SET topic = '' WHERE topic IN ({topics})", ids)  # made of its members' words
        self._run(f"DELETE FROM memories WHERE id {_AMONG}", ids)
        self._items("memory", ids)

    def skills(self, ids: Collection[int]) -> None:
        self._run(f"DELETE FROM skills WHERE id {_AMONG}", ids)
        self._items("skill", ids)

    def around_turns(self, turn_ids: Collection[int], session_ids: Collection[int]) -> None:
        """Delete what was derived from these turns' sessions, titles included. It is rebuilt from the other turns."""
        self._items("turn", turn_ids)
        for table in ("mentions", "steps", "digest_marks"):
            self._run(f"DELETE FROM {table} WHERE session_id {_AMONG}", session_ids)
        self._run(f"INSERT OR IGNORE INTO forgotten_titles SELECT id FROM sessions WHERE id {_AMONG}", session_ids)
        self._run(
            "UPDATE sessions SET title = '', first_prompt = '', human_turns = 0, tool_calls = 0, started_at = 0,"
            f" ended_at = 0 WHERE id {_AMONG}",
            session_ids,
        )

    def sessions(self, ids: Collection[int]) -> None:
        for (native_id,) in self._run(f"SELECT native_id FROM sessions WHERE id {_AMONG}", ids):
            # A sub-agent's context begins with its session's.
            query = "DELETE FROM deliveries WHERE context = ?1 OR (context > ?1 || '/' AND context < ?1 || '0')"
            self._db.execute(query, (native_id,))
        self._run(
            f"""
            DELETE FROM edits WHERE field IN ('{Field.RESUME_GOAL}', '{Field.RESUME_NOTE}')
                AND (project_id, subject) IN (SELECT project_id, branch FROM sessions WHERE id {_AMONG})
                AND (project_id, subject) NOT IN (SELECT project_id, branch FROM sessions WHERE id NOT {_AMONG})
            """,
            ids,
        )
        self._run(f"DELETE FROM sessions WHERE id {_AMONG}", ids)

    def move_memories(self, ids: Collection[int], project_id: int) -> None:
        self._db.execute(f"UPDATE memories SET project_id = ?2 WHERE id {_AMONG}", (json.dumps(list(ids)), project_id))

    def project(self, project_id: int) -> None:
        """Delete a project, those merged into it, and its rows in tables that have no cascading foreign key."""
        owned = "table_name = 'places' AND row_id IN (SELECT id FROM places WHERE project_id = ?1)"
        query = f"SELECT value FROM overwritten WHERE column_name = 'project_id' AND {owned}"
        ids = {project_id, *(row[0] for row in self._db.execute(query, (project_id,)))}
        for (name,) in self._run(f"SELECT name FROM projects WHERE id {_AMONG}", ids):
            query = "UPDATE changes SET label = 'Merged two projects' WHERE label LIKE 'Merged %' AND instr(label, ?)"
            self._db.execute(query, (name,))
            self._db.execute(query.replace("'Merged", "'Undid: Merged"), (name,))
        self._run(f"DELETE FROM overwritten WHERE column_name = 'project_id' AND value {_AMONG}", ids)
        pages = f"SELECT 'wiki:' || path FROM wiki_pages GROUP BY path HAVING min(project_id {_AMONG})"
        self._run(f"DELETE FROM loadout_assets WHERE key IN ({pages})", ids)
        self._db.execute("PRAGMA defer_foreign_keys = ON")
        for (table,) in self._db.execute("""
            SELECT t.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c
            WHERE t.type = 'table' AND c.name = 'project_id' AND NOT EXISTS (
                SELECT 1 FROM pragma_foreign_key_list(t.name) WHERE "from" = c.name AND on_delete != 'NO ACTION'
            )
        """).fetchall():
            self._run(f"DELETE FROM {table} WHERE project_id {_AMONG}", ids)
        self._run(f"DELETE FROM projects WHERE id {_AMONG}", ids)

    def names(self, names: Collection[str], phrases: Collection[str]) -> None:
        """Delete scenarios and dossiers named by these names or phrases. A note is kept while its subject exists."""

        def is_lost(name: str) -> bool:
            return name.lower() in names or any(name.lower() in phrase for phrase in phrases)

        query = "SELECT DISTINCT item FROM deliveries WHERE item GLOB 'dossier:*' OR item GLOB 'scenario:*'"
        read = [row[0] for row in self._db.execute(query) if is_lost(row[0].partition(":")[2])]
        self._run(f"DELETE FROM deliveries WHERE item {_AMONG}", read)
        self._run(f"UPDATE deliveries SET why = 'part of a page' WHERE substr(why, 9) {_AMONG}", read)
        for edit_id, subject in self._run(f"SELECT id, subject FROM edits WHERE field {_AMONG}", _NAMED):
            if is_lost(subject) and not self._still_comes_up(subject):
                self._db.execute("DELETE FROM edits WHERE id = ?", (edit_id,))

    def repeats(self, phrases: Collection[str]) -> None:
        """Cut these lower-case phrases out of notes, labels and titles."""
        if not phrases:
            return
        pattern = re.compile("|".join(map(re.escape, sorted(phrases, key=len, reverse=True))), re.IGNORECASE)

        def holds(text: object) -> bool:
            return isinstance(text, str) and any(map(text.lower().__contains__, phrases))

        self._db.create_function("holds", 1, holds, deterministic=True)
        self._db.create_function("cut", 1, lambda text: pattern.sub(_GAP, text), deterministic=True)
        self._db.execute("INSERT OR IGNORE INTO forgotten_titles SELECT id FROM sessions WHERE holds(title)")
        for table, column, rows in _MAY_REPEAT:
            self._db.execute(f"UPDATE {table} SET {column} = cut({column}) WHERE {rows} AND holds({column})")
        self._db.execute("DELETE FROM wiki_versions WHERE holds(text)")

    def indexed_files(self, paths: Collection[str]) -> None:
        """What the Wiki and the code index have read from these absolute paths."""
        pages = f"SELECT id FROM wiki_pages JOIN wikis USING (project_id) WHERE root || '/' || path {_AMONG}"
        self._run(f"DELETE FROM wiki_pages WHERE id IN ({pages}) OR path {_AMONG}", paths)
        roots = "code_files AS file JOIN code_roots AS root USING (project_id)"
        code = f"SELECT id FROM {roots} WHERE root.path || '/' || file.path {_AMONG}"
        self._run(f"DELETE FROM code_files WHERE id IN ({code})", paths)

    def leftovers(self) -> None:
        """Delete rows that point at deleted ones without a foreign key, and caches of texts or their digests."""
        for (table,) in self._db.execute("SELECT DISTINCT table_name FROM overwritten").fetchall():
            query = f"DELETE FROM overwritten WHERE table_name = ? AND row_id NOT IN (SELECT id FROM {table})"
            self._db.execute(query, (table,))
        for table, jobs in _SUBJECTS.items():
            self._run(f"DELETE FROM tasks WHERE job {_AMONG} AND subject NOT IN (SELECT id FROM {table})", jobs)
        self._db.execute("UPDATE tasks SET state = 'pending', error = '', attempts = 0 WHERE state = 'failed'")
        for table in ("wording_vectors", "instruction_surveys", "instruction_verdicts", "file_edits"):
            self._db.execute(f"DELETE FROM {table}")

    def _items(self, kind: str, ids: Collection[int]) -> None:
        keys = [f"{kind}:{each}" for each in ids]
        self._run(f"DELETE FROM deliveries WHERE item {_AMONG}", keys)
        self._run(f"DELETE FROM edits WHERE field = '{Field.PACK_ITEM}' AND subject {_AMONG}", keys)

    def _still_comes_up(self, name: str) -> bool:
        query = """
            SELECT 1 FROM memories WHERE pinned_topic = ?1 COLLATE NOCASE
            UNION ALL SELECT 1 FROM memories_fts WHERE memories_fts MATCH ?2
            UNION ALL SELECT 1 FROM turns_fts WHERE turns_fts MATCH ?2
        """
        return bool(self._db.execute(query, (name, '"' + name.replace('"', '""') + '"')).fetchone())

    def _run(self, query: str, among: Collection[object]) -> list[sqlite3.Row]:
        return self._db.execute(query, (json.dumps(list(among)),)).fetchall()
