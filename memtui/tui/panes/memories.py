"""The lists of memories, and the acts that they share."""

from collections.abc import Sequence
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.distill import ranking
from memtui.errors import MemtuiError
from memtui.inference import catalog
from memtui.library import layers, review
from memtui.records import Kind, Memory, Relation, Scope, Status
from memtui.text import one_line, plural
from memtui.tui import look
from memtui.tui.desk import Desk
from memtui.tui.panes.base import Pane
from memtui.tui.panes.memory_card import memory_card
from memtui.tui.screens.conversation import open_evidence
from memtui.tui.screens.trigger import TriggerEditor

_UNFOLDED = 15
_EDITOR_TITLES = {"text": "Edit", "rationale": "Why"}


class MemoryPane(Pane[Memory]):
    STATUSES: ClassVar[tuple[Status, ...]]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "approve", "approve", show=False),
        Binding("A", "approve(True)", "approve, and keep what it replaces", show=False),
        Binding("e", "edit", "edit"),
        Binding("E", "edit('text', True)", "edit in $EDITOR", show=False),
        Binding("K", "next_kind", "change its kind", show=False),
        Binding("s", "switch_scope", "switch between this project and all", show=False),
        Binding("w", "edit('rationale')", "edit why", show=False),
        Binding("t", "trigger", "see and edit its trigger", show=False),
        Binding("T", "move", "move it to a scenario", show=False),
        Binding("m", "combine", "combine with the memory that it repeats", show=False),
        Binding("n", "add", "new memory", show=False),
        Binding("space", "mark", "mark, to act on several", show=False),
        Binding("enter", "open", "go to its place in the conversation", show=False),
    ]

    def load(self, query: str) -> Sequence[Memory]:
        memories = self.store.memories
        if query:
            return memories.many(list(memories.matching(query, self.desk.project_id, self.STATUSES, typing=True)))
        return memories.of(self.desk.project_id, self.STATUSES)

    def key(self, item: Memory) -> int:
        return item.id

    def project_of(self, item: Memory) -> int:
        return item.project_id

    def label(self, item: Memory) -> Content:
        count = look.plain(f"×{item.times} ", look.ACCENT) if item.times > 1 else Content("   ")
        notes = [look.plain("stale ", look.WARNING)] if item.stale else []
        notes.append(look.plain("global ", look.PRIMARY) if item.scope is Scope.GLOBAL else self.project_tag(item))
        return Content.assemble(count, *notes, look.line(item.text))

    def describe(self, item: Memory) -> tuple[str, Sequence[Content]]:
        return memory_card(self.store, item)

    def action_approve(self, keep_both: bool = False) -> None:
        if chosen := self.rows.chosen:
            retired = [] if keep_both else [old for new in chosen for old in review.replaced_by(self.store, new.id)]
            review.approve(self.store, [memory.id for memory in chosen], keep_both=keep_both)
            self._report("Approved", chosen, f", replacing {_named(retired)}" if retired else "")

    def action_reject(self) -> None:
        """What was once approved is archived instead: it was no mistake."""
        if chosen := self.rows.chosen:
            was_approved = all(memory.status is Status.APPROVED for memory in chosen)
            (review.archive if was_approved else review.reject)(self.store, [memory.id for memory in chosen])
            self._report("Archived" if was_approved else "Rejected", chosen)

    def action_edit(self, field: str = "text", outside: bool = False) -> None:
        if (memory := self.rows.current) is None:
            return

        def save(text: str) -> None:
            change: dict[str, Any] = {field: text}
            self._report("Saved", [review.edit(self.store, memory.id, **change)])

        self.edit(_EDITOR_TITLES[field], getattr(memory, field), save, outside=outside)

    def action_trigger(self) -> None:
        if memory := self.rows.current:
            self.app.push_screen(TriggerEditor(self.desk, memory))

    def action_move(self) -> None:
        if chosen := self.rows.chosen:
            move = self.saving(lambda topic: layers.move_memories(self.store, [memory.id for memory in chosen], topic))
            self.edit("Scenario", chosen[0].pinned_topic or chosen[0].topic, move)

    def action_next_kind(self) -> None:
        if memory := self.rows.current:
            kinds = list(Kind)
            kind = kinds[(kinds.index(memory.kind) + 1) % len(kinds)]
            review.edit(self.store, memory.id, kind=kind)
            self.desk.done(f"Now a {kind}.")

    def action_switch_scope(self) -> None:
        if memory := self.rows.current:
            scope = Scope.GLOBAL if memory.scope is Scope.PROJECT else Scope.PROJECT
            review.edit(self.store, memory.id, scope=scope)
            name = self.store.projects.get(memory.project_id).name
            self.desk.done("Now for all projects." if scope is Scope.GLOBAL else f"Now for {name} only.")

    def action_combine(self) -> None:
        if memory := self.rows.current:
            links = [link for link in self.store.memories.links(memory.id) if link.relation is Relation.SAME]
            repeated = self.store.memories.many(
                [link.older if link.newer == memory.id else link.newer for link in links]
            )
            others = [
                other for other in [*self.rows.chosen, *repeated] if other.id != memory.id and other.status.is_living
            ]
            if not others:
                raise MemtuiError(
                    "It repeats no other memory. Mark with space the one to keep, then press m on this one."
                )
            self._report("Combined with", [review.combine(self.store, memory.id, others[0].id)])

    def action_add(self) -> None:
        project = self.store.projects.get(self.project_id)
        self.edit(
            f"New memory for {project.name}",
            "",
            lambda text: self._report("Added", [review.add(self.store, project.id, text)]),
        )

    def action_mark(self) -> None:
        self.rows.toggle_mark()

    def action_open(self) -> None:
        if memory := self.rows.current:
            open_evidence(self.app, self.desk, self.store.memories.evidence(memory.id))

    def _report(self, verb: str, memories: Sequence[Memory], more: str = "") -> None:
        self.rows.clear_marks()
        self.desk.done(f"{verb} {_named(memories)}{more}")


