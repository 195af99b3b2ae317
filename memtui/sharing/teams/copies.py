"""What `forget` cannot reach in a team. This machine keeps no clone between syncs, so there is none to name."""

from collections.abc import Collection, Iterable

from memtui.sharing.edits import in_force
from memtui.store import Store
from memtui.store.sharing.records import Item, Standing, Team


def copies_of(store: Store, items: Iterable[Item], memory_ids: Collection[int]) -> list[str]:
    """Sentences that name the team copies of these items. One that is in force in a memory that stays lives on."""
    sentences = []
    for item in items:
        if item.team_id and (item.owner or item.written):
            current = in_force(store.sharing.revisions(item.id))
            lives_on = bool(current and current.memory_id and current.memory_id not in memory_ids)
            sentences.append(_sentence(store.teams.get(item.team_id), item, lives_on))
    return list(dict.fromkeys(sentences))


def _sentence(team: Team, item: Item, lives_on: bool) -> str:
    place = f"the repository of the team {team.name} ({team.url})"
    if item.owner and not item.withdrawal:
        return f"{item.owner} shares it in {place}, and only they can withdraw it. It will not come back here."
    if item.owner or lives_on or not item.published or team.standing is Standing.LEFT:
        return f"The history of {place} holds it, and so may the members who received it."
    return (
        f"It is in {place} until the next `memtui team sync` withdraws it."
        " The history there keeps it, and so may the members who received it."
    )
