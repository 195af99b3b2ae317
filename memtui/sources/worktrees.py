"""Filing the sessions of a git worktree that was removed before memtui saw it under its repository's project."""

import os
import re
from pathlib import Path, PurePath

from memtui.core import repository
from memtui.records import Project, Status
from memtui.store import Store

_COMMON_BRANCHES = ("", "HEAD", "main", "master", "develop", "dev", "trunk")
_WORKTREE_FOLDER = re.compile(r"worktree|workspaces", re.IGNORECASE)


def adopt_removed(store: Store, project_id: int) -> None:
    """Call when a project gets its first session. It may be the worktree or the repository: either can come first."""
    project = store.projects.get(project_id)
    others = [other for other in store.projects.in_use() if other != project]
    if _is_orphan(store, project):
        owners = [other for other in others if _was_worktree_of(store, project, other)]
        if len(owners) == 1:
            _merge(store, project, owners[0])
        return
    for other in others:
        if _is_orphan(store, other) and _was_worktree_of(store, other, project):
            _merge(store, other, project)


def _is_orphan(store: Store, project: Project) -> bool:
    """Its folder is gone, and nothing is known of a repository there."""
    if not os.path.isabs(project.path) or os.path.exists(project.path):
        return False
    return not any(store.projects.places(project.id, kind) for kind in (repository.GIT, repository.REMOTE))


def _was_worktree_of(store: Store, orphan: Project, project: Project) -> bool:
    """Git's own record is enough. Otherwise two signs must agree, as a wrong guess mixes two projects' memories."""
    git_folders = store.projects.places(project.id, repository.GIT)
    if not git_folders:
        return False
    git, folder = Path(git_folders[0]), PurePath(orphan.path)
    if any(folder.is_relative_to(listed) for listed in _listed_worktrees(git)):
        return True
    has_its_name = any(re.match(rf"{re.escape(project.name)}(?:$|[-_.])", part) for part in folder.parts)
    is_among_worktrees = bool(_WORKTREE_FOLDER.search(str(folder.parent)))
    branches = {session.branch for session in store.sessions.recent(orphan.id)}.difference(_COMMON_BRANCHES)
    shared = [branch for branch in branches if _has_branch(git, branch)]
    if shared:
        is_named_after_branch = any(branch.rpartition("/")[2] in folder.name for branch in shared)
        return has_its_name or is_among_worktrees or is_named_after_branch
    return is_among_worktrees and project.name in folder.parts[-3:]


def _listed_worktrees(git: Path) -> list[PurePath]:
    """Git lists a worktree that was deleted without `git worktree remove`, until it is pruned."""
    return [PurePath(_read(file).strip()).parent for file in git.glob("worktrees/*/gitdir")]


def _has_branch(git: Path, branch: str) -> bool:
    packed = _read(git / "packed-refs")
    names = (f"refs/heads/{branch}", f"refs/remotes/origin/{branch}")
    return any(os.path.isfile(git / name) or f" {name}\n" in packed for name in names)


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""


def _merge(store: Store, orphan: Project, project: Project) -> None:
    """Not if the user has reviewed anything there: then merging is their decision."""
    with store.transaction():
        own = [memory for memory in store.memories.of(orphan.id) if memory.project_id == orphan.id]
        if all(memory.status is Status.PENDING for memory in own):
            change = store.changes.begin(f"Merged {orphan.name} into {project.name}", undoable=False)
            store.projects.merge(orphan.id, project.id, change)
