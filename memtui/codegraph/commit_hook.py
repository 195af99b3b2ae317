"""A git post-commit hook that indexes, for people who run no sidecar. An existing hook keeps every line."""

import re
import shlex
import sys
from pathlib import Path

from memtui.codegraph import git
from memtui.errors import MemtuiError
from memtui.files import write_atomically

_MARK = b"# added by memtui"
_OUR_LINE = re.compile(rb"^.*" + _MARK + rb"\n", re.MULTILINE)
_SHEBANG = b"#!/bin/sh\n"
_SHELL = re.compile(rb"#!.*\b(?:sh|bash|dash|zsh|ksh)\b.*\n")


def hook_path(root: Path) -> Path:
    if not git.is_checkout(root):
        raise MemtuiError(f"{root} is not a git repository, so it has no hooks. Run `git init` first.")
    return root / git.run(root, "rev-parse", "--git-path", "hooks/post-commit").removesuffix("\n")


def install(root: Path) -> Path:
    """Our line goes right after the first, where no `exit` or `exec` can skip it. The commit does not wait for it."""
    path = hook_path(root)
    command = f"({shlex.quote(sys.executable)} -P -m memtui code index </dev/null >/dev/null 2>&1 &)"
    by_hand = f"Have it run this yourself: {command}"
    common = root / git.run(root, "rev-parse", "--git-common-dir").removesuffix("\n")
    if not path.resolve().is_relative_to(common.resolve()):
        raise MemtuiError(f"{path} is shared with other people or repositories, so it is left alone. {by_hand}")
    old = _OUR_LINE.sub(b"", path.read_bytes()) if path.exists() else _SHEBANG
    if not (first := _SHELL.match(old)):
        raise MemtuiError(f"{path} is not a shell script, so it is left alone. {by_hand}")
    if old != _SHEBANG and not path.stat().st_mode & 0o100:
        raise MemtuiError(f"{path} is switched off, and adding to it would not help. Make it executable, or remove it.")
    write_atomically(path, first[0] + command.encode() + b"  " + _MARK + b"\n" + old[first.end() :])
    path.chmod(path.stat().st_mode | 0o100)
    return path


def uninstall(root: Path) -> bool:
    """Leaves the hook exactly as it was before. Returns whether ours was there."""
    path = hook_path(root)
    if not path.exists() or not _OUR_LINE.search(text := path.read_bytes()):
        return False
    if (rest := _OUR_LINE.sub(b"", text)) == _SHEBANG:
        path.unlink()
    else:
        write_atomically(path, rest)
    return True
