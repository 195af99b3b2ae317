"""Safe keeping: backups, snapshots, the cold tier and forgetting. Each works on the store as a whole."""
