"""Giving folders to a profile, and taking them back."""

import os
from collections.abc import Sequence
from pathlib import Path

from memtui import files
from memtui.core import locations, profiles
from memtui.errors import MemtuiError


def claim(name: str, folders: Sequence[Path]) -> list[str]:
    """Sessions in these folders, and below them, go to this profile alone from now on. Returns all its folders."""
    if not profiles.is_name(name) or name == locations.DEFAULT_PROFILE:
        raise MemtuiError(f"{name!r} cannot be given folders. Name a profile such as `work`; the default has the rest.")
    known, wanted = profiles.claims(), [os.path.realpath(folder) for folder in folders]
    for folder in wanted:
        if folder == "/" or folder != folder.strip() or len(folder.splitlines()) > 1:
            raise MemtuiError(f"{folder!r} cannot belong to a profile. Name a folder inside or above it.")
        if other := next((each for each, tops in known.items() if folder in tops and each != name), None):
            raise MemtuiError(f"{folder} belongs to {other}. Run `memtui profiles release` on it first.")
    return _save(name, sorted({*known.get(name, ()), *wanted}))


def release(folder: Path) -> str:
    """Returns the profile that had it."""
    for name, tops in profiles.claims().items():
        if (real := os.path.realpath(folder)) in tops:
            _save(name, [top for top in tops if top != real])
            return name
    raise MemtuiError(f"No profile claims {folder}. See `memtui profiles list`.")


def _save(name: str, folders: list[str]) -> list[str]:
    path = Path(profiles.claims_file(name))
    for folder in (locations.root(), path.parent):
        Path(folder).mkdir(mode=0o700, parents=True, exist_ok=True)
    files.write_atomically(path, os.fsencode("".join(f"{folder}\n" for folder in folders)))
    return folders
