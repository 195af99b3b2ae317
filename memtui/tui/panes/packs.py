"""What an agent would be told, item by item, and why each is in or out."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.core.loadouts import EVERYTHING, Loadout
from memtui.deliver import packs
from memtui.deliver.items import Item
from memtui.deliver.packs import PackRequest
from memtui.errors import MemtuiError
from memtui.records import SMALLEST_BUDGET, Field
from memtui.text import whole_number
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.panes.base import Pane
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.export import pack_text


class Entry(NamedTuple):
    item: Item
    fate: str


_IN, _NO_ROOM, _WITHHELD = "Included", "Over the budget", "Left out"
_MARKS = {_IN: ("✓", look.GOOD), _NO_ROOM: ("…", look.WARNING), _WITHHELD: ("✗", look.BAD)}


class Packs(Pane[Entry]):
    ABOUT = "The exact text that an agent starts with, and why each item is in or out."
    ONE_PROJECT = True
    WITHOUT_A_ROW = ("set_task", "set_budget", "toggle_resume", "toggle_history", "pick_loadout")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("t", "set_task", "set a task"),
        Binding("a", f"choose('{packs.PINNED}')", "pin"),
        Binding("r", f"choose('{packs.DROPPED}')", "leave out"),
        Binding("b", "set_budget", "token budget"),
        Binding("R", "toggle_resume", "add where work stands", show=False),
        Binding("H", "toggle_history", "quote past sessions on the task", show=False),
        Binding("L", "pick_loadout", "show it for a loadout", show=False),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._task_text, self._budget, self._resume = "", context.settings.pack.budget, False
        self._loadout_id, self._history = 0, False
        self._made_for: Hashable = None
        self._choices: dict[str, str] = {}

    def request(self) -> PackRequest:
        request = replace(super().request(), loadout=self.store.loadouts.get(self._loadout_id), history=self._history)
        return replace(request, budget=self._budget, task=self._task_text, resume_branch="" if self._resume else None)

    def load(self, query: str) -> Sequence[Entry]:
        request = self.request()
        made_for = (
            self.context.reset_id,
            self.store.changes.fingerprint(),
            request.project,
            request.budget,
            request.task,
            self._resume,
            self._history,
            request.loadout.id,
        )
        if made_for != self._made_for:  # the store also changes whenever a turn is read
            self._pack, self._made_for = packs.build_pack(self.store, self.context.recall, request), made_for
        pack = self._pack
        self._choices = self.store.edits.of(self.project_id, Field.PACK_ITEM)
        fates = {_IN: pack.included, _NO_ROOM: pack.no_room, _WITHHELD: pack.withheld}
        return [Entry(i, fate) for fate, items in fates.items() for i in items if query.lower() in i.text.lower()]

    def key(self, item: Entry) -> str:
        return item.item.key

    def text_of(self, item: Entry) -> str:
        return item.item.text

    def label(self, item: Entry) -> Content:
        mark, style = _MARKS[item.fate]
        mark = "◆" if item.fate == _IN and self._choices.get(item.item.key) == packs.PINNED else mark
        text = look.line(item.item.text.removeprefix("- "), "" if item.fate == _IN else look.MUTED)
        return look.Row(look.plain(f"{mark} ", style), text)

    def describe(self, item: Entry) -> tuple[str, Sequence[Content]]:
        pack, why = self._pack, f"{item.item.why}; {packs.count_tokens(item.item.text)} tokens"
        facts = []
        if self._task_text:
            hint = "" if self._history else " (H adds past sessions)"
            facts.append(look.labelled("Task", self._task_text + hint))
        facts.append(look.labelled(item.fate, why, _MARKS[item.fate][1]))
        left_out = [] if item.fate == _IN else [look.quote(item.item.text)]
        return f"{pack.project} · {pack.tokens:,} of {pack.budget:,} tokens", [
            look.lines(facts),
            *left_out,
            pack_text(pack, item.item.text),
        ]

    def when_empty(self) -> Sequence[Content]:
        why = "This shows the text that an agent gets at the start of a session: the memories that you approved."
        return [
            look.heading("Nothing to export yet."),
            look.plain(why),
            look.keys(("1", "Inbox"), ("p", "switch project")),
        ]

    def action_set_task(self) -> None:
        def save(task: str) -> None:
            self._task_text = task.strip()
            self.reload()
            self.rows.go_to_top()

        self.edit("What will the agent work on?", self._task_text, save)

    def action_set_budget(self) -> None:
        def save(text: str) -> None:
            if (budget := whole_number(text)) < SMALLEST_BUDGET:
                raise MemtuiError(f"A budget is a number of tokens, {SMALLEST_BUDGET} at least.")
            self._budget = budget
            self.reload()

        self.edit("Budget in tokens", str(self._budget), save)

    def action_pick_loadout(self) -> None:
        def pick(loadout: Loadout) -> None:
            self._loadout_id, self._budget = loadout.id, loadout.budget or self.context.settings.pack.budget
            self.reload()

        every = [EVERYTHING, *self.store.loadouts.all()]
        self.ask(Choice("Loadout", every, lambda loadout: look.line(loadout.name or "No loadout: everything")), pick)

    def action_toggle_resume(self) -> None:
        self._resume = not self._resume
        self.context.done(
            "With where work stands, which you have not reviewed." if self._resume else "Without where work stands."
        )

    def action_toggle_history(self) -> None:
        if not self._task_text:
            raise MemtuiError("Past sessions are chosen by the task. Press t to set one.")
        self._history = not self._history
        self.context.done(
            "With quotes from past sessions, not reviewed." if self._history else "Without past sessions."
        )

    def action_choose(self, choice: str) -> None:
        if entry := self.rows.current:
            again = self._choices.get(entry.item.key) == choice
            packs.choose(self.store, self.project_id, entry.item.key, "" if again else choice)
            self.context.done(
                "It is included again whenever it fits."
                if again
                else f"Saved: {choice} in every export and session of this project."
            )
