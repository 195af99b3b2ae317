"""Which files belong to a project: those that git does not ignore, and no link."""

import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from memtui import files
from memtui.codegraph import git
from memtui.core import repository
from memtui.errors import MemtuiError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

MOST_FILES = 100_000
_INSTALLED = frozenset({".git", "node_modules", "site-packages", "__pycache__", ".venv"})  # ignored or not


@dataclass(frozen=True, slots=True)
class Listed:
    path: str  # from the root, with forward slashes
    size: int
    stamp: str  # changes when the file does


def project_root(folder: Path) -> Path:
    """The top of the work tree that holds `folder`, or outside git the folder itself."""
    real = os.path.realpath(folder)
    root = Path(repository.checkout_root(real) or real)
    if Path.home().resolve().is_relative_to(root):
        raise MemtuiError(f"{root} is not a project: it holds all your files. Go into a project's folder first.")
    if not root.is_dir():
        raise MemtuiError(f"{root} is gone. Run `memtui code index` in the project's new folder.")
    return root


def list_files(root: Path) -> list[Listed]:
    """The regular files under `root`, sorted by path. Outside git, `.gitignore` files are still honoured."""
    paths = _known_to_git(root) if git.is_checkout(root) else list(islice(_walk(root, "", []), MOST_FILES + 1))
    if len(paths) > MOST_FILES:
        raise MemtuiError(f"{root} has more than {MOST_FILES:,} files. Add what is generated to .gitignore.")
    # git still lists a tracked file after its folder has become a link.
    real_root = os.path.realpath(root)
    folders = {os.path.dirname(f"{real_root}/{path}") for path in paths}
    linked = {folder for folder in folders if os.path.realpath(folder) != folder}
    listed = []
    for path in sorted(paths):
        try:
            status = os.lstat(full := f"{real_root}/{path}")
        except OSError:
            continue
        if stat.S_ISREG(status.st_mode) and path.isprintable() and os.path.dirname(full) not in linked:
            listed.append(Listed(path, status.st_size, f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"))
    return listed


def folders_of(paths: Iterable[str]) -> set[str]:
    """Every folder above these paths, the root being empty."""
    folders = {""}
    for path in paths:
        while (path := os.path.dirname(path)) not in folders:
            folders.add(path)
    return folders


def is_ignored(root: Path, path: str) -> bool:
    """Whether the ignore rules, as they are now, cover this path."""
    if git.is_checkout(root):
        return bool(git.run(root, "check-ignore", "--no-index", "--", f"./{path}", may_fail=True))
    return path not in _walk(root, "", [])


def _known_to_git(root: Path) -> list[str]:
    paths = set(git.names(root, "--cached", "--others")).difference(git.names(root, "--cached", "--ignored"))
    return [path for path in paths if _INSTALLED.isdisjoint(path.split("/"))]


def _walk(root: Path, prefix: str, rules: list[tuple[str, "GitIgnoreSpec"]]) -> Iterator[str]:
    from pathspec import GitIgnoreSpec

    try:
        entries = list(os.scandir(root / prefix))
        if (own := root / prefix / ".gitignore").is_file():
            rules = [(prefix, GitIgnoreSpec.from_lines(files.decode(own.read_bytes()).split("\n"))), *rules]
    except (OSError, ValueError):  # without its rules, none of the folder is safe to list
        return
    for entry in entries:
        path = prefix + entry.name + ("/" if entry.is_dir(follow_symlinks=False) else "")
        verdicts = (spec.check_file(path.removeprefix(base)).include for base, spec in rules)
        if entry.name not in _INSTALLED and not next((ignored for ignored in verdicts if ignored is not None), False):
            yield from _walk(root, path, rules) if path.endswith("/") else [path]
