"""The memories that are about the user, by section."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.core.asset_keys import memory_key
from memtui.distill.layers import persona
from memtui.records import Memory, Origin, Scope
from memtui.review import layers, review
from memtui.text import plural, short_age
from memtui.tui import look
from memtui.tui.panes.memory_acts import MemoryActs
from memtui.tui.panes.memory_card import memory_card
from memtui.tui.screens.choice import Choice


class Persona(MemoryActs[Memory]):
    """Each line is a memory, so a rebuild cannot lose an edit."""

    ABOUT = "Who you are and how you work. Each line is an approved memory."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "add", "new"),
        Binding("r", "reject", "archive"),
        Binding("T", "file_under", "move"),
    ]

    def load(self, query: str) -> Sequence[Memory]:
        sections = persona.persona(self.store, self.context.project_id)
        lines = [m for memories in sections.values() for m in memories if query.lower() in m.text.lower()]
        shown = {memory.id for memory in lines}
        self._firsts = {next((m.id for m in memories if m.id in shown), 0): name for name, memories in sections.items()}
        return lines

    def key(self, item: Memory) -> str:
        return memory_key(item.id)

    def project_of(self, item: Memory) -> int:
        return item.project_id

    def text_of(self, item: Memory) -> str:
        return item.text

    def label(self, item: Memory) -> Content:
        section = look.plain(f"{self._firsts.get(item.id, ''):15}", look.PRIMARY)
        return look.Row(section, look.line(item.text), short_age(item.said_at))

    def describe(self, item: Memory) -> tuple[str, Sequence[Content]]:
        return memory_card(self.store, item)

    def when_empty(self) -> Sequence[Content]:
        why = "Your stack, habits and preferences gather here as you approve them."
        if habits := len(self.store.findings.pending(self.context.project_id, [Origin.REPEATED])):
            why += f" The Inbox has {plural(habits, 'habit')} to review."
        return [look.heading("No persona yet."), look.plain(why), look.keys(("n", "say something about yourself"))]

    def action_add(self) -> None:
        add = partial(review.add, self.store, self.project_id, scope=Scope.GLOBAL)
        self.edit("About you, for all projects", "", lambda text: self._added(add(text)))

    def action_file_under(self) -> None:
        ids = [memory.id for memory in self.rows.chosen]
        move = self.saving(lambda section: layers.move_memories(self.store, ids, section))
        self.ask(Choice("Move to", persona.SECTIONS, look.line), move)
