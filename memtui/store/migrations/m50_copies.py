"""The files outside the store into which memory was written."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        CREATE TABLE copies (
            path TEXT PRIMARY KEY,
            kind TEXT NOT NULL,
            at REAL NOT NULL
        );
    """)
