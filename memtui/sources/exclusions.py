"""The projects that the user keeps out of memtui, or in another profile."""

import os
import zlib
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import PurePath

from memtui.core import locations, profiles, repository


class Exclusions:
    def __init__(self, folders: Sequence[str]) -> None:
        """Each is a folder, with all that is below it, or a shell pattern for folders."""
        given = [os.path.normpath(os.path.expanduser(folder)) for folder in folders]
        self.folders = sorted({*given, *map(os.path.realpath, given)})
        self._claims = {name: tops for name, tops in profiles.claims().items() if tops}
        self.digest = f"{zlib.crc32(repr((self.folders, self._claims)).encode()):x}"

    def cover(self, cwd: str) -> bool:
        """Whether a session in `cwd` is left out. A worktree goes with its repository, wherever it lies."""
        own = locations.profile() if locations.profile() in self._claims else ""
        if profiles.claimant(cwd, self._claims) != own:
            return True
        if not self.folders or not cwd:
            return False
        known_as = [cwd, os.path.realpath(cwd), repository.places(cwd).get(repository.GIT, "")]
        folders = {str(above) for path in map(PurePath, filter(None, known_as)) for above in (path, *path.parents)}
        return any(folder == each or fnmatchcase(folder, each) for folder in folders for each in self.folders)
