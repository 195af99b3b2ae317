"""What a pack holds for one task, beyond memories: document sections, symbols and past sessions."""

import os
from collections.abc import Iterator, Sequence

from memtui.codegraph import lookup
from memtui.codegraph.impact import is_test
from memtui.codegraph.mentions import mentions
from memtui.core import terms
from memtui.core.asset_keys import page_key
from memtui.deliver.inert import inert
from memtui.deliver.items import Item, Section
from memtui.deliver.quoting import quoted_hit
from memtui.recall.memories import Match
from memtui.recall.pages import Hit
from memtui.recall.query import Query
from memtui.recall.results import PAGE_FLOOR, Result
from memtui.recall.threads import states_a_finding
from memtui.recall.turns import TurnHit
from memtui.store import Store
from memtui.store.code.records import AnchorKind, Symbol, SymbolKind

_PAGES, _SYMBOLS, _SESSIONS = 3, 5, 3
_UNASKED = 0.6  # the relevance for a pack, which nobody skims as they would search results
_QUOTED = 420  # characters
_WORDS_LOOKED_UP = 6
_NAMESAKES = 3  # a name that more symbols have points at none of them
_MENTION = 0.15  # for each related text that names a symbol; a perfect fit has 1
_LEAST = 0.45


def page_items(query: Query, results: Sequence[Result]) -> Iterator[Item]:
    """The best section of each of the best pages."""
    best: dict[str, str] = {}
    for hit in (result.found for result in results if isinstance(result.found, Hit)):
        # A long section has the task's words here and there by chance, so only what is quoted counts.
        quoted = f"{hit.section.trail}: {query.passage(hit.prose, _QUOTED // 2)}"
        if query.relevance(quoted, hit.cosine) >= PAGE_FLOOR:
            best.setdefault(hit.page.path, f"{hit.page.path}:{hit.section.line}, {quoted}")
    for path, text in list(best.items())[:_PAGES]:
        yield Item(page_key(path), Section.DOCUMENTS, f"- {inert(text)}", "a section that bears on the task")


def past_items(store: Store, query: Query, results: Sequence[Result]) -> Iterator[Item]:
    """The best message of each of the best sessions."""
    best: dict[int, TurnHit] = {}
    for result in results:
        if isinstance(result.found, TurnHit) and _is_worth_quoting(result.found):
            best.setdefault(result.found.turn.session_id, result.found)
    for hit in list(best.values())[:_SESSIONS]:
        text = "\n".join(quoted_hit(store, query, hit, _QUOTED))
        yield Item(f"turn:{hit.turn.id}", Section.PAST, text, "a past session that bears on the task")


def symbol_items(store: Store, project_id: int, query: Query, results: Sequence[Result]) -> Iterator[Item]:
    """Symbols that the task names, that are named after its words, or that what bears on it keeps naming."""
    if store.code.root(project_id) is None:
        return
    scores: dict[Symbol, float] = {}
    for word in sorted(query.weights, key=lambda word: -query.weights[word])[:_WORDS_LOOKED_UP]:
        for symbol in lookup.search(store, project_id, word, 300) if len(word) > 2 else ():
            if _is_landmark(symbol):
                scores[symbol] = _fit(query, symbol)
    for symbol in _named_in(store, project_id, query.text):
        scores[symbol] = scores.get(symbol, 0) + 1
    for text in map(_text_of, results[:10]):
        for symbol in filter(_is_landmark, _named_in(store, project_id, text)):
            scores[symbol] = scores.get(symbol, _fit(query, symbol)) + _MENTION
    for symbol in sorted(scores, key=lambda symbol: -scores[symbol])[:_SYMBOLS]:
        if scores[symbol] >= _LEAST and not _is_local(store, project_id, symbol):
            line = f"- {inert(f'`{symbol.qualified}`, {symbol.kind} at {symbol.place}')}"
            yield Item(f"code:{symbol.place}:{symbol.name}", Section.CODE, line, "code that bears on the task")


def _is_worth_quoting(hit: TurnHit) -> bool:
    """A message that ends in a colon only announces the agent's next step."""
    return states_a_finding(hit.turn) or (hit.relevance >= _UNASKED and not hit.turn.text.rstrip().endswith(":"))


def _is_local(store: Store, project_id: int, symbol: Symbol) -> bool:
    """Whether it is defined inside a function."""
    outer = symbol.qualified.rpartition(".")[0].rpartition(".")[2]
    namesakes = lookup.symbols_named(store, project_id, outer) if outer else []
    return any(each.path == symbol.path and each.kind in (SymbolKind.FUNCTION, SymbolKind.METHOD) for each in namesakes)


def _is_landmark(symbol: Symbol) -> bool:
    return symbol.kind is not SymbolKind.VARIABLE and not is_test(symbol)


def _fit(query: Query, symbol: Symbol) -> float:
    """The mean of two shares: of the task that its name and file name cover, and of its name that is in the task."""
    words = [word for word in terms.words(symbol.name) if word != symbol.name.lower()] or [symbol.name.lower()]
    in_task = sum(query.coverage(word) > 0 for word in words) / max(2, len(words))
    return (query.coverage(f"{symbol.qualified} {os.path.basename(symbol.path)}") + in_task) / 2


def _named_in(store: Store, project_id: int, text: str) -> Iterator[Symbol]:
    for mention in mentions(text[:3000]):
        if mention.kind is AnchorKind.SYMBOL:
            found = lookup.symbols_named(store, project_id, mention.name)
            yield from found if len(found) <= _NAMESAKES else ()


def _text_of(result: Result) -> str:
    match result.found:
        case Match(memory=memory):
            return memory.text
        case Hit(prose=prose):
            return prose
        case TurnHit(turn=turn):
            return turn.text
