"""Noticing a compaction in the agents that have no event for it, by a new summary in their conversation."""

import json
import os
import zlib
from contextlib import suppress

from memtui.core import marker
from memtui.core.calls import first_text
from memtui.core.dialects import Event
from memtui.hook.context import Context

_HERMES_SUMMARY = "[CONTEXT COMPACTION"
_GEMINI_SUMMARY = "</state_snapshot>"
_MOST_LOG_BYTES = 16 * 2**20


def has_lost_the_pack(event: Event, context: Context) -> bool:
    """True once for each compaction that took the pack out of the context."""
    summary = _summary_in_history(event.history) or _new_summary_in_log(event.log_path, context)
    checksum = zlib.crc32(summary.encode(errors="replace"))
    if not summary or checksum == context.summary_checksum:
        return False
    context.summary_checksum = checksum
    # Hermes' first compaction keeps the opening messages. `api_content` is a message with the hooks' text.
    return not any(marker.PACK_TITLE in first_text(message, "api_content") for message in event.history)


def _summary_in_history(history: list[object]) -> str:
    texts = [first_text(message, "content") for message in history if first_text(message, "role") != "tool"]
    return next((text for text in reversed(texts) if _HERMES_SUMMARY in text), "")


def _new_summary_in_log(path: str, context: Context) -> str:
    """Reads only the whole lines that Gemini has appended since the last hook."""
    summary = ""
    if not os.path.isfile(path):
        return ""
    with suppress(OSError), open(path, "rb") as log:
        size = log.seek(0, os.SEEK_END)
        start = context.log_position if context.log_position <= size else 0
        context.log_position = log.seek(max(start, size - _MOST_LOG_BYTES))
        for line in log:
            if not line.endswith(b"\n"):
                break
            context.log_position += len(line)
            if _GEMINI_SUMMARY.encode() in line:
                summary = _summary_in_record(line) or summary
    return summary


def _summary_in_record(line: bytes) -> str:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        record = json.loads(line)
        text = first_text(record["content"][0], "text")
        if record["type"] == "user" and _GEMINI_SUMMARY in text:
            return text
    return ""
