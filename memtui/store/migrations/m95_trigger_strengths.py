"""Triggers gain a strength, and what a context has been given moves out of the store, into the hook's own files.

Every trigger used to hold its call. A job looks again at those that were only suggested: the ones that no version
changed without changing the text.
"""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        DROP TABLE contexts;

        INSERT OR IGNORE INTO tasks (job, subject, rank)
        SELECT 'soften', id, said_at FROM memories
        WHERE trigger != '' AND status IN ('pending', 'approved') AND NOT EXISTS (
            SELECT 1 FROM versions AS new JOIN versions AS old
                ON old.memory_id = new.memory_id AND old.number = new.number - 1
            WHERE new.memory_id = memories.id AND new.trigger != old.trigger AND new.text = old.text
        );
    """)
