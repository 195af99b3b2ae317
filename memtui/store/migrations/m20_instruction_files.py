"""Agents' own memory files as they were last read, and what the user adopted from them."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        CREATE TABLE instruction_surveys (
            project_id INTEGER PRIMARY KEY,
            paths TEXT NOT NULL,
            stamp TEXT NOT NULL,
            compared TEXT NOT NULL,
            files TEXT NOT NULL
        );
        CREATE TABLE instruction_verdicts (
            project_id INTEGER NOT NULL,
            one INTEGER NOT NULL,
            other INTEGER NOT NULL,
            relation TEXT,
            weights INTEGER NOT NULL,
            PRIMARY KEY (project_id, one, other)
        ) WITHOUT ROWID;
        CREATE TABLE file_evidence (
            memory_id INTEGER UNIQUE REFERENCES memories ON DELETE CASCADE,
            skill_id INTEGER UNIQUE REFERENCES skills ON DELETE CASCADE,
            path TEXT NOT NULL,
            line INTEGER NOT NULL,
            quote TEXT NOT NULL
        );
    """)
