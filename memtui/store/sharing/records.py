"""What is kept about teams and about the items that travel."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from memtui.records import Status

Edits = dict[str, int]  # a version vector: by member, how many of their edits a text takes into account

ELSEWHERE = "elsewhere"  # in place of a fingerprint: another machine of the user's had the last word


class Visibility(StrEnum):
    PRIVATE = auto()
    TEAM = auto()
    RESTRICTED = auto()  # to named members


@dataclass(frozen=True, slots=True)
class Sharing:
    """Whose an asset is, and who may read it."""

    owner: str = ""  # "" for the user
    visibility: Visibility = Visibility.PRIVATE
    team: str = ""
    readers: tuple[str, ...] = ()  # of a restricted one, beside its owner
    source: str = ""  # where it came from, in words; "" if it was made here
    withdrawn: bool = False  # its owner no longer shares it with the user


class Withdrawal(StrEnum):
    NONE = ""
    WAITING = auto()  # for the user to archive the item or keep it
    SETTLED = auto()


@dataclass(frozen=True, slots=True)
class Item:
    """One thing, as it is known in packs or in one team, through all its revisions."""

    uid: str
    team_id: int | None
    project_id: int | None
    owner: str = ""
    visibility: Visibility = Visibility.PRIVATE
    readers: tuple[str, ...] = ()
    withdrawal: Withdrawal = Withdrawal.NONE
    published: str = ""  # stands for what the user's file of it last said, and to whom,
    written: str = ""  # and this for that file's bytes
    id: int = 0


@dataclass(frozen=True, slots=True)
class Revision:
    """One text of an item, and the memory, the version of a Skill or the page that holds it here."""

    item_id: int
    status: Status  # a memory's own; rejected for a twin, and for one that was forgotten
    digest: str  # of the text as it travelled
    kept: str  # of the text as it was stored: when the asset no longer matches it, the user has edited
    memory_id: int | None = None
    skill_id: int | None = None
    skill_version: int = 0
    page_id: int | None = None
    is_twin: bool = False  # the asset is one that the user had already, and takes no part in the item
    author: str = ""
    source: str = ""
    edits: Edits = field(default_factory=dict)
    quotes: tuple[str, ...] = ()
    files: dict[str, str] = field(default_factory=dict)  # a Skill's own, by name
    id: int = 0

    @property
    def is_forgotten(self) -> bool:
        return not (self.memory_id or self.skill_id or self.page_id)


@dataclass(frozen=True, slots=True)
class SharedPage:
    id: int
    project_id: int
    path: str
    text: str  # "" for one of the user's own, which the Wiki holds


class Standing(StrEnum):
    MEMBER = auto()
    LEAVING = auto()  # at the next sync
    LEFT = auto()


@dataclass(frozen=True, slots=True)
class Team:
    id: int
    name: str
    url: str
    member: str  # the user's name in it
    standing: Standing
    synced_at: float
    problems: tuple[str, ...]  # of the last sync


class Wish(StrEnum):
    """A change to the member list that waits for the next sync."""

    NONE = ""
    ADD = auto()
    REMOVE = auto()


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    key: str  # the pinned one: nothing is encrypted to any other
    listed_key: str = ""  # the one in the repository; "" for a member who is not there
    wish: Wish = Wish.NONE

    @property
    def is_active(self) -> bool:
        return self.wish is Wish.ADD or (bool(self.listed_key) and self.wish is Wish.NONE)

    @property
    def has_new_key(self) -> bool:
        return self.wish is Wish.NONE and self.listed_key not in ("", self.key)


@dataclass(frozen=True, slots=True)
class TeamProject:
    """A teammate's project that matched none of the user's."""

    id: int
    team_id: int
    name: str
    remote: str
    waiting: int  # items
    project_id: int | None  # the one that the user chose for it
