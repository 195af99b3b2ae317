"""The CodeGraph, and the anchors that tie memories and Skills to it."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        CREATE TABLE code_roots (
            project_id INTEGER PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
            path TEXT NOT NULL,
            reader INTEGER NOT NULL,
            revision INTEGER NOT NULL DEFAULT 0
        );
        CREATE TABLE code_files (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            project_id INTEGER NOT NULL REFERENCES code_roots ON DELETE CASCADE,
            path TEXT NOT NULL,
            language TEXT NOT NULL,
            size INTEGER NOT NULL,
            stamp TEXT NOT NULL,
            digest INTEGER NOT NULL,
            lines INTEGER NOT NULL,
            skipped TEXT NOT NULL,
            broken INTEGER NOT NULL,
            UNIQUE (project_id, path)
        );
        -- `needs` is NULL while the file's edges are still to be drawn.
        CREATE TABLE code_keys (
            file_id INTEGER PRIMARY KEY REFERENCES code_files ON DELETE CASCADE,
            provides TEXT NOT NULL,
            needs TEXT
        );
        CREATE TABLE code_facts (
            file_id INTEGER PRIMARY KEY REFERENCES code_files ON DELETE CASCADE,
            facts BLOB NOT NULL
        );

        -- A symbol's id is (its file's id << 20) + its number in the file, so a file's rows are one range.
        CREATE TABLE code_symbols (
            id INTEGER PRIMARY KEY,
            name TEXT NOT NULL,
            qualified TEXT NOT NULL,
            kind TEXT NOT NULL,
            line INTEGER NOT NULL,
            first_line INTEGER NOT NULL,
            last_line INTEGER NOT NULL,
            shape INTEGER NOT NULL
        );
        CREATE INDEX code_symbols_by_name ON code_symbols (name);
        CREATE TABLE code_edges (
            source INTEGER NOT NULL,
            line INTEGER NOT NULL,
            target INTEGER NOT NULL,
            kind TEXT NOT NULL,
            name TEXT NOT NULL,
            PRIMARY KEY (source, line, target, kind)
        ) WITHOUT ROWID;
        CREATE INDEX code_edges_by_target ON code_edges (target);
        CREATE TRIGGER code_file_deleted AFTER DELETE ON code_files BEGIN
            DELETE FROM code_symbols WHERE id >= old.id << 20 AND id < (old.id + 1) << 20;
            DELETE FROM code_edges WHERE source >= old.id << 20 AND source < (old.id + 1) << 20;
            DELETE FROM code_edges WHERE target >= old.id << 20 AND target < (old.id + 1) << 20;
        END;

        CREATE TABLE code_commits (
            project_id INTEGER NOT NULL REFERENCES code_roots ON DELETE CASCADE,
            hash TEXT NOT NULL,
            at REAL NOT NULL,
            subject TEXT NOT NULL,
            files TEXT NOT NULL
        );

        -- Each wording has its own anchors, so undoing an edit brings the old ones back.
        CREATE TABLE anchors (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            owner_kind TEXT NOT NULL,
            owner_id INTEGER NOT NULL,
            wording INTEGER NOT NULL,
            kind TEXT NOT NULL,
            name TEXT NOT NULL,
            path TEXT NOT NULL,
            shape INTEGER NOT NULL,
            neighbours TEXT NOT NULL,
            waived INTEGER NOT NULL DEFAULT 0,
            UNIQUE (owner_kind, owner_id, wording, kind, name)
        );
        CREATE TRIGGER memory_anchors_deleted AFTER DELETE ON memories BEGIN
            DELETE FROM anchors WHERE owner_kind = 'memory' AND owner_id = old.id;
        END;
        CREATE TRIGGER skill_anchors_deleted AFTER DELETE ON skills BEGIN
            DELETE FROM anchors WHERE owner_kind = 'skill' AND owner_id = old.id;
        END;

        CREATE INDEX turns_that_edit ON turns (session_id, files) WHERE action = 'edit';
    """)
