"""What has to outlast a restore, and so passes from the store that is replaced to the one that replaces it."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from memtui.store.maintenance import database_file

_SAME_TEAMS = """
    SELECT main.teams.id AS restored, live.teams.id AS present FROM main.teams JOIN live.teams USING (url, member)
"""
# By what the user would miss, the statements that copy it.
_PARTS = {
    # Agents, scripts and open screens still hold the old ids, so none may be used again.
    "the highest ids": [
        "INSERT INTO main.sqlite_sequence SELECT name, 0 FROM live.sqlite_sequence"
        " WHERE name NOT IN (SELECT name FROM main.sqlite_sequence)",
        "UPDATE main.sqlite_sequence AS own SET seq = max(own.seq, old.seq)"
        " FROM live.sqlite_sequence AS old WHERE old.name = own.name",
    ],
    "the list of what was forgotten": [
        f"INSERT OR REPLACE INTO main.{table} SELECT * FROM live.{table}"
        for table in ("erased_turns", "forgotten_sessions", "forgotten_spans", "forgotten_calls")
    ],
    "the list of exports and backups": [
        "INSERT OR REPLACE INTO main.copies SELECT * FROM live.copies",
        """
        INSERT OR REPLACE INTO main.kept_exports SELECT * FROM live.kept_exports WHERE NOT loadout OR loadout IN (
            SELECT id FROM main.loadouts JOIN live.loadouts USING (id, name) WHERE main.loadouts.kept
        )
        """,
    ],
    # Without these, the next team sync would send what has since been withdrawn, or encrypt to a retired key.
    "whom you share with": [
        f"""
        UPDATE main.shared_items AS item SET visibility = now.visibility, readers = now.readers
        FROM ({_SAME_TEAMS}) JOIN live.shared_items AS now ON now.team_id = present
        WHERE (item.team_id, item.uid, item.owner) = (restored, now.uid, '')
        """,
        f"""
        INSERT OR REPLACE INTO main.team_members
        SELECT restored, name, key, listed_key, wish FROM ({_SAME_TEAMS}) JOIN live.team_members ON team_id = present
        """,
    ],
}


def inherit(new: Path, live: Path, snapshot: Path | None) -> list[str]:
    """Returns the parts that the live store was too damaged to give. Those are taken from the snapshot instead."""
    parts = list(_PARTS)
    unread = _copy(parts, new, live) if live.exists() and database_file.has_contents(live) else parts
    if unread and snapshot:
        _copy(unread, new, snapshot)
    return unread


def _copy(parts: list[str], new: Path, old: Path) -> list[str]:
    """Returns those that failed. One table's damage does not stop the others."""
    with closing(database_file.connect(new)) as db:
        if not _succeeds(db, "ATTACH CAST(? AS TEXT) AS live", os.fsencode(old)):
            return parts
        results = {part: [_succeeds(db, statement) for statement in _PARTS[part]] for part in parts}
    return [part for part in parts if not all(results[part])]


def _succeeds(db: sqlite3.Connection, statement: str, *parameters: bytes) -> bool:
    try:
        db.execute(statement, parameters)
    except UnicodeDecodeError:  # in SQLite's own account of a damaged schema
        return False
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_BUSY):  # no damage: it can be retried
            raise
        return False
    return True
