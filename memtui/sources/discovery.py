"""Finding logs, and telling which have changed."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from stat import S_ISREG

from memtui.config import WatchSettings
from memtui.errors import MemtuiError
from memtui.sources.protocol import Source
from memtui.sources.registry import SOURCES


@dataclass(frozen=True, slots=True)
class Log:
    source: Source
    path: Path
    size: int
    modified: int

    @property
    def stamp(self) -> str:
        return f"{self.size}:{self.modified}"


def watched_folders(settings: WatchSettings) -> list[Path]:
    """Every folder in which a log may appear."""
    own = [folder for source in _sources(settings) for folder in source.folders()]
    return own + [Path(folder).expanduser() for folder in settings.folders]


def all_logs(settings: WatchSettings) -> list[Log]:
    return logs_among((path for folder in watched_folders(settings) for path in _files(folder)), settings)


def logs_among(paths: Iterable[Path], settings: WatchSettings) -> list[Log]:
    """Those of `paths` that are logs: by name in an agent's own folder, and by contents anywhere else."""
    homes = [(f"{folder}{os.sep}", source) for source in _sources(settings) for folder in source.folders()]
    logs = []
    for path in paths:
        with suppress(OSError):  # it went away since it was listed
            if S_ISREG((stat := path.stat()).st_mode):
                at_home = [source for folder, source in homes if str(path).startswith(folder)]
                owners = (s for s in at_home or _sources(settings) if s.owns(path) and (at_home or s.recognises(path)))
                if source := next(owners, None):
                    logs.append(Log(source, path, stat.st_size, stat.st_mtime_ns))
    return logs


def logs_from(path: Path, settings: WatchSettings) -> list[Log]:
    """The logs in a folder or file that the user named."""
    path = path.expanduser().absolute()
    logs = logs_among(_files(path) if path.is_dir() else [path], settings)
    if not logs:
        agents = ", ".join(source.title for source in SOURCES)
        raise MemtuiError(f"{path} holds no log that memtui knows. Name a log or folder of: {agents}.")
    return logs


def _sources(settings: WatchSettings) -> list[Source]:
    return [source for source in SOURCES if source.agent not in settings.exclude_agents]


def _files(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder):
        yield from (Path(parent, name) for name in names)
