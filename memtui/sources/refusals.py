"""The result of a tool call that the user refused, and the reason that they typed."""

import re

# Claude Code and CodeBuddy, OpenCode, Copilot CLI, Cline.
_OPENINGS = (
    "The user doesn't want to", "The user rejected permission to use", "The user rejected this tool call",
    "This tool call was rejected by the user",
)  # fmt: skip
_BEFORE_REASON = re.compile(r"(?:the user said|reason for the rejection|following feedback|User feedback):\s*")
_LONGEST_PREAMBLE = 400
_AFTER_REASON = "\n\nNote: The user's next message"


def is_refusal(error: str) -> bool:
    """Only for the text of a failed call: a file or a page could forge it in a successful one."""
    return error.startswith(_OPENINGS)


def reason(refusal: str) -> str:
    found = _BEFORE_REASON.search(refusal, 0, _LONGEST_PREAMBLE)
    return refusal[found.end() :].partition(_AFTER_REASON)[0].strip() if found else ""
