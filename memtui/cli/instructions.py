"""Auditing and editing what agents remember in their own files."""

from collections.abc import Iterator
from dataclasses import asdict

import click

from memtui.cli.backups import confirm
from memtui.cli.common import here, json_option, open_store, say, say_json, tell
from memtui.config import load_settings
from memtui.errors import MemtuiError
from memtui.inference.models import Models
from memtui.instructions import adoption, editing
from memtui.instructions.audit import Audit, Entry, Problem
from memtui.instructions.places import passage_at, split_place
from memtui.instructions.reading import read_files
from memtui.records import Memory, Scope, Skill
from memtui.sources import registry
from memtui.store import Store
from memtui.store.memory.instruction_records import InstructionFile
from memtui.text import one_line, plural, short_path

_PLAIN_MARKS = {"past cap": "not loaded"}  # the JSON keeps its released value

_place = click.argument("place", metavar="FILE:LINE")
_yes = click.option("--yes", "-y", is_flag=True, help="Do not ask.")


@click.group("instructions", invoke_without_command=True)
@click.option("--marked", is_flag=True, help="Only what is wrong, worst first.")
@click.option("--summary", is_flag=True, help="Only the cost and the count of problems, in one line.")
@json_option
@click.pass_context
def instructions_command(ctx: click.Context, marked: bool, summary: bool, as_json: bool) -> None:
    """Show what agents' own files say here, what they cost, and what is wrong with them."""
    if ctx.invoked_subcommand:
        return
    from memtui.instructions.checking import check_project

    store = open_store()
    project_id = here(store).id
    read_files(store, project_id)
    store.instructions.forget_search(project_id)
    check_project(store, Models(load_settings().models), project_id)
    audit = Audit(store, project_id)
    if summary and as_json:
        problems = [_problem_record(problem) for problem in audit.problems]
        say_json({"summary": audit.summary, "tokens": audit.session_tokens, "problems": problems})
    elif as_json:
        records = (_file_record(audit, file, marked=marked) for file in audit.files)
        say_json([record for record in records if record["statements"] or record["problems"]])
    elif not audit.entries and not audit.problems:
        tell("No agent has instruction files, notes or Skills here.")
    elif summary:
        say(audit.summary)
    else:
        say("\n".join(_report(audit, marked=marked)))


@instructions_command.command("adopt")
@click.argument("places", metavar="FILE[:LINE]...", nargs=-1, required=True)
@click.option("--scope", type=click.Choice([scope.value for scope in Scope]), help="Default: that of the file.")
@json_option
def adopt_command(places: tuple[str, ...], scope: str | None, as_json: bool) -> None:
    """Approve statements as memories, or a SKILL.md as a Skill, for every agent."""
    store, audit = _read()
    passages = [passage_at(audit, place) for place in places]
    adopted = adoption.adopt(store, audit.project_id, passages, Scope(scope) if scope else None)
    records = [_made_record(each) for each in adopted]
    if as_json:
        say_json(records)
    else:
        say("\n".join(f"{each['type']} {each['id']}  {one_line(str(each['text']), 100)}" for each in records))
        tell("Adopted. `memtui undo` takes it back.")


@instructions_command.command("edit")
@_place
@click.option("--text", help="Its new wording. Without this, it opens in $EDITOR.")
@_yes
@json_option
def edit_command(place: str, text: str | None, yes: bool, as_json: bool) -> None:
    """Reword a statement or a heading, in its file."""
    store, audit = _read()
    passage = passage_at(audit, place)
    if text is None:
        old = editing.source_text(passage)
        text = click.edit(f"{old}\n", extension=".md") or old
    _carry_out(store, editing.edit(audit.project_id, passage, text), yes, as_json)


@instructions_command.command("remove")
@_place
@_yes
@json_option
def remove_command(place: str, yes: bool, as_json: bool) -> None:
    """Delete a statement from its file. A heading's line deletes its section."""
    store, audit = _read()
    _carry_out(store, editing.remove(audit.project_id, passage_at(audit, place)), yes, as_json)


@instructions_command.command("move")
@_place
@_yes
@json_option
def move_command(place: str, yes: bool, as_json: bool) -> None:
    """Move a statement or a section into memtui, which sends it only when it is relevant."""
    store, audit = _read()
    _carry_out(store, editing.move(audit.project_id, passage_at(audit, place)), yes, as_json)


@instructions_command.command("add")
@click.argument("memory_id", metavar="ID", type=int)
@click.argument("place", metavar="FILE[:LINE]")
@_yes
@json_option
def add_command(memory_id: int, place: str, yes: bool, as_json: bool) -> None:
    """Write an approved memory into a file: at its end, or after a line."""
    store, audit = _read()
    plan = editing.add(audit, store.memories.get(memory_id), *split_place(audit.root, place))
    _carry_out(store, plan, yes, as_json)


