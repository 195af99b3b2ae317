"""The code that still names a definition which a diff removes. Its edges are gone, so the text is searched."""

import posixpath
import tempfile
from collections.abc import Iterable
from pathlib import Path

from memtui.codegraph import git, lookup
from memtui.codegraph.facts import decode_facts
from memtui.codegraph.languages import MANIFEST, language_of
from memtui.codegraph.parse.messages import Request
from memtui.codegraph.parse.pool import parse_files
from memtui.store import Store
from memtui.store.code.records import Symbol, SymbolKind

_SHORTEST_NAME = 3  # a search for `i` or `id` would find everything
_NEVER_NAMED = (SymbolKind.MODULE, SymbolKind.TEST)


def orphaned(store: Store, project_id: int, root: Path, base: str, changed_paths: Iterable[str]) -> list[Symbol]:
    former = _names_defined_at(root, base, changed_paths)
    removed = [name for name in sorted(former) if not store.code.symbols.named(project_id, name)]
    return [
        inner
        for path, lines in git.lines_naming(root, removed).items()
        if (symbols := store.code.symbols.in_file(project_id, path))
        for line in lines
        for inner in lookup.around(symbols, line)[-1:]
    ]


def _names_defined_at(root: Path, commit: str, paths: Iterable[str]) -> set[str]:
    code = [path for path in paths if language_of(path) not in ("", MANIFEST)]
    with tempfile.TemporaryDirectory(prefix="memtui-") as folder:  # the parser reads only files
        requests = []
        for number, path in enumerate(code):
            if source := git.file_at(root, commit, path):
                copy = Path(folder, str(number), posixpath.basename(path))
                copy.parent.mkdir()
                copy.write_bytes(source)
                requests.append(Request(str(copy.relative_to(folder)), digest=0))
        parsed = [each.facts for each in parse_files(Path(folder), requests, children=1) if each.facts]
    return {
        symbol.name
        for facts in parsed
        for symbol in decode_facts(facts).symbols
        if symbol.kind not in _NEVER_NAMED and len(symbol.name) >= _SHORTEST_NAME
    }
