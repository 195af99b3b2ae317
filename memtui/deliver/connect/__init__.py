"""Setting an agent up to use memtui, and undoing that."""
