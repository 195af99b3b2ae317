"""Memories, their evidence, and every change made to them."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        CREATE TABLE memories (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            project_id INTEGER NOT NULL REFERENCES projects,
            origin TEXT NOT NULL,
            said_at REAL NOT NULL,
            confidence REAL NOT NULL,
            affinity REAL NOT NULL DEFAULT 0,
            version INTEGER NOT NULL,
            status TEXT NOT NULL,
            scope TEXT NOT NULL,
            kind TEXT NOT NULL,
            text TEXT NOT NULL,
            terms TEXT NOT NULL,
            context TEXT NOT NULL,
            rationale TEXT NOT NULL,
            alternative TEXT NOT NULL,
            trigger TEXT NOT NULL,
            stale TEXT NOT NULL
        );
        CREATE INDEX memories_by_project ON memories (project_id, status);
        CREATE INDEX stale_memories ON memories (id) WHERE stale != '';
        CREATE VIRTUAL TABLE memories_fts USING fts5 (
            text, terms, content = memories, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
        );
        CREATE TRIGGER memories_added AFTER INSERT ON memories BEGIN
            INSERT INTO memories_fts (rowid, text, terms) VALUES (new.id, new.text, new.terms);
        END;
        CREATE TRIGGER memories_deleted AFTER DELETE ON memories BEGIN
            INSERT INTO memories_fts (memories_fts, rowid, text, terms) VALUES ('delete', old.id, old.text, old.terms);
        END;
        CREATE TRIGGER memories_changed AFTER UPDATE OF text, terms ON memories BEGIN
            INSERT INTO memories_fts (memories_fts, rowid, text, terms) VALUES ('delete', old.id, old.text, old.terms);
            INSERT INTO memories_fts (rowid, text, terms) VALUES (new.id, new.text, new.terms);
        END;

        CREATE TABLE evidence (
            memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
            turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
            quote TEXT NOT NULL,
            PRIMARY KEY (memory_id, turn_id)
        ) WITHOUT ROWID;
        CREATE INDEX evidence_by_turn ON evidence (turn_id);

        CREATE TABLE links (
            newer INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
            older INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
            relation TEXT NOT NULL,
            PRIMARY KEY (newer, older)
        ) WITHOUT ROWID;
        CREATE INDEX links_by_older ON links (older);

        CREATE TABLE changes (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            at REAL NOT NULL,
            label TEXT NOT NULL,
            undoable INTEGER NOT NULL
        );
        CREATE TABLE overwritten (
            change_id INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
            table_name TEXT NOT NULL,
            column_name TEXT NOT NULL,
            row_id INTEGER NOT NULL,
            value,
            PRIMARY KEY (change_id, table_name, column_name, row_id)
        ) WITHOUT ROWID;
        CREATE TABLE versions (
            memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
            number INTEGER NOT NULL,
            change_id INTEGER REFERENCES changes,
            at REAL NOT NULL,
            status TEXT NOT NULL,
            scope TEXT NOT NULL,
            kind TEXT NOT NULL,
            text TEXT NOT NULL,
            context TEXT NOT NULL,
            rationale TEXT NOT NULL,
            alternative TEXT NOT NULL,
            trigger TEXT NOT NULL,
            PRIMARY KEY (memory_id, number)
        );
        CREATE INDEX versions_by_change ON versions (change_id);

        CREATE TABLE wording_vectors (
            digest INTEGER PRIMARY KEY,
            vector BLOB NOT NULL
        );
    """)
