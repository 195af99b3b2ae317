"""A Skill beside the runs that it was learned from."""

from typing import Any

from textual.content import Content

from memtui.core.asset_keys import skill_key
from memtui.records import Skill, Status
from memtui.review import skills
from memtui.sources import registry
from memtui.store import Store
from memtui.text import ago, plural, short_age
from memtui.tui import look
from memtui.tui.panes.base import Pane
from memtui.tui.panes.memory_card import STATUS_WORDS
from memtui.tui.panes.sharing_card import sharing_facts, usage_facts

_SHOWN_RUNS = 5


def skill_row(pane: Pane[Any], skill: Skill, tail: str = "") -> Content:
    state = (
        "new version" if skill.proposal else "draft" if skill.status is Status.PENDING else STATUS_WORDS[skill.status]
    )
    sessions = {run.session_id: run.at for run in pane.store.skills.evidence(skill.id)}
    text = pane.project_tag(skill.project_id) + look.line(skill.procedure.name)
    if state != "approved":
        text += look.plain(f" ({state})", look.MUTED)
    tail = tail or (short_age(max(sessions.values())) if sessions else "")
    return look.Row(
        look.kind_and_count("Skill", len(sessions)), text, tail, skill.stale and f"Out of date: {skill.stale}"
    )


def skill_card(store: Store, skill: Skill) -> tuple[str, list[Content]]:
    procedure = skill.procedure
    blocks = [look.plain(procedure.name, "bold")]
    if facts := sharing_facts(store, skill.project_id, skill_key(skill.id)):
        blocks.append(look.lines(facts))
    if skill.stale:
        blocks.append(look.labelled("Out of date", skill.stale, look.WARNING))
    if skill.proposal:
        blocks.append(
            look.lines([look.heading(f"Version {skill.proposed} is proposed"), look.diff(skills.diff(skill))])
        )
    blocks.append(look.lines([look.plain(procedure.when), look.plain(procedure.when_not, look.MUTED)]))
    steps = (look.labelled(str(number), step, look.ACCENT) for number, step in enumerate(procedure.steps, 1))
    if procedure.is_document:
        blocks += [look.plain("\n".join(procedure.front_matter), look.MUTED), look.quote("\n\n".join(procedure.steps))]
    else:
        blocks.append(look.lines([look.heading("Steps"), *steps]))
    runs = {run.session_id: f"{registry.title(run.agent)} · {ago(run.at)}" for run in store.skills.evidence(skill.id)}
    blocks += look.sections({
        "Validation": [procedure.validation], "Pitfalls": procedure.pitfalls, "Resources": procedure.resources,
        f"Learned from {plural(len(runs), 'session')}": list(runs.values())[:_SHOWN_RUNS],
    })  # fmt: skip
    if skill.status is not Status.PENDING:
        blocks.append(look.table(usage_facts(store, skill.project_id, skill_key(skill.id))))
    return f"A Skill for {store.projects.get(skill.project_id).name}, version {skill.version}", blocks
