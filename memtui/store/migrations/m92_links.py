"""Work out the suggested links again: earlier versions made many false ones."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        CREATE TEMP TABLE doubted AS
        SELECT newer, older FROM links
        JOIN memories AS new ON new.id = newer JOIN memories AS old ON old.id = older
        WHERE new.origin != 'shared' AND old.status != 'superseded'
            AND (new.status IN ('pending', 'approved') OR relation = 'replaces');

        DELETE FROM links WHERE (newer, older) IN (SELECT newer, older FROM doubted);

        INSERT OR REPLACE INTO tasks (job, subject, rank)
        SELECT 'relate', id, said_at FROM memories
        WHERE (status = 'pending' OR (status = 'approved' AND id IN (SELECT newer FROM doubted)))
            AND id NOT IN (SELECT older FROM links JOIN memories ON memories.id = newer WHERE origin = 'shared');

        DROP TABLE doubted;
    """)
