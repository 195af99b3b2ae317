"""Looking through what was read: sessions and projects."""

from dataclasses import asdict
from typing import Any

import click

from memtui.cli.common import all_projects_option, json_option, open_store, project_filter, tell
from memtui.cli.output import say_listing
from memtui.records import Project, Session
from memtui.review import review
from memtui.text import day, one_line, plural

_NO_SESSIONS_HERE = "No sessions here. Run `memtui sync`, or add --all-projects."


@click.command("sessions")
@all_projects_option
@json_option
def sessions_command(all_projects: bool, as_json: bool) -> None:
    """List the conversations that have been read."""
    store = open_store()
    sessions = store.sessions.recent(project_filter(store, all_projects))
    lines = (f"{s.native_id}  {day(s.ended_at)}  {s.agent:12} {one_line(s.first_prompt, 60)}" for s in sessions)
    nothing = "No sessions yet. Run `memtui sync`." if all_projects else _NO_SESSIONS_HERE
    say_listing(as_json, list(map(_session, sessions)), lines, nothing)


def _session(session: Session) -> dict[str, Any]:
    record = asdict(session) | {"id": session.native_id}
    del record["native_id"], record["project_id"]
    return record


@click.group("projects", invoke_without_command=True)
@json_option
@click.pass_context
def projects_command(ctx: click.Context, as_json: bool) -> None:
    """List the projects, or merge two."""
    if ctx.invoked_subcommand:
        return
    store = open_store()
    projects = store.projects.in_use()

    def line(project: Project) -> str:
        sessions = plural(len(store.sessions.recent(project.id)), "session")
        return f"{project.id:>4}  {project.name:24} {sessions:>13}  {project.path}"

    say_listing(as_json, list(map(asdict, projects)), map(line, projects), "No projects yet. Run `memtui sync`.")


@projects_command.command("merge")
@click.argument("project", type=click.IntRange(1, 2**62))
@click.argument("into", type=click.IntRange(1, 2**62))
def merge_command(project: int, into: int) -> None:
    """Make PROJECT a part of INTO, by their ids."""
    review.merge_projects(open_store(), project, into)
    tell("Merged. `memtui undo` takes it back.")
