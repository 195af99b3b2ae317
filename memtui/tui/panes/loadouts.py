"""Loadouts, each with its entries beneath it, beside the pack that it makes."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.core.loadouts import HIGHEST, USUAL, Loadout
from memtui.deliver.connect.agents import AGENTS
from memtui.deliver.packs import PackRequest, build_pack
from memtui.errors import MemtuiError
from memtui.review import loadouts
from memtui.text import whole_number
from memtui.tui import look
from memtui.tui.panes.base import Pane
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.export import pack_text

_SETS = {
    "skills": "all Skills", "wiki": "all Wiki pages", "code": "the CodeGraph", "history": "past sessions",
} | {name: f"all {name}" for name in loadouts.SETS if name not in ("skills", "wiki", "code", "history")}  # fmt: skip


class Entry(NamedTuple):
    loadout: Loadout
    key: str = ""  # "" for the loadout's own row
    title: str = ""


class Loadouts(Pane[Entry]):
    ABOUT = "A loadout is a chosen part of memory. An agent or a role that has one gets only that, by priority."
    CAN_MARK = True
    WITHOUT_A_ROW = ("create",)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "create", "new"),
        Binding("a", "add", "add", tooltip="add a memory, a Skill, a page or a set"),
        Binding("r", "remove", "remove", tooltip="remove the entry, or the loadout"),
        Binding("c", "bind", "assign", tooltip="assign to an agent or a role, or undo that"),
        Binding("plus,equals_sign", "shift(1)", "priority", key_display="+/-", tooltip="raise or lower its priority"),
        Binding("minus", "shift(-1)", show=False),
        Binding("b", "budget", "set its budget", show=False),
        Binding("e", "rename", "rename", show=False),
    ]

    def load(self, query: str) -> Sequence[Entry]:
        every = self.store.loadouts.all()
        titles = self._titles(None) if any(each.priorities for each in every) else {}
        entries = [
            entry
            for each in every
            for entry in (Entry(each, "", each.name), *(Entry(each, k, titles.get(k, k)) for k in each.priorities))
        ]
        return [entry for entry in entries if query.casefold() in f"{entry.loadout.name} {entry.title}".casefold()]

    def key(self, item: Entry) -> Hashable:
        return item.loadout.id, item.key

    def request(self) -> PackRequest:
        request, entry = super().request(), self.rows.current
        return (
            replace(request, loadout=entry.loadout, budget=entry.loadout.budget or request.budget) if entry else request
        )

    def label(self, item: Entry) -> Content:
        if not item.key:
            holders = look.line(self._holders(item.loadout), look.MUTED)
            return Content.assemble(look.line(item.title, f"bold {look.PRIMARY}"), "  ", holders)
        priority = item.loadout.priorities[item.key]
        number = look.plain(f"{priority or 'out':>3} ", look.ACCENT if priority else look.BAD)
        return Content.assemble(number, look.line(item.title, "italic" if item.key in _SETS else ""))

    def describe(self, item: Entry) -> tuple[str, Sequence[Content]]:
        pack = build_pack(self.store, self.context.recall, self.request())
        facts = {
            "For": self._holders(item.loadout) or "nobody yet; press c",
            "Budget": f"{pack.budget:,} tokens" + ("" if item.loadout.budget else ", the default"),
            "Context": pack.summary(),
        }
        emphasis = next((each.text for each in pack.included if each.key == item.key), "")
        return f"{item.loadout.name} · {pack.project}", [look.table(facts), pack_text(pack, emphasis)]

    def when_empty(self) -> Sequence[Content]:
        why = "Every agent gets everything. With a loadout, a reviewer might get only your constraints and the code."
        return [look.heading("No loadouts."), look.plain(why), look.keys(("n", "new loadout"))]

    def action_create(self) -> None:
        def create(name: str) -> None:
            loadout = loadouts.create(self.store, name)
            self.context.done(f"Made {loadout.name}. Add to it with a, and assign it with c.")
            self.rows.go_to((loadout.id, ""))

        self.edit("Name of the new loadout", "", create)

    def action_add(self) -> None:
        loadout = self._loadout()
        titles = self._titles(self.context.project_id)
        keys = [key for key in titles if key not in loadout.priorities]

        def add(key: str) -> None:
            loadouts.set_priority(self.store, loadout, [key], USUAL)
            self.context.done(f"Added to {loadout.name}.")
            self.rows.go_to((loadout.id, key))

        self.ask(Choice(f"Add to {loadout.name}", keys, lambda key: look.labelled(f"{key[:12]:12}", titles[key])), add)

    def action_remove(self) -> None:
        loadout, keys = self._loadout(), self._chosen_keys()
        if keys:
            loadouts.set_priority(self.store, loadout, keys, None)
        else:
            loadouts.delete(self.store, loadout)
        self.context.done(f"Removed from {loadout.name}." if keys else f"Deleted {loadout.name}.")

    def action_shift(self, by: int) -> None:
        loadout = self._loadout()
        if not (keys := self._chosen_keys()):
            raise MemtuiError("Go to one of the loadout's entries first.")
        priority = max(0, min(HIGHEST, loadout.priorities[keys[0]] + by))
        loadouts.set_priority(self.store, loadout, keys, priority)
        self.context.done(
            f"Priority {priority}." if priority else "Left out, even if a set in this loadout includes it."
        )

    def action_bind(self) -> None:
        loadout, bindings = self._loadout(), self.store.loadouts.bindings()
        known = [*map(loadouts.role, loadouts.ROLES), *(loadouts.agent(agent.name) for agent in AGENTS), *bindings]

        def label(holder: str) -> Content:
            has = self.store.loadouts.get(bindings.get(holder, 0)).name
            return look.plain(f"{loadouts.title(holder):24}") + look.plain(has and f"has {has}", look.MUTED)

        def toggle(holder: str) -> None:
            is_bound = bindings.get(holder) == loadout.id
            loadouts.bind(self.store, None if is_bound else loadout, [holder])
            self.context.done(f"Now {loadouts.title(holder)} gets {'everything' if is_bound else loadout.name}.")

        self.ask(Choice(f"Assign {loadout.name} to", list(dict.fromkeys(known)), label), toggle)

    def action_budget(self) -> None:
        loadout = self._loadout()
        save = self.saving(lambda text: loadouts.edit(self.store, loadout, budget=whole_number(text or "0")))
        self.edit("Budget in tokens; 0 for the default", str(loadout.budget or ""), save)

    def action_rename(self) -> None:
        loadout = self._loadout()
        self.edit("Name", loadout.name, self.saving(lambda name: loadouts.edit(self.store, loadout, name=name)))

    def _loadout(self) -> Loadout:
        if self.rows.current is None:
            raise MemtuiError("There is no loadout yet. Press n to make one.")
        return self.rows.current.loadout

    def _chosen_keys(self) -> list[str]:
        return [entry.key for entry in self.rows.chosen if entry.key and entry.loadout.id == self._loadout().id]

    def _holders(self, loadout: Loadout) -> str:
        return ", ".join(map(loadouts.title, loadouts.holders(self.store, loadout)))

    def _titles(self, project_id: int | None) -> dict[str, str]:
        assets = [a for a in self.store.assets.of(project_id) if project_id is None or a.status != "rejected"]
        return {name: _SETS[name] for name in loadouts.SETS} | {a.key: a.title for a in assets if a.key not in _SETS}
