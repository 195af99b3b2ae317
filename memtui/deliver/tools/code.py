"""The tools for the CodeGraph. They read only an indexed project, and never an ignored file."""

from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec

from memtui.codegraph import coverage, lookup
from memtui.codegraph.anchors import memories_about
from memtui.codegraph.impact import impact_of, impact_of_diff
from memtui.codegraph.index import index_project
from memtui.codegraph.overview import project_map
from memtui.codegraph.source import Excerpt, read_lines
from memtui.core.asset_keys import memory_key
from memtui.deliver.inert import inert
from memtui.deliver.items import memory_line
from memtui.deliver.tools.protocol import Caller, Line, Tool, about, bullets, heading, remark
from memtui.store import Store
from memtui.store.code.records import Symbol, SymbolKind
from memtui.text import plural

_SHOWN_DEFINITIONS = 3

Name = Annotated[str, about("A symbol (total, Cart.total), a file (shop/cart.py) or both (cart.py:total, cart.py:12).")]


class Find(Tool):
    """Find this project's symbols and source files by a part of their names. With no text, gives a map of the project:
    its languages, main folders, most-used symbols and recent commits."""

    called = "code_find"
    text: Annotated[str, about("A part of a name.")] = ""
    limit: Annotated[int, msgspec.Meta(ge=1, le=100)] = 30

    def answer(self, caller: Caller) -> list[Line]:
        store, project_id = _current(caller)
        warning = _warning(coverage.warning_for_names(store, project_id))
        if not self.text.strip():
            lines = project_map(store, project_id).lines()
            return [heading("Project map", "code:map"), *warning, *bullets(line.removeprefix("- ") for line in lines)]
        found = lookup.search(store, project_id, self.text.strip(), self.limit)
        title = heading(f"Names with {self.text}", f"code:find {self.text}")
        return [title, *warning, *bullets(map(_title, found), "Nothing has that in its name.")]


class Definition(Tool):
    """Show where a symbol is defined, with the user's approved memories about it and its source. For a file, shows
    an outline of what it defines."""

    called = "code_definition"
    name: Name

    def answer(self, caller: Caller) -> Iterator[Line]:
        store, project_id = _current(caller)
        found = lookup.definitions(store, project_id, self.name)
        if len(found) > _SHOWN_DEFINITIONS:
            yield remark(f"There are {len(found):,}. Name one, as in {found[0].place}.")
            yield from bullets(map(_title, found))
            return
        for symbol in found:
            yield heading(_title(symbol), f"code:{symbol.place}")
            for memory in caller.allowed(memories_about(store, project_id, symbol)):
                yield Line(memory_line(memory), memory_key(memory.id), f"about {symbol.qualified}")
            if symbol.kind is SymbolKind.MODULE:
                yield from bullets(map(_title, lookup.with_members(store, project_id, symbol)[1:]))
            else:
                yield from _numbered(read_lines(store, project_id, symbol.path, symbol.first_line, symbol.last_line))


class Neighbours(Tool):
    """List what calls, uses or inherits from a symbol (its callers), or what it calls (its callees). Calls are
    resolved, also through interfaces, so namesakes are left out. The answer says if it may be incomplete."""

    called = "code_calls"
    name: Name
    direction: Literal["callers", "callees"] = "callers"

    def answer(self, caller: Caller) -> list[Line]:
        store, project_id = _current(caller)
        if self.direction == "callers":
            symbols = lookup.definitions(store, project_id, self.name)
            edges = lookup.callers(store, symbols)
            warning = coverage.warning_for_calls(store, project_id, symbols)
        else:
            edges = lookup.callees(store, lookup.outline(store, project_id, self.name))
            warning = coverage.warning_for_calls(store, project_id)
        lines = (f"{e.source.path}:{e.line} {e.source.name_as_caller} {e.kind} {_title(e.target)}" for e in edges)
        title = heading(f"The {self.direction} of {self.name}", f"code:{self.direction} {self.name}")
        return [title, *_warning(warning), *bullets(lines, "None is known.")]


class Impact(Tool):
    """Show what changing a symbol or a file may break, and which tests to run. With no name, does so for the changes
    in the working tree."""

    called = "code_impact"
    name: Name = ""
    since: Annotated[str, about("With no name: the branch or commit to compare with.", 200)] = "HEAD"
    depth: Annotated[int, msgspec.Meta(ge=0, description="How far to follow callers; 0 for all the way.")] = 0

    def answer(self, caller: Caller) -> Iterator[Line]:
        analyse, subject = (impact_of, self.name) if self.name else (impact_of_diff, self.since or "HEAD")
        store, project_id = _current(caller)
        found = analyse(store, project_id, subject, self.depth or None)
        warning = _warning(coverage.warning_for_calls(store, project_id, found.changed))
        if not found.changed:
            yield remark("No source file has changed. Name a symbol or a file, or a branch to compare with.")
            yield from warning
            return
        more = ", and more beyond" if found.cut_short else ""
        yield heading(f"Reaches {plural(len(found.reached), 'symbol')}{more}", f"code:impact {subject}")
        yield from warning
        yield remark(f"Tests: {' '.join(found.test_files[:50])}" if found.tests else "No test is reached.")
        for depth, step in found.tree():
            how = f" ({step.remark})" if step.remark else ""
            yield Line(f"{'  ' * depth}- {inert(f'{step.symbol.name_as_caller} {step.symbol.path}:{step.line}{how}')}")


class Source(Tool):
    """Read lines of one of this project's indexed files, with secrets redacted."""

    called = "code_read"
    path: Annotated[str, about("From the project's root.", 1_000)]
    first_line: Annotated[int, msgspec.Meta(ge=1)] = 1
    last_line: Annotated[int, msgspec.Meta(ge=0, description="0 for as many as fit.")] = 0

    def answer(self, caller: Caller) -> list[Line]:
        excerpt = read_lines(*_current(caller), self.path, self.first_line, self.last_line or None)
        title = f"{excerpt.path} ({plural(excerpt.total_lines, 'line')})"
        return [heading(title, f"code:{excerpt.path}:{excerpt.first_line}"), *_numbered(excerpt)]


def _current(caller: Caller) -> tuple[Store, int]:
    """Update the index with the agent's own edits. An agent cannot start a project's first index."""
    caller.require("code", "the CodeGraph")
    lookup.require_index(caller.store, caller.project.id)
    index_project(caller.store, caller.project, caller.folder)
    return caller.store, caller.project.id


def _warning(text: str) -> list[Line]:
    """It goes before the results, since a long answer is cut at its end."""
    return [remark(text)] if text else []


def _numbered(excerpt: Excerpt) -> list[Line]:
    """As an indented code block, which no text inside can end."""
    lines = enumerate(excerpt.text.split("\n"), excerpt.first_line)
    return [Line(""), *(Line(f"    {number:<4} {line}") for number, line in lines), Line("")]


def _title(symbol: Symbol) -> str:
    return symbol.path if symbol.kind is SymbolKind.MODULE else f"{symbol.qualified} ({symbol.kind}, {symbol.place})"
