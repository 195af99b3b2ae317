"""Taking values out of log records, whose shapes no agent promises: a wrong type reads as empty."""

import json
import re
from contextlib import suppress
from datetime import datetime
from typing import Any
from urllib.parse import unquote

import msgspec

Record = dict[str, Any]

_LATEST_SECONDS = 1e11  # a larger count since the epoch is in milliseconds

_decode = msgspec.json.Decoder().decode


class TooDeepError(ValueError):
    """JSON that is nested past Python's recursion limit."""


def parse(data: bytes | str) -> Any:
    """JSON as it is found. Invalid UTF-8 and lone surrogates, which SQLite refuses, are replaced."""
    try:
        try:
            return _decode(data)
        except (msgspec.DecodeError, UnicodeError):
            value = json.loads(data.decode(errors="replace") if isinstance(data, bytes) else data, strict=False)
            return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except RecursionError:
        raise TooDeepError from None


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def record(value: object) -> Record:
    """An object, also one that was stored as JSON inside a string."""
    if not isinstance(value, dict):
        value = unpacked(value)
    return value if isinstance(value, dict) else {}


def unpacked(value: object) -> object:
    """The object or list that a string or blob holds as JSON, or else the value itself."""
    if isinstance(value, (str, bytes)) and value[:1] in ("{", "[", b"{", b"["):
        with suppress(ValueError):
            return parse(value)
    return value


def at(value: object, *keys: str) -> Any:
    """What lies down this path of objects, or None."""
    for key in keys:
        value = record(value).get(key)
    return value


def records(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def texts(content: object) -> list[str]:
    """The text blocks of a message whose content is a string or a list of blocks."""
    if isinstance(content, str):
        return [content]
    return [text for block in records(content) if (text := string(block.get("text")))]


def text(content: object) -> str:
    """All the text of a string, a block, or a list of blocks."""
    if isinstance(content, str):
        return content
    return "\n".join(texts([content] if isinstance(content, dict) else content))


def file_path(uri: object) -> str:
    """The path in an editor's URI, which is a string or an object."""
    if isinstance(uri, str):
        return unquote(re.sub(r"^(?:file://wsl[^/]*/[^/]+|[\w-]+://[^/]*)", "", uri))
    return string(at(uri, "fsPath") or at(uri, "path"))


def seconds(value: object) -> float:
    """An ISO time, or seconds or milliseconds since the epoch; 0 for anything else."""
    try:
        moment = datetime.fromisoformat(value).timestamp() if isinstance(value, str) else float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError, OSError):
        return 0.0
    moment = moment / 1000 if moment > _LATEST_SECONDS else moment
    return moment if 0 < moment < _LATEST_SECONDS else 0.0
