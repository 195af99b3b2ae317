"""Reviewing memories."""

import math
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import click

from memtui.cli.common import all_projects_option, here, json_option, open_store, project_filter, say, say_json, tell
from memtui.config import load_settings
from memtui.core.asset_keys import memory_key
from memtui.distill.proposals import ranking
from memtui.errors import MemtuiError
from memtui.inference.models import Models
from memtui.records import Job, Kind, Memory, Origin, Relation, Scope, Status
from memtui.review import review
from memtui.sharing import provenance
from memtui.sources import registry
from memtui.store import Store
from memtui.text import day, one_line, plural, short_path

_MOST_TO_EMBED = 200  # about a second

_ids = click.argument("ids", metavar="ID...", type=int, nargs=-1, required=True)
_kind = click.option("--kind", type=click.Choice(Kind, case_sensitive=False), help="What sort of memory it is.")


@click.command("list")
@click.option("--status", type=click.Choice(Status, case_sensitive=False), help="Default: pending and approved.")
@all_projects_option
@json_option
def list_command(status: Status | None, all_projects: bool, as_json: bool) -> None:
    """List memories, those in the Inbox first and in its order."""
    store = open_store()
    statuses = [status] if status else [Status.PENDING, Status.APPROVED]
    project_id = project_filter(store, all_projects)
    ranks = {memory.id: rank for rank, memory in enumerate(ranking.inbox(store, project_id), 1)}
    memories = sorted(store.memories.of(project_id, statuses), key=lambda memory: ranks.get(memory.id, math.inf))
    if as_json:
        say_json([as_record(store, memory) | {"rank": ranks.get(memory.id)} for memory in memories])
        return
    shown = [memory for memory in memories if status or not ranking.is_folded(memory)]
    _report(store, shown, as_json)
    if folded := len(memories) - len(shown):
        tell(f"{plural(folded, 'unlikely proposal')} of earlier models folded away. `--status pending` lists all.")
    elif not memories:
        tell("No such memories here. Run `memtui sync`, or add --all-projects.")


@click.command("show")
@click.argument("memory_id", metavar="ID", type=int)
@json_option
def show_command(memory_id: int, as_json: bool) -> None:
    """Show a memory with its evidence and versions."""
    store = open_store()
    memory, versions = store.memories.get(memory_id), store.memories.versions(memory_id)
    if as_json:
        say_json(as_record(store, memory) | {"versions": [asdict(version) for version in versions]})
        return
    project = store.projects.get(memory.project_id)
    say(f"{memory.text}\n\n{memory.status} {memory.kind}, {memory.scope} scope ({project.name})")
    for name in ("context", "rationale", "alternative", "trigger", "stale"):
        if value := getattr(memory, name):
            say(f"{name.capitalize()}: {value}")
    for doubt in store.doubts.of(memory_id):
        say(f"Doubt: {doubt}")
    for label, text in provenance.facts(store, memory.project_id, memory_key(memory_id)):
        say(f"{label}: {text}")
    for evidence in store.memories.evidence(memory_id):
        say(f"\n{registry.title(evidence.agent)}, {day(evidence.at)}, session {evidence.session}")
        say(f"> {one_line(evidence.quote)}")
    if source := store.instructions.evidence(memory_id=memory_id):
        say(f"\n{short_path(source.path)}:{source.line}\n> {one_line(source.quote)}")
    say()
    for version in versions:
        say(f"v{version.number}  {day(version.at)}  {version.change}: {one_line(version.text)}")


@click.command("add")
@click.argument("text")
@click.option("--global", "everywhere", is_flag=True, help="For every project.")
@_kind
@json_option
def add_command(text: str, everywhere: bool, kind: Kind | None, as_json: bool) -> None:
    """Add an approved memory in your own words."""
    store, models = open_store(), Models(load_settings().models)
    memory = review.add(store, here(store).id, text, scope=Scope.GLOBAL if everywhere else Scope.PROJECT, kind=kind)
    _compare_now(store, models, memory)
    _report_one(store, memory, as_json)
    if "[redacted:" in memory.text and "[redacted:" not in text:
        tell("It held a secret, which was not stored.")
    for old in review.replaced_by(store, memory.id):
        tell(f'It may replace {old.id}, "{one_line(old.text, 60)}". To retire that one: `memtui approve {memory.id}`.')


@click.command("approve")
@_ids
@click.option("--keep-both", is_flag=True, help="Do not retire what they replace.")
@json_option
def approve_command(ids: tuple[int, ...], keep_both: bool, as_json: bool) -> None:
    """Approve memories, so that agents get them."""
    store = open_store()
    retired = [] if keep_both else list(dict.fromkeys(old for _, old in review.replacements(store, ids)))
    _report(store, review.approve(store, ids, keep_both=keep_both), as_json)
    for old in retired:
        tell(f'Superseded {old.id}, "{one_line(old.text, 60)}".')


