"""Backups, snapshots, compressing old turns and forgetting. Each works on the store as a whole."""
