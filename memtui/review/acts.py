"""The transaction in which a user's act runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from memtui.store import Store
from memtui.wiki import shared_pages


@contextmanager
def act(store: Store, label: str) -> Iterator[int]:
    """One change that `undo` takes back as a whole. Yields the change's id."""
    with transaction(store):
        yield store.changes.begin(label)


@contextmanager
def transaction(store: Store) -> Iterator[None]:
    """A transaction after which the copies of shared pages are rewritten, if it changed which are approved."""
    before = shared_pages.approved(store)
    with store.transaction():
        yield
    if shared_pages.approved(store) != before:
        shared_pages.mirror(store)
