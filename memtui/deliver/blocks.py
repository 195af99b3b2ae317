"""Keeping one marked block in a file that is the user's. Every byte outside the block stays as it is."""

import re
from pathlib import Path

from memtui import files
from memtui.core import marker
from memtui.errors import MemtuiError, remedy_for

_LARGEST_FILE = 4 * 2**20
_CODEX_CAP = 32 * 1024


def read(path: Path) -> bytes:
    """The file's bytes; none if it is yet to be made, or is a device or pipe."""
    try:
        if path.is_file() and path.stat().st_size > _LARGEST_FILE:
            raise MemtuiError(f"{path} is larger than 4 MB, which no agent would load. Choose another file.")
        return path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise MemtuiError(
            f"Cannot read {path}: {error.strerror}. {remedy_for(error)}, or choose another path."
        ) from error


def with_block(path: Path, block: str, *, joint: str = "\n\n", opening: str = "") -> bytes:
    """The file's contents with `block` in place of the old one, or else after `joint` at its end."""
    data = read(path)
    encoding = files.Encoding.of(data)
    text = encoding.decode(data, path)
    newline = "\r\n" if "\r\n" in text else "\n"
    begins, ends = (list(re.finditer(rf"(?m)^{mark}(?=[ \t]*\r?$)", text)) for mark in (marker.BEGIN, marker.END))
    if len(begins) == len(ends) == 1 and begins[0].start() < ends[0].start():
        text = text[: begins[0].start()] + block.rstrip("\n").replace("\n", newline) + text[ends[0].end() :]
    elif begins or ends:
        raise MemtuiError(f"The memtui marks in {path} do not make one pair. Remove the stray ones and export again.")
    else:
        lead = joint.removeprefix("\n") if text.endswith("\n") else joint
        text += ((lead if text else opening) + block).replace("\n", newline)
    return encoding.encode(text)


def unread_warning(path: Path) -> str:
    """A warning if the block lies past what Codex reads of the file, and else ""."""
    if path.name != "AGENTS.md" or read(path).find(marker.END.encode()) <= _CODEX_CAP:
        return ""
    return (
        "Codex stops reading AGENTS.md at 32 KiB, before the end of memtui's block. Move the block up in the file,"
        " raise project_doc_max_bytes, or run `memtui connect codex`."
    )
