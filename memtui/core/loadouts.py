"""Which assets an agent may be given, and which come first. Hooks and the store both decide it here."""

import re
import sqlite3

from memtui.core.asset_keys import memory_key, type_of

USUAL, HIGHEST = 5, 9
AGENT, ROLE = "agent:", "role:"  # how the name of a loadout's holder starts

MEMORIES, SKILLS, WIKI, CODE, HISTORY = GROUPS = ("memories", "skills", "wiki", "code", "history")

# By how an item's key starts. What is not listed quotes raw history.
_GROUP_OF = {"memory": MEMORIES, "skill": SKILLS, "wiki": WIKI, "code": CODE, "map": CODE}
_ROLE_OF = {"explore": "scout"}  # Claude Code's own sub-agent


class Loadout:
    def __init__(self, number: int, name: str, budget: int, priorities: dict[str, int]) -> None:
        """`priorities` is by an asset's key, a kind of memory in the plural, or a group. 0 leaves out."""
        self.id, self.name, self.budget, self.priorities = number, name, budget, priorities
        self._by_name = {_placeless(key): priority for key, priority in priorities.items()}

    def priority(self, key: str, kind: str = "") -> int:
        """The narrowest entry decides. `kind` is a memory's."""
        for name in (_placeless(key), f"{kind}s", _GROUP_OF.get(type_of(key), HISTORY)):
            if name in self._by_name:
                return self._by_name[name]
        return 0

    def of_memory(self, memory_id: int, kind: str) -> int:
        return self.priority(memory_key(memory_id), kind) if self.id else USUAL


def _placeless(key: str) -> str:
    """The key without a shared page's folder, which changes when the data folder moves or projects merge."""
    return re.sub(r"^wiki:/.*?/shared-pages/[0-9]+/", "wiki:/", key) if key.startswith("wiki:/") else key


EVERYTHING = Loadout(0, "", 0, dict.fromkeys(GROUPS, USUAL))


def numbered(db: sqlite3.Connection, number: int) -> Loadout:
    row = db.execute("SELECT name, budget FROM loadouts WHERE id = ? AND kept", (number,)).fetchone()
    if row is None:
        return EVERYTHING
    query = "SELECT key, priority FROM loadout_assets WHERE loadout_id = ? AND priority IS NOT NULL ORDER BY id"
    return Loadout(number, row[0], row[1], {entry[0]: entry[1] for entry in db.execute(query, (number,))})


def bound(db: sqlite3.Connection, agent: str, *roles: str) -> Loadout:
    """A role's binding wins over the agent's. A sub-agent named `code-reviewer` has the role `reviewer` too."""
    bindings = {row[0]: row[1] for row in db.execute("SELECT holder, loadout_id FROM bindings") if row[1]}
    if not bindings:
        return EVERYTHING
    names = [name for role in roles for name in (role.lower(), *re.findall("[a-z0-9]+", role.lower()))]
    holders = [*(ROLE + each for name in names for each in (name, _ROLE_OF.get(name, name))), AGENT + agent]
    return next((numbered(db, bindings[holder]) for holder in holders if holder in bindings), EVERYTHING)
