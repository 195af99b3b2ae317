"""The keys of a list that has Skills and other things among its memories."""

from collections.abc import Sequence

from memtui.library import review
from memtui.records import Memory, Skill
from memtui.text import plural
from memtui.tui.panes import skill_acts
from memtui.tui.panes.memories import MemoryActs
from memtui.tui.widgets.rows import Item

_FOR_MEMORIES = ("next_kind", "switch_scope", "trigger", "file_under", "combine", "forget")


class MixedActs(MemoryActs[Item]):
    @property
    def skills(self) -> list[Skill]:
        """Those that an act is meant for."""
        return [held for held in map(self.held_by, self.rows.chosen) if isinstance(held, Skill)]

    def applies(self, action: str, item: Item) -> bool:
        if action in _FOR_MEMORIES:
            return bool(self.rows.marks) or isinstance(self.held_by(item), Memory)
        return action != "edit" or isinstance(self.held_by(item), Memory | Skill)

    def action_approve(self, keep_both: bool = False) -> None:
        memories, skills = self.memories, self.skills
        super().action_approve(keep_both)
        skill_acts.approve(self, skills)
        self._report_both("Approved", memories, skills)

    def action_reject(self) -> None:
        memories, skills = self.memories, self.skills
        super().action_reject()
        skill_acts.reject(self, skills)
        self._report_both(review.retiring(memories), memories, skills)

    def action_edit(self, field: str = "text", outside: bool = False) -> None:
        if (item := self.rows.current) is not None and isinstance(skill := self.held_by(item), Skill):
            skill_acts.edit(self, skill, outside=outside)
        else:
            super().action_edit(field, outside)

    def _report_both(self, verb: str, memories: Sequence[Memory], skills: Sequence[Skill]) -> None:
        if memories and skills:
            self.desk.tell(f"{verb} {plural(len(memories), 'memory')} and {plural(len(skills), 'Skill')}.", False)
