"""What agents remember in their own files."""

from dataclasses import asdict

import click

from memtui.cli.common import here, json_option, open_store, say, say_json, tell
from memtui.cli.output import say_listing
from memtui.config import load_settings
from memtui.inference.models import Models
from memtui.instructions import adoption
from memtui.instructions.marks import Entry, entries, place, read_files
from memtui.records import Memory, Scope, Skill
from memtui.sources import registry
from memtui.store.memory.instructions import InstructionFile
from memtui.text import one_line


@click.group("instructions", invoke_without_command=True)
@click.option("--marked", is_flag=True, help="Only duplicates, contradictions and text past a size cap.")
@json_option
@click.pass_context
def instructions_command(ctx: click.Context, marked: bool, as_json: bool) -> None:
    """Show what agents remember here in their own files."""
    if ctx.invoked_subcommand:
        return
    from memtui.instructions.relations import review_project

    store = open_store()
    project = here(store)
    review_project(store, Models(load_settings().models), project.id)
    shown = [entry for entry in entries(store, project.id) if not marked or set(entry.marks) - {"in memtui"}]
    by_file = [(file, [e for e in shown if e.file.path == file.path]) for file in store.instructions.files(project.id)]
    files = [(file, listed) for file, listed in by_file if listed or file.problem]
    sections = "\n\n".join(_section(file, listed, project.path) for file, listed in files)
    nothing = "Nothing is marked." if marked else "No agent has instruction files, notes or Skills here."
    say_listing(as_json, [_record(file, listed) for file, listed in files], [sections], nothing)


@instructions_command.command("adopt")
@click.argument("places", metavar="FILE[:LINE]...", nargs=-1, required=True)
@click.option("--scope", type=click.Choice([scope.value for scope in Scope]), help="Default: that of the file.")
@json_option
def adopt_command(places: tuple[str, ...], scope: str | None, as_json: bool) -> None:
    """Approve statements as memories, or a SKILL.md as a Skill, for every agent."""
    store = open_store()
    project = here(store)
    read_files(store, project.id)
    chosen = adoption.at(store, project.id, places)
    records = list(map(_adopted, adoption.adopt(store, project.id, chosen, Scope(scope) if scope else None)))
    if as_json:
        say_json(records)
    else:
        say("\n".join(f"{each['type']} {each['id']}  {one_line(str(each['text']), 100)}" for each in records))
        tell("Adopted. `memtui undo` takes it back.")


def _adopted(made: Memory | Skill) -> dict[str, object]:
    if isinstance(made, Memory):
        return {"type": "memory", "id": made.id, "text": made.text}
    return {"type": "skill", "id": made.id, "text": made.procedure.name}


def _record(file: InstructionFile, listed: list[Entry]) -> dict[str, object]:
    def named(other: Entry | Memory) -> dict[str, object]:
        if isinstance(other, Memory):
            return {"memory": other.id}
        return {"path": other.file.path, "line": other.statement.line}

    statements = [
        {
            "line": entry.statement.line, "text": entry.text, "heading": entry.statement.heading, "marks": entry.marks,
            "loaded_by": file.loading_at_start(entry.statement), "past_cap_of": file.cutting(entry.statement),
            "repeats": list(map(named, entry.repeats)), "contradicts": list(map(named, entry.contradicts)),
        }
        for entry in listed
    ]  # fmt: skip
    return {
        "path": file.path, "scope": Scope.GLOBAL if file.is_global else Scope.PROJECT, "skill": bool(file.skill),
        "agents": {agent: asdict(load) for agent, load in file.loads.items()}, "problem": file.problem,
        "statements": statements,
    }  # fmt: skip


def _section(file: InstructionFile, listed: list[Entry], root: str) -> str:
    def named(other: Entry | Memory) -> str:
        if isinstance(other, Memory):
            return f"memory {other.id}"
        return f"{place(other.file.path, root)}:{other.statement.line}"

    readers = [registry.title(agent) + f" {load.condition}".rstrip() for agent, load in file.loads.items()]
    lines = [one_line(f"{place(file.path, root)}  ({', '.join(readers) or 'no agent loads it'}) {file.problem}")]
    for entry in listed:
        notes = [f"contradicts {named(other)}" for other in entry.contradicts]
        notes += [f"past the cap of {registry.title(agent)}" for agent in file.cutting(entry.statement)]
        notes += [f"same as {named(other)}" for other in entry.repeats[:3]]
        remark = f"  [{'; '.join(notes)}]" if notes else ""
        lines.append(f"{entry.statement.line:>5}  {one_line(entry.text, 200)}{remark}")
    return "\n".join(lines)
