"""Texts of one item that were written without knowledge of each other. They are worked out, never stored."""

from contextlib import suppress
from dataclasses import dataclass

from memtui.errors import MemtuiError
from memtui.records import Status
from memtui.sharing import assets
from memtui.sharing.edits import follows, in_force
from memtui.sharing.entries import in_full
from memtui.store import Store
from memtui.store.sharing.records import Revision


@dataclass(frozen=True, slots=True)
class Side:
    whose: str  # "yours", or "NAME's"
    text: str


def rivals(store: Store, proposal: Revision) -> list[Side]:
    """What a proposal is in conflict with: nothing, for one that simply follows the text in force."""
    if proposal.status is not Status.PENDING:
        return []
    item, revisions = store.sharing.item(proposal.item_id), store.sharing.revisions(proposal.item_id)
    me = store.teams.get(item.team_id).member if item.team_id else ""
    found = []
    if current := in_force(revisions):
        is_edited = assets.is_edited(store, current)
        if is_edited or not follows(proposal, current, item.owner):
            found.append(("yours" if is_edited or current.author == me else f"{current.author}'s", current))
    others = (r for r in revisions if r.status is Status.PENDING and r != proposal and item.team_id)
    found += [
        (f"{r.author}'s", r)
        for r in others
        if not follows(proposal, r, item.owner) and not follows(r, proposal, item.owner)
    ]
    sides = []
    for whose, revision in found:
        with suppress(MemtuiError):  # a page of the user's that is gone
            sides.append(Side(whose, in_full(assets.as_held(store, revision)[1])))
    return sides
