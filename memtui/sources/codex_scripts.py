"""Codex's current models reach every tool through JavaScript. This finds the calls in a script, and their results."""

import json
import re

from memtui.sources import fields
from memtui.sources.fields import Record

_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`(?:[^`\\]|\\.)*+`"""
_COMMAND = re.compile(rf"""exec_command\(\s*\{{[^{{}}]{{0,500}}?["']?\bcmd["']?\s*:\s*({_STRING})""", re.DOTALL)
_PATCHED_FILE = re.compile(r"""\*\*\* (?:(?:Update|Add|Delete) File|Move to): (?:[^\n"'`\\]|\\\\)+""")
_POLL = re.compile(r"""write_stdin\(\s*\{[^{}]{0,500}?session_id["']?\s*:\s*(\d+)""")
_ESCAPES = {"n": "\n", "t": "\t", "\n": ""}


def call_in(script: str) -> tuple[str, Record] | None:
    """The tool's name and arguments, as an older Codex would have logged them; None for any other script."""
    if commands := _COMMAND.findall(script):
        return "exec_command", {"cmd": "\n".join(map(_unquoted, commands))}
    if "apply_patch" in script and (headers := _PATCHED_FILE.findall(script)):
        return "apply_patch", {"input": "\n".join(headers).replace("\\\\", "\\")}
    if poll := _POLL.search(script):
        return "write_stdin", {"session_id": poll[1]}
    return None


def results_in(output: str) -> list[Record]:
    """The results of commands that a script printed whole: each has `output`, and `exit_code` or `session_id`."""
    records = (fields.record(line) for line in output.split("\n") if line.startswith("{"))
    return [record for record in records if "output" in record and "wall_time_seconds" in record]


def _unquoted(literal: str) -> str:
    try:
        return str(json.loads(literal))
    except ValueError:
        return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), literal[1:-1], flags=re.DOTALL)
