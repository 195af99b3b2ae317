"""Turns that the user took back. And logs are read once more, to correct which stored turns are the user's."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        ALTER TABLE turns ADD COLUMN rewound INTEGER NOT NULL DEFAULT 0;

        -- A head that matches no file starts a JSONL log again. A database starts again without its trail.
        UPDATE bookmarks SET stamp = '', head = 'read again', state = json_remove(state, '$.trail')
        WHERE agent NOT IN ('aider', 'copilot-vscode', 'cursor', 'plain');
    """)
