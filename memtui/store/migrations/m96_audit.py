"""Auditing and editing agents' own files, and proposing their notes."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    # The surveys and verdicts are caches, which the next reading fills again.
    db.executescript("""
        DELETE FROM instruction_surveys;
        DELETE FROM instruction_verdicts;
        ALTER TABLE instruction_surveys ADD COLUMN checks TEXT NOT NULL DEFAULT '{}';

        CREATE TABLE proposed_notes (
            key INTEGER PRIMARY KEY,
            memory_id INTEGER UNIQUE REFERENCES memories ON DELETE SET NULL
        );

        CREATE TABLE file_edits (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            change_id INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
            applied INTEGER NOT NULL DEFAULT 0,
            hunk TEXT NOT NULL
        );
        -- Undoing only the rest of a move would delete the memory without putting its text back in the file.
        CREATE TRIGGER file_edit_dropped AFTER DELETE ON file_edits BEGIN
            UPDATE changes SET undoable = 0 WHERE id = old.change_id;
        END;
    """)
