"""Habits: what the user asks for in three or more sessions, in any words."""