class Inbox(MemoryPane):
    TITLE = "Inbox"
    STATUSES = (Status.PENDING,)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "approve", "approve"),
        Binding("r", "reject", "reject"),
        Binding("z", "fold", "show or fold the less likely proposals", show=False),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._folded = True
        self._hidden = 0

    def load(self, query: str) -> Sequence[Memory]:
        if query:
            self._hidden = 0
            return super().load(query)
        waiting = ranking.inbox(self.store, self.desk.project_id)
        held = self.rows.current.id if self.rows.current else None  # never fold away what is being read
        shown = [m for place, m in enumerate(waiting) if not self._folded or place < _UNFOLDED or m.id == held]
        self._hidden = len(waiting) - len(shown)
        return shown

    def counter(self) -> str:
        return super().counter() + (f" · z shows {self._hidden:,} more" if self._hidden else "")

    def when_empty(self) -> Sequence[Content]:
        elsewhere = sum(self.store.memories.count_by_project(Status.PENDING).values())
        if drafts := sum(skill.is_waiting for skill in self.store.skills.of(self.desk.project_id)):
            return [look.heading("No memories to review."), look.keys(("4", f"{plural(drafts, 'Skill')} to review"))]
        if elsewhere:
            waiting = f"{plural(elsewhere, 'proposal')} in other projects."
            return [look.heading("Nothing to review here."), look.plain(waiting), look.keys(("p", "switch project"))]
        if not catalog.EMBEDDER.path.exists():
            why = "Proposals need a small local model. Your sessions can be read and searched without it."
            return [
                look.heading("No proposals yet."),
                look.plain(why),
                look.keys(("M", "get the model"), ("3", "sessions")),
            ]
        why = "When you tell an agent something worth keeping, it appears here within seconds."
        return [look.heading("Nothing to review."), look.plain(why), look.keys(("n", "new memory"), ("x", "export"))]

    def action_fold(self) -> None:
        self._folded = not self._folded
        self.reload()


class Approved(MemoryPane):
    TITLE = "Approved"
    STATUSES = (Status.APPROVED,)
    BINDINGS: ClassVar[list[BindingType]] = [Binding("n", "add", "new"), Binding("r", "reject", "archive")]

    def when_empty(self) -> Sequence[Content]:
        why = "What you approve in the Inbox is listed here, and is all that your agents are given."
        return [look.heading("No memories yet."), look.plain(why), look.keys(("n", "new memory"), ("1", "Inbox"))]


class Retired(MemoryPane):
    TITLE = "Retired"
    STATUSES = (Status.REJECTED, Status.SUPERSEDED, Status.ARCHIVED)
    BINDINGS: ClassVar[list[BindingType]] = [Binding("a", "approve(True)", "bring back")]

    def label(self, item: Memory) -> Content:
        return Content.assemble(look.plain(f"{item.status:11}", look.MUTED), look.line(item.text))

    def when_empty(self) -> Sequence[Content]:
        return [
            look.heading("Nothing retired."),
            look.plain("Rejected, superseded and archived memories are kept here."),
        ]


def _named(memories: Sequence[Memory]) -> str:
    return f"“{one_line(memories[0].text, 40)}”" if len(memories) == 1 else plural(len(memories), "memory")
