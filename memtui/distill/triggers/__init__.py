"""Suggesting the tool calls before which an agent should be reminded of a memory."""
