"""The agents that memtui can give memory to, and what each has been given."""

from collections.abc import Hashable, Iterator, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.core.asset_keys import memory_id_of, memory_key
from memtui.deliver.connect import plans
from memtui.deliver.connect.agents import AGENTS, Agent
from memtui.deliver.connect.changes import Change
from memtui.deliver.connect.receipts import receipt_of
from memtui.errors import MemtuiError
from memtui.text import ago, one_line
from memtui.tui import look
from memtui.tui.panes.base import Pane
from memtui.tui.screens.choice import Choice

_SHOWN_DELIVERIES = 12
_HOT_CHOICES = {"Approved memory only": False, "Also where work stands (raw history, not reviewed)": True}


class Agents(Pane[Agent]):
    ABOUT = "A connected agent gets approved memory by itself. Its settings change only as shown, and d undoes that."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "connect", "connect"),
        Binding("d", "disconnect", "disconnect"),
    ]

    def load(self, query: str) -> Sequence[Agent]:
        named = [agent for agent in AGENTS if query.lower() in agent.title.lower()]
        return sorted(named, key=lambda agent: not agent.is_found)

    def key(self, item: Agent) -> Hashable:
        return item.name

    def label(self, item: Agent) -> Content:
        if receipt_of(item.key):
            return Content.assemble(f"{item.title:13}", look.plain("● connected", look.GOOD))
        return Content.assemble(
            f"{item.title:13}", look.plain("○ found" if item.is_found else "  not found", look.MUTED)
        )

    def describe(self, item: Agent) -> tuple[str, Sequence[Content]]:
        receipt = receipt_of(item.key)
        hot = "; sessions start with where work stands" * bool(receipt and receipt.hot)
        blocks = [look.labelled("Gets" if receipt else "Would get", item.gets + hot)]
        if (loadout := self.store.loadouts.bound(item.key)).id:
            blocks.append(look.labelled("Loadout", loadout.name))
        try:
            to_connect = plans.plan(item, connected=True).changes
            if receipt and not to_connect:
                blocks += [look.keys(("d", "disconnect"), ("c", "choose again")), *self._deliveries(item)]
                blocks += [
                    look.heading("Disconnecting changes"),
                    *map(_diff, plans.plan(item, connected=False).changes),
                ]
            else:
                blocks += [look.plain("Its settings no longer match this memtui.", look.WARNING)] * bool(receipt)
                blocks += [look.keys(("c", "connect, with these changes")), *map(_diff, to_connect)]
        except MemtuiError as error:
            blocks.append(look.plain(str(error), look.BAD))
        return item.title, blocks

    def when_empty(self) -> Sequence[Content]:
        return []

    def applies(self, action: str, item: Agent) -> bool:
        return action != "disconnect" or receipt_of(item.key) is not None

    def action_connect(self) -> None:
        if (agent := self.rows.current) is None:
            return

        def connect(hot: bool) -> None:
            problems = plans.connect(self.store, agent, hot=hot)
            self.context.done(" ".join([f"Connected {agent.title}. {agent.next_step}", *problems[:1]]))

        if agent.has_hooks:
            self.ask(Choice("Sessions start with", list(_HOT_CHOICES), look.line), lambda c: connect(_HOT_CHOICES[c]))
        else:
            connect(False)

    def action_disconnect(self) -> None:
        if (agent := self.rows.current) and receipt_of(agent.key):
            problems = plans.disconnect(self.store, agent)
            self.context.done(" ".join([f"Disconnected {agent.title}.", *problems[:1]]))

    def _deliveries(self, agent: Agent) -> Iterator[Content]:
        deliveries = self.store.deliveries.to_agent(agent.key, self.context.project_id, _SHOWN_DELIVERIES)
        ids = list(filter(None, (memory_id_of(each.item) for each in deliveries)))
        texts = {memory_key(memory.id): memory.text for memory in self.store.memories.many(ids)}
        yield look.heading("Recently given") if deliveries else look.plain(f"Nothing given yet. {agent.next_step}")
        for each in deliveries:
            when = look.plain(f"{ago(each.at)} · {each.channel} · {one_line(each.why, 60)}", look.MUTED)
            yield look.lines([look.plain(one_line(texts.get(each.item, each.item), 120)), when])


def _diff(change: Change) -> Content:
    name, *lines = change.diff()
    return look.lines([look.plain(name, "bold"), look.diff(lines)])
