"""Logs that their agent rewrites, and that are therefore read whole."""

from pathlib import Path
from typing import Any

from memtui import files
from memtui.sources import fields
from memtui.sources.fields import Record
from memtui.sources.protocol import UnreadableError

LARGEST = 128 * 2**20


def check_size(path: Path) -> None:
    if path.stat().st_size > LARGEST:
        cause = f"it is over {LARGEST // 2**20} MB, the limit for a log that must be read whole"
        raise UnreadableError(cause, "carry on in a new session or file")


def text(path: Path) -> str:
    check_size(path)
    return files.decode(path.read_bytes())


def load(path: Path) -> Any:
    """The JSON in a file, or None if the file is empty."""
    check_size(path)
    data = path.read_bytes()
    try:
        if data.startswith((b"{", b"[")):  # one broken byte must not make all of it Windows' encoding
            return fields.parse(data)
        return fields.parse(decoded) if (decoded := files.decode(data).strip()) else None
    except fields.TooDeepError:
        raise UnreadableError(f"{path.name} is nested too deeply", "move it away") from None
    except ValueError:
        raise UnreadableError(f"{path.name} is not whole JSON", "it is read once its agent has written it") from None


def beside(path: Path) -> Any:
    """The JSON in a manifest or an index, without which the log is still worth reading."""
    try:
        return load(path) if path.is_file() else None
    except (OSError, UnreadableError):
        return None


def each(folder: Path) -> list[Record]:
    """The objects in a folder of JSON files, in the order of their names."""
    return [fields.record(load(path)) for path in sorted(folder.glob("*.json")) if path.is_file()]


def workspace_folder(storage: Path) -> str:
    """The folder that an editor had open, from its `workspaceStorage/<hash>`."""
    workspace = beside(storage / "workspace.json")
    if folder := fields.file_path(fields.at(workspace, "folder")):
        return folder
    return fields.file_path(fields.at(workspace, "workspace")).rpartition("/")[0]
