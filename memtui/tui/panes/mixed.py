"""The keys of a list that has Skills and other things among its memories."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from memtui.records import Memory, Skill
from memtui.review import review
from memtui.text import plural
from memtui.tui.panes import skill_acts
from memtui.tui.panes.memories import MemoryActs
from memtui.tui.widgets.rows import Item

_FOR_MEMORIES = ("next_kind", "switch_scope", "trigger", "file_under", "combine")


class MixedActs(MemoryActs[Item]):
    @property
    def skills(self) -> list[Skill]:
        """The marked Skills, or else the one under the cursor."""
        return [held for held in map(self.held_by, self.rows.chosen) if isinstance(held, Skill)]

    def applies(self, action: str, item: Item) -> bool:
        if action in _FOR_MEMORIES:
            return bool(self.rows.marks) or isinstance(self.held_by(item), Memory)
        return action not in ("edit", "forget") or isinstance(self.held_by(item), Memory | Skill)

    def _approval(self) -> Callable[[Sequence[Memory]], None]:
        approve_memories, memories, skills = super()._approval(), self.memories, self.skills

        def approve(retired: Sequence[Memory]) -> None:
            skill_acts.check_unchanged(self.store, skills)
            with self._together("Approved", memories, skills):
                approve_memories(retired)
                skill_acts.approve(self, skills)

        return approve

    def action_reject(self) -> None:
        memories, skills = self.memories, self.skills
        with self._together(review.retiring(memories), memories, skills):
            super().action_reject()
            skill_acts.reject(self, skills)

    def action_edit(self, field: str = "text", outside: bool = False) -> None:
        if (item := self.rows.current) is not None and isinstance(skill := self.held_by(item), Skill):
            skill_acts.edit(self, skill, outside=outside)
        else:
            super().action_edit(field, outside)

    @contextmanager
    def _together(self, verb: str, memories: Sequence[Memory], skills: Sequence[Skill]) -> Iterator[None]:
        """One message and one undo, where both memories and Skills are marked."""
        if not (memories and skills):
            yield
            return
        said = f"{verb} {plural(len(memories), 'memory')} and {plural(len(skills), 'Skill')}"
        with self.store.one_act(verb):
            yield
        self.context.tell(f"{said}.", False)
