"""Memory packs: approved memory as a file that another memtui can import."""
