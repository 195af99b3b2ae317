"""All that waits for the user: proposals, Skill drafts, what teammates sent, and what is out of date or unused."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, ClassVar, TypeAlias

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui import inbox
from memtui.core.asset_keys import memory_key, skill_key
from memtui.distill.proposals import ranking
from memtui.errors import MemtuiError
from memtui.inference import catalog, runtime
from memtui.records import Memory, Skill, Status
from memtui.review import skills
from memtui.text import plural
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.panes.memory_acts import MemoryActs
from memtui.tui.panes.memory_card import memory_card, memory_row
from memtui.tui.panes.sharing_card import decide, incoming_card, incoming_label
from memtui.tui.panes.skill_card import skill_card, skill_row

if TYPE_CHECKING:
    from memtui.sharing.incoming import IncomingItem  # its parsers would hold up the first screen

_UNFOLDED = 15

Entry: TypeAlias = "Memory | Skill | IncomingItem"


class Inbox(MemoryActs[Entry]):
    ABOUT = "What memtui proposes, the best first, with the words that it came from. Agents get only what you approve."
    WITHOUT_A_ROW = ("add", "fold")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "approve", "approve"),
        Binding("r", "reject", "reject"),
        Binding("z", "fold", "show or hide the less likely ones", show=False),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._folded = True
        self._hidden = 0

    def load(self, query: str) -> Sequence[Entry]:
        waiting, words = inbox.waiting(self.store, self.context.project_id), query.casefold().split()
        memories = waiting.memories
        if self._folded and not words:
            shown = {memory.id for memory in memories[:_UNFOLDED] if not ranking.is_folded(memory)}
            if self.memory:  # never hide what is being read
                shown.add(self.memory.id)
            memories = [memory for memory in memories if memory.id in shown]
        self._hidden = len(waiting.memories) - len(memories)
        entries: list[Entry] = [*waiting.incoming_items, *memories, *waiting.skills, *waiting.unused]
        return [entry for entry in entries if all(word in self.text_of(entry).casefold() for word in words)]

    def key(self, item: Entry) -> str:
        return self.asset_key(item) or str(item.id)

    def asset_key(self, item: Entry) -> str:
        if isinstance(item, Memory):
            return memory_key(item.id)
        return skill_key(item.id) if isinstance(item, Skill) else ""

    def project_of(self, item: Entry) -> int | None:
        return item.project_id

    def text_of(self, item: Entry) -> str:
        if isinstance(item, Skill):
            return skills.as_text(item.procedure)
        return item.text if isinstance(item, Memory) else item.title

    def label(self, item: Entry) -> Content:
        if isinstance(item, Memory):
            days = self.context.settings.keeping.unused_days
            return memory_row(self, item, note=f"No agent has needed this for {days} days." if _is_unused(item) else "")
        return skill_row(self, item) if isinstance(item, Skill) else incoming_label(item)

    def describe(self, item: Entry) -> tuple[str, Sequence[Content]]:
        if not isinstance(item, Memory):
            return skill_card(self.store, item) if isinstance(item, Skill) else (item.topic, incoming_card(item))
        title, blocks = memory_card(self.store, item)
        if item.status is Status.APPROVED:
            blocks.insert(1, look.keys(("a", "keeps it"), ("r", "archives it")))
        return title, blocks

    def refusal(self, action: str, item: Entry) -> str:
        """Whatever is here waits for a decision. Approving an unused memory keeps it."""
        return "" if action in ("approve", "reject") else super().refusal(action, item)

    def counter(self) -> str:
        return super().counter() + (f" · z shows {self._hidden:,} more" if self._hidden else "")

    def go_to(self, key: Hashable) -> None:
        super().go_to(key)
        if self._hidden and not self.rows.go_to(key):
            self.action_fold()
            self.rows.go_to(key)

    def when_empty(self) -> Sequence[Content]:
        if self._hidden:
            why = f"{plural(self._hidden, 'unlikely proposal')} hidden."
            return [look.heading("Nothing to review."), look.plain(why), look.keys(("z", "show them"))]
        if elsewhere := sum(self.store.memories.count_by_project(Status.PENDING).values()):
            waiting = f"{plural(elsewhere, 'proposal')} in other projects."
            return [look.heading("Nothing to review here."), look.plain(waiting), look.keys(("p", "switch project"))]
        if not catalog.EMBEDDER.path.exists():
            why = "Proposals need small local models. Your sessions can be read and searched without them."
            keys = look.keys(("M", "get the models"), ("3", "History"))
            return [look.heading("No proposals yet."), look.plain(why), keys]
        if not runtime.is_ready():
            why = "Proposals start once llama.cpp is built. Your sessions can be read and searched meanwhile."
            return [look.heading("No proposals yet."), look.plain(why), look.keys(("3", "History"))]
        why = "When you tell an agent something worth keeping, it appears here within seconds."
        return [look.heading("Nothing to review."), look.plain(why), look.keys(("n", "new memory"), ("x", "export"))]

    def action_approve(self, keep_both: bool = False) -> None:
        if not self._decide(accept=True):
            super().action_approve(keep_both)

    def action_reject(self) -> None:
        if not self._decide(accept=False):
            super().action_reject()

    def action_fold(self) -> None:
        if self._folded and not self._hidden:
            raise MemtuiError("No proposal is hidden.")
        self._folded = not self._folded
        self.reload()

    def _decide(self, *, accept: bool) -> bool:
        """An incoming item is decided only by itself: marking everything must not trust a new key."""
        if len(chosen := self.rows.chosen) == 1 and not isinstance(incoming_item := chosen[0], Memory | Skill):
            decide(self.context, incoming_item, accept=accept)
            return True
        return False


def _is_unused(memory: Memory) -> bool:
    return memory.status is Status.APPROVED and not memory.stale
