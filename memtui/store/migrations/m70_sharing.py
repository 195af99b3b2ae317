"""Teams, and the items that travel in packs and through teams, with each revision that was sent or received."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        CREATE TABLE teams (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL UNIQUE,
            url TEXT NOT NULL,
            member TEXT NOT NULL,
            standing TEXT NOT NULL,
            synced_at REAL NOT NULL DEFAULT 0,
            problems TEXT NOT NULL DEFAULT '[]'
        );
        CREATE TABLE team_members (
            team_id INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
            name TEXT NOT NULL,
            key TEXT NOT NULL,
            listed_key TEXT NOT NULL,
            wish TEXT NOT NULL,
            PRIMARY KEY (team_id, name)
        );
        CREATE TABLE team_projects (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            team_id INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
            name TEXT NOT NULL,
            remote TEXT NOT NULL,
            waiting INTEGER NOT NULL,
            project_id INTEGER REFERENCES projects ON DELETE CASCADE,
            UNIQUE (team_id, name, remote)
        );

        -- An item and its revisions outlive what they stood for, without its text: so it is withdrawn, and stays away.
        CREATE TABLE shared_items (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            uid TEXT NOT NULL,
            team_id INTEGER REFERENCES teams,
            project_id INTEGER REFERENCES projects ON DELETE SET NULL,
            owner TEXT NOT NULL,
            visibility TEXT NOT NULL,
            readers TEXT NOT NULL,
            withdrawal TEXT NOT NULL,
            published TEXT NOT NULL,
            written TEXT NOT NULL
        );
        CREATE INDEX shared_items_by_uid ON shared_items (uid);
        CREATE TABLE shared_pages (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
            path TEXT NOT NULL,
            text TEXT NOT NULL
        );
        CREATE TABLE revisions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            item_id INTEGER NOT NULL REFERENCES shared_items ON DELETE CASCADE,
            memory_id INTEGER REFERENCES memories ON DELETE SET NULL,
            skill_id INTEGER REFERENCES skills ON DELETE SET NULL,
            page_id INTEGER REFERENCES shared_pages ON DELETE SET NULL,
            skill_version INTEGER NOT NULL,
            status TEXT NOT NULL,
            is_twin INTEGER NOT NULL,
            author TEXT NOT NULL,
            source TEXT NOT NULL,
            edits TEXT NOT NULL,
            digest TEXT NOT NULL,
            kept TEXT NOT NULL,
            quotes TEXT NOT NULL,
            undone INTEGER NOT NULL DEFAULT 0
        );
        CREATE INDEX revisions_by_item ON revisions (item_id);
        CREATE INDEX revisions_by_memory ON revisions (memory_id);
        CREATE INDEX revisions_by_skill ON revisions (skill_id);
        CREATE INDEX revisions_by_page ON revisions (page_id);
        CREATE TRIGGER revision_forgotten AFTER UPDATE OF memory_id, skill_id, page_id ON revisions
        WHEN coalesce(new.memory_id, new.skill_id, new.page_id) IS NULL BEGIN
            UPDATE revisions SET quotes = '[]', source = '' WHERE id = new.id;
        END;
    """)
