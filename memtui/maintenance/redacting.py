"""Redacting what is already stored, once, after the rules have improved."""

import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path

from memtui.errors import MemtuiError
from memtui.maintenance import retraction
from memtui.sources import redaction
from memtui.sources.redaction.known import KnownSecrets
from memtui.sources.redaction.rule import Secret
from memtui.store import Store
from memtui.store.maintenance import database_file, rewriting
from memtui.store.maintenance.rewriting import Replacement
from memtui.wiki import shared_pages

_LINGERING = "redacted text lingers"  # in the file's free pages, and in exports


def is_due(store: Store) -> bool:
    return int(store.notes.get(redaction.VERSION_NOTE) or 0) < redaction.VERSION


def redact_again(store: Store) -> int:
    """Returns how many texts changed. It can be killed and run again. The caller holds the maintenance lock."""
    if not is_due(store):
        return 0
    changed = _redact(store.path)
    if store.notes.get(_LINGERING):
        store.mark_reset()
        shared_pages.mirror(store)
        retraction.rewrite(store)
        database_file.compact(store.path)
        store.notes.set(_LINGERING, "")
    damaged = [str(snapshot.path) for snapshot in store.snapshots.all() if not _redact_snapshot(snapshot.path)]
    store.notes.set(redaction.VERSION_NOTE, str(redaction.VERSION))
    if damaged:
        raise MemtuiError(f"These snapshots are damaged, and may hold secrets: {', '.join(damaged)}. Delete them.")
    return changed


def _redact(path: Path) -> int:
    known = KnownSecrets(rewriting.texts(path))
    if not known.any_found:
        return 0
    return rewriting.rewrite(path, lambda text: _replacements(known.secrets_in(text)), (_LINGERING, "yes"))


def _redact_snapshot(path: Path) -> bool:
    """In place, and in its own schema, so that the user can still go back to it. Its time is its date."""
    before = path.stat()
    try:
        _redact(path)
        if rewriting.has_note(path, _LINGERING):
            database_file.compact(path)
    except sqlite3.DatabaseError as error:
        if not database_file.is_damage(error):
            raise
        return False
    finally:
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    return True


def _replacements(secrets: Iterable[Secret]) -> list[Replacement]:
    return [Replacement(secret.start, secret.end, redaction.placeholder(secret.kind)) for secret in secrets]
