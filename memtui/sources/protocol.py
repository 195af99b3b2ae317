"""The one contract that every agent's reader lives behind."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from memtui.records import Bookmark, Conversation, NewTurn, Outcome


@dataclass(slots=True)
class Page:
    """A stretch of one conversation, not yet redacted."""

    conversation: Conversation
    turns: list[NewTurn] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)


class Source(Protocol):
    agent: str  # as the command line and JSON name it
    title: str  # as people do

    def folders(self) -> list[Path]:
        """Where the agent writes its logs, whether or not the folders exist yet."""

    def owns(self, path: Path) -> bool:
        """Whether a file in those folders is a log, by its name alone."""

    def recognises(self, path: Path) -> bool:
        """Whether a file from anywhere is in this agent's format, by its contents."""

    def read(self, path: Path, mark: Bookmark) -> Iterator[Page]:
        """What the log has gained since `mark`. Move `mark` past each page before yielding it.

        A turn may be given twice: the store keeps one for each key.
        """
