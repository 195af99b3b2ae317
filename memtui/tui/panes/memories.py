"""The lists of memories, and the acts that they share."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.core.asset_keys import memory_key
from memtui.errors import MemtuiError
from memtui.records import Kind, Memory, Origin, Relation, Scope, Status
from memtui.review import review
from memtui.store import Store
from memtui.text import one_line, plural
from memtui.tui import look
from memtui.tui.panes.asset_pane import AssetPane
from memtui.tui.panes.memory_card import memory_card, quoted
from memtui.tui.screens.conversation import open_evidence
from memtui.tui.screens.replace import AskToReplace
from memtui.tui.screens.trigger import TriggerEditor
from memtui.tui.widgets.rows import Item, OnDemand

_EDITOR_TITLES = {"text": "Edit", "rationale": "Why"}
_QUOTES_WHILE_EDITING = 3


class MemoryActs(AssetPane[Item]):
    """The keys of any list with memories in it."""

    WITHOUT_A_ROW: ClassVar[tuple[str, ...]] = ("add",)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "approve", "approve", show=False),
        Binding("A", "approve(True)", "approve, and keep what it replaces", show=False),
        Binding("e", "edit", "edit"),
        Binding("E", "edit('text', True)", "edit in $EDITOR", show=False),
        Binding("K", "next_kind", "change its kind", show=False),
        Binding("s", "switch_scope", "for this project, or for all", show=False),
        Binding("w", "edit('rationale')", "edit why", show=False),
        Binding("t", "trigger", "see and edit its trigger", show=False),
        Binding("T", "file_under", "move it to a scenario", show=False),
        Binding("m", "combine", "combine with what it repeats", show=False),
        Binding("n", "add", "new memory", show=False),
        Binding("enter", "open", "go to where it was said", show=False),
    ]

    @property
    def memory(self) -> Memory | None:
        """The memory under the cursor, if that row is one."""
        item = self.rows.current
        return held if item is not None and isinstance(held := self.held_by(item), Memory) else None

    @property
    def memories(self) -> list[Memory]:
        """The marked memories, or else the one under the cursor."""
        return [held for held in map(self.held_by, self.rows.chosen) if isinstance(held, Memory)]

    def held_by(self, item: Item) -> object:
        """The memory, Skill or other object that a row shows."""
        return item

    def memory_label(self, memory: Memory, flag: str = "") -> Content:
        count = look.plain(f"×{memory.times} ", look.ACCENT) if memory.times > 1 else Content("   ")
        stale = look.plain("stale " if memory.stale else flag and f"{flag} ", look.WARNING)
        is_global = memory.scope is Scope.GLOBAL
        place = look.plain("global ", look.PRIMARY) if is_global else self.project_tag(memory.project_id)
        return Content.assemble(count, stale, place, look.line(memory.text))

    def action_approve(self, keep_both: bool = False) -> None:
        """Ask first if that would retire an approved memory."""
        approve = self._approval()
        found = [] if keep_both else review.replacements(self.store, [memory.id for memory in self.memories])
        retired = list(dict.fromkeys(old for _, old in found))
        if any(old.status is Status.APPROVED for old in retired):
            self.ask(AskToReplace(self.store, found), lambda answer: approve(retired if answer == "replace" else []))
        else:
            approve(retired)

    def _approval(self) -> Callable[[Sequence[Memory]], None]:
        """A function that approves the rows chosen now and retires the given memories. The list may reload first."""
        chosen = self.memories

        def approve(retired: Sequence[Memory]) -> None:
            if not chosen:
                return
            retired_ids = {old.id for old in retired}
            review.approve(self.store, [memory.id for memory in chosen], may_retire=retired_ids)
            approved = [memory for memory in chosen if memory.id not in retired_ids]
            self._report("Approved", approved, f", replacing {_named(retired)}" if retired else "")

        return approve

    def action_reject(self) -> None:
        if chosen := self.memories:
            review.retire(self.store, [memory.id for memory in chosen])
            self._report(review.retiring(chosen), chosen)
            if len(chosen) == 1 and chosen[0].origin is Origin.NOTED:
                from memtui.tui.panes.instruction_edits import offer_to_delete_note  # its parsers are slow to import

                offer_to_delete_note(self, chosen[0])

    def action_edit(self, field: str = "text", outside: bool = False) -> None:
        if (memory := self.memory) is None:
            return

        def save(text: str) -> None:
            if self.store.memories.get(memory.id).said_at != memory.said_at:  # after a restore, its id is another's
                raise MemtuiError("That memory is gone. Copy your text, and add it as a new one.")
            change: dict[str, Any] = {field: text}
            self._report("Saved", [review.edit(self.store, memory.id, **change)])

        self.edit(_EDITOR_TITLES[field], getattr(memory, field), save, outside=outside, beside=self._quotes(memory))

    def action_trigger(self) -> None:
        if memory := self.memory:
            self.app.push_screen(TriggerEditor(self.context, memory))

    def action_file_under(self) -> None:
        from memtui.review import layers  # numpy would hold up the first screen

        if chosen := self.memories:
            move = self.saving(lambda topic: layers.move_memories(self.store, [memory.id for memory in chosen], topic))
            self.edit("Scenario", chosen[0].pinned_topic or chosen[0].topic, move)

    def action_next_kind(self) -> None:
        if chosen := self.memories:
            kinds = list(Kind)
            kind = kinds[(kinds.index(chosen[0].kind) + 1) % len(kinds)]
            review.reclassify(self.store, [memory.id for memory in chosen], kind=kind)
            self.context.done(f"Now a {kind}.")

    def action_switch_scope(self) -> None:
        if chosen := self.memories:
            scope = Scope.GLOBAL if chosen[0].scope is Scope.PROJECT else Scope.PROJECT
            review.reclassify(self.store, [memory.id for memory in chosen], scope=scope)
            homes = self.store.projects.many(list({memory.project_id for memory in chosen}))
            name = homes[0].name if len(homes) == 1 else "their own projects"
            self.context.done("Now for all projects." if scope is Scope.GLOBAL else f"Now for {name} only.")

    def action_combine(self) -> None:
        if memory := self.memory:
            links = [link for link in self.store.memories.links(memory.id) if link.relation is Relation.SAME]
            repeated = self.store.memories.many(
                [link.older if link.newer == memory.id else link.newer for link in links]
            )
            others = [
                other for other in [*self.memories, *repeated] if other.id != memory.id and other.status.is_living
            ]
            if not others:
                raise MemtuiError(
                    "It repeats no other memory. Mark with space the one to keep, then press m on this one."
                )
            self._report("Combined with", [review.combine(self.store, memory.id, others[0].id)])

    def action_add(self) -> None:
        project = self.store.projects.get(self.project_id)
        self.edit(
            f"New memory for {project.name}", "", lambda text: self._added(review.add(self.store, project.id, text))
        )

    def action_open(self) -> None:
        if memory := self.memory:
            open_evidence(self.app, self.context, self.store.memories.evidence(memory.id))

    def _quotes(self, memory: Memory) -> list[Content]:
        """The words that it came from."""
        evidence = self.store.memories.evidence(memory.id)[:_QUOTES_WHILE_EDITING]
        blocks = [block for each in evidence for block in quoted(self.store, each)]
        if source := self.store.instructions.evidence(memory_id=memory.id):
            blocks += [look.plain(f"{source.path}:{source.line}", look.MUTED), look.quote(source.quote)]
        return blocks

    def _added(self, memory: Memory) -> None:
        self._report("Added", [memory])
        self.rows.go_to(memory_key(memory.id))

    def _report(self, verb: str, memories: Sequence[Memory], more: str = "") -> None:
        self.rows.clear_marks()
        self.context.done(f"{verb} {_named(memories)}{more}")


class MemoryPane(MemoryActs[Memory]):
    STATUSES: ClassVar[tuple[Status, ...]]

    def load(self, query: str) -> Sequence[Memory]:
        memories, scope = self.store.memories, (self.context.project_id, self.STATUSES)
        ids = list(memories.matching(query, *scope, typing=True)) if query else memories.ids(*scope)
        return on_demand(self.store, ids)

    def key(self, item: Memory) -> str:
        return memory_key(item.id)

    def project_of(self, item: Memory) -> int:
        return item.project_id

    def text_of(self, item: Memory) -> str:
        return item.text

    def label(self, item: Memory) -> Content:
        return self.memory_label(item)

    def describe(self, item: Memory) -> tuple[str, Sequence[Content]]:
        return memory_card(self.store, item)


class Approved(MemoryPane):
    ABOUT = "What your agents are given."
    STATUSES = (Status.APPROVED,)
    BINDINGS: ClassVar[list[BindingType]] = [Binding("n", "add", "new"), Binding("r", "reject", "archive")]

    def when_empty(self) -> Sequence[Content]:
        why = "What you approve in the Inbox is listed here, and is all that your agents are given."
        return [look.heading("No memories yet."), look.plain(why), look.keys(("n", "new memory"), ("1", "Inbox"))]


class Retired(MemoryPane):
    ABOUT = "Rejected, superseded and archived memories. A rejected one is never proposed again."
    STATUSES = (Status.REJECTED, Status.SUPERSEDED, Status.ARCHIVED)
    BINDINGS: ClassVar[list[BindingType]] = [Binding("a", "approve(True)", "bring back")]

    def label(self, item: Memory) -> Content:
        return Content.assemble(look.plain(f"{item.status:11}", look.MUTED), look.line(item.text))

    def when_empty(self) -> Sequence[Content]:
        return [
            look.heading("Nothing retired."),
            look.plain("Rejected, superseded and archived memories are kept here."),
        ]


def on_demand(store: Store, ids: Sequence[int]) -> Sequence[Memory]:
    """Another process may delete a memory before it comes into view, and the list is only reloaded a moment later."""
    gone = Memory("(gone)", Kind.FACT, 0, Origin.ADDED, 0, Status.ARCHIVED, Scope.GLOBAL)
    return OnDemand([memory_key(each) for each in ids], lambda place: [*store.memories.many([ids[place]]), gone][0])


def _named(memories: Sequence[Memory]) -> str:
    return f"“{one_line(memories[0].text, 40)}”" if len(memories) == 1 else plural(len(memories), "memory")
