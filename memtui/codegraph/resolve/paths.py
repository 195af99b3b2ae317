"""Comparing paths inside a project. The root folder is ""."""

import posixpath
from collections.abc import Iterable


def upwards(path: str) -> list[str]:
    """The folders that hold `path`, the innermost first and the root last."""
    parts = path.split("/")
    return ["/".join(parts[:count]) for count in range(len(parts) - 1, -1, -1)]


def shared_folders(one: str, other: str) -> int:
    return len(set(upwards(one)).intersection(upwards(other)))


def nearest(paths: Iterable[str], to: str) -> list[str]:
    """Those that share the most folders with `to`, and among them the least deep."""
    closeness = {path: (shared_folders(path, to), -path.count("/")) for path in paths}
    best = max(closeness.values(), default=None)
    return [path for path in closeness if closeness[path] == best]


def normal(path: str) -> str:
    path = posixpath.normpath(path)
    return "" if path == "." else path
