"""One library of all that agents can be given: who gets each asset, its versions, and going back to one."""

from collections.abc import Callable

from memtui.core.asset_keys import page_path, type_of, typed_key
from memtui.errors import MemtuiError
from memtui.records import Memory
from memtui.review import loadouts, review, skills
from memtui.store import Store
from memtui.store.memory.assets import Asset, AssetVersion
from memtui.store.sharing.records import Sharing
from memtui.text import ago, plural

ORDERS: dict[str, Callable[[Asset], tuple[float, ...]]] = {
    "last used": lambda asset: (asset.last_used, asset.status == "approved", asset.at),
    "most used": lambda asset: (asset.uses, asset.last_used),
    "newest": lambda asset: (asset.at, asset.version),
}

_DETAILS = ("status", "kind", "scope", "rationale", "trigger")


def browse(store: Store, project_id: int | None, query: str = "", order: str = "last used") -> list[Asset]:
    """Each word of `query` must be in an asset's title or among its tags."""
    found = store.assets.of(project_id)
    if words := query.casefold().split():
        sharing, private = store.sharing.of(project_id), Sharing()
        texts = (_searched(asset, sharing.get((asset.project_id, asset.key), private)) for asset in found)
        found = [asset for asset, text in zip(found, texts, strict=True) if all(word in text for word in words)]
    return sorted(found, key=ORDERS[order], reverse=True)


def find(store: Store, project_id: int, name: str) -> Asset:
    """The asset with this key. A bare number is a memory's id. Memories and Skills are found from any folder."""
    key = typed_key(name)
    within = None if type_of(key) in ("memory", "skill") else project_id
    if found := next((asset for asset in store.assets.of(within) if asset.key == key), None):
        return found
    raise MemtuiError(f"There is no asset {name[:80]!r}. See `memtui assets list` for the keys.")


def given_to(store: Store, asset: Asset) -> dict[str, int]:
    """For each agent and role with a loadout, the asset's priority in it; 0 if it is left out."""
    bindings = store.loadouts.bindings().items()
    return {holder: store.loadouts.get(number).priority(asset.key, asset.kind) for holder, number in bindings}


def facts(store: Store, asset: Asset, sharing: Sharing) -> dict[str, str]:
    """Labelled lines for a person."""
    priorities = {loadouts.title(holder): priority for holder, priority in given_to(store, asset).items()}
    left_out = [name for name, priority in priorities.items() if not priority]
    holding = [(each.name, each.priority(asset.key, asset.kind)) for each in store.loadouts.all()]
    audience = f"every agent but {', '.join(left_out)}" if left_out else "every agent"
    lines = {
        "Owner": sharing.owner or "you",
        "From": sharing.source,
        "Status": f"{asset.status}, version {asset.version}",
        "Visibility": ", ".join(filter(None, [sharing.visibility, sharing.team, *sharing.readers])),
        "Used": f"{plural(asset.uses, 'time')}, last {ago(asset.last_used)}" if asset.uses else "never",
        "Goes to": audience if asset.status in ("approved", "indexed") else "no agent",
        "Loadouts": ", ".join(f"{name} (priority {priority})" for name, priority in holding if priority),
    }
    return {label: text for label, text in lines.items() if text}


def versions(store: Store, asset: Asset) -> list[AssetVersion]:
    """An asset's versions, oldest first. A CodeGraph has none, since git keeps its history."""
    if asset.type == "memory":
        versions = store.memories.versions(asset.number)
        return [
            AssetVersion(v.number, v.at, v.change, _lines(store.memories.as_of(asset.number, v.number)))
            for v in versions
        ]
    if asset.type == "skill":
        made = zip(store.skills.versions(asset.number), store.assets.skill_changes(asset.number), strict=True)
        return [
            AssetVersion(number, at, "Edited" if by_user else "Proposed", skills.as_text(procedure))
            for number, (procedure, (at, by_user)) in enumerate(made, 1)
        ]
    return store.assets.page_versions(asset.project_id, page_path(asset.key)) if asset.type == "wiki" else []


def revert(store: Store, asset: Asset, number: int) -> None:
    """Make what an earlier version said the next version. Whether it is approved stays as it is."""
    if asset.type not in ("memory", "skill"):
        raise MemtuiError("That is read from your files, which memtui does not rewrite. Revert it with git.")
    if (wanted := next((each for each in versions(store, asset) if each.number == number), None)) is None:
        raise MemtuiError(f"{asset.key} has no version {number}. See `memtui assets show {asset.key}`.")
    with store.one_act(f"Reverted to v{number}"):
        if asset.type == "skill":
            now = skills.edit(store, asset.number, wanted.text).version
        else:
            then = store.memories.as_of(asset.number, number)
            now = review.edit(
                store, then.id, text=then.text, kind=then.kind, scope=then.scope, rationale=then.rationale,
                trigger=then.trigger,
            ).version  # fmt: skip
        if now == asset.version:
            raise MemtuiError(f"It already says what version {number} said. Choose another.")


def _searched(asset: Asset, sharing: Sharing) -> str:
    tags = [asset.type, asset.kind, asset.status, sharing.visibility, sharing.owner, sharing.team]
    tags += ["received"] * bool(sharing.source) + ["repeated"] * bool(asset.said_again) + ["unused"] * (not asset.uses)
    return f"{asset.key} {asset.title} is:{' is:'.join(tags)}".casefold()


def _lines(memory: Memory) -> str:
    return "\n".join([memory.text, *(f"{name}: {value}" for name in _DETAILS if (value := getattr(memory, name)))])
