"""Every asset, with its owner, its use, who gets it and whether it worked."""

from collections.abc import Hashable, Iterator, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.review import assets
from memtui.review.effect import effect_of
from memtui.sources import registry
from memtui.store.memory.assets import Asset
from memtui.text import ago
from memtui.tui import look, places
from memtui.tui.app_context import AppContext
from memtui.tui.panes.mixed import MixedActs
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.versions import change

_FILTERS = {
    "Everything": "", "Memories": "is:memory", "Skills": "is:skill", "Wiki pages": "is:wiki", "CodeGraphs": "is:code",
    "Said again after delivery": "is:repeated", "Approved, but never used": "is:approved is:unused",
    "Stale": "is:stale", "Private": "is:private", "Shared with a team": "is:team",
    "Shared with named members": "is:restricted", "From others": "is:received",
}  # fmt: skip
_TYPES = {"memory": "", "skill": "Skill ", "wiki": "page ", "code": ""}
_VERDICTS = {"approve": ("approved",), "reject": ("rejected", "archived", "superseded")}  # and where each is moot
_SHOWN_REPEATS, _SHOWN_CHANGE = 3, 8


class Library(MixedActs[Asset]):
    ABOUT = "All that agents can be given. The number is how often it was; ↻ marks what you had to say again."
    WITHOUT_A_ROW = ("filter", "add")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "approve", "approve"),
        Binding("r", "reject", "retire", tooltip="reject, or archive"),
        Binding("f", "filter", "filter"),
        Binding("o", "order", "order"),
        Binding("V", "versions", "versions", tooltip="versions, and revert"),
        Binding("L", "equip", "loadout", tooltip="put into a loadout, or take out"),
        Binding("enter", "open", "go to it", show=False),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._order = next(iter(assets.ORDERS))

    def load(self, query: str) -> Sequence[Asset]:
        return assets.browse(self.store, self.context.project_id, query, self._order)

    def key(self, item: Asset) -> Hashable:
        return item.project_id, item.key

    def asset_key(self, item: Asset) -> str:
        return item.key

    def project_of(self, item: Asset) -> int:
        return item.project_id

    def text_of(self, item: Asset) -> str:
        return item.title

    def held_by(self, item: Asset) -> object:
        if item.type == "memory":
            return next(iter(self.store.memories.many([item.number])), None)
        return self.store.skills.get(item.number) if item.type == "skill" else None

    def applies(self, action: str, item: Asset) -> bool:
        if action in _VERDICTS and not self.rows.marks:
            return item.type in ("memory", "skill") and item.status not in _VERDICTS[action]
        return item.type in ("memory", "skill") if action == "edit" else super().applies(action, item)

    def counter(self) -> str:
        return f"{self._order} · {super().counter()}" if self.rows.items else ""

    def label(self, item: Asset) -> Content:
        is_given = item.status in ("approved", "indexed")
        return Content.assemble(
            look.plain(f"{item.uses or '·':>3}", look.GOOD if item.uses else look.MUTED),
            look.plain("↻" if item.said_again else " ", look.WARNING),
            look.plain("" if is_given else f"{item.status} ", look.WARNING if item.status == "stale" else look.MUTED),
            look.plain(_TYPES[item.type], look.PRIMARY),
            look.line(item.title, "" if is_given else look.MUTED),
        )

    def describe(self, item: Asset) -> tuple[str, Sequence[Content]]:
        facts = assets.facts(self.store, item, self.store.sharing.get(item.project_id, item.key))
        blocks = [look.plain(item.title, "bold"), look.table(facts)]
        if item.type == "memory":
            blocks += self._effect(item)
        if len(versions := assets.versions(self.store, item)) > 1:
            title = look.heading(f"Version {versions[-1].number}: {versions[-1].change}")
            blocks.append(look.lines([title, change(versions, len(versions) - 1, _SHOWN_CHANGE)]))
        return f"{item.key} · {self.store.projects.get(item.project_id).name}", blocks

    def when_empty(self) -> Sequence[Content]:
        why = "Memories, Skills, Wiki pages and CodeGraphs are listed here, with how often agents were given each."
        return [look.heading("The library is empty."), look.plain(why), look.keys(("1", "Inbox"))]

    def action_open(self) -> None:
        if asset := self.rows.current:
            places.show_asset(self.context, asset)

    def action_filter(self) -> None:
        choice = Choice(
            "Show", list(_FILTERS), lambda name: look.plain(f"{name:28}") + look.plain(_FILTERS[name], look.MUTED)
        )
        self.ask(choice, lambda name: self.search_for(_FILTERS[name]))

    def action_order(self) -> None:
        orders = list(assets.ORDERS)
        self._order = orders[(orders.index(self._order) + 1) % len(orders)]
        self.reload()
        self.rows.go_to_top()

    def _effect(self, asset: Asset) -> Iterator[Content]:
        effect = effect_of(self.store, asset.number)
        style = {True: look.GOOD, False: look.WARNING, None: look.MUTED}[effect.worked]
        given = (
            look.plain(" · ".join(filter(None, [ago(each.at), registry.title(each.agent), each.why])), look.MUTED)
            for each in effect.latest
        )
        yield look.lines([look.heading("Did it work?"), look.plain(effect.verdict, style), *given])
        for repeat in effect.repeats[:_SHOWN_REPEATS]:
            said = repeat.evidence
            yield look.plain(f"Said again to {registry.title(said.agent)} {ago(said.at)}", look.MUTED)
            yield look.quote(said.quote)
