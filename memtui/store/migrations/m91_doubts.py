"""Reasons to distrust a proposal, such as that CLAUDE.md already says it."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        CREATE TABLE doubts (
            memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
            source TEXT NOT NULL,
            sentence TEXT NOT NULL,
            PRIMARY KEY (memory_id, source, sentence)
        ) WITHOUT ROWID;
    """)
