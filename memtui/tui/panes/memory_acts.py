"""The keys of any list with memories in it. Such a list may hold Skills and other rows too."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar

from textual.binding import Binding, BindingType

from memtui.core.asset_keys import memory_key
from memtui.errors import MemtuiError
from memtui.records import Kind, Memory, Origin, Relation, Scope, Skill, Status
from memtui.review import review
from memtui.text import one_line, plural
from memtui.tui.panes import skill_acts
from memtui.tui.panes.asset_pane import AssetPane
from memtui.tui.panes.base import SlowBlocks
from memtui.tui.panes.memory_card import quotes, track_record
from memtui.tui.screens.conversation import open_evidence
from memtui.tui.screens.replace import AskToReplace
from memtui.tui.screens.trigger import TriggerEditor
from memtui.tui.widgets.rows import Item

_EDITOR_TITLES = {"text": "Edit", "rationale": "The reason for it"}
_QUOTES_WHILE_EDITING = 3
_ON_MARKED_ROWS = ("approve", "reject", "next_kind", "switch_scope", "file_under")
_ONLY_FOR_MEMORIES = ("next_kind", "switch_scope", "file_under", "trigger", "combine")


class MemoryActs(AssetPane[Item]):
    WITHOUT_A_ROW: ClassVar[tuple[str, ...]] = ("add",)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "approve", "approve", show=False),
        Binding("A", "approve(True)", "approve, and keep what it replaces", show=False),
        Binding("e", "edit", "edit"),
        Binding("E", "edit('text', True)", "edit in $EDITOR", show=False),
        Binding("K", "next_kind", "change its kind", show=False),
        Binding("s", "switch_scope", "for this project, or for all", show=False),
        Binding("w", "edit('rationale')", "edit the reason for it", show=False),
        Binding("t", "trigger", "edit when agents are reminded", show=False),
        Binding("T", "file_under", "move it to another topic", show=False),
        Binding("m", "combine", "merge it with what it repeats", show=False),
        Binding("n", "add", "new memory", show=False),
        Binding("enter", "open", "go to where it was said", show=False),
    ]

    @property
    def memory(self) -> Memory | None:
        """The memory under the cursor, if that row is one."""
        return self.rows.current if isinstance(self.rows.current, Memory) else None

    @property
    def memories(self) -> list[Memory]:
        """The marked memories, or else the one under the cursor."""
        return [item for item in self.rows.chosen if isinstance(item, Memory)]

    @property
    def skills(self) -> list[Skill]:
        return [item for item in self.rows.chosen if isinstance(item, Skill)]

    def refusal(self, action: str, item: Item) -> str:
        if self.rows.marks and action in _ON_MARKED_ROWS:
            return ""
        if action in _ONLY_FOR_MEMORIES and not isinstance(item, Memory):
            return "That key works only on a memory."
        if not isinstance(item, Memory | Skill):
            needs_one = action in ("approve", "reject", "edit", "forget")
            return "That key works only on a memory or a Skill." if needs_one else ""
        return skill_acts.already_decided(action, item)

    def describe_slowly(self, item: Item) -> SlowBlocks | None:
        if isinstance(item, Memory) and (item.trigger or item.status is not Status.PENDING):
            return partial(track_record, item)
        return None

    def action_approve(self, keep_both: bool = False) -> None:
        """Ask first if that would retire an approved memory."""
        memories, skills = self.memories, self.skills  # the list may reload while the question is open

        def approve(retired: Sequence[Memory]) -> None:
            skill_acts.check_unchanged(self.store, skills)
            with self._together("Approved", memories, skills):
                self._approve_memories(memories, retired)
                skill_acts.approve(self, skills)

        living = [memory.id for memory in memories if memory.status.is_living]  # what comes back replaces nothing
        found = [] if keep_both else review.replacements(self.store, living)
        retired = list(dict.fromkeys(old for _, old in found))
        if any(old.status is Status.APPROVED for old in retired):
            self.ask(AskToReplace(self.store, found), lambda answer: approve(retired if answer == "replace" else []))
        else:
            approve(retired)

    def action_reject(self) -> None:
        memories, skills = self.memories, self.skills
        with self._together(review.retiring(memories), memories, skills):
            if memories:
                review.retire(self.store, [memory.id for memory in memories])
                self._report(review.retiring(memories), memories)
            skill_acts.reject(self, skills)
        if len(memories) == 1 and memories[0].origin is Origin.NOTED:
            from memtui.tui.panes.instruction_edits import offer_to_delete_note  # its parsers are slow to import

            offer_to_delete_note(self, memories[0])

    def action_edit(self, field: str = "text", outside: bool = False) -> None:
        if isinstance(self.rows.current, Skill):
            skill_acts.edit(self, self.rows.current, outside=outside)
        if (memory := self.memory) is None:
            return

        def save(text: str) -> None:
            if self.store.memories.get(memory.id).said_at != memory.said_at:  # after a restore, its id is another's
                raise MemtuiError("That memory is gone. Copy your text, and add it as a new one.")
            change: dict[str, Any] = {field: text}
            self._report("Saved", [review.edit(self.store, memory.id, **change)])

        said = quotes(self.store, memory, _QUOTES_WHILE_EDITING)
        self.edit(_EDITOR_TITLES[field], getattr(memory, field), save, outside=outside, beside=said)

    def action_trigger(self) -> None:
        if memory := self.memory:
            self.app.push_screen(TriggerEditor(self.context, memory))

    def action_file_under(self) -> None:
        from memtui.review import layers  # numpy would hold up the first screen

        if chosen := self.memories:
            move = self.saving(lambda topic: layers.move_memories(self.store, [memory.id for memory in chosen], topic))
            self.edit("Topic", chosen[0].pinned_topic or chosen[0].topic, move)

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
            self._report("Merged with", [review.combine(self.store, memory.id, others[0].id)])

    def action_add(self) -> None:
        project = self.store.projects.get(self.project_id)
        self.edit(
            f"New memory for {project.name}", "", lambda text: self._added(review.add(self.store, project.id, text))
        )

    def action_open(self) -> None:
        if memory := self.memory:
            open_evidence(self.app, self.context, self.store.memories.evidence(memory.id))
        elif isinstance(self.rows.current, Skill):
            skill_acts.open_run(self, self.rows.current)
        else:
            super().action_open()

    def _approve_memories(self, memories: Sequence[Memory], retired: Sequence[Memory]) -> None:
        if memories:
            retired_ids = {old.id for old in retired}
            review.approve(self.store, [memory.id for memory in memories], may_retire=retired_ids)
            approved = [memory for memory in memories if memory.id not in retired_ids]
            self._report("Approved", approved, f", replacing {_named(retired)}" if retired else "")

    @contextmanager
    def _together(self, verb: str, memories: Sequence[Memory], skills: Sequence[Skill]) -> Iterator[None]:
        """One message and one undo, where both memories and Skills are marked."""
        if not (memories and skills):
            yield
            return
        with self.store.one_act(verb):
            yield
        self.context.tell(f"{verb} {plural(len(memories), 'memory')} and {plural(len(skills), 'Skill')}.", False)

    def _added(self, memory: Memory) -> None:
        self._report("Added", [memory])
        self.rows.go_to(memory_key(memory.id))

    def _report(self, verb: str, memories: Sequence[Memory], more: str = "") -> None:
        self.rows.clear_marks()
        self.context.done(f"{verb} {_named(memories)}{more}")


def _named(memories: Sequence[Memory]) -> str:
    return f"“{one_line(memories[0].text, 40)}”" if len(memories) == 1 else plural(len(memories), "memory")
