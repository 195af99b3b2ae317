"""A team's git repository, seen through a clone that lasts for one sync.

The clone is bare, so nothing in it is ever checked out, followed or run. Nothing is ever merged either: each commit is
made on the remote's newest one.
"""

import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from memtui.errors import MemtuiError
from memtui.git import run_git
from memtui.home.maintenance_lock import maintenance_lock
from memtui.sources.redaction import redact
from memtui.text import one_line

PATIENCE = 120  # seconds, for each git command

_OPTIONS = ("-c", "core.hooksPath=/dev/null", "-c", "protocol.ext.allow=never", "-c", "gc.auto=0")


class PushRefusedError(MemtuiError):
    """Most often because somebody else pushed first."""


@dataclass(frozen=True, slots=True)
class Blob:
    name: str  # git's own, for its contents
    size: int
    is_file: bool  # and no symbolic link or submodule


class Clone:
    def __init__(self, url: str, folder: Path) -> None:
        self._url, self._folder = url, folder
        options = "--bare", "--no-local", "--depth=1", "--no-tags", "--template=", "--quiet"
        try:
            _git(folder.parent, "clone", *options, "--", url, str(folder))
        except MemtuiError as error:
            raise MemtuiError(
                f"Cannot reach {url}: {error}. Check that `git ls-remote` reads it without asking you anything."
            ) from None
        self.head = self._ask("rev-parse", "--verify", "--quiet", "HEAD")
        self.files = dict(self._listing()) if self.head else {}

    def read(self, paths: Sequence[str]) -> dict[str, bytes]:
        asked = "".join(f"{self.files[path].name}\n" for path in paths).encode()
        output, start, contents = _git(self._folder, "cat-file", "--batch=", given=asked), 0, {}
        for path in paths:  # each comes between two line breaks
            contents[path] = output[start + 1 : (start := start + 1 + self.files[path].size)]
            start += 1
        return contents

    def push(self, changes: Mapping[str, bytes | None], member: str, message: str) -> None:
        """One commit that writes these files, and removes those files or folders that are given None."""
        branch = self._ask("symbolic-ref", "--quiet", "HEAD") or "refs/heads/main"
        address = re.sub(r"[<>\s]", "", self._ask("config", "user.email")) or f"{member}@memtui.invalid"
        script = [f"commit refs/memtui\ncommitter {member} <{address}> {int(time.time())} +0000\n".encode()]
        script += [_data(f"{message}\n".encode()), f"from {self.head}\n".encode() * bool(self.head)]
        for path, data in sorted(changes.items()):
            script.append(f"D {path}\n".encode() if data is None else f"M 644 inline {path}\n".encode() + _data(data))
        try:
            _git(self._folder, "fast-import", "--quiet", given=b"".join(script))
            _git(self._folder, "push", "--quiet", "--", self._url, f"refs/memtui:{branch}")
        except MemtuiError as error:
            raise PushRefusedError(f"Cannot push to {self._url}: {error}. Check your right to push there.") from None

    def _ask(self, *arguments: str) -> str:
        with suppress(MemtuiError):
            return _git(self._folder, *arguments).decode(errors="replace").strip()
        return ""

    def _listing(self) -> Iterator[tuple[str, Blob]]:
        for line in _git(self._folder, "ls-tree", "-r", "-l", "-z", "HEAD").decode(errors="replace").split("\0")[:-1]:
            facts, _, path = line.partition("\t")
            mode, _, name, size = facts.split()
            yield path, Blob(name, int(size) if size.isdigit() else 0, mode.startswith("100"))


@contextmanager
def cloned(url: str) -> Iterator[Clone]:
    """Nothing is restored or forgotten meanwhile, and what a killed sync leaves goes before anything is."""
    with maintenance_lock() as folder:
        yield Clone(url, folder / "clone")


def address(typed: str) -> str:
    """A repository's address, in a form that holds in any folder."""
    if not (typed := typed.strip()) or typed.startswith("-") or not typed.isprintable() or re.match(r"\w+::", typed):
        raise MemtuiError(f"{typed!r} is not a git address. Give what you would give to `git clone`.")
    if re.search(r"://[^/@]*:[^/@]*@", typed) or redact(typed) != typed:
        raise MemtuiError("That address holds a password or a token. Leave it to git's credential helper.")
    return typed if re.match(r"[^/]+:", typed) else os.path.abspath(os.path.expanduser(typed))


def _data(data: bytes) -> bytes:
    return f"data {len(data)}\n".encode() + data + b"\n"


def _git(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    place = [] if arguments[0] == "clone" else [f"--git-dir={folder}"]
    try:
        return run_git(*_OPTIONS, *place, *arguments, given=given, timeout=PATIENCE)
    except MemtuiError as error:
        raise MemtuiError(one_line(redact(str(error)), 200).rstrip(".")) from None
