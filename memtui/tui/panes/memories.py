"""Every memory in one list. A filter chooses which, and can add the Skills, pages and code that agents also get."""

from collections.abc import Hashable, Sequence
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.core.asset_keys import memory_key, skill_key
from memtui.distill.layers.scenarios import Scenario
from memtui.records import Kind, Memory, Origin, Scope, Skill, Status
from memtui.review import assets
from memtui.store.memory.assets import Asset
from memtui.tui import look, places
from memtui.tui.app_context import AppContext
from memtui.tui.panes import topics
from memtui.tui.panes.memory_acts import MemoryActs
from memtui.tui.panes.memory_card import memory_card, memory_row
from memtui.tui.panes.sharing_card import sharing_facts, usage_facts
from memtui.tui.panes.skill_card import skill_card, skill_row
from memtui.tui.screens.choice import Choice
from memtui.tui.widgets.rows import OnDemand

Entry = Memory | Skill | Asset | Scenario  # an Asset here is a Wiki page or a CodeGraph


class Filter(NamedTuple):
    name: str
    statuses: tuple[Status, ...] = ()  # if there are any, it lists only memories
    short_name: str = ""
    tags: str = ""  # as they can be typed into the search


APPROVED = Filter("approved", (Status.APPROVED,))
BY_TOPIC = Filter("by topic")
RETIRED = Filter("rejected, replaced or archived", (Status.REJECTED, Status.SUPERSEDED, Status.ARCHIVED), "retired")
EVERYTHING = Filter("everything, with Skills, pages and code", short_name="everything")
FILTERS = (
    APPROVED,
    BY_TOPIC,
    RETIRED,
    Filter("said again after agents got it", short_name="said again", tags="is:repeated"),
    Filter("never sent to an agent", short_name="never sent", tags="is:approved is:unused"),
    Filter("out of date", tags="is:stale"),
    Filter("private", tags="is:private"),
    Filter("shared with a team", tags="is:team"),
    Filter("shared with named members", tags="is:restricted"),
    Filter("from other people", tags="is:received"),
    Filter("Wiki pages", tags="is:wiki"),
    EVERYTHING,
)
_ORDERS = ("newest", "most used", "last used")
# Another process may delete a memory before it comes into view, and the list is only reloaded a moment later.
_GONE = Memory("(deleted)", Kind.FACT, 0, Origin.ADDED, 0, Status.ARCHIVED, Scope.GLOBAL)


