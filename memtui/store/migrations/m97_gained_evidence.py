"""The quotes that a memory gained by one of the user's acts, so that undo can take them off again."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        CREATE TABLE gained_evidence (
            memory_id INTEGER NOT NULL,
            turn_id INTEGER NOT NULL,
            change_id INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
            PRIMARY KEY (memory_id, turn_id),
            FOREIGN KEY (memory_id, turn_id) REFERENCES evidence ON DELETE CASCADE
        ) WITHOUT ROWID;
    """)
