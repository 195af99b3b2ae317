"""What every family of tables shares."""

import hashlib
import sqlite3


class Tables:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db


def digest(text: str) -> int:
    """64 bits that stand for `text`, as SQLite's smallest and fastest key."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)
