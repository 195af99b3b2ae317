"""The Wiki: pages, their sections and links, the code that they name, and the vectors of their passages."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        CREATE TABLE wikis (
            project_id INTEGER PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
            root TEXT NOT NULL,
            edition INTEGER NOT NULL
        );
        CREATE TABLE wiki_folders (
            project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
            path TEXT NOT NULL,
            PRIMARY KEY (project_id, path)
        );

        CREATE TABLE wiki_pages (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
            path TEXT NOT NULL,
            title TEXT NOT NULL,
            format TEXT NOT NULL,
            stamp TEXT NOT NULL,
            skipped TEXT NOT NULL,
            is_entrance INTEGER NOT NULL DEFAULT 0,
            text TEXT NOT NULL,
            UNIQUE (project_id, path)
        );
        CREATE TABLE wiki_sections (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            page_id INTEGER NOT NULL REFERENCES wiki_pages ON DELETE CASCADE,
            level INTEGER NOT NULL,
            title TEXT NOT NULL,
            line INTEGER NOT NULL,
            anchors TEXT NOT NULL,
            trail TEXT NOT NULL,
            prose TEXT NOT NULL,
            terms TEXT NOT NULL
        );
        CREATE INDEX wiki_sections_by_page ON wiki_sections (page_id);
        CREATE VIRTUAL TABLE wiki_fts USING fts5 (
            title, trail, prose, terms,
            content = wiki_sections, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
        );
        CREATE TRIGGER wiki_sections_added AFTER INSERT ON wiki_sections BEGIN
            INSERT INTO wiki_fts (rowid, title, trail, prose, terms)
            VALUES (new.id, new.title, new.trail, new.prose, new.terms);
        END;
        CREATE TRIGGER wiki_sections_deleted AFTER DELETE ON wiki_sections BEGIN
            INSERT INTO wiki_fts (wiki_fts, rowid, title, trail, prose, terms)
            VALUES ('delete', old.id, old.title, old.trail, old.prose, old.terms);
        END;

        CREATE TABLE wiki_passages (
            section_id INTEGER NOT NULL REFERENCES wiki_sections ON DELETE CASCADE,
            start INTEGER NOT NULL,
            length INTEGER NOT NULL,
            digest INTEGER NOT NULL,
            vector BLOB,
            PRIMARY KEY (section_id, start)
        );

        CREATE TABLE wiki_links (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            page_id INTEGER NOT NULL REFERENCES wiki_pages ON DELETE CASCADE,
            line INTEGER NOT NULL,
            form TEXT NOT NULL,
            target TEXT NOT NULL,
            reach TEXT NOT NULL DEFAULT 'unchecked',
            to_path TEXT NOT NULL DEFAULT '',
            to_line INTEGER NOT NULL DEFAULT 0
        );
        CREATE INDEX wiki_links_by_page ON wiki_links (page_id);
        CREATE INDEX wiki_links_by_end ON wiki_links (to_path);

        CREATE TABLE wiki_names (
            page_id INTEGER NOT NULL REFERENCES wiki_pages ON DELETE CASCADE,
            line INTEGER NOT NULL,
            kind TEXT NOT NULL,
            name TEXT NOT NULL,
            ending TEXT NOT NULL,
            PRIMARY KEY (page_id, line, kind, name)
        ) WITHOUT ROWID;
        CREATE INDEX wiki_names_by_ending ON wiki_names (ending);
    """)
