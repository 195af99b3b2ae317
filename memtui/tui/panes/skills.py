"""Procedures that worked, and the new versions that later runs propose."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.deliver.skill_folders import export_skill
from memtui.library import skills
from memtui.records import Skill, Status
from memtui.sources import registry
from memtui.text import ago, plural
from memtui.tui import look
from memtui.tui.panes.base import Pane
from memtui.tui.screens.conversation import open_evidence
from memtui.tui.screens.dialog import Ask

_DIFF_STYLES = {"+": look.GOOD, "-": look.BAD}


class Skills(Pane[Skill]):
    TITLE = "Skills"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "approve", "approve"),
        Binding("r", "reject", "reject"),
        Binding("e", "edit", "edit"),
        Binding("E", "edit(True)", "edit in $EDITOR", show=False),
        Binding("x", "export", "export"),
        Binding("enter", "open", "go to a run of it", show=False),
    ]

    def load(self, query: str) -> Sequence[Skill]:
        found = self.store.skills.of(self.desk.project_id)
        found = [skill for skill in found if query.lower() in skills.as_text(skill.procedure).lower()]
        return sorted(found, key=lambda skill: (not skill.status.is_living, not skill.is_waiting))

    def key(self, item: Skill) -> int:
        return item.id

    def project_of(self, item: Skill) -> int:
        return item.project_id

    def label(self, item: Skill) -> Content:
        state = "stale" if item.stale else "update" if item.proposal else "draft" if item.is_waiting else item.status
        return Content.assemble(
            look.plain(f"{state:9}", look.ACCENT if item.is_waiting else look.MUTED), look.line(item.procedure.name)
        )

    def describe(self, item: Skill) -> tuple[str, Sequence[Content]]:
        procedure = item.procedure
        blocks = [look.plain(procedure.name, "bold")]
        if item.stale:
            blocks.append(look.labelled("Stale", item.stale, look.WARNING))
        if item.proposal:
            changes = (look.plain(line, _DIFF_STYLES.get(line[:1], look.MUTED)) for line in skills.diff(item))
            blocks.append(look.lines([look.heading(f"A later run proposes version {item.proposed}"), *changes]))
        blocks.append(look.lines([look.plain(procedure.when), look.plain(procedure.when_not, look.MUTED)]))
        steps = (look.labelled(str(number), step, look.ACCENT) for number, step in enumerate(procedure.steps, 1))
        blocks.append(look.lines([look.heading("Steps"), *steps]))
        runs = {
            run.session_id: f"{registry.title(run.agent)} · {ago(run.at)}"
            for run in self.store.skills.evidence(item.id)
        }
        blocks += look.sections({
            "Validation": [procedure.validation], "Pitfalls": procedure.pitfalls, "Resources": procedure.resources,
            f"Learned from {plural(len(runs), 'session')}": list(runs.values())[:5],
        })  # fmt: skip
        return f"{item.status} · v{item.version} · {self.store.projects.get(item.project_id).name}", blocks

    def when_empty(self) -> Sequence[Content]:
        why = (
            "When the same commands work in two sessions, they are drafted here. Or press S on a session to draft one."
        )
        return [look.heading("No Skills yet."), look.plain(why), look.keys(("3", "sessions"))]

    def action_approve(self) -> None:
        if skill := self.rows.current:
            self._report("Approved", skills.approve(self.store, skill.id))

    def action_reject(self) -> None:
        if skill := self.rows.current:
            self._report("Kept" if skill.proposal else "Rejected", skills.reject(self.store, skill.id))

    def action_edit(self, outside: bool = False) -> None:
        if skill := self.rows.current:
            text = skills.as_text(skill.procedure)
            self.edit(
                "Edit", text, lambda new: self._report("Saved", skills.edit(self.store, skill.id, new)), outside=outside
            )

    def action_export(self) -> None:
        if (skill := self.rows.current) is None:
            return

        def write(parent: str | None) -> None:
            if parent:
                with self.desk.reporting():
                    self.desk.done(f"Wrote {export_skill(self.store, skill, Path(parent).expanduser())}")

        if skill.status is Status.APPROVED:
            self.app.push_screen(
                Ask("Write its folder under", f"{self.store.projects.get(skill.project_id).path}/.claude/skills"), write
            )
        else:
            self.desk.tell("Only an approved Skill can be exported. Press a first.", True)

    def action_open(self) -> None:
        if skill := self.rows.current:
            firsts = {run.session_id: run for run in self.store.skills.evidence(skill.id)[::-1]}
            open_evidence(self.app, self.desk, list(firsts.values())[::-1])

    def _report(self, verb: str, skill: Skill) -> None:
        self.desk.done(f"{verb} {skill.procedure.name} v{skill.version}")
