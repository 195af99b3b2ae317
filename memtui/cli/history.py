"""Looking through what was read: sessions, projects and search."""

import sys
from dataclasses import asdict

import click

from memtui.cli.common import all_projects_option, json_option, open_store, project_filter, say, say_json, tell
from memtui.library import review
from memtui.text import day, one_line, plural


@click.command("sessions")
@all_projects_option
@json_option
def sessions_command(all_projects: bool, as_json: bool) -> None:
    """List the conversations that have been read."""
    store = open_store()
    sessions = store.sessions.recent(project_filter(store, all_projects))
    if as_json:
        hidden = ("native_id", "project_id")
        say_json([{k: v for k, v in asdict(s).items() if k not in hidden} | {"id": s.native_id} for s in sessions])
        return
    for session in sessions:
        say(f"{session.native_id}  {day(session.ended_at)}  {session.agent:12} {one_line(session.first_prompt, 60)}")
    if not sessions:
        tell("No sessions here. Run `memtui sync`, or add --all-projects.")


@click.command("search")
@click.argument("query")
@click.option("--in", "layer", type=click.Choice(["turns", "memories"]), default="turns", show_default=True)
@click.option("--limit", type=click.IntRange(1, 10_000), default=10, show_default=True)
@all_projects_option
@json_option
def search_command(query: str, layer: str, limit: int, all_projects: bool, as_json: bool) -> None:
    """Search conversations or memories. A QUERY of - reads one query a line."""
    store = open_store()
    project_id = project_filter(store, all_projects)
    for asked in sys.stdin if query == "-" else [query]:
        turns = store.turns.many(list(store.turns.matching(asked, project_id, limit)))
        say_json(
            [
                {"text": t.text, "session": store.sessions.get(t.session_id).native_id, "message_id": t.message_id}
                for t in turns
            ]
        )


@click.group("projects", invoke_without_command=True)
@json_option
@click.pass_context
def projects_command(ctx: click.Context, as_json: bool) -> None:
    """List the projects, or merge two."""
    if ctx.invoked_subcommand:
        return
    store = open_store()
    projects = store.projects.in_use()
    if as_json:
        say_json([asdict(project) for project in projects])
        return
    for project in projects:
        sessions = plural(len(store.sessions.recent(project.id)), "session")
        say(f"{project.id:>4}  {project.name:24} {sessions:>13}  {project.path}")


@projects_command.command("merge")
@click.argument("project", type=click.IntRange(1, 2**62))
@click.argument("into", type=click.IntRange(1, 2**62))
def merge_command(project: int, into: int) -> None:
    """Make PROJECT a part of INTO, by their ids."""
    review.merge_projects(open_store(), project, into)
    tell("Merged. `memtui undo` takes it back.")
