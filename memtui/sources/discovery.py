"""Finding logs, and telling which have changed."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from memtui.config import WatchSettings
from memtui.core import locations
from memtui.errors import MemtuiError
from memtui.sources.exclusions import Exclusions
from memtui.sources.places import Place, Walk, name_pattern
from memtui.sources.protocol import Reader, Source
from memtui.sources.registry import SOURCES

_NAMES = tuple(name for source in SOURCES for reader in source.readers for name in reader.names)


@dataclass(frozen=True, slots=True)
class Log:
    source: Source
    reader: Reader
    name: str  # its path as a string, which is much cheaper where there are thousands
    size: int
    modified: int
    stamp: str  # changes whenever there may be more to read
    exclusions: Exclusions
    typed_in: tuple[str, ...]  # the folders in which a person types the prompts that come through an SDK

    @property
    def path(self) -> Path:
        return Path(self.name)

    @property
    def settings_digest(self) -> str:
        """Changes with the settings that decide what is kept of a log."""
        return _digest(self.exclusions, self.typed_in)


class Survey:
    """One look for logs: by name in an agent's own folders, and by contents anywhere else."""

    def __init__(self, settings: WatchSettings) -> None:
        check_settings(settings)
        self.logs: dict[str, Log] = {}
        self.strangers: list[str] = []  # JSONL files in an extra folder that no reader knows
        self.awaited: list[str] = []  # where a lone log, or a folder of them, is or may appear
        self.walk = Walk()
        self._settings = settings
        self._exclusions = Exclusions(settings.exclude_projects)
        self._typed_in = tuple(os.path.normpath(os.path.expanduser(folder)) for folder in settings.typed_in)
        self._readers = [(s, reader) for s in SOURCES if s.agent not in settings.exclude_agents for reader in s.readers]

    def everywhere(self, projects: Iterable[str] = ()) -> "Survey":
        for source, reader in self._readers:
            for place in reader.places():
                self._visit(source, reader, place)
        self.in_projects(projects)
        for folder in extra_folders(self._settings):
            self.awaited.append(str(folder))
            self.add(folder)
        return self

    def in_projects(self, folders: Iterable[str]) -> "Survey":
        """Some agents have no folder of their own."""
        for folder in filter(os.path.isdir, filter(os.path.isabs, folders)):
            for source, reader in self._readers:
                if reader.in_projects:
                    self._visit(source, reader, Place(Path(folder), only=reader.names[0]))
        return self

    def add(self, path: Path) -> int:
        """Take in a file or folder that the user named. Returns how many logs it holds."""
        found = self.walk.files(Place(path, "**"), _NAMES) if os.path.isdir(path) else [str(path)]
        return sum(name in self.logs or self._detect(name) for name in found)

    def _visit(self, source: Source, reader: Reader, place: Place) -> None:
        if place.below or not place.only:
            self.awaited.append(os.path.join(place.root, place.below.partition("*")[0]).rstrip("/"))
        for name in self.walk.files(place, reader.names):
            if place.only:
                self.awaited.append(name)
            if name not in self.logs and reader.wants(name):
                self._keep(source, reader, name)

    def _detect(self, name: str) -> bool:
        if not self._stat(name):
            return False
        for source in SOURCES:
            for reader in source.readers:
                if name_pattern(reader.names).match(os.path.basename(name)) and self._is_read_by(reader, name):
                    if source.agent not in self._settings.exclude_agents and reader.wants(name):
                        self._keep(source, reader, name)
                    return name in self.logs
        if name.endswith(".jsonl") and name not in self.walk.refused:
            self.strangers.append(name)
        return False

    def _is_read_by(self, reader: Reader, name: str) -> bool:
        try:
            return reader.recognises(Path(name))
        except OSError as error:
            self.walk.note(name, error)
        except Exception as error:  # no file may stop the search
            self.walk.refused[name] = str(error)
        return False

    def _stat(self, name: str) -> os.stat_result | None:
        try:
            stat = os.stat(name)
        except OSError as error:
            self.walk.note(name, error)
            return None
        if not S_ISREG(stat.st_mode) and not S_ISDIR(stat.st_mode):  # reading a pipe would never end
            self.walk.refused[name] = "it is not a regular file; move it away"
        return stat if S_ISREG(stat.st_mode) else None

    def _keep(self, source: Source, reader: Reader, name: str) -> None:
        if stat := self._stat(name):
            self.logs[name] = _log(source, reader, name, stat, self._exclusions, self._typed_in)


def all_logs(settings: WatchSettings, projects: Iterable[str] = ()) -> list[Log]:
    """`projects` are the folders in which the user is known to work."""
    return list(Survey(settings).everywhere(projects).logs.values())


def logs_from(path: Path, settings: WatchSettings) -> list[Log]:
    """The logs in a folder or file that the user named."""
    path, survey = Path(os.path.abspath(path.expanduser())), Survey(settings)
    if not survey.add(path):
        if refusal := survey.walk.refused.get(str(path)):
            raise MemtuiError(f"Cannot read {path}: {refusal}.")
        agents = ", ".join(source.title for source in SOURCES if source.agent not in settings.exclude_agents)
        raise MemtuiError(f"{path} holds no log that memtui knows. Name a log or folder of: {agents}.")
    return list(survey.logs.values())


def afresh(log: Log) -> Log:
    """The log as it is now, or as it was if it has gone."""
    try:
        return _log(log.source, log.reader, log.name, os.stat(log.name), log.exclusions, log.typed_in)
    except OSError:
        return log


def may_be_log(path: str) -> bool:
    """By its name alone."""
    return bool(name_pattern(_NAMES).match(os.path.basename(path)))


def extra_folders(settings: WatchSettings) -> list[Path]:
    return [Path(os.path.normpath(os.path.expanduser(folder))) for folder in settings.folders]


def check_settings(settings: WatchSettings) -> None:
    """Refuse what would otherwise be ignored in silence, or depend on the current folder."""
    agents = [source.agent for source in SOURCES]
    for agent in settings.exclude_agents:
        if agent not in agents:
            raise MemtuiError(
                f"watch.exclude_agents in {locations.settings()} names {agent!r}, which is no agent that memtui reads."
                f" Choose from: {', '.join(agents)}."
            )
    for key in ("folders", "exclude_projects", "typed_in"):
        for path in getattr(settings, key):
            if not os.path.isabs(os.path.expanduser(path)) or "\0" in path:
                raise MemtuiError(
                    f"watch.{key} in {locations.settings()} has {path!r}, which is not a full path."
                    " Start it with / or ~/."
                )


def _log(
    source: Source, reader: Reader, name: str, stat: os.stat_result, exclusions: Exclusions, typed_in: tuple[str, ...]
) -> Log:
    stamp, modified = f"{stat.st_size}:{stat.st_mtime_ns}:{_digest(exclusions, typed_in)}", stat.st_mtime_ns
    for companion in reader.companions(name):
        with suppress(OSError):
            if (other := os.stat(companion)).st_size:
                stamp, modified = f"{stamp}:{other.st_size}:{other.st_mtime_ns}", max(modified, other.st_mtime_ns)
    return Log(source, reader, name, stat.st_size, modified, stamp, exclusions, typed_in)


def _digest(exclusions: Exclusions, typed_in: tuple[str, ...]) -> str:
    if not typed_in:
        return exclusions.digest
    return f"{exclusions.digest}:{zlib.crc32(repr(typed_in).encode()):x}"
