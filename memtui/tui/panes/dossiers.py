"""What is known about each name that keeps coming up."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.distill.layers import dossiers, page_ties
from memtui.errors import MemtuiError
from memtui.records import Entity, EntityKind
from memtui.review import layers
from memtui.text import ago, one_line, plural
from memtui.tui import look
from memtui.tui.panes.base import Pane
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.conversation import Conversation

_LISTED = 8
_QUOTED = 4


class Dossiers(Pane[Entity]):
    ABOUT = "The lessons, decisions and fixes on one topic, person, service, library or error."
    WITHOUT_A_ROW = ("track",)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "track", "track a name"),
        Binding("r", "hide", "hide"),
        Binding("f", "follow", "related"),
        Binding("e", "note", "note", tooltip="write a note"),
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
        lead = look.kind_and_count(
            item.kind, item.sessions, look.BAD if item.kind is EntityKind.ERROR else look.PRIMARY
        )
        return look.Row(lead, self.project_tag(item.project_id) + look.line(item.name))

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
            blocks.append(look.quote(mention.quote, source=ago(mention.at)))
        return f"This came up in {plural(item.sessions, 'session')}", blocks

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
        if self.rows.current:
            related = dossiers.dossier(self.store, self.rows.current).related
            if not related:
                raise MemtuiError("No other dossier is related to this one.")
            self.ask(Choice("Related", related, self.label), lambda entity: self.go_to(self.key(entity)))

    def action_open(self) -> None:
        if self.rows.current:
            mentions = dossiers.dossier(self.store, self.rows.current).mentions
            if not mentions:
                raise MemtuiError("No session mentions this yet.")
            choice = Choice("Go to", mentions, lambda mention: look.labelled(ago(mention.at), one_line(mention.quote)))
            self.ask(
                choice, lambda m: self.app.push_screen(Conversation(self.context, m.session_id, m.turn_id, m.quote))
            )
