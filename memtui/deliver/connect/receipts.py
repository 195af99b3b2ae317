"""What `connect` did for each agent. A receipt holds no copy of the user's settings, which may have secrets."""

from pathlib import Path

import msgspec

from memtui import files
from memtui.core.locations import receipt_path


class Trace(msgspec.Struct):
    """How to take memtui out of one file."""

    created: bool = False
    folders: list[str] = []  # made for it, the deepest first
    were_empty: list[list[str]] = []  # the keys that the user had with nothing in them
    digest: str = ""  # of the text as it was left,
    undo: list[tuple[int, int, str]] = []  # in which these spans go back to these strings


class Receipt(msgspec.Struct):
    hot: bool = False  # whether sessions start with the hot layer
    traces: dict[str, Trace] = {}  # by path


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
