"""What every pane is: a list, and a card for the row under the cursor."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, ClassVar, Generic

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.visual import VisualType
from textual.widget import Widget
from textual.widgets import Input

from memtui.store import Store
from memtui.text import one_line
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.background import run_in_thread
from memtui.tui.copying import copy
from memtui.tui.screens.dialog import Dialog, Result, ask
from memtui.tui.widgets.detail import Detail
from memtui.tui.widgets.editor import EditingBox, edit_outside
from memtui.tui.widgets.list_box import ListBox
from memtui.tui.widgets.rows import Item, Rows

if TYPE_CHECKING:
    from memtui.deliver.packs import PackRequest

SlowBlocks = Callable[[Store], Sequence[VisualType]]

_FEW_ROWS = 3
_REST_SECONDS = 0.15  # how long the cursor must stay on a row before its slow blocks are worked out


class Pane(Widget, Generic[Item]):
    """A subclass says what its items are and how they look, and binds keys to actions on `self.rows.current`."""

    ABOUT: ClassVar[str] = ""  # for the help
    CAN_MARK: ClassVar[bool] = False  # its actions take `self.rows.chosen`
    ONE_PROJECT: ClassVar[bool] = False  # while all projects are chosen, it shows that of the current folder
    WITHOUT_A_ROW: ClassVar[tuple[str, ...]] = ()  # the actions that make sense in an empty list
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "search", tooltip="search this list"),
        Binding("escape", "clear", "clear search and marks", show=False),
        Binding("enter", "open", "open", show=False),
        Binding("y", "copy", "copy", show=False),
        Binding("space", "mark", "mark, to act on several", show=False),
        Binding("asterisk", "mark_all", "mark all, or none", show=False),
        Binding("down,ctrl+n", "move(1)", show=False),  # also while typing a search
        Binding("up", "move(-1)", show=False),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context, self.store = context, context.store
        self.title = ""
        self.rows: Rows[Item] = Rows(self.key, self.label)
        self.rows.can_mark = self.CAN_MARK
        self._box = ListBox(classes="list box -active")
        self._search = Input(placeholder="Search", select_on_focus=False)
        self._detail = Detail(classes="card box")
        self._editing = EditingBox(classes="editing")
        self._shown: Hashable = None
        self._detail_title = ""
        self._slow_blocks: Sequence[VisualType] = ()  # of the row on show
        self._loaded_for = context.project
        self._offered: list[bool | None] = []

    def load(self, query: str) -> Sequence[Item]:
        """The items, in order; with a `query`, those that match it. Runs whenever the store changes."""
        raise NotImplementedError

    def key(self, item: Item) -> Hashable:
        """An id that stays the same when the item changes."""
        raise NotImplementedError

    def label(self, item: Item) -> Content:
        raise NotImplementedError

    def describe(self, item: Item) -> tuple[str, Sequence[VisualType]]:
        """The card's title and blocks."""
        raise NotImplementedError

    def describe_slowly(self, item: Item) -> SlowBlocks | None:
        """More blocks for the end of the card, if they take too long to work out between two keys."""
        return None

    def when_empty(self) -> Sequence[VisualType]:
        """What to show in place of an empty list: how to fill it."""
        raise NotImplementedError

    def when_unmatched(self) -> str:
        return "Nothing matches."

    def project_of(self, item: Item) -> int | None:
        """The item's project, which actions use while all projects are shown."""
        return None

    def text_of(self, item: Item) -> str:
        """What `y` copies."""
        return "\n\n".join(block.plain for block in self.describe(item)[1] if isinstance(block, Content))

    def refusal(self, action: str, item: Item) -> str:
        """Why the action is not offered for this item, or "" if it is."""
        return ""

    def filter_name(self) -> str:
        """What the list is narrowed to just now, for its title."""
        return ""

    def request(self) -> "PackRequest":
        """What `x` exports."""
        from memtui.deliver.packs import PackRequest

        return PackRequest(self.store.projects.get(self.project_id), self.context.settings.pack.budget)

    def ask(self, dialog: Dialog[Result], then: Callable[[Result], object]) -> None:
        ask(self.app, self.context, dialog, then)

    def counter(self) -> str:
        marked = f"{self.rows.marks:,} marked · " if self.rows.marks else ""
        return f"{marked}{self.rows.cursor + 1:,} of {len(self.rows.items):,}" if self.rows.items else ""

    def action_open(self) -> None:
        self._detail.focus()

    def compose(self) -> ComposeResult:
        with self._box:
            yield self._search
            yield self.rows
        yield self._detail
        yield self._editing

    @property
    def project_id(self) -> int:
        """The one project that adding and exporting apply to."""
        item = self.rows.current
        return self.context.project_id or (item is not None and self.project_of(item)) or self.context.folder.id

    def reload(self) -> None:
        """Runs whenever the pane is shown, and whenever the store changes while it is."""
        self.rows.show(self.load(self._search.value.strip()))
        if self._loaded_for != self.context.project:
            self._loaded_for = self.context.project
            self.rows.clear_marks()
            self.rows.go_to_top()
        if not self._search.display:  # the list keeps its height while a search is typed
            self.set_class(not self.rows.items, "-empty")
            self.set_class(len(self.rows.items) <= _FEW_ROWS, "-short")
        self._describe()

    def take_focus(self) -> None:
        self.screen.set_focus(self._editing.editor if self._editing.display else self.rows, scroll_visible=False)

    def project_tag(self, project_id: int) -> Content:
        """The project's name for a row, while all projects are shown."""
        named = [] if self.context.project else self.store.projects.many([project_id])  # it may be forgotten
        return look.plain("".join(f"{one_line(project.name, 12)} " for project in named), look.MUTED)

    def go_to(self, key: Hashable) -> None:
        self.search_for("")
        self.rows.go_to(key)

    def search_for(self, query: str) -> None:
        """The cursor stays on its item if that is still listed."""
        with self._search.prevent(Input.Changed):
            self._search.value, self._search.display = query, bool(query)
        self.reload()

    def edit(
        self,
        title: str,
        text: str,
        save: Callable[[str], object],
        *,
        outside: bool = False,
        beside: Sequence[VisualType] = (),
    ) -> None:
        """Turn the card into an editor, with `beside` in view below it.

        With `outside`, use $EDITOR first. Text from there that cannot be saved lands in this editor.
        """
        if outside:
            text = edit_outside(self.app, text)
            with self.context.reporting():
                save(text)
                return
        self._detail.display = False
        self._editing.begin(title, text, save, beside, is_saved=not outside)
        self._box.disabled = True  # a click there would leave the text behind

    def saving(self, act: Callable[[str], object]) -> Callable[[str], None]:
        def save(text: str) -> None:
            act(text)
            self.context.done("Saved.")

        return save

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """False hides an action everywhere. None disables it, but it is still listed in the help."""
        if self._editing.display:
            return False
        return None if self.why_disabled(action) else True

    def why_disabled(self, action: str) -> str:
        if action in ("search", "clear", *self.WITHOUT_A_ROW):
            return ""
        if action in ("mark", "mark_all") and not self.CAN_MARK:
            return "Rows cannot be marked in this list."
        item = self.rows.current
        return "That key needs a row, and this list is empty." if item is None else self.refusal(action, item)

    @property
    def has_something_to_clear(self) -> bool:
        """Whether `action_clear` would change anything. If not, a subclass may use the key to go further back."""
        return self._detail.has_focus or self._search.display or bool(self.rows.marks)

    def action_mark(self) -> None:
        self.rows.toggle_mark()

    def action_mark_all(self) -> None:
        self.rows.toggle_all_marks()
        self._describe()

    def action_move(self, by: int) -> None:
        self.rows.action_move(by)

    def action_copy(self) -> None:
        if chosen := self.rows.chosen:
            text = "\n".join(map(self.text_of, chosen))
            self.context.tell(f"{copy(self.app, text)} “{one_line(text, 40)}”", False)

    def action_search(self) -> None:
        self._search.display = True
        self.remove_class("-empty", "-short")
        self.screen.set_focus(self._search)

    def action_clear(self) -> None:
        """One step back: out of the card, or else out of the search and the marks."""
        if not self._detail.has_focus:
            self.rows.clear_marks()
            self.search_for("")
        self.take_focus()

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        with self.context.reporting():
            self.reload()
        if event.value:
            self.rows.go_to_top()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self._search.display = bool(event.value)
        self.take_focus()

    def on_descendant_focus(self) -> None:
        """Not `:focus-within`, for which Textual would restyle both panes at each change of tab."""
        is_in_list = self.screen.focused in (self.rows, self._search)
        self._box.set_class(is_in_list, "-active")
        self.set_class(not is_in_list, "-reading")

    def on_rows_moved(self) -> None:
        with self.context.reporting():
            self._describe()

    async def on_rows_opened(self) -> None:
        await self.run_action("open")

    def on_editor_closed(self) -> None:
        self._editing.display = False
        self._detail.display, self._box.disabled = True, False
        self.take_focus()

    def _offer_keys(self) -> None:
        actions = (binding.action.partition("(")[0] for _, binding in self._bindings if binding.show)
        if (offered := [self.check_action(action, ()) for action in actions]) != self._offered:
            self._offered = offered
            self.refresh_bindings()

    def _repeats_the_row(self, blocks: Sequence[VisualType]) -> bool:
        """Below its list, a card has no lines to spare for a text that stands just above it."""
        if self.app.size.width >= look.WIDE or len(blocks) < 2 or not isinstance(blocks[0], Content):
            return False
        return self.rows.shows_whole(blocks[0].plain)

    def _describe(self) -> None:
        item = self.rows.current
        folder = self.context.folder.name if self.ONE_PROJECT and self.context.project is None else ""
        self._box.show_title(self.title, self.filter_name() or folder)
        self._box.show_counter(self.counter())
        self._offer_keys()
        blocks: Sequence[VisualType]
        if item is not None:
            title, blocks = self.describe(item)
            if self._repeats_the_row(blocks):
                blocks = blocks[1:]
        elif self._search.value.strip():
            title, blocks = "", [look.plain(self.when_unmatched()), look.keys(("esc", "clears the search"))]
        else:
            title, blocks = "", self.when_empty()
        if title != self._detail_title:  # setting it repaints the whole card
            self._detail.border_title, self._detail_title = look.line(title), title
        key = None if item is None else self.key(item)
        slow = None if item is None else self.describe_slowly(item)
        if key != self._shown or slow is None:
            self._slow_blocks = ()
        self._detail.show([*blocks, *self._slow_blocks])
        if key != self._shown:
            self._shown = key
            self._detail.scroll_to(y=0, animate=False)
        self.workers.cancel_group(self, "card")
        if slow:
            self._finish_card(blocks, slow)

    @work(group="card")
    async def _finish_card(self, blocks: Sequence[VisualType], slow: SlowBlocks) -> None:
        await asyncio.sleep(_REST_SECONDS)
        with self.context.reporting():
            self._slow_blocks = await run_in_thread(slow)
            self._detail.show([*blocks, *self._slow_blocks])
