"""What agents remember here in their own files."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.instructions import adoption
from memtui.instructions.marks import Entry, entries, files_changed, place, read_files
from memtui.records import Memory
from memtui.sources import registry
from memtui.store.memory.instructions import InstructionFile, Statement
from memtui.text import ago, one_line, plural
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.panes.base import Pane

Row = InstructionFile | Entry

_SIGNS = {
    "contradiction": ("≠", look.BAD),
    "past cap": ("✂", look.WARNING),
    "duplicate": ("=", look.ACCENT),
    "in memtui": ("✓", look.GOOD),
}
_SHOWN_PARTNERS = 4
_LONGEST_QUOTE = 3_000


class Instructions(Pane[Row]):
    ABOUT = "What agents load from their own files: ≠ contradicts, = repeats, ✂ is past a cap, ✓ is in memtui."
    CAN_MARK = True
    WITHOUT_A_ROW = ("filter", "read")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "adopt", "adopt"),
        Binding("f", "filter", "only flagged"),
        Binding("R", "read", "read the files again", show=False),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._only_marked = False
        self._root = ""
        self._entries: dict[str, list[Entry]] = {}  # by path

    def load(self, query: str) -> Sequence[Row]:
        if files_changed(self.store, self.project_id):
            read_files(self.store, self.project_id)
        self._root, self._entries = self.store.projects.get(self.project_id).path, {}
        for entry in entries(self.store, self.project_id):
            self._entries.setdefault(entry.file.path, []).append(entry)
        rows: list[Row] = []
        for file in self.store.instructions.files(self.project_id):
            shown = [entry for entry in self._entries.get(file.path, []) if self._passes(entry, query)]
            if shown or (file.problem and not query):
                rows += shown if file.skill else [file, *shown]
        return rows

    def key(self, item: Row) -> Hashable:
        return (item.file.path, item.statement.line, item.text) if isinstance(item, Entry) else item.path

    def counter(self) -> str:
        marks = Counter(mark for listed in self._entries.values() for entry in listed for mark in entry.marks)
        counts = [f"{sign} {marks[mark]:,}" for mark, (sign, _) in _SIGNS.items() if marks[mark]]
        return "  ".join([*counts, "only flagged" if self._only_marked else super().counter()])

    def label(self, item: Row) -> Content:
        if isinstance(item, InstructionFile):
            name = self._place(item)
            short = name if len(name) <= 34 else f"…{name[-33:]}"
            return look.line(short, f"bold {look.BAD if item.problem else look.PRIMARY}")
        signs = Content("").join(look.plain(*_SIGNS[mark]) for mark in item.marks[:2]).truncate(3, pad=True)
        kind = look.plain("Skill ", look.PRIMARY) if item.file.skill else ""
        return Content.assemble(signs, kind, look.line(item.text.replace("**", "")))

    def describe(self, item: Row) -> tuple[str, Sequence[Content]]:
        if isinstance(item, InstructionFile):
            return self._place(item), self._about_file(item)
        blocks = [look.plain(item.text[:_LONGEST_QUOTE], "bold")]
        for label, others, style in (
            ("≠ Contradicts", item.contradicts, look.BAD),
            ("= Same as", item.repeats, look.ACCENT),
        ):
            for other in others[:_SHOWN_PARTNERS]:
                blocks += [look.plain(f"{label} {self._place(other)}", style), look.quote(one_line(other.text, 300))]
        blocks += _readers(item.file, item.statement)
        if skill := item.file.skill:
            blocks += [look.plain("Steps", look.MUTED), look.quote("\n".join(skill.steps)[:_LONGEST_QUOTE])]
        else:
            blocks += [
                look.plain(item.statement.heading or "In the file", look.MUTED),
                look.quote(item.statement.quote[:_LONGEST_QUOTE]),
            ]
        return self._place(item), blocks if item.memory else [*blocks, look.keys(("a", "adopt it, for every agent"))]

    def when_empty(self) -> Sequence[Content]:
        if self._only_marked:
            return [look.heading("Nothing is flagged."), look.keys(("f", "show everything"))]
        return [
            look.heading("No agent has files of its own here."),
            look.plain("CLAUDE.md, AGENTS.md, rules, agents' notes and Skills appear here. memtui only reads them."),
        ]

    def action_adopt(self) -> None:
        chosen = [
            entry
            for row in self.rows.chosen
            for entry in ([row] if isinstance(row, Entry) else self._entries.get(row.path, []))
        ]
        if chosen:
            adopted = adoption.adopt(self.store, self.project_id, chosen)
            self.rows.clear_marks()
            named = f"“{one_line(chosen[0].text, 40)}”" if len(chosen) == 1 else plural(len(adopted), "statement")
            self.context.done(f"Adopted {named}")

    def action_filter(self) -> None:
        self._only_marked = not self._only_marked
        self.reload()

    def action_read(self) -> None:
        read_files(self.store, self.project_id)
        self.context.done("Read the files again.")

    def _passes(self, entry: Entry, query: str) -> bool:
        if self._only_marked and not set(entry.marks) - {"in memtui"}:
            return False
        about = [entry.text, entry.file.path.removeprefix(self._root), *map(registry.title, entry.file.loads)]
        return all(word in " ".join(about + entry.marks).casefold() for word in query.casefold().split())

    def _place(self, item: Row | Memory) -> str:
        if isinstance(item, Memory):
            return f"memory {item.id}"
        if isinstance(item, Entry):
            return f"{self._place(item.file)}:{item.statement.line}"
        return place(item.path, self._root)

    def _about_file(self, file: InstructionFile) -> list[Content]:
        if file.problem:
            return [look.heading("Set aside"), look.plain(file.problem, look.BAD)]
        listed = self._entries.get(file.path, [])
        marks = Counter(mark for entry in listed for mark in entry.marks)
        reach = "all projects" if file.is_global else self.store.projects.get(self.project_id).name
        return [
            look.plain(f"{plural(len(listed), 'statement')} for {reach} · changed {ago(file.modified)}", look.MUTED),
            *_readers(file, None),
            look.lines(
                look.plain(f"{sign} {mark}: {marks[mark]:,}", style if marks[mark] else look.MUTED)
                for mark, (sign, style) in _SIGNS.items()
            ),
            look.keys(("a", "adopt them all")),
        ]


def _readers(file: InstructionFile, statement: Statement | None) -> list[Content]:
    """Which agents load the statement, or the whole file, and when."""
    blocks, by_condition = [], dict[str, list[str]]()
    for agent, load in file.loads.items():
        if load.cuts(statement) if statement else load.cap:
            cut = f"✂ {registry.title(agent)} stops after line {load.lines:,}: its cap is {load.cap}."
            blocks.append(look.plain(cut, look.WARNING))
        if not (statement and load.cuts(statement)):
            by_condition.setdefault(load.condition or "at start", []).append(registry.title(agent))
    blocks += [look.labelled(f"Loaded {when}", ", ".join(agents)) for when, agents in by_condition.items()]
    return blocks or [look.plain("No agent loads it by itself.", look.MUTED)]
