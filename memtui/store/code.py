"""The CodeGraph's tables."""

from memtui.store.tables import Tables


class Code(Tables):
    pass