class Memories(MemoryActs[Entry]):
    ABOUT = "The memories that your agents get. f filters the list: by topic, rejected, never sent, shared and more."
    WITHOUT_A_ROW = ("add", "filter")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "approve", "approve", tooltip="approve, or bring back"),
        Binding("r", "reject", "archive", tooltip="archive, or reject a proposal"),
        Binding("n", "add", "new", tooltip="new memory"),
        Binding("f", "filter", "filter"),
        Binding("o", "order", "change the order", show=False),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._filter = APPROVED
        self._order = _ORDERS[0]
        self._uses: dict[Hashable, int] = {}  # by row, while the order is by use

    def load(self, query: str) -> Sequence[Entry]:
        project_id, statuses = self.context.project_id, self._filter.statuses
        self._uses = {}
        if "is:" in query:
            return self._fetching(assets.browse(self.store, project_id, query, self._order))
        if self._filter is BY_TOPIC:
            return topics.grouped(self.context, query)
        if not statuses:
            return self._fetching(assets.browse(self.store, project_id, f"{self._filter.tags} {query}", self._order))
        if query:
            ids = list(self.store.memories.matching(query, project_id, statuses, typing=True))
        else:
            ids = self.store.memories.ids(project_id, statuses)
        keys = [memory_key(memory_id) for memory_id in ids]
        if self._order == "newest":
            return OnDemand(keys, lambda place: self._memory(ids[place]))
        wanted, in_order = set(keys), assets.browse(self.store, project_id, "", self._order)
        return self._fetching([asset for asset in in_order if asset.key in wanted])

    def key(self, item: Entry) -> Hashable:
        if isinstance(item, Scenario):
            return item.project_id, item.name
        return _key_of(item) if isinstance(item, Asset) else self.asset_key(item)

    def asset_key(self, item: Entry) -> str:
        match item:
            case Memory():
                return memory_key(item.id)
            case Skill():
                return skill_key(item.id)
        return item.key if isinstance(item, Asset) else ""

    def project_of(self, item: Entry) -> int:
        return item.project_id

    def text_of(self, item: Entry) -> str:
        if isinstance(item, Memory):
            return item.text
        return item.title if isinstance(item, Asset) else super().text_of(item)

    def filter_name(self) -> str:
        return "" if self._filter is APPROVED else self._filter.short_name or self._filter.name

    def counter(self) -> str:
        return f"{self._order} first · {super().counter()}" if self._uses else super().counter()

    def label(self, item: Entry) -> Content:
        uses = self._uses.get(self.key(item))
        tail = "" if uses is None else f"sent ×{uses}" if uses else "never sent"
        match item:
            case Memory():
                return memory_row(self, item, tail=tail)
            case Skill():
                return skill_row(self, item, tail=tail)
            case Scenario():
                return topics.topic_row(self, item)
        return look.Row(look.kind_and_count("page" if item.type == "wiki" else "code"), look.line(item.title), tail)

    def describe(self, item: Entry) -> tuple[str, Sequence[Content]]:
        match item:
            case Memory():
                return memory_card(self.store, item)
            case Skill():
                return skill_card(self.store, item)
            case Scenario():
                return topics.topic_card(self.store, item)
        facts = usage_facts(self.store, item.project_id, item.key)
        shared = look.lines(sharing_facts(self.store, item.project_id, item.key))
        blocks = [look.plain(item.title, "bold"), look.table(facts), shared]
        return f"From the files of {self.store.projects.get(item.project_id).name}", blocks

    def when_empty(self) -> Sequence[Content]:
        if self._filter not in (APPROVED, BY_TOPIC):
            return [look.heading("Nothing matches this filter."), look.keys(("f", "another filter"), ("esc", "clear"))]
        why = "What you approve in the Inbox is listed here. Your agents get nothing else."
        return [look.heading("No memories yet."), look.plain(why), look.keys(("n", "new memory"), ("1", "Inbox"))]

    def refusal(self, action: str, item: Entry) -> str:
        if action == "edit" and isinstance(item, Scenario):
            return ""
        if action == "order" and self._filter is BY_TOPIC:
            return "Topics are always listed by size. Press f for another filter."
        return super().refusal(action, item)

    def go_to(self, key: Hashable) -> None:
        """Change the filter if the present one hides that row."""
        for each in (self._filter, APPROVED, RETIRED, EVERYTHING):
            self._filter = each
            self.search_for("")
            if self.rows.go_to(key):
                return

    def action_open(self) -> None:
        match self.rows.current:
            case Asset() as asset:
                places.show_asset(self.context, asset)
            case Scenario() as topic:
                topics.open_evidence_of(self, topic)
            case _:
                super().action_open()

    def action_edit(self, field: str = "text", outside: bool = False) -> None:
        """On a topic, `e` renames it, and `w` edits its note."""
        topic = self.rows.current
        if not isinstance(topic, Scenario):
            super().action_edit(field, outside)
        elif field == "text":
            topics.rename(self, topic)
        else:
            topics.edit_note(self, topic)

    def action_filter(self) -> None:
        def label(each: Filter) -> Content:
            name = each.name[0].upper() + each.name[1:]
            return look.plain(f"{name:40}") + look.plain(each.tags, look.MUTED)

        self.ask(Choice("Show", FILTERS, label), self._set_filter)

    def action_order(self) -> None:
        self._order = _ORDERS[(_ORDERS.index(self._order) + 1) % len(_ORDERS)]
        self.context.tell(f"The {self._order} come first.", False)
        self.reload()
        self.rows.go_to_top()

    def action_clear(self) -> None:
        """Back one step: out of the card, the search or the marks, and then out of the filter."""
        if self.has_something_to_clear or self._filter is APPROVED:
            super().action_clear()
        else:
            self._set_filter(APPROVED)

    def _set_filter(self, chosen: Filter) -> None:
        self._filter = chosen
        self.rows.clear_marks()
        self.search_for("")
        self.rows.go_to_top()

    def _fetching(self, found: Sequence[Asset]) -> Sequence[Entry]:
        skills = {skill_key(skill.id): skill for skill in self.store.skills.of(self.context.project_id)}

        def fetch(place: int) -> Entry:
            asset = found[place]
            return self._memory(asset.number) if asset.type == "memory" else skills.get(asset.key, asset)

        if self._order != "newest":
            self._uses = {_key_of(asset): asset.uses for asset in found}
        return OnDemand([_key_of(asset) for asset in found], fetch)

    def _memory(self, memory_id: int) -> Memory:
        return next(iter(self.store.memories.many([memory_id])), _GONE)


def _key_of(asset: Asset) -> Hashable:
    """A page's key is unique only within its project."""
    return asset.key if asset.type in ("memory", "skill") else (asset.project_id, asset.key)
