"""What a change may break: everything that reaches the changed code, each by its shortest path."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from memtui.codegraph import dispatch, git, lookup
from memtui.codegraph.removed import orphaned
from memtui.errors import MemtuiError
from memtui.store import Store
from memtui.store.code.records import EdgeKind, Symbol, SymbolKind

MOST_REACHED = 5_000
_TEST_FILE = re.compile(
    r"(^|/)(tests?|__tests__|spec|testing)/|(^|/)(test_[^/]*|tests?\.\w+|conftest\.py)$"
    r"|[._-](test|spec)s?\.\w+$|(Tests?|IT)\.(java|kt|cs|php)$|(^|/)(\w+Test|[\w.]*Tests)/|_unittest\.\w+$"
)


@dataclass(frozen=True, slots=True)
class Reached:
    symbol: Symbol
    how: str  # how it depends on the symbol before it: an `EdgeKind`, or "runs" for a call through an interface
    line: int
    before: "Reached | None"  # None for the changed code itself
    via: Symbol | None = None  # for "runs", the interface's or base class's method that is called

    @property
    def remark(self) -> str:
        """How it depends on the symbol before it, unless by a plain call."""
        if self.via:
            return f"through {self.via.qualified}"
        return "" if self.how in ("", EdgeKind.CALLS) else f"{self.how} it"

    @property
    def path(self) -> list[Symbol]:
        """From the changed code to this."""
        step, symbols = self, [self.symbol]
        while step.before:
            step = step.before
            symbols.append(step.symbol)
        return symbols[::-1]


@dataclass(frozen=True, slots=True)
class Impact:
    changed: list[Symbol]
    reached: list[Reached]  # the nearest first
    cut_short: bool  # by the depth that was asked for, or at `MOST_REACHED`

    @property
    def tests(self) -> list[Symbol]:
        """The test code that is changed or reached."""
        symbols = [*self.changed, *(step.symbol for step in self.reached)]
        return [symbol for symbol in symbols if is_test(symbol)]

    @property
    def test_files(self) -> list[str]:
        return sorted({symbol.path for symbol in self.tests})

    @property
    def roots(self) -> list[Symbol]:
        """The changed symbols that lead somewhere, or all if none does."""
        leading = {step.before.symbol.id for step in self.reached if step.before}
        return [symbol for symbol in self.changed if symbol.id in leading] or self.changed

    def tree(self) -> Iterator[tuple[int, Reached]]:
        """Depth first, each with its distance."""
        following: dict[int, list[Reached]] = {}
        for step in self.reached:
            following.setdefault(step.before.symbol.id if step.before else 0, []).append(step)
        waiting = [(0, Reached(symbol, "", symbol.line, None)) for symbol in reversed(self.roots)]
        while waiting:
            yield (top := waiting.pop())
            waiting += [(top[0] + 1, step) for step in reversed(following.get(top[1].symbol.id, []))]


def is_test(symbol: Symbol) -> bool:
    in_rust_tests = symbol.path.endswith(".rs") and symbol.qualified.startswith(("tests.", "test."))
    return symbol.kind is SymbolKind.TEST or in_rust_tests or bool(_TEST_FILE.search(symbol.path))


def impact_of(store: Store, project_id: int, name: str, depth: int | None = None) -> Impact:
    """The impact of changing a symbol or a file, named as for `lookup.definitions`."""
    return impact(store, project_id, lookup.outline(store, project_id, name), depth)


def impact_of_diff(store: Store, project_id: int, since: str = "HEAD", depth: int | None = None) -> Impact:
    """The impact of all changes since the merge base with `since`, new files included. Index first."""
    root = Path(lookup.require_index(store, project_id))
    if not git.is_checkout(root):
        raise MemtuiError(f"{root} is not a git repository, so it has no diff. Name a symbol or a file.")
    base = git.base_commit(root, since)
    changed: list[Symbol] = []
    for path in git.names(root, "--others", *(() if base else ("--cached",))):
        changed += store.code.symbols.in_file(project_id, path)
    differences = git.changed_lines(root, base) if base else {}
    for path, hunks in differences.items():
        symbols = store.code.symbols.in_file(project_id, path)
        changed += [symbol for hunk in hunks for symbol in _touched(symbols, hunk)]
    changed += orphaned(store, project_id, root, base, differences)
    return impact(store, project_id, list(dict.fromkeys(changed)), depth)


def impact(store: Store, project_id: int, changed: Sequence[Symbol], depth: int | None = None) -> Impact:
    seen = {symbol.id for symbol in changed}
    level = [Reached(symbol, "", symbol.line, None) for symbol in changed]
    reached: list[Reached] = []
    distance = 0
    while level:
        following = []
        for step in dependents(store, project_id, level):
            if step.symbol.id not in seen:
                seen.add(step.symbol.id)
                following.append(step)
        if following and (distance == depth or len(reached) >= MOST_REACHED):
            return Impact(list(changed), reached, True)
        reached += following[: MOST_REACHED - len(reached)]
        level, distance = following, distance + 1
    return Impact(list(changed), reached, len(reached) >= MOST_REACHED)


def dependents(store: Store, project_id: int, level: Sequence[Reached]) -> Iterator[Reached]:
    """What depends directly on each of these."""
    # Importing a file does not make one depend on all that the file uses.
    steps = {s.symbol.id: s for s in level if s.before is None or s.symbol.kind is not SymbolKind.MODULE}
    edges = store.code.symbols.edges_to(steps, tuple(EdgeKind))
    for edge in sorted(edges, key=lambda edge: edge.kind is not EdgeKind.CALLS):
        before = steps[edge.target.id]
        # Importers and implementations are affected only if the symbol itself changes, not something that it calls.
        if before.before is None or edge.kind not in (EdgeKind.IMPORTS, *dispatch.REPLACES):
            yield Reached(edge.source, edge.kind, edge.line, before)
    symbols = [step.symbol for step in steps.values()]
    for edge, constructor in dispatch.constructor_calls(store, project_id, symbols):
        yield Reached(edge.source, EdgeKind.CALLS, edge.line, steps[constructor.id])
    for edge, method in dispatch.virtual_calls(store, symbols):
        yield Reached(edge.source, "runs", edge.line, steps[method.id], edge.target)


def _touched(symbols: Sequence[Symbol], hunk: range) -> Iterator[Symbol]:
    """The innermost symbol of each line. A change outside every symbol counts as one of the module."""
    found = [inner for line in hunk or [max(1, hunk.start)] for inner in lookup.around(symbols, line)[-1:]]
    yield from [symbol for symbol in found if symbol.kind is not SymbolKind.MODULE] or found
