"""The vectors of turns, and the record of what agents were given."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        CREATE TABLE turn_vectors (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            turn_id INTEGER NOT NULL UNIQUE REFERENCES turns ON DELETE CASCADE,
            session_id INTEGER NOT NULL,
            at REAL NOT NULL,
            length INTEGER NOT NULL,
            vector BLOB NOT NULL
        );

        CREATE TABLE deliveries (
            id INTEGER PRIMARY KEY,
            at REAL NOT NULL,
            agent TEXT NOT NULL,
            context TEXT NOT NULL,
            project_id INTEGER,
            channel TEXT NOT NULL,
            item TEXT NOT NULL,
            why TEXT NOT NULL
        );
        CREATE INDEX deliveries_by_context ON deliveries (context, item);
        CREATE INDEX deliveries_by_item ON deliveries (item);

        CREATE TABLE kept_exports (
            path TEXT PRIMARY KEY,
            folder TEXT NOT NULL,
            format TEXT NOT NULL,
            budget INTEGER NOT NULL,
            problem TEXT NOT NULL DEFAULT ''
        );
    """)
