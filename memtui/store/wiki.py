"""The Wiki's tables."""

from memtui.store.tables import Tables


class Wiki(Tables):
    pass
