"""A project's files, symbols and calls, and the memories that are tied to them."""
