"""Which of two texts of one item is the later, if either is."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from memtui.records import Status
from memtui.store.sharing.records import Edits, Revision


class Edited(Protocol):
    @property
    def edits(self) -> Edits: ...

    @property
    def author(self) -> str: ...


def covers(one: Edits, other: Edits) -> bool:
    return all(one.get(member, 0) >= count for member, count in other.items())


def merged(all_edits: Iterable[Edits]) -> Edits:
    highest: Edits = {}
    for edits in all_edits:
        highest |= {member: max(count, highest.get(member, 0)) for member, count in edits.items()}
    return highest


def follows(new: Edited, old: Edited, owner: str) -> bool:
    """Whether `new` was written in knowledge of `old`. Between two that know the same, the owner's is the last word."""
    return covers(new.edits, old.edits) and (new.edits != old.edits or new.author == owner)


def in_force(revisions: Sequence[Revision]) -> Revision | None:
    return next((revision for revision in reversed(revisions) if revision.status is Status.APPROVED), None)


def is_forgotten(revisions: Sequence[Revision]) -> bool:
    """To forget one proposal or old wording, and keep the item, is not to forget the item."""
    return any(revision.is_forgotten for revision in revisions) and not in_force(revisions)


def is_untied(revisions: Sequence[Revision]) -> bool:
    """Whether all that stands for the item here is an asset that says the same, and takes no part in it."""
    return bool(revisions) and all(revision.is_twin and not revision.is_forgotten for revision in revisions)
