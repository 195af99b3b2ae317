"""Which project a folder belongs to. Reads git's files directly: starting `git` costs more than a hook may."""

import os
import re
import sqlite3

# The kinds of place that a project is known by, most telling first.
BIRTH = "birth"  # identifies one `git init` or `git clone`, wherever it is moved
REMOTE = "remote"
GIT = "git"  # the git common directory, which worktrees share
CHECKOUT = "checkout"  # a work tree: subfolders belong to it
FOLDER = "folder"  # a folder outside git: only itself

_AGENT_WORKTREES = "/.claude/worktrees/"
_REFTABLE_HEAD = "ref: refs/heads/.invalid"  # the real one is in a binary table


def places(folder: str, remote: str = "") -> dict[str, str]:
    """What identifies the project in `folder`, by kind. `remote` is a log's word for a folder that may be gone."""
    folder = os.path.realpath(folder) if os.path.isabs(folder) else folder
    root = checkout_root(folder)
    if root is None:
        main, worktree, _ = folder.partition(_AGENT_WORKTREES)
        found = {REMOTE: _plain_remote(remote), CHECKOUT if worktree else FOLDER: main}
    else:
        git = _common_directory(root)
        found = {BIRTH: _birth(git), REMOTE: _plain_remote(_origin(git)), GIT: git, CHECKOUT: root}
    return {kind: value for kind, value in found.items() if value}


def find_project(db: sqlite3.Connection, found: dict[str, str]) -> int | None:
    """The known project that these places point to."""

    def owner(kind: str, value: str) -> int | None:
        row = db.execute("SELECT project_id FROM places WHERE kind = ? AND value = ?", (kind, value)).fetchone()
        return row[0] if row else None

    for kind in (BIRTH, REMOTE):
        if kind in found and (project := owner(kind, found[kind])):
            return project
    path = found.get(CHECKOUT) or found.get(FOLDER, "")
    project = owner(GIT, found.get(GIT, "")) or owner(CHECKOUT, path) or owner(FOLDER, path)
    if project is None and GIT not in found and not os.path.isdir(path):
        project = next(filter(None, (owner(CHECKOUT, parent) for parent in _upwards(path))), None)
    if project and REMOTE in found and BIRTH in found:
        had_remote = db.execute("SELECT 1 FROM places WHERE project_id = ? AND kind = ?", (project, REMOTE)).fetchone()
        return None if had_remote else project  # another repository, cloned where the old one stood
    return project


def working_folder(folder: str, started_in: str) -> str:
    """The folder that decides the project of a session that started in `started_in` and is now in `folder`.

    That is `started_in`, unless `folder` is in another repository. A submodule, a worktree, a second clone and a
    folder outside git, such as /tmp, do not count as one.
    """
    if not started_in or folder == started_in:
        return folder
    now = places(folder)
    if GIT not in now:
        return started_in
    start = places(started_in)
    if GIT not in start:
        return folder
    is_nested = _is_within(now[CHECKOUT], start[CHECKOUT]) or _is_within(now[GIT], start[GIT])
    is_clone = REMOTE in now and now[REMOTE] == start.get(REMOTE)
    return started_in if is_nested or is_clone else folder


def checkout_root(folder: str) -> str | None:
    """The top of the git work tree that holds `folder`."""
    if not os.path.isabs(folder):
        return None
    return next((parent for parent in _upwards(folder) if os.path.exists(os.path.join(parent, ".git"))), None)


def branch(folder: str) -> str:
    """The branch checked out in `folder`, or "" if there is none."""
    root = checkout_root(os.path.realpath(folder))
    head = _read(os.path.join(_git_directory(root), "HEAD")) if root else ""
    if root and head == _REFTABLE_HEAD:
        return _branch_from_git(_git_directory(root))
    return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else ""


def _branch_from_git(git: str) -> str:
    import subprocess  # slow to import, and few repositories need it

    command = ["git", f"--git-dir={git}", "symbolic-ref", "--quiet", "HEAD"]
    env = {name: value for name, value in os.environ.items() if name != "GIT_COMMON_DIR"}
    try:
        answer = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=2, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return answer.stdout.decode(errors="replace").strip().removeprefix("refs/heads/")


def _is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def _upwards(folder: str) -> list[str]:
    """`folder` and its parents, short of the home folder: a dotfiles repository must not swallow every project."""
    home = os.path.realpath(os.path.expanduser("~"))
    chain = [folder]
    while (parent := os.path.dirname(chain[-1])) not in (chain[-1], home):
        chain.append(parent)
    return chain


def _git_directory(root: str) -> str:
    git = os.path.join(root, ".git")
    return git if os.path.isdir(git) else os.path.join(root, _read(git).removeprefix("gitdir: "))


def _common_directory(root: str) -> str:
    git = _git_directory(root)
    return os.path.realpath(os.path.join(git, _read(os.path.join(git, "commondir"))))


def _birth(git: str) -> str:
    """An id for this clone: the inode and time of `description`, which git writes once. Inodes alone are reused."""
    try:
        stat = os.stat(os.path.join(git, "description"))
    except OSError:
        return ""
    return f"{stat.st_ino}:{stat.st_mtime_ns}"


def _origin(git: str) -> str:
    found = re.search(r'\[remote "origin"\][^\[]*?^\s*url\s*=\s*(.+)', _read(os.path.join(git, "config")), re.MULTILINE)
    return found[1].strip() if found else ""


def _plain_remote(url: str) -> str:
    """One spelling for a remote's SSH and HTTPS forms, without the credentials that a URL may hold."""
    address = re.sub(r"^(\w+://)?([^/]*@)?", "", url).rstrip("/").removesuffix(".git")
    return re.sub(r":(\d+/)?", "/", address, count=1).lower()


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read().strip()
    except (OSError, ValueError):
        return ""
