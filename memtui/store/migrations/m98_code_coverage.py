"""Which methods implement an interface, and what the CodeGraph could not read or resolve."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        -- A call such as `super().save()`, which never runs an override of its target.
        ALTER TABLE code_edges ADD COLUMN is_static INTEGER NOT NULL DEFAULT 0;

        -- Edges of the kind 'implements'. They belong to the file that defines the implementing type, which need not
        -- be the file of their source: the method may be inherited, or in Go be defined in another file.
        CREATE TABLE code_implementations (
            source INTEGER NOT NULL,
            line INTEGER NOT NULL,
            target INTEGER NOT NULL,
            kind TEXT NOT NULL,
            name TEXT NOT NULL,
            is_static INTEGER NOT NULL,
            file_id INTEGER NOT NULL REFERENCES code_files ON DELETE CASCADE,
            PRIMARY KEY (source, target, file_id)
        ) WITHOUT ROWID;
        CREATE INDEX code_implementations_by_target ON code_implementations (target);
        CREATE INDEX code_implementations_by_file ON code_implementations (file_id);

        -- Calls whose target is unknown: for each file and called name, the first line and how many there are.
        CREATE TABLE code_unresolved (
            file_id INTEGER NOT NULL REFERENCES code_files ON DELETE CASCADE,
            name TEXT NOT NULL,
            line INTEGER NOT NULL,
            count INTEGER NOT NULL,
            PRIMARY KEY (file_id, name)
        ) WITHOUT ROWID;

        -- Submodules, links and the like, whose contents are not in `code_files`.
        CREATE TABLE code_unlisted (
            project_id INTEGER NOT NULL REFERENCES code_roots ON DELETE CASCADE,
            path TEXT NOT NULL,
            reason TEXT NOT NULL,
            PRIMARY KEY (project_id, path)
        ) WITHOUT ROWID;
    """)
