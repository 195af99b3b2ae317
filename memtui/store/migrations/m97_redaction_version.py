"""Which redaction rules the stored text has been through: the first for an existing store, the second for a new one."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("INSERT INTO notes SELECT 'redaction version', iif(EXISTS (SELECT 1 FROM projects), '1', '2')")
