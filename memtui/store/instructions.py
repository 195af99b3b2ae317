"""What agents' own memory files hold."""

from memtui.store.tables import Tables


class Instructions(Tables):
    pass
