"""What `forget` cannot reach in a team. This machine keeps no clone between syncs, so there is none to name."""

from collections.abc import Iterable

from memtui.store import Store
from memtui.store.sharing_records import Item, Standing, Team


def copies_of(store: Store, keys: Iterable[str]) -> list[str]:
    """Sentences that name the team copies of these memories and Skills. Ask before they are deleted."""
    items = (item for key in keys for item in store.sharing.teams_with(key))
    sent = (item for item in items if item.owner or item.written)
    return list(dict.fromkeys(_sentence(store.teams.get(item.team_id), item) for item in sent if item.team_id))


def _sentence(team: Team, item: Item) -> str:
    place = f"the repository of the team {team.name} ({team.url})"
    if item.owner and not item.withdrawal:
        return f"{item.owner} shares it in {place}, and only they can withdraw it. It will not come back here."
    if item.owner or not item.published or team.standing is Standing.LEFT:
        return f"The history of {place} holds it, and so may the members who received it."
    return (
        f"It is in {place} until the next `memtui team sync` withdraws it."
        " The history there keeps it, and so may the members who received it."
    )