@instructions_command.command("remove-note")
@click.argument("memory_id", metavar="ID", type=int)
@_yes
@json_option
def remove_note_command(memory_id: int, yes: bool, as_json: bool) -> None:
    """Delete the agent's own note from which a memory was proposed."""
    store = open_store()
    plan = editing.remove_note(store, store.memories.get(memory_id))
    if plan is None:
        raise MemtuiError(f"Memory {memory_id} is no note that an agent still has. See `memtui show {memory_id}`.")
    _carry_out(store, plan, yes, as_json)


def _read() -> tuple[Store, Audit]:
    store = open_store()
    project_id = here(store).id
    read_files(store, project_id)
    return store, Audit(store, project_id)


def _carry_out(store: Store, plan: editing.Plan, yes: bool, as_json: bool) -> None:
    show = tell if as_json else say
    for edit in plan.edits:
        name = short_path(edit.file.path)
        show("\n".join([f"--- {name}", f"+++ {'/dev/null' if edit.deletes_file else name}", *edit.diff]))
    for warning in plan.warnings:
        tell(warning)
    confirm(f"Change {plural(len(plan.edits), 'file')}?", yes)
    made = editing.apply(store, plan)
    if as_json:
        changes = [{"path": str(edit.file.path), "diff": edit.diff} for edit in plan.edits]
        say_json({"changes": changes, "memories": [_made_record(memory) for memory in made]})
    tell(f"{plan.label}. `memtui undo` takes it back.")


def _made_record(made: Memory | Skill) -> dict[str, object]:
    if isinstance(made, Memory):
        return {"type": "memory", "id": made.id, "text": made.text}
    return {"type": "skill", "id": made.id, "text": made.procedure.name}


def _problem_record(problem: Problem) -> dict[str, object]:
    return {"kind": problem.fault, "path": problem.file.path, "line": problem.line, "text": problem.sentence}


def _file_record(audit: Audit, file: InstructionFile, *, marked: bool) -> dict[str, object]:
    listed = [entry for entry in audit.by_file[file.path] if not marked or audit.doubts(entry)]
    return {
        "path": file.path,
        "scope": Scope.GLOBAL if file.is_global else Scope.PROJECT,
        "skill": bool(file.skill),
        "agents": {agent: asdict(load) for agent, load in file.loads.items()},
        "tokens": file.session_tokens,
        "tokens_when_loaded": file.tokens,
        "problem": file.problem,
        "problems": [_problem_record(problem) for problem in audit.problems_in(file)],
        "sections": [asdict(section) for section in file.sections],
        "statements": [_statement_record(audit, entry) for entry in listed],
    }


def _statement_record(audit: Audit, entry: Entry) -> dict[str, object]:
    def named(other: Entry | Memory) -> dict[str, object]:
        if isinstance(other, Memory):
            return {"memory": other.id}
        return {"path": other.file.path, "line": other.statement.line}

    return {
        "line": entry.statement.line,
        "text": entry.text,
        "heading": entry.statement.heading,
        "marks": entry.marks,
        "doubts": audit.doubts(entry),
        "loaded_by": entry.file.loading_at_start(entry.statement),
        "past_cap_of": entry.file.cutting(entry.statement),
        "repeats": [named(other) for other in entry.repeats],
        "contradicts": [named(other) for other in entry.contradicts],
    }


def _report(audit: Audit, *, marked: bool) -> Iterator[str]:
    """The problems come last, where a terminal leaves them in view."""
    for file in [] if marked else audit.files:
        if audit.by_file[file.path]:
            yield from _listing(audit, file)
            yield ""
    for problem in audit.problems:
        yield one_line(f"{audit.place(problem)}: {problem.sentence}")
    yield audit.summary


def _listing(audit: Audit, file: InstructionFile) -> Iterator[str]:
    readers = [registry.title(agent) + f" {load.condition}".rstrip() for agent, load in file.loads.items()]
    yield one_line(f"{audit.place(file)}: {audit.cost(file)} ({', '.join(readers) or 'none of your agents loads it'})")
    rows = {each.line: f"{'#' * each.level} {each.title}  ({plural(each.tokens, 'token')})" for each in file.sections}
    rows |= {each.line: f"  {one_line(each.own_text, 200)}" for each in file.labels}
    for entry in audit.by_file[file.path]:
        shown = ", ".join(_PLAIN_MARKS.get(mark, mark) for mark in entry.marks)
        marks = f"  [{shown}]" if shown else ""
        rows[entry.statement.line] = f"  {one_line(entry.statement.own_text, 200)}{marks}"
    yield from (f"{line:>5}  {rows[line]}" for line in sorted(rows))
