"""The files that came with an adopted Skill."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        CREATE TABLE skill_files (
            skill_id INTEGER NOT NULL REFERENCES skills ON DELETE CASCADE,
            version INTEGER NOT NULL,
            name TEXT NOT NULL,
            text TEXT NOT NULL,
            PRIMARY KEY (skill_id, name, version)
        );
    """)
