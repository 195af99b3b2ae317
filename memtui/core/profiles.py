"""Separate stores, such as one for work. A profile may claim folders, in which it is then chosen by itself."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from memtui.core import locations, repository

_VARIABLE = "MEMTUI_PROFILE"


def is_name(name: str) -> bool:
    return name.isascii() and len(name) <= 32 and name[:1].isalnum() and name.replace("-", "").isalnum()


def claims_file(name: str) -> str:
    """The file that lists a profile's folders, one a line. A hook has no time to parse the settings."""
    return os.path.join(locations.profiles(), name, "folders")


def claims() -> dict[str, list[str]]:
    """Each profile but the default one, with its folders."""
    try:
        names = sorted(filter(is_name, os.listdir(locations.profiles())))
    except OSError:
        return {}
    return {name: _folders(name) for name in names}


def claimant(folder: str, known: dict[str, list[str]]) -> str:
    """The profile with the nearest claim, or "". A worktree goes with its repository, wherever it lies."""
    if not os.path.isabs(folder) or not any(known.values()):  # a log from Windows names no folder here
        return ""
    for path in (repository.places(folder).get(repository.GIT, ""), os.path.realpath(folder)):
        above = [(len(top), name) for name, tops in known.items() for top in tops if f"{path}/".startswith(f"{top}/")]
        if above:
            return max(above)[1]
    return ""


def other_claimant(folder: str) -> str:
    """The profile that claims the folder, unless that is the one in use."""
    name = claimant(folder, claims())
    return "" if name == locations.profile() else name


@contextmanager
def using(name: str | None, folder: str) -> Iterator[None]:
    """Within it, every location is that of the named profile, or else of the one that claims `folder`."""
    if name and not is_name(name):
        raise ValueError(f"{name!r} is no profile's name. Use up to 32 letters, digits and hyphens.")
    before = os.environ.get(_VARIABLE)
    os.environ[_VARIABLE] = name or claimant(folder, claims()) or locations.DEFAULT_PROFILE
    try:
        yield
    finally:
        if before is None:
            os.environ.pop(_VARIABLE, None)
        else:
            os.environ[_VARIABLE] = before


def _folders(name: str) -> list[str]:
    try:
        with open(claims_file(name), encoding="utf-8-sig", errors="surrogateescape") as file:
            return [os.path.expanduser(line.strip()).rstrip("/") for line in file if line.strip()]
    except OSError:
        return []
