"""Lessons: the traps, causes and dropped approaches that an agent found, quoted from its own messages."""
