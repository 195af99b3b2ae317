"""Connecting again keeps what the user changed in memtui's own entries: timeouts, matchers, approvals, variables.

Only how memtui is started is brought up to date.
"""

import re
from typing import Any

_LEADING_VARIABLES = re.compile(r"(?:(?:env )?[A-Z_][A-Z\d_]*=\S* +)*")
# (then, now), in seconds and in milliseconds: the first release's timeout for a prompt is no choice of the user's.
_RAISED_TIMEOUTS = ((5, 15), (5_000, 15_000))


def server_with_choices(wanted: dict[str, Any], present: object) -> dict[str, Any]:
    if not isinstance(present, dict):
        return wanted
    merged = wanted | present
    for key in wanted.keys() & present.keys():
        ours, theirs = wanted[key], present[key]
        if key in ("command", "args"):
            merged[key] = [*ours, *_added_arguments(theirs)] if isinstance(ours, list) else ours
        elif key in ("env", "environment"):
            merged[key] = (theirs if isinstance(theirs, dict) else {}) | ours
        elif key == "env_vars" and isinstance(theirs, list):
            merged[key] = [*theirs, *(name for name in ours if name not in theirs)]
    return merged


def hook_with_choices(wanted: dict[str, Any], present: dict[str, Any]) -> dict[str, Any]:
    """Each is a handler, or a group that holds one. `present` is a bare handler if the user shares its group."""
    if "hooks" not in wanted:
        variables = _LEADING_VARIABLES.match(str(present.get("command")))
        merged = present | {"command": (variables[0] if variables else "") + wanted["command"]}
        if (present.get("timeout"), wanted.get("timeout")) in _RAISED_TIMEOUTS:
            merged["timeout"] = wanted["timeout"]
        return merged
    group = present if "hooks" in present else wanted | {"hooks": [present]}
    return group | {"hooks": [hook_with_choices(wanted["hooks"][0], group["hooks"][0])]}


def _added_arguments(arguments: object) -> list[object]:
    """Those after `mcp --agent NAME`, such as `--role reviewer`."""
    if not isinstance(arguments, list) or "mcp" not in arguments:
        return []
    added = arguments[arguments.index("mcp") + 1 :]
    if "--agent" in added:
        del added[added.index("--agent") : added.index("--agent") + 2]
    return added
