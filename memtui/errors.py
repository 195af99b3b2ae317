"""Errors whose message is written for the user: one sentence, with the remedy."""


class MemtuiError(Exception):
    """The fronts show this as it is, without a traceback."""
