"""What the index lacks, so that an answer can say when it may be incomplete."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from memtui.codegraph.languages import STANDALONE, UNKNOWN_SCRIPT, unsupported_language
from memtui.codegraph.source import read_text
from memtui.errors import MemtuiError
from memtui.store import Store
from memtui.store.code.records import CodeFile, Symbol, SymbolKind
from memtui.text import plural

_MOST_FILES_SEARCHED = 500
_MOST_NAMES = 200
_EXAMPLES = 3
_CALLABLE = (SymbolKind.FUNCTION, SymbolKind.METHOD, SymbolKind.CLASS, SymbolKind.COMPONENT)


@dataclass(frozen=True, slots=True)
class Gap:
    """A file or folder that is missing from the index, wholly or in part."""

    path: str  # a folder's ends with a slash
    reason: str
    noun: str  # what it is counted as, such as "Swift file" or "submodule"
    standalone: bool = False  # a shell script or the like, which seldom calls the project's functions


def gaps(store: Store, project_id: int) -> list[Gap]:
    """Folders and links first, then files by path."""
    unlisted = [Gap(path, reason, reason) for path, reason in store.code.unlisted(project_id).items()]
    return [*unlisted, *map(_gap, store.code.incomplete_files(project_id))]


def summary(missing: Sequence[Gap]) -> str:
    """Such as "12 Swift files, 1 submodule"."""
    return ", ".join(plural(count, noun) for noun, count in Counter(gap.noun for gap in missing).most_common())


def warning_for_names(store: Store, project_id: int) -> str:
    """Why a list of definitions may be incomplete, or "" if every source file is indexed."""
    return _warning(_not_indexed(gaps(store, project_id)))


def warning_for_calls(store: Store, project_id: int, subjects: Collection[Symbol] = ()) -> str:
    """Why a list of calls may be incomplete, or "". With `subjects`, it points to possible callers of them."""
    missing = gaps(store, project_id)
    return _warning([
        *_unresolved_calls(store, project_id, subjects),
        *_mentions(store, project_id, missing, subjects),
        *_not_indexed([gap for gap in missing if not gap.standalone]),
    ])  # fmt: skip


def _warning(sentences: Sequence[str]) -> str:
    return " ".join(["This may be incomplete.", *sentences]) if sentences else ""


def _gap(file: CodeFile) -> Gap:
    if not file.skipped:
        return Gap(file.path, "partly indexed: the parser did not understand some of it", "partly parsed file")
    if not file.language and (language := unsupported_language(file.path)):
        return Gap(file.path, file.skipped, f"{language} file", language in STANDALONE)
    if file.skipped == UNKNOWN_SCRIPT:
        return Gap(file.path, file.skipped, "script", standalone=True)
    return Gap(file.path, file.skipped, "skipped file")


def _not_indexed(missing: Sequence[Gap]) -> list[str]:
    return [f"Not fully indexed: {summary(missing)}."] if missing else []


def _unresolved_calls(store: Store, project_id: int, subjects: Collection[Symbol]) -> Iterator[str]:
    names = {symbol.name for symbol in subjects if symbol.kind in _CALLABLE}
    calls = store.code.symbols.unresolved_calls(project_id, names)
    if calls:
        count = plural(sum(call.count for call in calls), "call")
        called = _examples([f"`{call.name}`" for call in calls])
        places = _examples([f"{call.path}:{call.line}" for call in calls])
        yield f"{count} of something named {called} could not be resolved: {places}."


def _mentions(store: Store, project_id: int, missing: Sequence[Gap], subjects: Collection[Symbol]) -> Iterator[str]:
    """Search the text of the files that were not parsed for the subjects' names."""
    outermost = _outermost_names(subjects)[:_MOST_NAMES]
    if not outermost:
        return
    pattern = re.compile(rf"(?<![\w$])(?:{'|'.join(map(re.escape, outermost))})(?![\w$])")
    root = Path(store.code.root(project_id) or "")
    unparsed = {file.path for file in store.code.incomplete_files(project_id) if file.skipped}
    found = {}
    for path in [gap.path for gap in missing if gap.path in unparsed][:_MOST_FILES_SEARCHED]:
        try:
            match = pattern.search(read_text(root, path))
        except MemtuiError:  # binary, too large or gone
            continue
        if match:
            found[path] = f"`{match[0]}`"
    if found:
        yield f"{_examples(list(found.values()))} is also named in {_examples(list(found))}."


def _outermost_names(subjects: Collection[Symbol]) -> list[str]:
    """Leave out the members of a class that is itself a subject: a name such as `id` is found in any text."""
    qualified = {symbol.qualified for symbol in subjects}
    named = (symbol for symbol in subjects if symbol.kind not in (SymbolKind.MODULE, SymbolKind.TEST))
    return [symbol.name for symbol in named if symbol.name and symbol.qualified.rpartition(".")[0] not in qualified]


def _examples(items: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(items))
    shown = ", ".join(distinct[:_EXAMPLES])
    return shown if len(distinct) <= _EXAMPLES else f"{shown} and {len(distinct) - _EXAMPLES:,} more"
