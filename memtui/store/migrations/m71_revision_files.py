"""The files that came with a revision of a Skill. They wait here until it is approved."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        ALTER TABLE revisions ADD COLUMN files TEXT NOT NULL DEFAULT '{}';
        CREATE TRIGGER revision_files_forgotten AFTER UPDATE OF skill_id ON revisions WHEN new.skill_id IS NULL BEGIN
            UPDATE revisions SET files = '{}' WHERE id = new.id;
        END;
    """)
