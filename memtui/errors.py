"""Errors whose message is written for the user: one sentence, with the remedy."""


class MemtuiError(Exception):
    """The fronts show this as it is, without a traceback."""


class ModelMissingError(MemtuiError):
    """The work can be done once a model has been pulled."""
