"""A context pack: what an agent is told, within one budget. Only whole items are dropped, and each is reported."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from memtui.core import marker
from memtui.core.asset_keys import memory_key
from memtui.core.loadouts import EVERYTHING, Loadout
from memtui.deliver import items, task_items
from memtui.deliver.inert import inert
from memtui.deliver.items import Item, Section
from memtui.distill.layers import resume
from memtui.errors import MemtuiError
from memtui.recall.memories import Match
from memtui.recall.query import Query
from memtui.recall.service import Recall
from memtui.records import SMALLEST_BUDGET, Field, Project, Session, Status
from memtui.store import Store
from memtui.text import one_line, plural

PINNED, DROPPED = "pinned", "dropped"

# Each section in turn takes up to its share of the budget. Then, in the same order, they take what is left.
_SHARES = {
    Section.TASK: 0.2, Section.RULES: 0.25, Section.PERSONA: 0.1, Section.HOT: 0.25, Section.PAST: 0.2,
    Section.DOCUMENTS: 0.1, Section.CODE: 0.05, Section.NOTES: 0.1,
    Section.SKILLS: 0.05, Section.MAP: 0.05,
}  # fmt: skip
_MOST_FOR_A_TASK = 10


@dataclass(frozen=True)
class PackRequest:
    """What a pack is to hold."""

    project: Project
    budget: int
    task: str = ""
    resume_branch: str | None = None  # with a branch, or "" for the latest work, the pack has the hot layer
    hand_off: Session | None = None  # the hot layer is this session's
    sections: Collection[Section] = tuple(Section)
    known: Collection[str] = ()  # keys of items that the agent has already
    loadout: Loadout = EVERYTHING
    history: bool = False  # quote past sessions on the task; so does a named loadout that holds history


@dataclass(frozen=True)
class Pack:
    project: str
    budget: int
    included: list[Item]
    no_room: list[Item]
    withheld: list[Item]  # for another reason, which is its `why`

    @property
    def text(self) -> str:
        lines = [_opening(self.project)]
        for section in Section:
            if body := [item.text for item in self.included if item.section is section]:
                lines += [_heading(section), *body]
        return marker.wrap("\n".join(lines))

    @property
    def tokens(self) -> int:
        return count_tokens(self.text)

    def summary(self) -> str:
        fits = f"{plural(len(self.included), 'item')}, about {self.tokens:,} of {self.budget:,} tokens"
        return fits + (f"; {len(self.no_room):,} did not fit." if self.no_room else ".")


def count_tokens(text: str) -> int:
    """An estimate, and the one that Codex applies: every agent has another tokenizer."""
    return math.ceil(len(text.encode()) / 4)


def build_pack(store: Store, recall: Recall, request: PackRequest) -> Pack:
    choices = store.edits.of(request.project.id, Field.PACK_ITEM)
    wanted, withheld = [], _stale(store, request.project.id)
    for item in _candidates(store, recall, request):
        if reason := _withheld(item, request, choices.get(item.key, "")):
            withheld.append(item._replace(why=reason))
        elif item.section in request.sections:
            wanted.append(item._replace(why="you pinned it") if choices.get(item.key) == PINNED else item)
    pinned = [item for item in wanted if choices.get(item.key) == PINNED]
    return replace(fit(request.project.name, wanted, request.budget, pinned, request.loadout), withheld=withheld)


def fit(
    project: str, wanted: Sequence[Item], budget: int, pinned: Sequence[Item] = (), loadout: Loadout = EVERYTHING
) -> Pack:
    """`wanted` has each section's best first. A priority is served in full before a lower one gets any room."""
    if budget < SMALLEST_BUDGET:
        raise MemtuiError(f"A pack needs a budget of {SMALLEST_BUDGET} tokens at least. Raise it.")
    room = 4 * budget - len(marker.wrap(_opening(project)).encode())
    left, spent = room, dict.fromkeys(Section, 0)
    chosen: set[Item] = set()

    def take(item: Item, share: float) -> None:
        nonlocal left
        if len(item.text) >= left or item in chosen:
            return
        used = spent[item.section]
        cost = len(f"{item.text}\n".encode()) + (0 if used else len(f"{_heading(item.section)}\n".encode()))
        if cost <= left and used + cost <= min(share * room, items.HOT_BYTES if item.section is Section.HOT else room):
            chosen.add(item)
            spent[item.section] += cost
            left -= cost

    for item in [*pinned, *[item for item in wanted if item.section is Section.TASK][:1]]:
        take(item, 1)
    tiers: dict[int, dict[Section, list[Item]]] = {}
    for item in wanted:
        tiers.setdefault(loadout.priority(item.key, item.kind), {}).setdefault(item.section, []).append(item)
    for priority in sorted(tiers, reverse=True):
        for section, share in [*_SHARES.items(), *dict.fromkeys(_SHARES, 1.0).items()]:
            for item in tiers[priority].get(section, ()):
                take(item, share)
    return Pack(project, budget, [i for i in wanted if i in chosen], [i for i in wanted if i not in chosen], [])


