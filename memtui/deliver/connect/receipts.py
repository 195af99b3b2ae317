"""What `connect` did for each agent. A receipt holds no copy of the user's settings, which may have secrets."""

from pathlib import Path

import msgspec

from memtui import files
from memtui.core.locations import receipt_path

SETUP_VERSION = 2  # raise it when `connect` sets up more, so that users are told to connect again


class Trace(msgspec.Struct):
    """How to take memtui out of one file."""

    created: bool = False
    folders: list[str] = []  # made for it, the deepest first
    were_empty: list[list[str]] = []  # the keys that the user had with nothing in them
    digest: str = ""  # of the text as `connect` left it
    undo: list[tuple[int, int, str]] = []  # (start, end, old text): the edits that turn that text back
    hooks: int = 0  # how many of memtui's the file was left with
    has_server: bool = False


class Receipt(msgspec.Struct):
    hot: bool = False  # whether sessions start with the hot layer
    traces: dict[str, Trace] = {}  # by path
    program: str = ""  # that the agent was told to run
    version: int = 1


def receipt_of(agent: str) -> Receipt | None:
    try:
        return msgspec.json.decode(Path(receipt_path(agent)).read_bytes(), type=Receipt)
    except (FileNotFoundError, msgspec.DecodeError):  # memtui's keys can be found without it
        return None


def keep_receipt(agent: str, receipt: Receipt | None) -> None:
    if receipt is None:
        Path(receipt_path(agent)).unlink(missing_ok=True)
    else:
        files.write_atomically(Path(receipt_path(agent)), msgspec.json.encode(receipt))
