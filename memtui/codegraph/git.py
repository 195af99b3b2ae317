"""Asking git, in a way that changes nothing in the repository."""

import re
from collections.abc import Sequence
from pathlib import Path

from memtui.errors import MemtuiError
from memtui.git import GitError, run_git
from memtui.sources.redaction import redact
from memtui.store.code.records import Commit
from memtui.text import one_line

_RECENT_COMMITS = 30
_FILES_OF_A_COMMIT = 50
_OPTIONS = ("--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false")
_MOST_WORDS = 200
_HUNK = re.compile(r"@@ -\S+ \+(\d+)(?:,(\d+))? @@")


def is_checkout(folder: Path) -> bool:
    return (folder / ".git").exists()


def run(root: Path, *arguments: str, may_fail: bool = False) -> str:
    """What git prints. With `may_fail`, a failure prints nothing."""
    try:
        return run_git(*_OPTIONS, "-C", str(root), *arguments).decode(errors="replace")
    except GitError as error:
        if may_fail:
            return ""
        raise MemtuiError(f"git failed in {root}: {error}. Check that `git status` works there.") from None


def names(root: Path, *arguments: str) -> list[str]:
    """The files that `git ls-files` lists."""
    return run(root, "ls-files", "-z", "--exclude-standard", *arguments).split("\0")[:-1]


def head(root: Path) -> str:
    """The commit that is checked out, or "" before the first."""
    return run(root, "rev-parse", "--verify", "--quiet", "HEAD", may_fail=True).strip()


def recent_commits(root: Path) -> list[Commit]:
    options = f"-{_RECENT_COMMITS}", "--format=%x00%H %ct %s", "--name-only", "--no-renames", "--no-show-signature"
    commits = []
    for entry in run(root, "log", *options, may_fail=True).split("\0")[1:]:
        title, *files = filter(None, entry.split("\n"))
        name, at, subject = title.split(" ", 2)
        commits.append(Commit(name, float(at), one_line(redact(subject), 200), tuple(files[:_FILES_OF_A_COMMIT])))
    return commits


def base_commit(root: Path, since: str) -> str:
    """The commit at which the work left `since`, or "" if nothing is committed yet."""
    if since == "HEAD":
        return head(root)
    if base := run(root, "merge-base", "--end-of-options", since, "HEAD", may_fail=True).strip():
        return base
    raise MemtuiError(f"git knows no {since!r} that this branch comes from. Name a branch, a tag or a commit.")


def changed_lines(root: Path, base: str) -> dict[str, list[range]]:
    """By path, the lines of the work tree that differ from `base`. A removal is an empty range after its place."""
    changed: dict[str, list[range]] = {}
    for part in f"\n{_diff(root, base)}".split("\ndiff --git ")[1:]:
        title, *lines = part.split("\n")
        hunks = [(int(found[1]), int(found[2] or 1)) for found in map(_HUNK.match, lines) if found]
        changed[_unquoted(title[: len(title) // 2])] = [range(start, start + count) for start, count in hunks]
    return changed


def file_at(root: Path, commit: str, path: str) -> bytes:
    """Empty if the commit has no such file."""
    try:
        return run_git(*_OPTIONS, "-C", str(root), "cat-file", "blob", f"{commit}:{path}")
    except GitError:
        return b""


def lines_naming(root: Path, words: Sequence[str]) -> dict[str, list[int]]:
    """By path, the lines that hold one of these words."""
    patterns = [part for word in words[:_MOST_WORDS] for part in ("-e", word)]
    options = "--untracked", "--no-color", "--no-column", "--full-name", "-IFwnzo"
    found: dict[str, list[int]] = {}
    for hit in run(root, "grep", *options, *patterns, may_fail=True).split("\n")[:-1] if patterns else []:
        if len(parts := hit.split("\0")) == 3:
            found.setdefault(parts[0], []).append(int(parts[1]))
    return found


def _unquoted(path: str) -> str:
    """git quotes a name that has a quotation mark or a backslash, whatever `core.quotePath` says."""
    return re.sub(r"\\(.)", r"\1", path[1:-1]) if path.startswith('"') else path


def _diff(root: Path, base: str) -> str:
    options = "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-prefix"
    return run(root, "diff", *options, "--inter-hunk-context=0", base, "--")
