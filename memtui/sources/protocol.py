"""The interface that every agent's reader implements."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from memtui.log_records import Bookmark, Conversation, NewTurn, Outcome, Rewind
from memtui.sources.places import Place


class UnreadableError(Exception):
    """Why a log is set aside, and what to do about it. It is tried again at the next sync."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause}; {remedy}")


@dataclass(slots=True)
class Page:
    """A stretch of one conversation, not yet redacted."""

    conversation: Conversation
    turns: list[NewTurn] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    rewinds: list[Rewind] = field(default_factory=list)
    disowned: list[str] = field(default_factory=list)  # the keys of messages in the user's role that they did not type
    is_cwd: Callable[[str], bool] | None = None  # for a log that names its folder only by a slug or a hash
    progress: float | None = 1.0  # the share of the log read; None if the bookmark covers the next page too


class Reader(ABC):
    """One of the ways in which an agent keeps its conversations."""

    names: tuple[str, ...]  # what its logs are called, as shell patterns
    in_projects = False  # whether they also lie in each project's own folder

    @abstractmethod
    def places(self) -> list[Place]:
        """Where the agent writes these logs, whether or not the folders exist yet."""

    @abstractmethod
    def recognises(self, path: Path) -> bool:
        """Whether a file with such a name, from anywhere, is in this format."""

    @abstractmethod
    def read(self, path: Path, mark: Bookmark) -> Iterator[Page]:
        """What the log has gained since `mark`. Move `mark` past each page before yielding it.

        A turn may be given twice: the store keeps one for each key.
        """

    def wants(self, path: str) -> bool:
        """False for a file that has a log's name and is only a copy or an index."""
        return True

    def companions(self, path: str) -> list[str]:
        """Other files whose change is a change of this log."""
        return []


@dataclass(frozen=True, slots=True)
class Source:
    agent: str  # as the command line and JSON name it
    title: str  # as people do
    readers: tuple[Reader, ...]
