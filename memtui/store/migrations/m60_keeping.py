"""The cold tier, what was forgotten and must stay out, and which unused memories the user kept."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        CREATE TABLE cold_turns (turn_id INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE);

        -- These say where forgotten text was, never what it was.
        CREATE TABLE forgotten_sessions (key INTEGER PRIMARY KEY);
        CREATE TABLE forgotten_titles (session_id INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE);
        CREATE TABLE forgotten_passages (
            turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
            start INTEGER NOT NULL,
            length INTEGER NOT NULL,
            PRIMARY KEY (turn_id, start, length)
        ) WITHOUT ROWID;

        CREATE TABLE kept_unused (
            id INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
            at REAL NOT NULL DEFAULT 0
        );
        CREATE INDEX deliveries_in_time ON deliveries (project_id, at);
    """)
