"""The folders outside a project whose documents the user wants in its Wiki."""

import os
from dataclasses import replace
from pathlib import Path

from memtui.codegraph.listing import Listed, list_files, project_root
from memtui.errors import MemtuiError
from memtui.records import Project
from memtui.store import Store


def add_folder(store: Store, project: Project, root: Path, folder: Path) -> Path:
    """Its pages appear at the next indexing."""
    real = Path(os.path.realpath(os.path.expanduser(folder)))
    if not str(real).isprintable() or not real.is_dir():
        raise MemtuiError(f"{folder} is not a folder. Give the folder that holds the documents.")
    if Path.home().resolve().is_relative_to(real):
        raise MemtuiError(f"{real} holds all your files. Add the folder that holds the documents.")
    if real.is_relative_to(project_root(root)):
        raise MemtuiError(f"{real} is inside the project, whose documents are read already unless git ignores them.")
    files_in(real)  # one that is too large is refused now
    with store.transaction():
        store.wiki.add_folder(project.id, str(real))
    return real


def remove_folder(store: Store, project: Project, folder: Path) -> Path:
    """Its pages go at the next indexing. The files stay as they are."""
    real = os.path.realpath(os.path.expanduser(folder))
    added = next((known for known in store.wiki.folders(project.id) if known in (real, os.path.abspath(folder))), None)
    if added is None:
        raise MemtuiError(f"{folder} was not added to this Wiki. See `memtui wiki folders`.")
    with store.transaction():
        store.wiki.remove_folder(project.id, added)
    return Path(added)


def files_in(folder: Path) -> list[Listed]:
    """With absolute paths. If the folder is part of a repository, that one's ignore rules hold."""
    if not folder.is_dir() or folder.resolve() != folder:
        raise MemtuiError(f"{folder} is gone. Put it back, or drop it with `memtui wiki remove`.")
    try:
        top = project_root(folder)
    except MemtuiError:  # the repository is the whole home folder
        top = folder
    listed = (replace(file, path=f"{top}/{file.path}") for file in list_files(top))
    inside = (file for file in listed if file.path.startswith(f"{folder}/"))
    return [file for file in inside if "/." not in file.path.removeprefix(str(folder))]  # such as a vault's .trash
