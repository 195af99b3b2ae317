"""Reading the memory that agents already have: their instruction files, rules, notes and Skills."""
