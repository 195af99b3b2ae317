"""The agents that memtui can give memory to, and what each was sent."""

from collections.abc import Hashable, Iterator, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.core.asset_keys import memory_id_of, memory_key
from memtui.deliver.connect import health, plans
from memtui.deliver.connect.agents import AGENTS, Agent
from memtui.deliver.connect.changes import Change
from memtui.deliver.connect.receipts import receipt_of
from memtui.deliver.connect.skills import install_skills
from memtui.errors import MemtuiError
from memtui.text import ago, one_line, plural
from memtui.tui import look
from memtui.tui.panes.base import Pane
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.confirm import Confirm

_SHOWN_DELIVERIES = 12
_HOT_CHOICES = {"Approved memory only": False, "Also where work stands (quoted from sessions, not reviewed)": True}


class Agents(Pane[Agent]):
    ABOUT = "A connected agent gets your approved memories automatically. Its settings change only as shown."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "connect", "connect"),
        Binding("C", "connect_all", "connect all that were found", show=False),
        Binding("d", "disconnect", "disconnect"),
    ]

    def load(self, query: str) -> Sequence[Agent]:
        named = [agent for agent in AGENTS if query.lower() in agent.title.lower()]
        return sorted(named, key=lambda agent: not agent.is_found)

    def key(self, item: Agent) -> Hashable:
        return item.name

    def label(self, item: Agent) -> Content:
        if ailment := _ailment(item):
            state = look.plain("✗ broken", look.BAD) if ailment.is_dead else look.plain("● outdated", look.WARNING)
        elif receipt_of(item.key):
            state = look.plain("● connected", look.GOOD)
        else:
            state = look.plain("○ not connected" if item.is_found else "  not installed", look.MUTED)
        return Content.assemble(f"{item.title:13}", state)

    def describe(self, item: Agent) -> tuple[str, Sequence[Content]]:
        receipt, ailment = receipt_of(item.key), _ailment(item)
        gets = f"{item.gets}; sessions start with where work stands" if receipt and receipt.hot else item.gets
        blocks = [look.labelled("Gets" if receipt and not ailment else "Would get", gets)]
        if (loadout := self.store.loadouts.bound(item.key)).id:
            blocks.append(look.labelled("Loadout", loadout.name))
        if ailment:
            blocks.insert(0, look.labelled("Problem", ailment.cause, look.WARNING))
        if ailment and ailment.by_hand:
            return item.title, [*blocks, look.labelled("To do", ailment.by_hand)]
        changes = connecting_changes(item)
        if changes or not receipt or ailment:
            return item.title, [*blocks, look.keys(("c", "connect, with these changes")), *changes]
        blocks += [look.keys(("d", "disconnect"), ("c", "choose again")), *self._deliveries(item)]
        return item.title, [*blocks, look.heading("Disconnecting changes"), *connecting_changes(item, connected=False)]

    def when_empty(self) -> Sequence[Content]:
        return []

    def refusal(self, action: str, item: Agent) -> str:
        if action == "disconnect" and receipt_of(item.key) is None:
            return f"{item.title} is not connected. Press c to connect it."
        return ""

    def action_connect(self) -> None:
        if (agent := self.rows.current) is None:
            return

        if agent.has_hooks and not _ailment(agent):
            choice = Choice("Sessions start with", list(_HOT_CHOICES), look.line)
            self.ask(choice, lambda chosen: self._connect([agent], _HOT_CHOICES[chosen]))
        else:
            self._connect([agent])

    def action_connect_all(self) -> None:
        found = [agent for agent in AGENTS if agent.is_found]
        changes = [block for agent in found for block in connecting_changes(agent)]
        if not changes:
            raise MemtuiError("Every agent that was found is connected. Press c on another to connect it all the same.")
        self.ask(
            Confirm(f"Connect {plural(len(found), 'agent')}", changes, y="connect"), lambda _: self._connect(found)
        )

    def action_disconnect(self) -> None:
        if (agent := self.rows.current) and receipt_of(agent.key):
            plans.disconnect(agent)
            self.context.done(" ".join([f"Disconnected {agent.title}.", *install_skills(self.store)[:1]]))

    def _connect(self, agents: list[Agent], hot: bool | None = None) -> None:
        for agent in agents:
            plans.connect(agent, hot=hot)
        next_step = agents[0].next_step if len(agents) == 1 else "Each one's card says what is left to do."
        told = f"Connected {', '.join(agent.title for agent in agents)}. {next_step}"
        self.context.done(" ".join([told, *install_skills(self.store)[:1]]))

    def _deliveries(self, agent: Agent) -> Iterator[Content]:
        deliveries = self.store.deliveries.to_agent(agent.key, self.context.project_id, _SHOWN_DELIVERIES)
        ids = list(filter(None, (memory_id_of(each.item) for each in deliveries)))
        texts = {memory_key(memory.id): memory.text for memory in self.store.memories.many(ids)}
        yield look.heading("Recently sent") if deliveries else look.plain(f"Nothing was sent yet. {agent.next_step}")
        for each in deliveries:
            when = look.plain(f"{ago(each.at)} · {each.channel} · {one_line(each.why, 60)}", look.MUTED)
            yield look.lines([look.plain(one_line(texts.get(each.item, each.item), 120)), when])


def connecting_changes(agent: Agent, *, connected: bool = True) -> list[Content]:
    """The diff of each file that would change, or why there can be none."""
    try:
        return [_diff(change) for change in plans.plan(agent, connected=connected).changes]
    except MemtuiError as error:
        return [look.plain(str(error), look.BAD)]


def _ailment(agent: Agent) -> health.Ailment | None:
    return next((ailment for ailment in health.ailments() if ailment.agent == agent.name), None)


def _diff(change: Change) -> Content:
    name, *lines = change.diff()
    return look.lines([look.plain(name, "bold"), look.diff(lines)])
