"""Each agent's context window: what was delivered before it `began` has been compacted away."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        CREATE TABLE contexts (
            context TEXT PRIMARY KEY,
            began REAL NOT NULL,
            briefed INTEGER NOT NULL
        ) WITHOUT ROWID;
    """)
