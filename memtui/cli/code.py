"""The CodeGraph. Each question first brings the index up to date, which takes a moment once it exists."""

import gc
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from memtui.cli.common import here, json_option, open_store, say, say_json, tell
from memtui.cli.output import progress_bar, say_listing
from memtui.codegraph import commit_hook, coverage, lookup
from memtui.codegraph.anchors import memories_about
from memtui.codegraph.impact import Impact, impact_of, impact_of_diff
from memtui.codegraph.index import Indexed, index_project
from memtui.codegraph.listing import project_root
from memtui.codegraph.overview import project_map, sessions_that_edited
from memtui.codegraph.source import read_lines
from memtui.errors import MemtuiError
from memtui.records import Project
from memtui.store import Store
from memtui.store.code.records import Edge, EdgeKind, Symbol, SymbolKind
from memtui.text import day, one_line, plural

_SHOWN_DEFINITIONS = 3
_SHOWN_SESSIONS = 5


@click.group("code")
def code_command() -> None:
    """Ask about this project's code.

    A NAME is a symbol (total, Cart.total), a file (shop/cart.py), or both (cart.py:total, cart.py:12).
    """


@code_command.command("index")
@json_option
def index_command(as_json: bool) -> None:
    """Index what has changed, and mark the memories that name code which is gone."""
    store = open_store()
    project, done = _index(store)
    files = store.code.files(project.id)
    gaps = coverage.gaps(store, project.id)
    parsed, symbols = sum(bool(file.lines) for file in files), store.code.symbols.count(project.id)
    stale = [memory for memory in store.memories.of(project.id) if memory.stale and memory.status.is_living]
    if as_json:
        counts = {"files": parsed, "symbols": symbols, "changed": done.changed}
        skipped = {gap.path: gap.reason for gap in gaps}
        say_json({"root": str(done.root), **counts, "skipped": skipped, "stale": [memory.id for memory in stale]})
        return
    say(f"{plural(parsed, 'source file')}, {plural(symbols, 'symbol')}; {plural(done.changed, 'file')} changed.")
    if gaps:
        tell(f"Not fully indexed: {coverage.summary(gaps)}. `memtui code skipped` lists them.")
    for memory in stale:
        tell(f"Memory {memory.id} is stale: {memory.stale}")


@code_command.command("find")
@click.argument("text")
@click.option("--limit", type=click.IntRange(1, 10_000), default=30, show_default=True)
@json_option
def find_command(text: str, limit: int, as_json: bool) -> None:
    """List the symbols and source files with TEXT in their names."""
    store, project_id = _current()
    found = lookup.search(store, project_id, text, limit)
    say_listing(as_json, list(map(_symbol, found)), map(_title, found), "Nothing has that in its name.")
    _warn(coverage.warning_for_names(store, project_id))


@code_command.command("definition")
@click.argument("name")
@json_option
def definition_command(name: str, as_json: bool) -> None:
    """Show where NAME is defined, with its source, the memories about it and the sessions that edited it."""
    store, project_id = _current()
    found = lookup.definitions(store, project_id, name)
    if not as_json and len(found) > _SHOWN_DEFINITIONS:
        say("\n".join(map(_title, found)))
        tell(f"To see one, name it as in `{found[0].place}`.")
        return
    records = []
    for symbol in found:
        source = read_lines(store, project_id, symbol.path, symbol.first_line, symbol.last_line)
        memories = [{"id": memory.id, "text": memory.text} for memory in memories_about(store, project_id, symbol)]
        edits = [(store.sessions.get(e.session_id), e) for e in sessions_that_edited(store, project_id, symbol)]
        sessions = [{"id": s.native_id, "agent": s.agent, "at": e.at, "names_it": e.names_symbol} for s, e in edits]
        records.append(_symbol(symbol) | {"source": source.text, "memories": memories, "sessions": sessions})
        if not as_json:
            say(f"{_title(symbol)}\n\n{source.text}\n{'…' if source.last_line < symbol.last_line else ''}")
            for memory in memories:
                say(f"Memory {memory['id']}: {memory['text']}")
            for session, editing in edits[:_SHOWN_SESSIONS]:
                say(f"File edited {day(editing.at)} in {session.native_id[:8]}: {one_line(session.first_prompt, 60)}")
    if as_json:
        say_json(records)


@code_command.command("outline")
@click.argument("name")
@json_option
def outline_command(name: str, as_json: bool) -> None:
    """List what a file or a class defines."""
    found = lookup.outline(*_current(), name)
    lines = [s.path if s.kind is SymbolKind.MODULE else f"{s.line:>6}  {s.kind:9} {s.qualified}" for s in found]
    say_listing(as_json, list(map(_symbol, found)), lines, "It defines nothing.")


@code_command.command("callers")
@click.argument("name")
@json_option
def callers_command(name: str, as_json: bool) -> None:
    """List what calls, uses, inherits from or implements NAME, also through an interface."""
    store, project_id = _current()
    symbols = lookup.definitions(store, project_id, name)
    _say_edges(lookup.callers(store, symbols), as_json, "No caller is known.")
    _warn(coverage.warning_for_calls(store, project_id, symbols))


@code_command.command("callees")
@click.argument("name")
@json_option
def callees_command(name: str, as_json: bool) -> None:
    """List what NAME calls or uses in this project."""
    store, project_id = _current()
    edges = lookup.callees(store, lookup.outline(store, project_id, name))
    _say_edges(edges, as_json, "It calls nothing that is known in this project.")
    _warn(coverage.warning_for_calls(store, project_id))


