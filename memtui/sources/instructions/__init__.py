"""The memory that agents already have: their instruction files, rules, notes and Skills. Only ever read."""
