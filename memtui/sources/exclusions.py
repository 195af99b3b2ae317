"""The projects that the user keeps out of memtui."""

import os
import zlib
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import PurePath

from memtui.hook import repository


class Exclusions:
    def __init__(self, folders: Sequence[str]) -> None:
        """Each is a folder, with all that is below it, or a shell pattern for folders."""
        given = [os.path.normpath(os.path.expanduser(folder)) for folder in folders]
        self.folders = sorted({*given, *map(os.path.realpath, given)})
        self.digest = f"{zlib.crc32(repr(self.folders).encode()):x}"

    def cover(self, cwd: str) -> bool:
        """Whether a session in `cwd` is left out. A worktree goes with its repository, wherever it lies."""
        if not self.folders or not cwd:
            return False
        known_as = [cwd, os.path.realpath(cwd), repository.places(cwd).get(repository.GIT, "")]
        folders = {str(above) for path in map(PurePath, filter(None, known_as)) for above in (path, *path.parents)}
        return any(folder == each or fnmatchcase(folder, each) for folder in folders for each in self.folders)
