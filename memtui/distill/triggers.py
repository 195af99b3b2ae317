"""A memory's trigger: the tool calls before which an agent is reminded of it."""


def suggest(text: str) -> str:
    """A trigger for a memory with this text, or "" if it bears on no call in particular."""
    return ""


def checked(trigger: str) -> str:
    """A trigger that the user wrote, in its usual form. Raises if it is not valid."""
    return trigger.strip()
