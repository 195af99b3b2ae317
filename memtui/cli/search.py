"""Searching, and reading the conversation around a hit."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from memtui.cli.common import all_projects_option, json_option, open_store, project_filter, say, say_json, tell
from memtui.config import load_settings
from memtui.inference.models import Models
from memtui.recall.memories import Match, relevant
from memtui.recall.pages import Hit
from memtui.recall.query import Query
from memtui.recall.results import Result
from memtui.recall.service import SEARCH_FLOOR, Recall
from memtui.recall.threads import turns_around
from memtui.recall.turns import TurnHit, searchable
from memtui.records import Memory, Status, Turn
from memtui.store import Store
from memtui.text import day
from memtui.wiki.index import refresh_if_indexed

_SEARCHED = (Status.APPROVED, Status.PENDING, Status.SUPERSEDED)
_PASSAGE = 240  # characters
_CLOSEST = 3  # the weak hits that are shown when there is no answer


@click.command("search")
@click.argument("query")
@click.option(
    "--in", "layer", type=click.Choice(["all", "turns", "memories"]), help="Default: all, but with --json turns."
)
@click.option("--limit", type=click.IntRange(1, 10_000), default=10, show_default=True)
@all_projects_option
@json_option
def search_command(query: str, layer: str | None, limit: int, all_projects: bool, as_json: bool) -> None:
    """Search memories, documents and conversations. A QUERY of - reads one query a line."""
    store, layer = open_store(), layer or ("turns" if as_json else "all")
    project_id = project_filter(store, all_projects)
    if project_id and layer == "all":
        refresh_if_indexed(store, store.projects.get(project_id), Path.cwd())
    recall = Recall(store, Models(load_settings().models))
    for text in map(str.strip, sys.stdin if query == "-" else [query]):
        asked = Query.of(store, text, project_id)
        if layer == "turns":
            results = [Result(hit, hit.relevance, hit.weak) for hit in recall.history(text, project_id, limit)]
        elif layer == "memories":
            matches = relevant(recall.memories(text, project_id, _SEARCHED), SEARCH_FLOOR, limit)
            results = recall.judged(asked, matches)
        else:
            results = recall.everything(asked, project_id, project_id, limit)[:limit]
        if as_json:
            say_json([_record(store, result) for result in results])
        else:
            _show(store, asked, results, "" if all_projects else " Try other words, or --all-projects.")


@click.command("turn")
@click.argument("turn_id", metavar="ID", type=click.IntRange(1, 2**62))
@click.option("--before", type=click.IntRange(0), default=2, show_default=True, help="Messages before it.")
@click.option("--after", type=click.IntRange(0), default=4, show_default=True, help="Messages after it.")
@json_option
def turn_command(turn_id: int, before: int, after: int, as_json: bool) -> None:
    """Read the conversation around a turn that `search` found."""
    store = open_store()
    turns = turns_around(store, turn_id, None, before, after)
    if as_json:
        say_json([_turn_record(store, turn) for turn in turns])
    else:
        say("\n\n".join(f"── {_source(store, turn)}\n{searchable(turn)}" for turn in turns))


def _show(store: Store, query: Query, results: Sequence[Result], advice: str) -> None:
    shown = [result for result in results if not result.weak]
    if not shown:
        shown = list(results[:_CLOSEST])
        tell(f"Nothing found.{advice}" + (" The closest, probably unrelated:" if shown else ""))
    for result in shown:
        match result.found:
            case Match(memory=memory):
                say(f"memory {memory.id} · {day(memory.said_at)} · {memory.status}")
                say(f"    {query.passage(memory.text, 2 * _PASSAGE)}")
            case Hit(page=page, section=section, prose=prose):
                say(f"{page.path}:{section.line} · {section.trail}\n    {query.passage(prose, _PASSAGE)}")
            case TurnHit(turn=turn, later=later):
                say(f"{_source(store, turn)}\n    {query.passage(searchable(turn), _PASSAGE)}")
                if later:
                    say(f"    Later, in turn {later.id}: {query.passage(later.text[: 2 * _PASSAGE], _PASSAGE)}")


def _source(store: Store, turn: Turn) -> str:
    session = store.sessions.get(turn.session_id)
    speaker = "you" if turn.role.is_human and not turn.delegated else f"{session.agent} {turn.tool}".strip()
    return f"turn {turn.id} · {day(turn.at)} · {speaker} · session {session.native_id[:8]}"


def _record(store: Store, result: Result) -> dict[str, Any]:
    match result.found:
        case Match(memory=memory):
            record = _memory_record(store, memory)
        case Hit(page=page, section=section, excerpt=excerpt):
            record = {
                "type": "page",
                "path": page.path,
                "line": section.line,
                "section": section.trail,
                "text": excerpt,
            }
        case TurnHit(turn=turn, later=later):
            record = _turn_record(store, turn) | {"later": later and _turn_record(store, later)}
    return record | {"weak": result.weak}


def _turn_record(store: Store, turn: Turn) -> dict[str, Any]:
    session = store.sessions.get(turn.session_id)
    return {
        "type": "turn",
        "id": turn.id,
        "text": turn.text,
        "session": session.native_id,
        "message_id": turn.message_id,
        "agent": session.agent,
        "role": turn.role,
        "at": turn.at,
    }


def _memory_record(store: Store, memory: Memory) -> dict[str, Any]:
    quoted = store.turns.many([evidence.turn_id for evidence in store.memories.evidence(memory.id)[:1]])
    source = _turn_record(store, quoted[0]) if quoted else {}
    return {
        "type": "memory",
        "id": memory.id,
        "text": memory.text,
        "status": memory.status,
        "at": memory.said_at,
        "session": source.get("session"),
        "message_id": source.get("message_id"),
    }
