"""Taking text back from the files that agents read, after it was forgotten or a backup was restored."""

from memtui.deliver import formats
from memtui.deliver.connect.skills import install_skills
from memtui.store import Store


def rewrite(store: Store) -> None:
    """Bring kept exports and installed Skills up to date. The caller holds the maintenance lock."""
    formats.refresh_kept(store)
    install_skills(store)
