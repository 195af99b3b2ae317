"""Erasing a memory, a Skill, a session or a project for good."""

import click

from memtui.cli.backups import confirm
from memtui.cli.common import json_option, open_store, say_json, tell
from memtui.core.asset_keys import numbered
from memtui.errors import MemtuiError
from memtui.maintenance import forget_plan, forgetting
from memtui.maintenance.losses import Target


@click.command("forget")
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--with-evidence", is_flag=True, help="Also the turns that they quote.")
@click.option("--session", metavar="ID", help="A session, and what rests on it alone.")
@click.option("--project", metavar="ID", type=click.IntRange(1, 2**62), help="A project, with all that is in it.")
@click.option("--dry-run", is_flag=True, help="Only show what would go and what would stay.")
@click.option("--yes", is_flag=True, help="Do not ask.")
@json_option
def forget_command(
    ids: tuple[str, ...],
    with_evidence: bool,
    session: str | None,
    project: int | None,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Erase memories, a session or a project. There is no undo.

    An ID is a memory's, or skill:ID for a Skill.
    """
    if [bool(ids), bool(session), bool(project)].count(True) != 1:
        raise click.UsageError("Give memories' ids, or --session ID, or --project ID.")
    store = open_store()
    session_id = store.sessions.named(session).id if session else None
    plan = forget_plan.plan(store, Target(_ids(ids, "memory"), with_evidence, session_id, project, _ids(ids, "skill")))
    _list("This erases", plan.goes)
    if dry_run or not yes:
        _list("These will still hold the text", plan.stays)
    if not dry_run:
        confirm("Erase it? There is no undo.", yes)
        done = forgetting.forget(store, plan)
        tell("Forgotten.")
        _list("These still hold the text", done.stays if yes or done.stays != plan.stays else [])
        if project:
            tell("New sessions in its folder start a new project, unless you add it to watch.exclude_projects.")
        plan = done
    if as_json:
        say_json({"forgotten": not dry_run, "goes": plan.goes, "stays": plan.stays})


def _ids(names: tuple[str, ...], wanted: str) -> tuple[int, ...]:
    if wrong := [name for name in names if not numbered(name)]:
        raise MemtuiError(f"{wrong[0][:80]!r} is no memory or Skill. Write ID, memory:ID or skill:ID.")
    return tuple(number for kind, number in filter(None, map(numbered, names)) if kind == wanted)


def _list(heading: str, sentences: list[str]) -> None:
    if sentences:
        tell("\n  · ".join([f"{heading}:", *sentences]))
