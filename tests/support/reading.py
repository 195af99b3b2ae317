"""Writes logs of any shape, and shows what memtui made of them."""

import json
import sqlite3
from contextlib import closing

from memtui.records import Role
from memtui.store import Store

NOON = 1_772_366_400  # 1 March 2026


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))
    return path


def add_lines(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as log:
        log.writelines(json.dumps(record) + "\n" for record in records)
    return path


def database(path, schema):
    """An agent's open connection, in WAL mode: what it writes stays out of the main file until it closes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(path, isolation_level=None)
    db.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; {schema}")
    return closing(db)


def insert(db, table, **values):
    stored = [json.dumps(value) if isinstance(value, (dict, list)) else value for value in values.values()]
    db.execute(f"INSERT OR REPLACE INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})", stored)


def text(words, kind="text"):
    return {"type": kind, "text": words}


class Reading:
    """The store after a sync."""

    def __init__(self, world, *arguments):
        world.run("sync", "--logs-only", *arguments)
        with Store() as store:
            self.sessions = sorted(store.sessions.recent(None), key=lambda session: session.id)
            self.turns = [turn for session in self.sessions for turn in store.turns.of(session.id, delegated=True)]
            self.problems = [mark.problem for mark in store.bookmarks.troubled()]

    @property
    def session(self):
        (only,) = self.sessions
        return only

    @property
    def said(self):
        return [(turn.role, turn.text) for turn in self.turns if turn.role is not Role.TOOL and not turn.delegated]

    @property
    def typed(self):
        return [turn.text for turn in self.turns if turn.role is Role.HUMAN]

    @property
    def calls(self):
        return [(turn.action, turn.text, turn.failed) for turn in self.turns if turn.role is Role.TOOL]

    @property
    def delegated(self):
        return [turn.text for turn in self.turns if turn.delegated]