def choose(store: Store, project_id: int, key: str, choice: str) -> None:
    """Pin or drop an item in all of the project's packs, or with "" leave it to the budget again."""
    with store.transaction():
        store.edits.set(project_id, Field.PACK_ITEM, key, choice, store.changes.begin("Changed a pack"))


def record(store: Store, request: PackRequest, pack: Pack, agent: str, where: str) -> None:
    """An export counts as a use of what is in it."""
    with store.transaction():
        reasons = {item.key: f"exported to {where}" for item in pack.included}
        store.deliveries.record(agent, "", request.project.id, "export", reasons)


def _candidates(store: Store, recall: Recall, request: PackRequest) -> list[Item]:
    project_id = request.project.id
    matches, found = _for_the_task(store, recall, request) if request.task else ([], [])
    found = [*items.memory_items(store.memories.deliverable(project_id), matches), *found]
    found += [*items.skill_items(store, project_id), *items.map_items(store, project_id)]
    card = resume.session_card(store, request.hand_off) if request.hand_off else None
    if card is None and request.resume_branch is not None:
        card = resume.resume_card(store, project_id, request.resume_branch)
    return found + list(items.hot_items(store, card) if card else ())


def _for_the_task(store: Store, recall: Recall, request: PackRequest) -> tuple[list[Match], list[Item]]:
    """The memories that bear on it, and the other items that do."""
    project_id = request.project.id
    query = Query.of(store, request.task, project_id)
    results = [result for result in recall.for_agent(query, project_id, request.loadout) if not result.weak]
    found = [*task_items.page_items(query, results), *task_items.symbol_items(store, project_id, query, results)]
    if request.history or request.loadout.id:  # a loadout without history got no turns
        found += task_items.past_items(store, query, results)
    matches = {result.found.memory.id: result.found for result in results if isinstance(result.found, Match)}
    for match in recall.needed(request.task, project_id, request.loadout):
        matches.setdefault(match.memory.id, match)
    return list(matches.values())[:_MOST_FOR_A_TASK], found


def _withheld(item: Item, request: PackRequest, choice: str) -> str:
    if not request.loadout.priority(item.key, item.kind):
        return f"not in the loadout {request.loadout.name}"
    if item.key in request.known:
        return "the agent has it already"
    return "you dropped it" if choice == DROPPED else ""


def _stale(store: Store, project_id: int) -> list[Item]:
    stale = (memory for memory in store.memories.waiting(project_id) if memory.status is Status.APPROVED)
    return [Item(memory_key(m.id), Section.NOTES, items.memory_line(m), f"stale: {m.stale}") for m in stale]


def _opening(project: str) -> str:
    name = inert(one_line(project, 40)).encode()[:48].decode(errors="ignore")
    return f"{marker.PACK_TITLE}{name}\n_What the user established in earlier sessions._"


def _heading(section: Section) -> str:
    return f"\n## {section}"
