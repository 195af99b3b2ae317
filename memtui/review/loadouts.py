"""What a user does to loadouts."""

import re
from collections.abc import Sequence

from memtui.core import dialects
from memtui.core.loadouts import AGENT, GROUPS, HIGHEST, ROLE, USUAL, Loadout
from memtui.errors import MemtuiError
from memtui.records import SMALLEST_BUDGET, Kind
from memtui.sources import registry
from memtui.store import Store

ROLES = ("scout", "builder", "reviewer")
SETS = (*GROUPS, *(f"{kind}s" for kind in Kind))  # entries that take in later assets too

_NAME = re.compile(r"\w[\w-]{0,39}")
_LARGEST_BUDGET = 1_000_000


def create(store: Store, name: str, entries: Sequence[str] = (), budget: int = 0) -> Loadout:
    with store.transaction():
        change = store.changes.begin("Made a loadout")
        loadout_id = store.loadouts.add(_unused(store, name), change)
        store.loadouts.update(loadout_id, change, budget=_budget(budget))
        store.loadouts.set_priority(loadout_id, entries, USUAL, change)
    return store.loadouts.get(loadout_id)


def edit(store: Store, loadout: Loadout, *, name: str | None = None, budget: int | None = None) -> Loadout:
    """A budget of 0 leaves it to the settings."""
    with store.transaction():
        name = loadout.name if name is None or _name(name) == loadout.name else _unused(store, name)
        budget = loadout.budget if budget is None else _budget(budget)
        store.loadouts.update(loadout.id, store.changes.begin("Changed a loadout"), name=name, budget=budget)
    return store.loadouts.get(loadout.id)


def delete(store: Store, loadout: Loadout) -> None:
    with store.transaction():
        change = store.changes.begin("Deleted a loadout")
        store.loadouts.bind(holders(store, loadout), None, change)
        store.loadouts.update(loadout.id, change, kept=False)


def set_priority(store: Store, loadout: Loadout, entries: Sequence[str], priority: int | None) -> Loadout:
    """Of assets' keys, or `SETS`. 0 keeps an asset out although a set holds it, and None removes the entry."""
    if priority is not None and not 0 <= priority <= HIGHEST:
        raise MemtuiError(f"A priority goes from 1 to {HIGHEST}, and 0 leaves out. Choose one of those.")
    with store.transaction():
        store.loadouts.set_priority(loadout.id, entries, priority, store.changes.begin("Changed a loadout"))
    return store.loadouts.get(loadout.id)


def bind(store: Store, loadout: Loadout | None, to: Sequence[str]) -> None:
    """A holder has one loadout at a time. With None, it gets everything again."""
    with store.transaction():
        change = store.changes.begin("Bound a loadout" if loadout else "Unbound a loadout")
        store.loadouts.bind(to, loadout.id if loadout else None, change)


def holders(store: Store, loadout: Loadout) -> list[str]:
    return [holder for holder, loadout_id in store.loadouts.bindings().items() if loadout_id == loadout.id]


def agent_key(name: str) -> str:
    """The store's name for an agent that memtui knows. Any other name is what was given to `memtui mcp --agent`."""
    return dialects.AGENTS.get(_name(name), _name(name))


def agent(name: str) -> str:
    return AGENT + agent_key(name)


def role(name: str) -> str:
    return ROLE + _name(name)


def title(holder: str) -> str:
    return f"the {holder.removeprefix(ROLE)} role" if holder.startswith(ROLE) else registry.title(holder[len(AGENT) :])


def _unused(store: Store, name: str) -> str:
    if (name := _name(name)) in (each.name for each in store.loadouts.all()):
        raise MemtuiError(f"There is a loadout {name} already. Choose another name.")
    return name


def _name(text: str) -> str:
    if not _NAME.fullmatch(name := text.strip().lower()):
        raise MemtuiError(f"{text[:50]!r} will not do as a name. Use up to 40 letters, digits and hyphens.")
    return name


def _budget(tokens: int) -> int:
    if tokens and not SMALLEST_BUDGET <= tokens <= _LARGEST_BUDGET:
        raise MemtuiError(f"A budget is {SMALLEST_BUDGET} to {_LARGEST_BUDGET:,} tokens, or 0 for the usual one.")
    return tokens
