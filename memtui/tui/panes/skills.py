"""Procedures that worked, and the new versions that later runs propose."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.core.asset_keys import skill_key
from memtui.deliver.skill_folders import export_skill
from memtui.errors import MemtuiError
from memtui.records import Skill, Status
from memtui.review import skills
from memtui.tui import look
from memtui.tui.panes import skill_acts
from memtui.tui.panes.asset_pane import AssetPane
from memtui.tui.panes.skill_card import skill_card, skill_row
from memtui.tui.screens.dialog import Ask, typed_path


class Skills(AssetPane[Skill]):
    ABOUT = "Routines that you repeat, as steps. Connected agents get the approved ones."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "approve", "approve"),
        Binding("r", "reject", "reject"),
        Binding("e", "edit", "edit"),
        Binding("E", "edit(True)", "edit in $EDITOR", show=False),
        Binding("x", "export", "export", tooltip="export as a SKILL.md folder"),
        Binding("enter", "open", "go to a session that ran it", show=False),
    ]

    def load(self, query: str) -> Sequence[Skill]:
        found = [s for s in self.store.skills.of(self.context.project_id) if query.lower() in self.text_of(s).lower()]
        return sorted(found, key=lambda skill: (not skill.status.is_living, not skill.is_waiting))

    def key(self, item: Skill) -> str:
        return skill_key(item.id)

    def project_of(self, item: Skill) -> int:
        return item.project_id

    def text_of(self, item: Skill) -> str:
        return skills.as_text(item.procedure)

    def label(self, item: Skill) -> Content:
        return skill_row(self, item)

    def describe(self, item: Skill) -> tuple[str, Sequence[Content]]:
        return skill_card(self.store, item)

    def when_empty(self) -> Sequence[Content]:
        why = "What you keep asking for is drafted here. To make one yourself, press n on a session in History."
        return [look.heading("No Skills yet."), look.plain(why), look.keys(("3", "History"))]

    def refusal(self, action: str, item: Skill) -> str:
        return "" if self.rows.marks else skill_acts.already_decided(action, item)

    def action_approve(self) -> None:
        skill_acts.approve(self, self.rows.chosen)

    def action_reject(self) -> None:
        skill_acts.reject(self, self.rows.chosen)

    def action_edit(self, outside: bool = False) -> None:
        if skill := self.rows.current:
            skill_acts.edit(self, skill, outside=outside)

    def action_open(self) -> None:
        if skill := self.rows.current:
            skill_acts.open_run(self, skill)

    def action_export(self) -> None:
        if (skill := self.rows.current) is None or skill.status is not Status.APPROVED:
            raise MemtuiError("Only an approved Skill can be exported. Press a on one first.")
        self.ask(
            Ask("Write its folder under", f"{self.store.projects.get(skill.project_id).path}/.claude/skills"),
            lambda parent: self.context.done(f"It is in {export_skill(self.store, skill, typed_path(parent))}"),
        )
