"""The memories that an agent reads in its own files when it starts in a project, and so need not be given."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        CREATE TABLE already_loaded (
            memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
            agent TEXT NOT NULL,
            project_id INTEGER NOT NULL,
            PRIMARY KEY (project_id, agent, memory_id)
        ) WITHOUT ROWID;
        CREATE INDEX already_loaded_by_memory ON already_loaded (memory_id);
        CREATE TRIGGER reworded_is_not_loaded AFTER UPDATE OF text ON memories WHEN new.text != old.text BEGIN
            DELETE FROM already_loaded WHERE memory_id = new.id;
        END;
    """)
