"""All that waits for the user: proposals, Skill drafts, and what has gone stale."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.distill import ranking
from memtui.inference import catalog
from memtui.library import skills
from memtui.records import Memory, Skill, Status
from memtui.text import plural
from memtui.tui import look
from memtui.tui.desk import Desk
from memtui.tui.panes import skill_acts
from memtui.tui.panes.memories import MemoryActs
from memtui.tui.panes.memory_card import memory_card
from memtui.tui.panes.skill_card import skill_card, skill_state

_UNFOLDED = 15


class Inbox(MemoryActs[Memory | Skill]):
    ABOUT = (
        "What memtui proposes, the best first, beside the words that it came from. Agents get only what you approve."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "approve", "approve"),
        Binding("r", "reject", "reject"),
        Binding("z", "fold", "show or fold the less likely ones", show=False),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._folded = True
        self._hidden = 0

    def load(self, query: str) -> Sequence[Memory | Skill]:
        project_id = self.desk.project_id
        waiting = ranking.inbox(self.store, project_id)
        drafts = [skill for skill in self.store.skills.of(project_id) if skill.is_waiting]
        if query:
            found = self.store.memories.matching(query, project_id, [Status.PENDING, Status.APPROVED], typing=True)
            self._hidden = 0
            drafts = [skill for skill in drafts if query.lower() in skills.as_text(skill.procedure).lower()]
            return [*sorted((m for m in waiting if m.id in found), key=lambda m: -found[m.id]), *drafts]
        held = self.memory.id if self.memory else None  # never fold away what is being read
        shown = [m for place, m in enumerate(waiting) if not self._folded or place < _UNFOLDED or m.id == held]
        self._hidden = len(waiting) - len(shown)
        return [*shown, *drafts]

    def key(self, item: Memory | Skill) -> str:
        return f"{'memory' if isinstance(item, Memory) else 'skill'}:{item.id}"

    def project_of(self, item: Memory | Skill) -> int:
        return item.project_id

    def text_of(self, item: Memory | Skill) -> str:
        return item.text if isinstance(item, Memory) else skills.as_text(item.procedure)

    def label(self, item: Memory | Skill) -> Content:
        if isinstance(item, Memory):
            return self.memory_label(item)
        kind = look.plain(f"   Skill {skill_state(item)}: ", look.PRIMARY)
        return Content.assemble(kind, self.project_tag(item.project_id), look.line(item.procedure.name))

    def describe(self, item: Memory | Skill) -> tuple[str, Sequence[Content]]:
        return memory_card(self.store, item) if isinstance(item, Memory) else skill_card(self.store, item)

    def counter(self) -> str:
        return super().counter() + (f" · z shows {self._hidden:,} more" if self._hidden else "")

    def go_to(self, key: Hashable) -> None:
        super().go_to(key)
        if self._hidden and not self.rows.go_to(key):
            self.action_fold()
            self.rows.go_to(key)

    def when_empty(self) -> Sequence[Content]:
        if elsewhere := sum(self.store.memories.count_by_project(Status.PENDING).values()):
            waiting = f"{plural(elsewhere, 'proposal')} in other projects."
            return [look.heading("Nothing to review here."), look.plain(waiting), look.keys(("p", "switch project"))]
        if not catalog.EMBEDDER.path.exists():
            why = "Proposals need a small local model. Your sessions can be read and searched without it."
            keys = look.keys(("M", "get the model"), ("3", "sessions"))
            return [look.heading("No proposals yet."), look.plain(why), keys]
        why = "When you tell an agent something worth keeping, it appears here within seconds."
        return [look.heading("Nothing to review."), look.plain(why), look.keys(("n", "new memory"), ("x", "export"))]

    def action_approve(self, keep_both: bool = False) -> None:
        drafts = self._drafts()
        super().action_approve(keep_both)
        skill_acts.approve(self, drafts)

    def action_reject(self) -> None:
        drafts = self._drafts()
        super().action_reject()
        skill_acts.reject(self, drafts)

    def action_edit(self, field: str = "text", outside: bool = False) -> None:
        if isinstance(skill := self.rows.current, Skill):
            skill_acts.edit(self, skill, outside=outside)
        else:
            super().action_edit(field, outside)

    def action_open(self) -> None:
        if isinstance(skill := self.rows.current, Skill):
            skill_acts.open_run(self, skill)
        else:
            super().action_open()

    def action_fold(self) -> None:
        self._folded = not self._folded
        self.reload()

    def _drafts(self) -> list[Skill]:
        return [item for item in self.rows.chosen if isinstance(item, Skill)]
