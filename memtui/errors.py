"""Errors whose message is written for the user: one sentence, with the remedy."""


class MemtuiError(Exception):
    """The fronts show this as it is, without a traceback."""


def explain_os_error(error: OSError) -> str:
    where = f" ({error.filename})" if error.filename else ""
    return f"{error.strerror or error}{where}. Mend that and try again."
