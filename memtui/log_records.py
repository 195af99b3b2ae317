"""What a reader finds in an agent's log, before it is stored, and how far it has read."""

import zlib
from dataclasses import dataclass, field

from memtui.records import Action, Role

MOVED = "~from~"  # in the id of a session that carries on another's log in a second repository


@dataclass(slots=True)
class NewTurn:
    """A turn as a reader found it."""

    key: str  # the same in every copy of the turn, and unique within its agent
    role: Role
    text: str
    at: float
    message_id: str = ""  # the log's own
    delegated: bool = False  # the work of a sub-agent
    tool: str = ""
    action: Action | None = None
    files: tuple[str, ...] = ()
    output: str = ""
    failed: bool | None = None  # None while no result is known
    cwd: str = ""  # where the agent was by then, if its log says; not stored
    scripted: bool = False  # it came through an SDK; not stored


@dataclass(frozen=True, slots=True)
class Rewind:
    """The user took back the turns from `since` up to, but not including, `until`."""

    since: float
    until: float


@dataclass(frozen=True, slots=True)
class Outcome:
    """The result of the tool call with this key."""

    key: str
    output: str
    failed: bool | None


@dataclass(slots=True)
class Conversation:
    """What a log says of the session that it records."""

    id: str  # the agent's own
    cwd: str = ""  # the first one
    branch: str = ""  # the last one
    remote: str = ""
    title: str = ""

    @property
    def log_id(self) -> str:
        """The agent's own id, also after the session has moved to another repository."""
        return self.id.rpartition(MOVED)[2]

    def id_in(self, repository: str) -> str:
        """The id of the part in another repository. It starts differently, as people name sessions by a prefix."""
        checksum = zlib.crc32(f"{self.log_id}{repository}".encode(errors="replace"))
        return f"{checksum:08x}{MOVED}{self.log_id}"


@dataclass(slots=True)
class Bookmark:
    """How far a log has been read."""

    path: str
    agent: str
    stamp: str = ""  # the file's size and time when it was last read to its end
    offset: int = 0
    head: str = ""  # a digest of the first bytes, which tells a replaced file from a grown one
    state: dict[str, str] = field(default_factory=dict)  # whatever the reader needs to carry on
    bad_lines: int = 0
    problem: str = ""  # why the file, or its latest bad line, was set aside
