"""Teams: a git repository of packs and a member list, with no server."""

from memtui.library.teams.copies import copies_of

__all__ = ["copies_of"]
