"""Where logs may lie, and a walk that looks nowhere else."""

import errno
import fnmatch
import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from memtui.sources import wsl

_EDITORS = ("Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf")
_NEVER_LOGS = (".git", "node_modules", ".venv")
_DEEPEST = 12


class Place(NamedTuple):
    root: Path
    below: str = ""  # the folders from there to the logs, as a shell pattern in which ** is any number of them
    only: str = ""  # the name of the one log, in a folder that holds other things: that folder is never listed


def configured(variable: str, default: str | Path) -> Path:
    return Path(os.path.abspath(os.path.expanduser(os.environ.get(variable) or default)))


def application_data() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    return configured("XDG_CONFIG_HOME", "~/.config")


def desktop_data() -> list[Path]:
    """Where desktop applications keep their data: under WSL, on the Windows side too."""
    profile = wsl.windows_profile()
    return [application_data(), profile / "AppData/Roaming"] if profile else [application_data()]


def editor_data() -> list[Path]:
    """The `User` folder of VS Code, of its siblings, and of its server under SSH or WSL."""
    desktops = [data / name / "User" for data in desktop_data() for name in _EDITORS]
    return [*desktops, Path.home() / ".vscode-server/data/User"]


@cache
def name_pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, names)), re.IGNORECASE)


class Walk:
    """Lists each folder once, and remembers which it listed and which it could not."""

    def __init__(self) -> None:
        self.listed: dict[str, list[os.DirEntry[str]]] = {}
        self.passed: set[str] = set()  # not listed, though a folder of logs may appear in them
        self.refused: dict[str, str] = {}

    def files(self, place: Place, names: tuple[str, ...]) -> Iterator[str]:
        named = name_pattern(names).match
        for folder in self._folders(str(place.root), place.below.split("/") if place.below else []):
            if place.only:
                yield os.path.join(folder, place.only)
            else:
                yield from (entry.path for entry in self._list(folder) if named(entry.name))

    def note(self, path: str, error: OSError) -> None:
        if error.errno == errno.ELOOP:
            self.refused[path] = "its links lead in a circle; remove the link"
        elif error.errno not in (errno.ENOENT, errno.ENOTDIR):
            self.refused[path] = f"{error.strerror}; give your user access to it"

    def _folders(self, folder: str, steps: list[str]) -> Iterator[str]:
        if not steps:
            yield folder
        elif steps[0] == "**":
            for below in self._tree(folder, set(), _DEEPEST):
                yield from self._folders(below, steps[1:])
        elif steps[0] == "*":
            for child in self._children(folder):
                if steps[1:]:
                    self.passed.add(child)
                yield from self._folders(child, steps[1:])
        else:
            yield from self._folders(os.path.join(folder, steps[0]), steps[1:])

    def _tree(self, folder: str, seen: set[tuple[int, int]], depth: int) -> Iterator[str]:
        try:
            stat = os.stat(folder)
        except OSError as error:
            self.note(folder, error)
            return
        if (stat.st_dev, stat.st_ino) in seen:  # a link led back here
            return
        seen.add((stat.st_dev, stat.st_ino))
        yield folder
        for child in self._children(folder):
            if not depth:
                self.refused[child] = f"it is more than {_DEEPEST} folders deep; add it to watch.folders"
            elif os.path.basename(child) not in _NEVER_LOGS:
                yield from self._tree(child, seen, depth - 1)

    def _children(self, folder: str) -> Iterator[str]:
        for entry in self._list(folder):
            try:
                if entry.is_dir():
                    yield entry.path
            except OSError as error:
                self.note(entry.path, error)

    def _list(self, folder: str) -> list[os.DirEntry[str]]:
        if folder not in self.listed:
            try:
                self.listed[folder] = list(os.scandir(folder))
            except OSError as error:
                self.note(folder, error)
        return self.listed.get(folder, [])
