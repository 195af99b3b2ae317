"""How often each asset was delivered, kept up by triggers: hooks write deliveries too."""

from sqlite_utils import Database

# A memory or a Skill is the same in every project. A page's path and "code" hold within one.
_PROJECT = "iif({0}.item GLOB 'memory:*' OR {0}.item GLOB 'skill:*', 0, coalesce({0}.project_id, 0))"
_KEY = "iif({0}.item GLOB 'code:*', 'code', {0}.item)"
_IS_ASSET = "substr({0}.item, 1, instr({0}.item, ':')) IN ('memory:', 'skill:', 'wiki:', 'code:')"


def apply(db: Database) -> None:
    db.executescript(f"""
        CREATE TABLE usage (
            project_id INTEGER NOT NULL,
            key TEXT NOT NULL,
            count INTEGER NOT NULL,
            first REAL NOT NULL,
            last REAL NOT NULL,
            PRIMARY KEY (project_id, key)
        ) WITHOUT ROWID;
        CREATE TRIGGER delivery_counted AFTER INSERT ON deliveries WHEN {_IS_ASSET.format("new")} BEGIN
            INSERT INTO usage VALUES ({_PROJECT.format("new")}, {_KEY.format("new")}, 1, new.at, new.at)
            ON CONFLICT DO UPDATE SET count = count + 1, first = min(first, new.at), last = max(last, new.at);
        END;
        CREATE TRIGGER delivery_uncounted AFTER DELETE ON deliveries BEGIN
            UPDATE usage SET count = count - 1
            WHERE (project_id, key) = ({_PROJECT.format("old")}, {_KEY.format("old")});
            DELETE FROM usage WHERE (project_id, key, count) = ({_PROJECT.format("old")}, {_KEY.format("old")}, 0);
        END;

        CREATE INDEX deliveries_by_project ON deliveries (project_id, at);
        CREATE INDEX prompts_by_session ON turns (session_id, at) WHERE role = 'human';
    """)
