"""What needs the user's attention, most useful first. Each row leads to the place where it is dealt with."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui import inbox
from memtui.core.asset_keys import memory_key
from memtui.deliver.connect import health
from memtui.deliver.connect.agents import AGENTS
from memtui.deliver.connect.receipts import receipt_of
from memtui.instructions.audit import Audit
from memtui.review.overview import Overview, overview
from memtui.store import Store
from memtui.text import plural
from memtui.tui import charts, look
from memtui.tui.app_context import AppContext
from memtui.tui.background import run_in_thread
from memtui.tui.panes.base import Pane, SlowBlocks
from memtui.tui.panes.memory_card import memory_card, track_record

_SHOWN_PROBLEMS = 12


class ToDo(NamedTuple):
    kind: str
    text: str
    pane: str  # the title of the list where it is done,
    row: Hashable = None  # and the row there
    sessions: int = 0
    note: str = ""
    details: Sequence[str] = ()
    memory_id: int = 0  # if its card is a memory's


class OverviewPane(Pane[Overview | ToDo]):
    ABOUT = "What needs your attention: proposals, unconnected agents, problems in their files, and ignored rules."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "open", "go there")]

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._found: list[Overview | ToDo] = []
        self._is_loading = self._is_outdated = False

    def reload(self) -> None:
        """It reads every table, so it does that in a thread, and only once for a burst of changes."""
        self._is_outdated = True
        if not self._is_loading:
            self._is_loading = True
            self.run_worker(self._gather())
        super().reload()

    def load(self, query: str) -> Sequence[Overview | ToDo]:
        return [item for item in self._found if query.casefold() in self.label(item).plain.casefold()]

    def key(self, item: Overview | ToDo) -> Hashable:
        return (item.kind, item.row) if isinstance(item, ToDo) else "activity"

    def label(self, item: Overview | ToDo) -> Content:
        if isinstance(item, ToDo):
            return look.Row(look.kind_and_count(item.kind, item.sessions), look.line(item.text), note=item.note)
        prompts = sum(sum(days.values()) for days in item.prompts.values())
        to_do = plural(len(self._found) - 1, "thing") if len(self._found) > 1 else "Nothing"
        return look.line(f"{to_do} to act on, after {plural(prompts, 'prompt')}", "bold")

    def describe(self, item: Overview | ToDo) -> tuple[str, Sequence[Content]]:
        if isinstance(item, Overview):
            width, height = self._detail.size
            return "Your prompts each day, and memories sent to agents", [charts.activity(item, width - 1, height)]
        for memory in self.store.memories.many([item.memory_id]):
            return memory_card(self.store, memory)
        details = look.lines(map(look.plain, item.details))
        return item.pane, [details, look.keys(("enter", f"go to {item.pane}"))]

    def describe_slowly(self, item: Overview | ToDo) -> SlowBlocks | None:
        memories = self.store.memories.many([item.memory_id]) if isinstance(item, ToDo) else []
        return partial(track_record, memories[0]) if memories else None

    def when_empty(self) -> Sequence[Content]:
        return [look.plain("Looking…", look.MUTED)]

    def refusal(self, action: str, item: Overview | ToDo) -> str:
        return "Go to one of the things to act on first." if action == "open" and isinstance(item, Overview) else ""

    def action_open(self) -> None:
        if isinstance(item := self.rows.current, ToDo):
            self.context.show(item.pane, item.row)

    async def _gather(self) -> None:
        while self._is_outdated:
            self._is_outdated = False
            with self.context.reporting():
                self._found = await run_in_thread(partial(_everything, self.context.project_id, self.project_id))
                super().reload()
        self._is_loading = False


def _everything(project_id: int | None, folder_id: int, store: Store) -> list[Overview | ToDo]:
    """Agents' files are those of one project, `folder_id`, also while all projects are shown."""
    found = overview(store, project_id)
    return [found, *_proposals(store, project_id), *_agents(found), *_files(store, folder_id), *_memories(found)]


def _proposals(store: Store, project_id: int | None) -> Iterator[ToDo]:
    if waiting := inbox.count(store, project_id):
        yield ToDo(
            "review", f"{plural(waiting, 'item')} in the Inbox", "Inbox", details=["Agents get only what you approve."]
        )


def _agents(found: Overview) -> Iterator[ToDo]:
    for ailment in health.ailments():
        text = f"{ailment.title} needs connecting again"
        yield ToDo("fix", text, "Agents", ailment.agent, details=[f"{ailment.cause}; {ailment.remedy}"])
    for agent in AGENTS:
        if agent.key in found.prompts and not receipt_of(agent.key):
            text = f"You work with {agent.title}, but it gets no memory"
            yield ToDo("connect", text, "Agents", agent.name, details=[f"Once connected, it gets {agent.gets}."])


def _files(store: Store, project_id: int) -> Iterator[ToDo]:
    audit = Audit(store, project_id)
    if audit.problems:
        worst = [f"{audit.place(each)}  {each.sentence}" for each in audit.problems[:_SHOWN_PROBLEMS]]
        yield ToDo("fix", f"Agents' files: {audit.summary}", "Agents' files", details=worst)


def _memories(found: Overview) -> Iterator[ToDo]:
    for asset in found.stale:
        memory_id = asset.number if asset.type == "memory" else 0
        note = "It no longer matches the code."
        yield ToDo("check", asset.title, "Inbox", asset.key, note=note, details=[note], memory_id=memory_id)
    for asset in found.said_again:
        note = f"You said it {plural(asset.said_again, 'more time')} after agents got it."
        yield ToDo("reword", asset.title, "Memories", asset.key, note=note, memory_id=asset.number)
    for repeat in found.repeated:
        memory = repeat.memory
        yield ToDo("repeated", memory.text, "Inbox", memory_key(memory.id), repeat.sessions, memory_id=memory.id)
