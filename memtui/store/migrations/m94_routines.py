"""Skills are now drafted from whole requests, so each project's history is mined again."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("UPDATE tasks SET state = 'pending', round = round + 1 WHERE job = 'habits'")
