"""Agents' own instruction and memory files: comparing their statements, and adopting them."""
