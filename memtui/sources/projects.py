"""From a folder to its project."""

import os
from pathlib import Path, PureWindowsPath

from memtui.core import repository
from memtui.errors import MemtuiError
from memtui.records import Project
from memtui.store import Store
from memtui.text import printable

_NO_FOLDER = "(no folder)"


def project_at(store: Store, folder: str | Path, remote: str = "") -> Project:
    """The project that works in `folder`, new if need be. Writes only when there is something to learn."""
    places = repository.places(str(folder) or _NO_FOLDER, remote)
    for place in places.values():
        if place != place.encode(errors="replace").decode():
            raise MemtuiError(f"The name of {printable(place)} is not valid UTF-8. Rename that folder.")
    if (project := store.projects.find(places)) and store.projects.knows(project, places):
        return project
    git, checkout = places.get(repository.GIT, ""), places.get(repository.CHECKOUT) or places[repository.FOLDER]
    # A worktree's own folder is often named after a ticket, so prefer the main one.
    path = os.path.dirname(git) if git.endswith("/.git") else checkout
    name = PureWindowsPath(path).name or path  # splits on both kinds of slash
    with store.transaction():
        return store.projects.seen_at(store.projects.find(places) or store.projects.add(name, path), places, name, path)
