"""Error messages in a command's output, and the part of one that stays the same from run to run."""

import re

from memtui.text import one_line

_ERROR_LINE = re.compile(
    r"^(?:E +)?((?:[\w.]+\.)?\w+(?:Error|Exception)\b:[^\n]+"
    r"|(?:error|fatal|panic|Error|ERROR)(?:\[\w+\]| \w+\d)?:[^\n]+"
    r"|[^\n]{0,80}(?:command not found|[Pp]ermission denied|[Cc]onnection refused|ECONNREFUSED|EADDRINUSE"
    r"|not permitted)[^\n]*)",
    re.MULTILINE,
)
_VARYING = re.compile(r"(?:[~.]?/[\w.@+-]+){2,}/?|0x[0-9a-f]+|\b[0-9a-f]{7,}\b|\b\d+(?:\.\d+)*\b")
_FEWEST_WORDS = 3
_MOST_WORDS = 10


def error_lines(output: str) -> list[str]:
    return _ERROR_LINE.findall(output)


def signature(line: str) -> str:
    """The error with an ellipsis for each path, address, hash and number."""
    return one_line(_VARYING.sub("…", line), 100)


def stable_part(line: str) -> str:
    """The longest run of words with no varying part and no wildcard. Empty if it is too short to identify the error."""
    runs = re.split(r"…|[*|]|\[redacted[^\]]*\]", _VARYING.sub("…", line[:300]))
    words = max(runs, key=len).strip(" :;,.'\"[]()").split()
    return " ".join(words[:_MOST_WORDS]) if len(words) >= _FEWEST_WORDS else ""
