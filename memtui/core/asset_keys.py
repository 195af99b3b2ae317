"""The keys by which assets are named: "memory:12", "skill:3", and within a project "wiki:docs/api.md" or "code".

Keys are stored in deliveries and loadouts and typed on the command line, so their form cannot change.
"""

import re


def memory_key(memory_id: int) -> str:
    return f"memory:{memory_id}"


def skill_key(skill_id: int) -> str:
    return f"skill:{skill_id}"


def page_key(path: str) -> str:
    return f"wiki:{path}"


def page_path(key: str) -> str:
    return key.removeprefix("wiki:")


def type_of(key: str) -> str:
    return key.partition(":")[0]


def typed_key(typed: str) -> str:
    """The key for what a user typed. A bare number is a memory's id."""
    return f"memory:{typed}" if typed.isdecimal() else typed


def numbered(key: str) -> tuple[str, int] | None:
    """The type and the id of a memory or a Skill, or None for any other key."""
    found = re.fullmatch(r"(memory|skill):([0-9]{1,18})", typed_key(key))
    return (found[1], int(found[2])) if found else None


def memory_id_of(key: str) -> int | None:
    found = numbered(key)
    return found[1] if found and found[0] == "memory" else None
