"""Which files belong to a project: the regular files that git does not ignore."""

import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from memtui import files
from memtui.codegraph import git
from memtui.codegraph.languages import language_of, unsupported_language
from memtui.core import repository
from memtui.errors import MemtuiError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

MOST_FILES = 100_000
# These are left out even if they are not ignored.
_INSTALLED = frozenset({".git", "node_modules", "site-packages", "__pycache__", ".venv"})


@dataclass(frozen=True, slots=True)
class Listed:
    path: str  # from the root, with forward slashes
    size: int
    stamp: str  # changes when the file does
    is_executable: bool


class Survey(NamedTuple):
    files: list[Listed]
    unlisted: dict[str, str]  # what each path is, such as "submodule"; a folder's path ends with a slash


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
    return survey(root).files


def survey(root: Path) -> Survey:
    """List the files, and note the places that may hold code but are not entered."""
    paths = _known_to_git(root) if git.is_checkout(root) else list(islice(_walk(root, "", []), MOST_FILES + 1))
    if len(paths) > MOST_FILES:
        raise MemtuiError(f"{root} has more than {MOST_FILES:,} files. Add what is generated to .gitignore.")
    # git still lists a tracked file after its folder has become a link.
    real_root = os.path.realpath(root)
    folders = {os.path.dirname(f"{real_root}/{path}") for path in paths}
    linked = {folder for folder in folders if os.path.realpath(folder) != folder}
    found, missing = Survey([], {}), set()
    for path in sorted(paths):
        full = f"{real_root}/{path}"
        if os.path.dirname(full) in linked:
            continue
        try:
            status = os.lstat(full)
        except OSError:
            missing.add(path)
            continue
        if not path.isprintable():
            if _is_source(path):
                found.unlisted[ascii(path)[1:-1]] = "unprintable file name"
        elif stat.S_ISREG(status.st_mode):
            stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
            found.files.append(Listed(path, status.st_size, stamp, bool(status.st_mode & stat.S_IXUSR)))
        elif stat.S_ISDIR(status.st_mode):  # git lists an untracked repository with a slash, and a submodule without
            found.unlisted[f"{path.rstrip('/')}/"] = "nested git checkout" if path.endswith("/") else "submodule"
        elif stat.S_ISLNK(status.st_mode) and _links_to_outside_code(full, real_root):
            found.unlisted[path] = "link"
    if missing and git.is_checkout(root):
        found.unlisted.update(_not_checked_out(root, missing))
    return found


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


def _is_source(path: str) -> bool:
    return bool(language_of(path) or unsupported_language(path))


def _links_to_outside_code(link: str, root: str) -> bool:
    """What a link inside the project points to is indexed under its own path."""
    is_inside = os.path.realpath(link).startswith(f"{root}/")
    return not is_inside and (_is_source(link) or os.path.isdir(link))


def _not_checked_out(root: Path, missing: set[str]) -> dict[str, str]:
    """The outermost folders that a sparse checkout leaves out."""
    sparse = {entry[2:] for entry in git.names(root, "-t") if entry.startswith("S ")}
    folders = folders_of(path for path in missing & sparse if _is_source(path) and path.isprintable())
    absent = {folder for folder in folders if not (root / folder).exists()}
    return {f"{folder}/": "sparse-checkout folder" for folder in absent if os.path.dirname(folder) not in absent}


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
