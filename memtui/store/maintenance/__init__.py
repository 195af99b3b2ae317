"""The database as a file, its snapshots, and the tables behind forgetting and compressing."""
