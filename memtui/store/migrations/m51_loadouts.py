"""Loadouts, and the earlier texts of Wiki pages."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        -- Rows are switched off, not deleted, so that undo only has to put values back.
        CREATE TABLE loadouts (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            budget INTEGER NOT NULL DEFAULT 0,
            kept INTEGER NOT NULL DEFAULT 0
        );
        CREATE TABLE loadout_assets (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            loadout_id INTEGER NOT NULL REFERENCES loadouts ON DELETE CASCADE,
            key TEXT NOT NULL,
            priority INTEGER,
            UNIQUE (loadout_id, key)
        );
        CREATE TABLE bindings (
            id INTEGER PRIMARY KEY,
            holder TEXT NOT NULL UNIQUE,
            loadout_id INTEGER REFERENCES loadouts
        );
        CREATE TRIGGER memory_leaves_loadouts AFTER DELETE ON memories BEGIN
            DELETE FROM loadout_assets WHERE key = 'memory:' || old.id;
        END;
        CREATE TRIGGER skill_leaves_loadouts AFTER DELETE ON skills BEGIN
            DELETE FROM loadout_assets WHERE key = 'skill:' || old.id;
        END;
        ALTER TABLE kept_exports ADD COLUMN loadout INTEGER NOT NULL DEFAULT 0;

        ALTER TABLE wiki_pages ADD COLUMN version INTEGER NOT NULL DEFAULT 1;
        CREATE TABLE wiki_versions (
            page_id INTEGER NOT NULL REFERENCES wiki_pages ON DELETE CASCADE,
            number INTEGER NOT NULL,
            replaced_at REAL NOT NULL,
            text TEXT NOT NULL,
            PRIMARY KEY (page_id, number)
        );
        CREATE TRIGGER wiki_page_changed AFTER UPDATE OF text ON wiki_pages WHEN new.text != old.text BEGIN
            INSERT INTO wiki_versions VALUES (old.id, old.version, strftime('%s', 'now'), old.text);
            DELETE FROM wiki_versions WHERE page_id = old.id AND number <= old.version - 5;
            UPDATE wiki_pages SET version = old.version + 1 WHERE id = old.id;
        END;
    """)
