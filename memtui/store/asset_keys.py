"""The keys by which assets are named: "memory:12", "skill:3", and within a project "wiki:docs/api.md" or "code"."""

import re

_NUMBERED = re.compile(r"(?:(memory|skill):)?([0-9]{1,18})")


def numbered(key: str) -> tuple[str, int] | None:
    """The type and the id, of a memory or a Skill. A bare number is a memory's."""
    found = _NUMBERED.fullmatch(key)
    return (found[1] or "memory", int(found[2])) if found else None
