"""Where a reader can go from a page: other pages, code, and what memory has to say."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.visual import VisualType

from memtui.codegraph.source import read_lines
from memtui.distill.layers.dossiers import dossier
from memtui.distill.layers.page_ties import Ties
from memtui.distill.layers.scenarios import Scenario
from memtui.records import Entity, Memory
from memtui.store import Store
from memtui.store.wiki.records import Reach
from memtui.tui import look
from memtui.tui.panes import code_card
from memtui.tui.screens.dialog import Dialog
from memtui.tui.widgets.detail import Detail
from memtui.wiki.code import Named
from memtui.wiki.reading import Connection, Reading

BACKLINK = "backlink"

_KINDS = {Reach.PAGE: "page", Reach.FILE: "file", Reach.WEB: "web", Reach.UNCHECKED: "outside"}
_QUOTES = 5


@dataclass(frozen=True, slots=True)
class Way:
    kind: str
    title: str
    end: Connection | Named | Scenario | Entity | Memory

    @property
    def heading(self) -> str:
        return self.end.path if isinstance(self.end, Named | Connection) else self.kind.capitalize()

    def label(self) -> Content:
        return Content.assemble(
            look.plain(f"{self.kind:9}", look.BAD if self.kind == "broken" else look.MUTED), look.line(self.title)
        )


def ways(read: Reading, tied: Ties) -> list[Way]:
    """Other pages first, and the web last."""
    links = [Way(_KINDS.get(end.link.to.reach, "broken"), end.title, end) for end in read.links]
    return [
        *(way for way in links if way.kind == "page"),
        *(Way(BACKLINK, end.title, end) for end in read.backlinks),
        *(Way("decision", memory.text, memory) for memory in tied.decisions),
        *(Way("topic", scenario.name, scenario) for scenario in tied.scenarios),
        *(Way("dossier", entity.name, entity) for entity in tied.dossiers),
        *(Way("code", named.name, named) for named in read.code),
        *sorted((way for way in links if way.kind != "page"), key=lambda way: way.kind),
    ]


def card(store: Store, project_id: int, way: Way) -> Sequence[VisualType]:
    """What is at the end of a way that leads to no page."""
    match way.end:
        case Named(symbol=symbol) if symbol:
            return code_card.symbol_card(store, project_id, symbol, 0)
        case Named(path=path) | Connection(path=path):
            line = way.end.line if isinstance(way.end, Connection) else 0
            if module := store.code.symbols.in_file(project_id, path)[:1]:
                return code_card.symbol_card(store, project_id, module[0], line)
            return [look.plain(read_lines(store, project_id, path).text)]
        case Memory() as memory:
            facts = {"Question": memory.context, "Because": memory.rationale, "Instead of": memory.alternative}
            return [look.plain(memory.text), *(look.labelled(name, text) for name, text in facts.items() if text)]
        case Scenario(note=note, memories=memories):
            return [look.plain(text) for text in (note, *(memory.text for memory in memories)) if text]
        case entity:
            known = dossier(store, entity)
            said = [look.plain(text) for text in (known.note, *(memory.text for memory in known.memories)) if text]
            quotes = [look.quote(mention.quote, entity.name) for mention in known.mentions[:_QUOTES]]
            return [look.labelled(entity.kind, entity.name), *said, *quotes]


class Peek(Dialog[None]):
    """A look at something outside the Wiki, over the page that led to it."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("backspace", "dismiss", "back", show=False)]

    def __init__(self, title: str, blocks: Sequence[VisualType]) -> None:
        super().__init__()
        self._title, self._blocks = title, blocks

    def compose(self) -> ComposeResult:
        with self.frame(self._title):
            yield Detail()

    def on_mount(self) -> None:
        self.query_one(Detail).show(self._blocks)