@click.command("reject")
@_ids
@json_option
def reject_command(ids: tuple[int, ...], as_json: bool) -> None:
    """Reject memories. They are not proposed again."""
    store = open_store()
    rejected = review.reject(store, ids)
    _report(store, rejected, as_json)
    for memory in rejected:
        if memory.origin is Origin.NOTED:
            tell(f"To delete it from the agent's own memory too, run `memtui instructions remove-note {memory.id}`.")


@click.command("archive")
@_ids
@json_option
def archive_command(ids: tuple[int, ...], as_json: bool) -> None:
    """Stop sending memories to agents, but keep them."""
    store = open_store()
    _report(store, review.archive(store, ids), as_json)


@click.command("edit")
@click.argument("memory_id", metavar="ID", type=int)
@click.option("--text", help="Its new wording.")
@_kind
@click.option("--scope", type=click.Choice(Scope, case_sensitive=False), help="This project, or all.")
@click.option("--trigger", help="The tool calls before which agents are reminded of it.")
@click.option("--rationale", help="Why a decision was made.")
@json_option
def edit_command(memory_id: int, as_json: bool, **changes: Any) -> None:
    """Change a memory. With no option, opens it in $EDITOR."""
    store = open_store()
    if all(value is None for value in changes.values()):
        changes["text"] = click.edit(store.memories.get(memory_id).text + "\n", extension=".md")
    _report_one(store, review.edit(store, memory_id, **changes), as_json)


@click.command("combine")
@click.argument("memory_id", metavar="ID", type=int)
@click.argument("into", type=int)
@json_option
def combine_command(memory_id: int, into: int, as_json: bool) -> None:
    """Count memory ID as a repeat of memory INTO."""
    store = open_store()
    _report_one(store, review.combine(store, memory_id, into), as_json)


@click.command("undo")
def undo_command() -> None:
    """Take back the latest change, made here or in the app."""
    from memtui.deliver.connect.skills import install_skills  # slow to import

    store = open_store()
    tell(f"Undid: {review.undo(store)}.")
    for problem in install_skills(store):
        tell(problem)


def as_record(store: Store, memory: Memory) -> dict[str, object]:
    links, evidence = store.memories.links(memory.id), store.memories.evidence(memory.id)
    related = {link.older: link.relation for link in links if link.newer == memory.id}
    if memory.status is Status.PENDING:
        related |= dict.fromkeys(store.sharing.earlier(memory.id), Relation.REPLACES)
    return asdict(memory) | {
        "sharing": provenance.as_record(store, memory.project_id, memory_key(memory.id)),
        "stale": bool(memory.stale),
        "stale_reason": memory.stale,
        "doubts": store.doubts.of(memory.id),
        "file": asdict(source) if (source := store.instructions.evidence(memory_id=memory.id)) else None,
        "related": [{"id": older, "relation": relation} for older, relation in related.items()],
        "evidence": [
            {"session": e.session, "quote": e.quote, "agent": e.agent, "role": e.role, "at": e.at} for e in evidence
        ],
    }


def _compare_now(store: Store, models: Models, memory: Memory) -> None:
    """Link just this memory, if that is quick. Otherwise, or on a failure, its task stays in the queue."""
    from memtui.distill.proposals import linking

    if not models.has_embedder:
        return
    texts = {each.text for each in store.memories.of(memory.project_id, [Status.PENDING, Status.APPROVED])}
    if len(texts) - len(store.wordings.vectors(texts, "")) > _MOST_TO_EMBED:
        tell("The next sync compares it with your other memories.")
        return
    with suppress(MemtuiError, sqlite3.OperationalError):
        linking.relate(store, models, store.tasks.waiting_for(Job.RELATE, memory.id))


def _report(store: Store, memories: Sequence[Memory], as_json: bool) -> None:
    if as_json:
        say_json([as_record(store, memory) for memory in memories])
        return
    for memory in memories:
        marks = "(global) " if memory.scope is Scope.GLOBAL else ""
        if memory.stale:
            marks += "(stale) "
        if source := store.sharing.get(memory.project_id, memory_key(memory.id)).source:
            marks += f"(from {source}) "
        times = f"×{memory.times}" if memory.times > 1 else ""
        say(f"{memory.id:>4}  {memory.status:10} {memory.kind:10} {times:>3} {marks}{one_line(memory.text)}")


def _report_one(store: Store, memory: Memory, as_json: bool) -> None:
    if as_json:
        say_json(as_record(store, memory))
    else:
        _report(store, [memory], as_json)
