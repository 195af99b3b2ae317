"""Agents' logs, read into the store. Adding an agent is one module here and one line in `registry`."""
