"""A Skill beside the runs that it was learned from."""

from textual.content import Content

from memtui.core.asset_keys import skill_key
from memtui.records import Skill
from memtui.review import skills
from memtui.sources import registry
from memtui.store import Store
from memtui.text import ago, plural
from memtui.tui import look
from memtui.tui.panes.sharing_card import sharing_facts

_SHOWN_RUNS = 5


def skill_state(skill: Skill) -> str:
    return "stale" if skill.stale else "update" if skill.proposal else "draft" if skill.is_waiting else skill.status


def skill_card(store: Store, skill: Skill) -> tuple[str, list[Content]]:
    procedure = skill.procedure
    blocks = [look.plain(procedure.name, "bold")]
    if facts := sharing_facts(store, skill.project_id, skill_key(skill.id)):
        blocks.append(look.lines(facts))
    if skill.stale:
        blocks.append(look.labelled("Stale", skill.stale, look.WARNING))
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
    return f"{skill.status} · v{skill.version} · {store.projects.get(skill.project_id).name}", blocks
