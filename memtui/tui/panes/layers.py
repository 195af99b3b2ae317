"""Approved memory as it is grouped: by scenario, by what it is about, and as the persona."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.distill.layers import dossiers, page_ties, persona, scenarios
from memtui.distill.layers.scenarios import Scenario
from memtui.records import Entity, EntityKind, Memory, Origin, Scope, Status
from memtui.review import layers, review
from memtui.sources import registry
from memtui.text import ago, one_line, plural
from memtui.tui import look
from memtui.tui.panes.base import Pane
from memtui.tui.panes.memories import MemoryPane
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.conversation import Conversation, open_evidence

_LISTED = 8
_QUOTED = 4


class Scenarios(Pane[Scenario]):
    ABOUT = "Approved memories by topic, with the sessions, files and pages behind them."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("E", "rename", "rename"),
        Binding("e", "note", "edit"),
        Binding("enter", "open", "go to the evidence", show=False),
    ]

    def load(self, query: str) -> Sequence[Scenario]:
        found = [each for project in self.context.projects() for each in scenarios.scenarios(self.store, project.id)]
        return [
            s for s in found if any(query.lower() in text.lower() for text in [s.name, *(m.text for m in s.memories)])
        ]

    def key(self, item: Scenario) -> Hashable:
        return item.project_id, item.name

    def project_of(self, item: Scenario) -> int:
        return item.project_id

    def label(self, item: Scenario) -> Content:
        return Content.assemble(
            look.plain(f"{len(item.memories):>3} ", look.ACCENT),
            self.project_tag(item.project_id),
            look.line(item.name),
        )

    def describe(self, item: Scenario) -> tuple[str, Sequence[Content]]:
        sessions, files = scenarios.behind(self.store, item)
        said = [
            f"{registry.title(s.agent)} · {ago(s.ended_at)} · {one_line(s.first_prompt, 50)}"
            for s in sessions[:_LISTED]
        ]
        parts = {
            "Your note": [item.note],
            "Memories": [m.text for m in item.memories],
            "Sessions": said,
            "Files": files,
        }
        pages = page_ties.pages_on_memories(self.store, item.project_id, item.memories)
        return item.name, look.sections(parts | {"Wiki": [page.title for page, _ in pages]})

    def when_empty(self) -> Sequence[Content]:
        return [look.heading("No scenarios yet."), look.plain("Approved memories are grouped here by topic.")]

    def action_rename(self) -> None:
        if scenario := self.rows.current:
            self.edit(
                "Name",
                scenario.name,
                lambda name: self.context.done(f"Renamed to {layers.rename_scenario(self.store, scenario, name)}"),
            )

    def action_note(self) -> None:
        if scenario := self.rows.current:
            self.edit(
                "Your note", scenario.note, self.saving(lambda note: layers.note_scenario(self.store, scenario, note))
            )

    def action_open(self) -> None:
        if scenario := self.rows.current:
            open_evidence(
                self.app, self.context, [e for m in scenario.memories for e in self.store.memories.evidence(m.id)[:1]]
            )


class Dossiers(Pane[Entity]):
    ABOUT = "The lessons, decisions and fixes on one topic, person, service, library or error."
    WITHOUT_A_ROW = ("track",)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "track", "track"),
        Binding("r", "hide", "hide"),
        Binding("f", "follow", "related"),
        Binding("e", "note", "edit"),
        Binding("K", "next_kind", "change its kind", show=False),
        Binding("enter", "open", "go to a mention", show=False),
    ]

    def load(self, query: str) -> Sequence[Entity]:
        found = [entity for project in self.context.projects() for entity in dossiers.subjects(self.store, project.id)]
        return [entity for entity in found if query.lower() in f"{entity.kind} {entity.name}".lower()]

    def key(self, item: Entity) -> Hashable:
        return item.project_id, item.name.lower()

    def project_of(self, item: Entity) -> int:
        return item.project_id

    def label(self, item: Entity) -> Content:
        kind = look.plain(f"{item.kind:8}", look.BAD if item.kind is EntityKind.ERROR else look.PRIMARY)
        return Content.assemble(kind, self.project_tag(item.project_id), look.line(item.name))

    def describe(self, item: Entity) -> tuple[str, Sequence[Content]]:
        dossier = dossiers.dossier(self.store, item)
        blocks = [look.plain(item.name, "bold")]
        blocks += look.sections({
            "Your note": [dossier.note],
            **{name: [memory.text for memory in memories] for name, memories in dossier.sections.items()},
            "Waiting in the Inbox": [memory.text for memory in dossiers.waiting(self.store, item)[:_LISTED]],
            "What fixed it": [f"{ago(mention.at)}: {mention.fix}" for mention in dossier.fixes[:_LISTED]],
            "Wiki": [page.title for page, _ in page_ties.pages_on_entity(self.store, item)],
            "Related": [", ".join(entity.name for entity in dossier.related)],
        })  # fmt: skip
        for mention in dossier.statements[:_QUOTED]:
            blocks += [look.plain(ago(mention.at), look.MUTED), look.quote(mention.quote)]
        return f"{item.kind} · {plural(item.sessions, 'session')}", blocks

    def when_empty(self) -> Sequence[Content]:
        why = "A name gets a dossier once it recurs across sessions and a lesson, rule or fix is known about it."
        return [look.heading("No dossiers yet."), look.plain(why), look.keys(("n", "track a name"))]

    def action_track(self) -> None:
        project_id = self.project_id
        self.edit("Name to track", "", self.saving(lambda name: layers.track(self.store, project_id, name)))

    def action_next_kind(self) -> None:
        if entity := self.rows.current:
            kinds = list(EntityKind)
            entity = layers.track(self.store, entity.project_id, entity.name, kinds[kinds.index(entity.kind) - 1])
            self.context.done(f"Now filed under {entity.kind}.")

    def action_hide(self) -> None:
        if entity := self.rows.current:
            layers.hide_dossier(self.store, entity)
            self.context.done(f"Hid {entity.name}")

    def action_note(self) -> None:
        if entity := self.rows.current:
            note = dossiers.dossier(self.store, entity).note
            self.edit("Your note", note, self.saving(lambda new: layers.note_dossier(self.store, entity, new)))

    def action_follow(self) -> None:
        if self.rows.current and (related := dossiers.dossier(self.store, self.rows.current).related):
            self.ask(Choice("Related", related, self.label), lambda entity: self.go_to(self.key(entity)))

    def action_open(self) -> None:
        if self.rows.current and (mentions := dossiers.dossier(self.store, self.rows.current).mentions):
            choice = Choice("Go to", mentions, lambda mention: look.labelled(ago(mention.at), one_line(mention.quote)))
            self.ask(
                choice, lambda m: self.app.push_screen(Conversation(self.context, m.session_id, m.turn_id, m.quote))
            )


class Persona(MemoryPane):
    """Each line is a memory, so a rebuild cannot lose an edit."""

    ABOUT = "Who you are and how you work. Each line is an approved memory."
    STATUSES = (Status.APPROVED,)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "add", "new"),
        Binding("r", "reject", "archive"),
        Binding("T", "file_under", "move"),
    ]

    def load(self, query: str) -> Sequence[Memory]:
        sections = persona.persona(self.store, self.context.project_id)
        lines = [m for memories in sections.values() for m in memories if query.lower() in m.text.lower()]
        shown = {memory.id for memory in lines}
        self._firsts = {next((m.id for m in memories if m.id in shown), 0): name for name, memories in sections.items()}
        return lines

    def label(self, item: Memory) -> Content:
        section = look.plain(f"{self._firsts.get(item.id, '').replace('Working style', 'Working'):12}", look.PRIMARY)
        return Content.assemble(section, look.line(item.text))

    def when_empty(self) -> Sequence[Content]:
        why = "Your stack, habits and preferences gather here as you approve them."
        if habits := len(self.store.findings.pending(self.context.project_id, [Origin.REPEATED])):
            why += f" The Inbox has {plural(habits, 'habit')} to review."
        return [look.heading("No persona yet."), look.plain(why), look.keys(("n", "say something about yourself"))]

    def action_add(self) -> None:
        add = partial(review.add, self.store, self.project_id, scope=Scope.GLOBAL)
        self.edit("About you, for all projects", "", lambda text: self._added(add(text)))

    def action_file_under(self) -> None:
        ids = [memory.id for memory in self.rows.chosen]
        move = self.saving(lambda section: layers.move_memories(self.store, ids, section))
        self.ask(Choice("Move to", persona.SECTIONS, look.line), move)
