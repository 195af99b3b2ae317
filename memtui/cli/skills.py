"""Skills."""

from dataclasses import asdict
from pathlib import Path

import click

from memtui.cli.common import all_projects_option, json_option, open_store, project_filter, say, say_json, tell
from memtui.cli.output import say_listing
from memtui.core.asset_keys import skill_key
from memtui.deliver.connect.skills import install_skills
from memtui.deliver.skill_folders import export_skill
from memtui.records import Skill
from memtui.review import skills
from memtui.sharing import provenance
from memtui.store import Store
from memtui.text import printable

_id = click.argument("skill_id", metavar="ID", type=int)
_TURN = click.IntRange(1, 2**62)


@click.group("skills")
def skills_command() -> None:
    """Review and export procedures that worked."""


@skills_command.command("list")
@all_projects_option
@json_option
def list_command(all_projects: bool, as_json: bool) -> None:
    """List Skills, drafts included."""
    store = open_store()
    found = store.skills.of(project_filter(store, all_projects))
    nothing = "No Skills here yet. `memtui skills learn SESSION` drafts one."
    say_listing(as_json, [_record(store, skill) for skill in found], map(_line, found), nothing)


@skills_command.command("show")
@_id
@json_option
def show_command(skill_id: int, as_json: bool) -> None:
    """Show a Skill, and any new version that is proposed."""
    store = open_store()
    skill = store.skills.get(skill_id)
    if as_json:
        say_json(_record(store, skill))
        return
    say(skills.as_text(skill.procedure))
    if skill.proposal:
        say("\n".join([f"\nVersion {skill.proposed} is proposed, and not yet approved:", *skills.diff(skill)]))


@skills_command.command("learn")
@click.argument("session")
@click.option("--from", "first", type=_TURN, metavar="TURN", help="Start at this turn, by the id that `search` shows.")
@click.option("--to", "last", type=_TURN, metavar="TURN", help="End at this turn.")
def learn_command(session: str, first: int | None, last: int | None) -> None:
    """Draft a Skill from one session, or from a stretch of it."""
    store = open_store()
    say(_line(skills.learn(store, store.sessions.named(printable(session)), first, last)))


@skills_command.command("approve")
@_id
def approve_command(skill_id: int) -> None:
    """Approve a Skill, or its proposed version."""
    store = open_store()
    _changed(store, skills.approve(store, skill_id))


@skills_command.command("reject")
@_id
def reject_command(skill_id: int) -> None:
    """Reject a Skill's proposed version, or else the Skill."""
    store = open_store()
    _changed(store, skills.reject(store, skill_id))


@skills_command.command("edit")
@_id
@click.option("--text", help="The whole Skill, as `show` prints it. Default: open $EDITOR.")
def edit_command(skill_id: int, text: str | None) -> None:
    """Write a new version of a Skill."""
    store = open_store()
    old = skills.as_text(store.skills.get(skill_id).procedure)
    if text is None:
        text = click.edit(old + "\n", extension=".md") or old
    _changed(store, skills.edit(store, skill_id, text))


@skills_command.command("export")
@_id
@click.argument("parent", type=click.Path(file_okay=False, path_type=Path))
def export_command(skill_id: int, parent: Path) -> None:
    """Write a SKILL.md folder under PARENT, such as .claude/skills."""
    store = open_store()
    tell(f"It is in {export_skill(store, store.skills.get(skill_id), parent)}")


def _changed(store: Store, skill: Skill) -> None:
    say(_line(skill))
    for problem in install_skills(store):
        tell(problem)


def _record(store: Store, skill: Skill) -> dict[str, object]:
    own = {"id": skill.id, "status": skill.status, "version": skill.version, "stale": bool(skill.stale)}
    sharing = provenance.as_record(store, skill.project_id, skill_key(skill.id))
    return own | asdict(skill.procedure) | {"proposal": skill.proposal and asdict(skill.proposal), "sharing": sharing}


def _line(skill: Skill) -> str:
    marks = {"new version proposed": skill.proposal, "stale": skill.stale}
    notes = "".join(f" ({mark})" for mark, holds in marks.items() if holds)
    return f"{skill.id:>4}  {skill.status:9} v{skill.version}  {skill.procedure.name}{notes}"
