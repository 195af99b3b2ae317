"""Looking through what was read: sessions, projects and search."""

import sys
from dataclasses import asdict
from typing import Any

import click

from memtui.cli.common import all_projects_option, json_option, open_store, project_filter, say, say_json, tell
from memtui.cli.output import say_listing
from memtui.config import load_settings
from memtui.inference.models import Models
from memtui.recall.memories import relevant
from memtui.recall.service import SEARCH_FLOOR, Recall
from memtui.records import Memory, Project, Session, Status, Turn
from memtui.review import review
from memtui.store import Store
from memtui.text import day, one_line, plural

_NO_SESSIONS_HERE = "No sessions here. Run `memtui sync`, or add --all-projects."
_SEARCHED = (Status.APPROVED, Status.PENDING, Status.SUPERSEDED)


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
    recall = Recall(store, Models(load_settings().models))
    for asked in map(str.strip, sys.stdin if query == "-" else [query]):
        if layer == "turns":
            hits = [_turn_hit(store, turn) for turn in recall.turns(asked, project_id, limit)]
        else:
            matches = recall.memories(asked, project_id, _SEARCHED)
            hits = [_memory_hit(store, match.memory) for match in relevant(matches, SEARCH_FLOOR, limit)]
        if as_json:
            say_json(hits)
            continue
        for hit in hits:
            name, sort = (hit["id"], hit["status"]) if layer == "memories" else (hit["session"][:8], hit["role"])
            say(f"{name:>8}  {day(hit['at'])}  {sort:10} {one_line(hit['text'], 200)}")
        if not hits:
            tell("Nothing found." + ("" if all_projects else " Try --all-projects."))


def _turn_hit(store: Store, turn: Turn) -> dict[str, Any]:
    session = store.sessions.get(turn.session_id)
    return {
        "text": turn.text,
        "session": session.native_id,
        "message_id": turn.message_id,
        "agent": session.agent,
        "role": turn.role,
        "at": turn.at,
    }


def _memory_hit(store: Store, memory: Memory) -> dict[str, Any]:
    quoted = store.turns.many([evidence.turn_id for evidence in store.memories.evidence(memory.id)[:1]])
    source = _turn_hit(store, quoted[0]) if quoted else {}
    return {
        "id": memory.id,
        "text": memory.text,
        "status": memory.status,
        "at": memory.said_at,
        "session": source.get("session"),
        "message_id": source.get("message_id"),
    }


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