@code_command.command("calls")
@json_option
def calls_command(as_json: bool) -> None:
    """List every call that is resolved inside the project."""
    store, project_id = _current()
    _say_edges(list(store.code.symbols.edges(project_id, [EdgeKind.CALLS])), as_json, "No call is known.")
    _warn(coverage.warning_for_calls(store, project_id))


@code_command.command("impact")
@click.argument("name", required=False)
@click.option("--since", metavar="REF", help="With no NAME: all work since this branch or commit, such as main.")
@click.option("--depth", type=click.IntRange(1), help="Follow callers only this far.")
@click.option("--tests", "only_tests", is_flag=True, help="Print only the test files that are reached.")
@json_option
def impact_command(name: str | None, since: str | None, depth: int | None, only_tests: bool, as_json: bool) -> None:
    """Show what changing NAME may break. With no NAME, what the uncommitted changes may."""
    if name and since:
        raise MemtuiError("Give a NAME or --since, not both.")
    store, project_id = _current()
    analyse, subject = (impact_of, name) if name else (impact_of_diff, since or "HEAD")
    found = analyse(store, project_id, subject, depth)
    warning = coverage.warning_for_calls(store, project_id, found.changed)
    if only_tests:
        say_listing(as_json, found.test_files, found.test_files, "No test is reached.")
        _warn(warning)
    elif as_json:
        reached = [_symbol(s.symbol) | {"how": s.how, "path": [p.qualified for p in s.path]} for s in found.reached]
        changed, tests = list(map(_symbol, found.changed)), list(map(_symbol, found.tests))
        limits = {"cut_short": found.cut_short, "incomplete": warning}
        say_json({"changed": changed, "reached": reached, "tests": tests, **limits})
    elif found.changed:
        _say_impact(found)
        if warning:
            say(warning)
    else:
        tell("No source file in the index has changed. Name a symbol or a file, or try --since main.")
        _warn(warning)


@code_command.command("map")
@json_option
def map_command(as_json: bool) -> None:
    """Show the languages, main folders, most-used symbols and recent commits."""
    store, project_id = _current()
    found = project_map(store, project_id)
    used = [_symbol(symbol) | {"users": users} for symbol, users in found.most_used]
    say_listing(as_json, asdict(found) | {"most_used": used}, found.lines(), "No source file is indexed here.")
    _warn(coverage.warning_for_names(store, project_id))


@code_command.command("skipped")
@json_option
def skipped_command(as_json: bool) -> None:
    """List the code that is not indexed, and why: other languages, submodules, files that could not be parsed."""
    gaps = coverage.gaps(*_current())
    records = [{"file": gap.path, "reason": gap.reason} for gap in gaps]
    say_listing(as_json, records, [f"{gap.path}: {gap.reason}" for gap in gaps], "No file was skipped.")


@code_command.command("hook")
@click.option("--remove", is_flag=True, help="Take it out again.")
def hook_command(remove: bool) -> None:
    """Index after each commit, with a git hook. An existing hook is kept."""
    root = project_root(Path.cwd())
    if remove:
        tell("Removed." if commit_hook.uninstall(root) else "This repository has no hook of memtui's.")
    else:
        tell(f"Added one line to {commit_hook.install(root)}. `memtui code hook --remove` takes it out.")


def _index(store: Store) -> tuple[Project, Indexed]:
    gc.set_threshold(100_000)  # resolving keeps many small objects, which the collector would scan again and again
    root = project_root(Path.cwd())
    project = here(store)
    if store.code.root(project.id) or not sys.stderr.isatty():  # importing the bars takes longer than an update
        return project, index_project(store, project, root)
    with progress_bar("Listing") as progress:
        return project, index_project(store, project, root, progress)


def _current() -> tuple[Store, int]:
    store = open_store()
    return store, _index(store)[0].id


def _warn(warning: str) -> None:
    if warning:
        tell(warning)


def _symbol(symbol: Symbol) -> dict[str, object]:
    lines = {"line": symbol.line, "first_line": symbol.first_line, "last_line": symbol.last_line}
    return {"name": symbol.qualified, "kind": symbol.kind, "file": symbol.path, **lines}


def _title(symbol: Symbol) -> str:
    return symbol.path if symbol.kind is SymbolKind.MODULE else f"{symbol.place}  {symbol.kind} {symbol.qualified}"


def _placed(symbol: Symbol) -> str:
    return f"{symbol.qualified} ({symbol.place})"


def _say_edges(edges: Sequence[Edge], as_json: bool, if_none: str) -> None:
    records = [
        {
            "file": edge.source.path, "line": edge.line, "name": edge.name, "kind": edge.kind,
            "source": edge.source.qualified, "target": edge.target.qualified,
            "target_file": edge.target.path, "target_line": edge.target.line,
        }
        for edge in edges
    ]  # fmt: skip
    lines = (f"{e.source.path}:{e.line}  {e.source.name_as_caller} {e.kind} {_placed(e.target)}" for e in edges)
    say_listing(as_json, records, lines, if_none)


def _say_impact(found: Impact) -> None:
    for depth, step in found.tree():
        tie = f"← {step.symbol.name_as_caller}" if depth else step.symbol.name_as_caller
        remark = f"  ({step.remark})" if step.remark else ""
        say(f"{'  ' * depth}{tie}  {step.symbol.path}:{step.line}{remark}")
    files = len({step.symbol.path for step in found.reached})
    more = ", and more beyond" if found.cut_short else ""
    say(f"\nReaches {plural(len(found.reached), 'symbol')} in {plural(files, 'file')}{more}.")
    say(f"Tests: {' '.join(found.test_files)}" if found.tests else "No test is reached.")
