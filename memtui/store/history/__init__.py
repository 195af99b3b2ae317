"""Tables for what the logs said: projects, sessions, turns, and what is derived from them."""
