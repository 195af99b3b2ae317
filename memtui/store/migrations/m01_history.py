"""Projects, and the redacted copy of their sessions."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        CREATE TABLE projects (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            path TEXT NOT NULL
        );
        CREATE TABLE places (
            id INTEGER PRIMARY KEY,
            project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
            kind TEXT NOT NULL,
            value TEXT NOT NULL,
            UNIQUE (kind, value)
        );
        CREATE TABLE bookmarks (
            path TEXT PRIMARY KEY,
            agent TEXT NOT NULL,
            stamp TEXT NOT NULL,
            offset INTEGER NOT NULL,
            head TEXT NOT NULL,
            state TEXT NOT NULL,
            bad_lines INTEGER NOT NULL,
            problem TEXT NOT NULL
        );
        CREATE TABLE sessions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            agent TEXT NOT NULL,
            native_id TEXT NOT NULL,
            project_id INTEGER NOT NULL REFERENCES projects,
            cwd TEXT NOT NULL,
            branch TEXT NOT NULL,
            title TEXT NOT NULL,
            first_prompt TEXT NOT NULL DEFAULT '',
            started_at REAL NOT NULL DEFAULT 0,
            ended_at REAL NOT NULL DEFAULT 0,
            human_turns INTEGER NOT NULL DEFAULT 0,
            tool_calls INTEGER NOT NULL DEFAULT 0,
            UNIQUE (agent, native_id)
        );
        CREATE INDEX sessions_by_project ON sessions (project_id, ended_at);
        CREATE TABLE turns (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
            key INTEGER NOT NULL UNIQUE,
            role TEXT NOT NULL,
            at REAL NOT NULL,
            delegated INTEGER NOT NULL,
            action TEXT,
            failed INTEGER,
            message_id TEXT NOT NULL,
            tool TEXT NOT NULL,
            files TEXT NOT NULL,
            text TEXT NOT NULL,
            terms TEXT NOT NULL,
            output TEXT NOT NULL
        );
        CREATE INDEX turns_by_session ON turns (session_id);
        CREATE TABLE erased_turns (key INTEGER PRIMARY KEY);

        -- New turns are indexed in bulk: an insert trigger would flush the index after every row.
        CREATE VIRTUAL TABLE turns_fts USING fts5 (
            text, terms, content = turns, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
        );
        CREATE TRIGGER turns_deleted AFTER DELETE ON turns BEGIN
            INSERT INTO turns_fts (turns_fts, rowid, text, terms) VALUES ('delete', old.id, old.text, old.terms);
        END;
        CREATE TRIGGER turns_changed AFTER UPDATE OF text, terms ON turns BEGIN
            INSERT INTO turns_fts (turns_fts, rowid, text, terms) VALUES ('delete', old.id, old.text, old.terms);
            INSERT INTO turns_fts (rowid, text, terms) VALUES (new.id, new.text, new.terms);
        END;

        CREATE TABLE tasks (
            job TEXT NOT NULL,
            subject INTEGER NOT NULL,
            rank REAL NOT NULL,
            state TEXT NOT NULL DEFAULT 'pending',
            round INTEGER NOT NULL DEFAULT 1,
            attempts INTEGER NOT NULL DEFAULT 0,
            error TEXT NOT NULL DEFAULT '',
            retry_at REAL NOT NULL DEFAULT 0,
            PRIMARY KEY (job, subject)
        ) WITHOUT ROWID;
        CREATE INDEX tasks_by_state ON tasks (state, job, rank);

        CREATE TABLE notes (
            name TEXT PRIMARY KEY,
            value TEXT NOT NULL
        );
    """)
