"""Where an asset came from and who may read it, as every front says it."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from memtui.records import Status
from memtui.store import Store
from memtui.store.sharing.records import Revision, Sharing, Visibility

if TYPE_CHECKING:
    from memtui.sharing.teams.conflicts import Side

CONFLICT, QUOTE, WITHDRAWN = "Conflicts with", "Their quote", "Withdrawn"


def facts(store: Store, project_id: int, key: str) -> list[tuple[str, str]]:
    """Labels with their texts; none for what was made here and never shared."""
    if (sharing := store.sharing.get(project_id, key)) == Sharing():
        return []
    held = store.sharing.held_by(project_id, key)
    found = [("From", sharing.source)] * bool(sharing.source)
    if sharing.withdrawn:
        found.append((WITHDRAWN, f"{sharing.owner} no longer shares it with you"))
    elif sharing.visibility is not Visibility.PRIVATE:
        found.append(("Shared with", f"{audience(sharing)}; edits are sent at the next sync"))
    for revision in (revision for revision in held if revision.files and revision.status is Status.PENDING):
        found.append(("Brings", f"{', '.join(revision.files)}. Read them under Hub ▸ Teams, or with `memtui incoming`"))
    found += [(f"{CONFLICT} {side.whose}", side.text) for side in _rivals(store, held)]
    return found + [(QUOTE, quote) for quote in _quotes(held)]


def as_record(store: Store, project_id: int, key: str) -> dict[str, object]:
    held = store.sharing.held_by(project_id, key)
    conflicts = [asdict(side) for side in _rivals(store, held)]
    return asdict(store.sharing.get(project_id, key)) | {"conflicts": conflicts, "quotes": _quotes(held)}


def audience(sharing: Sharing) -> str:
    match sharing.visibility:
        case Visibility.PRIVATE:
            return "nobody"
        case Visibility.TEAM:
            return f"the team {sharing.team}"
        case Visibility.RESTRICTED:
            return f"only {', '.join([sharing.owner or 'you', *sharing.readers])} in {sharing.team}"


def _rivals(store: Store, held: list[Revision]) -> list["Side"]:
    if not (proposals := [revision for revision in held if revision.status is Status.PENDING]):
        return []
    from memtui.sharing.teams.conflicts import rivals  # brings the Wiki's parsers, which most listings do without

    return list(dict.fromkeys(side for proposal in proposals for side in rivals(store, proposal)))


def _quotes(held: list[Revision]) -> list[str]:
    """As the pack gave them: no turn here bears them out."""
    return list(dict.fromkeys(quote for revision in held for quote in revision.quotes))
