"""The card of a symbol or a project: the source, and what is remembered about it."""

import textwrap
from collections import Counter

from textual.content import Content
from textual.highlight import highlight
from textual.visual import VisualType

from memtui.codegraph import coverage
from memtui.codegraph.anchors import memories_about
from memtui.codegraph.languages import MANIFEST, language_of
from memtui.codegraph.overview import project_map, sessions_that_edited
from memtui.codegraph.source import MOST_LINES, read_lines
from memtui.errors import MemtuiError
from memtui.records import Memory, Status
from memtui.store import Store
from memtui.store.code.records import Editing, Symbol
from memtui.text import ago, plural, printable
from memtui.tui import look
from memtui.wiki.code import pages_about

_SHOWN_LINES = 120
_LINES_BEFORE_A_CALL = 8
_POINTED = "bold on $accent 20%"


def symbol_card(store: Store, project_id: int, symbol: Symbol, line: int) -> list[VisualType]:
    blocks: list[VisualType] = [_memory(memory) for memory in memories_about(store, project_id, symbol)]
    if pages := pages_about(store, project_id, symbol):
        blocks.append(look.labelled("Wiki", ", ".join(page.title for page, _ in pages[:5])))
    if edits := sessions_that_edited(store, project_id, symbol):
        history = f"File edited in {plural(len(edits), 'session')}, last {ago(max(e.at for e in edits))}  "
        blocks.append(Content.assemble(look.plain(history, look.MUTED), look.keys(("s", "open"))))
    return [*blocks, *_source(store, project_id, symbol, line)]


def project_card(store: Store, project_id: int) -> list[VisualType]:
    found = project_map(store, project_id)
    missing = Counter(gap.noun for gap in coverage.gaps(store, project_id))
    parts = {
        "Languages": [look.labelled(f"{count:>5,}", name) for name, count in found.languages.items()],
        "Not fully indexed": [look.plain(plural(count, noun), look.WARNING) for noun, count in missing.most_common()],
        "Most used": [look.labelled(f"{users:>5,}", symbol.qualified) for symbol, users in found.most_used],
        "Recent commits": [look.labelled(commit.hash[:7], commit.subject) for commit in found.commits],
    }
    return [look.lines([look.heading(title), *lines]) for title, lines in parts.items() if lines]


def warning(text: str) -> Content:
    styled = look.plain(text, look.WARNING)
    return look.Quote(styled.plain, list(styled.spans))


def editing_label(store: Store, editing: Editing) -> Content:
    session = store.sessions.get(editing.session_id)
    return Content.assemble(
        look.plain(f"{ago(editing.at):15}", look.MUTED),
        look.plain("names it  " if editing.names_symbol else "", look.ACCENT),
        look.line(session.title or session.first_prompt or "(no prompt)"),
    )


def _memory(memory: Memory) -> Content:
    label = "Out of date" if memory.stale else "Memory" if memory.status is Status.APPROVED else "Proposed"
    labelled = look.labelled(label, memory.text, look.WARNING if memory.stale else look.GOOD)
    return look.Quote(labelled.plain, list(labelled.spans))


def _source(store: Store, project_id: int, symbol: Symbol, line: int) -> list[VisualType]:
    first = max(symbol.first_line, line - _LINES_BEFORE_A_CALL)
    last = min(symbol.last_line, first + _SHOWN_LINES - 1)
    start = max(symbol.first_line, last - MOST_LINES + 1)  # the colours go wrong if it starts inside a string
    try:
        text = read_lines(store, project_id, symbol.path, start, last).text
    except MemtuiError as error:
        return [look.quote(str(error))]
    source = textwrap.dedent(printable(text)).expandtabs(4)
    language = language_of(symbol.path)
    coloured = highlight(source, language=None if language == MANIFEST else language, path=symbol.path).split(
        allow_blank=True
    )
    width = len(str(last))
    code = look.lines(
        Content.assemble(
            look.plain(f"{number:>{width}} ", look.MUTED), row.stylize(_POINTED) if number == line else row
        )
        for number, row in zip(range(first, last + 1), coloured[first - start :], strict=False)
    )
    rest = symbol.last_line - last
    return [code, look.plain(f"and {plural(rest, 'line')} more", look.MUTED)] if rest > 0 else [code]
