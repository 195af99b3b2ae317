"""What was forgotten is known by its turn's key, which unlike its id is the same in a restored store."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        CREATE TABLE forgotten_spans (
            key INTEGER NOT NULL,
            start INTEGER NOT NULL,
            length INTEGER NOT NULL,
            PRIMARY KEY (key, start, length)
        ) WITHOUT ROWID;
        INSERT INTO forgotten_spans SELECT key, start, length FROM forgotten_passages JOIN turns ON id = turn_id;
        DROP TABLE forgotten_passages;

        -- The tool calls from which a forgotten Skill could be drafted again.
        CREATE TABLE forgotten_calls (key INTEGER PRIMARY KEY);

        DROP INDEX deliveries_in_time;  -- the same as deliveries_by_project
    """)
