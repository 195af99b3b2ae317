"""The projects that the user keeps out of memtui, or in another profile."""

import os
import re
import unicodedata
import zlib
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import PurePath

from memtui.core import locations, profiles, repository
from memtui.log_records import NewTurn

# In a command, a path that may lead out of the working folder, or the folder that it changes to.
_PATH = re.compile(r"""(?:^|[\s"'=(])((?:~|\$HOME|\.\.)?/[^\s"';|&<>)]+)|\b(?:cd|pushd|-C) ["']?([^\s"';|&<>)]+)""")


class Exclusions:
    def __init__(self, folders: Sequence[str]) -> None:
        """Each is a folder, with all that is below it, or a shell pattern for folders."""
        given = [os.path.normpath(os.path.expanduser(folder)) for folder in folders]
        self.folders = sorted({*given, *map(os.path.realpath, given)})
        self._claims = {name: tops for name, tops in profiles.claims().items() if tops}
        self.digest = f"{zlib.crc32(repr((self.folders, self._claims)).encode()):x}"
        self._home = os.path.expanduser("~")
        self._is_off_limits = lru_cache(maxsize=4096)(self._check_off_limits)

    def cover(self, cwd: str) -> bool:
        """Whether a session in `cwd` is left out. A worktree goes with its repository, wherever it lies."""
        own = locations.profile() if locations.profile() in self._claims else ""
        return profiles.claimant(cwd, self._claims) != own or self._is_excluded(cwd)

    def cover_turn(self, turn: NewTurn, session_cwd: str) -> bool:
        """Whether a turn of a session that is read strays into an excluded folder, or another profile's."""
        if not self.folders and not self._claims:
            return False
        cwd = turn.cwd or session_cwd
        named = [path or folder for path, folder in _PATH.findall(turn.text)] if turn.tool else []
        paths = (re.sub(r"^(?:~|\$HOME)(?=/)", lambda _: self._home, path) for path in (cwd, *turn.files, *named))
        return any(self._is_off_limits(os.path.normpath(os.path.join(cwd, path))) for path in paths if path)

    def _check_off_limits(self, path: str) -> bool:
        if not os.path.isabs(path) or "\0" in path:
            return False
        return profiles.claimant(path, self._claims) not in ("", locations.profile()) or self._is_excluded(path)

    def _is_excluded(self, path: str) -> bool:
        if not self.folders or not path:
            return False
        known_as = [path, os.path.realpath(path), repository.places(path).get(repository.GIT, "")]
        folders = {str(above) for each in map(PurePath, filter(None, known_as)) for above in (each, *each.parents)}
        return any(_matches(folder, excluded) for folder in folders for excluded in self.folders)


def _matches(folder: str, excluded: str) -> bool:
    """Letter case is ignored, as macOS does, unless the two spellings really are two folders."""
    if _folded(folder) != _folded(excluded):
        return fnmatchcase(_folded(folder), _folded(excluded))
    return not (os.path.exists(folder) and os.path.exists(excluded)) or os.path.samefile(folder, excluded)


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()
