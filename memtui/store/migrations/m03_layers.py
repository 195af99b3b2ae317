"""What is built on memories and turns: scenarios, dossiers, Skills, and the user's edits to them."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        ALTER TABLE memories ADD COLUMN topic TEXT NOT NULL DEFAULT '';
        ALTER TABLE memories ADD COLUMN pinned_topic TEXT NOT NULL DEFAULT '';

        CREATE TABLE steps (
            id INTEGER PRIMARY KEY,
            turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
            session_id INTEGER NOT NULL,
            episode INTEGER NOT NULL,
            at REAL NOT NULL,
            text TEXT NOT NULL,
            signature TEXT NOT NULL,
            purpose TEXT NOT NULL,
            failed INTEGER NOT NULL
        );
        CREATE INDEX steps_by_session ON steps (session_id);
        CREATE INDEX steps_by_turn ON steps (turn_id);

        CREATE TABLE mentions (
            turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
            session_id INTEGER NOT NULL,
            kind TEXT NOT NULL,
            name TEXT NOT NULL COLLATE NOCASE,
            at REAL NOT NULL,
            quote TEXT NOT NULL,
            fix TEXT NOT NULL,
            PRIMARY KEY (turn_id, name)
        );
        CREATE INDEX mentions_by_session ON mentions (session_id);
        CREATE INDEX mentions_by_name ON mentions (name);

        CREATE TABLE edits (
            id INTEGER PRIMARY KEY,
            project_id INTEGER NOT NULL REFERENCES projects,
            field TEXT NOT NULL,
            subject TEXT NOT NULL COLLATE NOCASE,
            value TEXT NOT NULL DEFAULT ''
        );
        CREATE INDEX edits_by_project ON edits (project_id, field);

        CREATE TABLE skills (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            project_id INTEGER NOT NULL REFERENCES projects,
            status TEXT NOT NULL,
            version INTEGER NOT NULL,
            proposed INTEGER,
            stale TEXT NOT NULL DEFAULT ''
        );
        CREATE TABLE skill_versions (
            skill_id INTEGER NOT NULL REFERENCES skills ON DELETE CASCADE,
            number INTEGER NOT NULL,
            at REAL NOT NULL,
            by_user INTEGER NOT NULL,
            procedure TEXT NOT NULL,
            PRIMARY KEY (skill_id, number)
        );
        CREATE TABLE skill_evidence (
            skill_id INTEGER NOT NULL REFERENCES skills ON DELETE CASCADE,
            turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
            PRIMARY KEY (skill_id, turn_id)
        ) WITHOUT ROWID;
        CREATE INDEX skill_evidence_by_turn ON skill_evidence (turn_id);
    """)
