"""memtui: say it once, to any agent."""
