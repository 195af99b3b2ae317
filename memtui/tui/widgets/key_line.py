"""The bottom line: the main keys that work just now."""

from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from memtui.tui import look
from memtui.tui.widgets.editor import Editor

_FIRST = ("approve", "accept", "reject", "decline", "archive")
_LAST = ("edit", "undo", "search", "export", "commands", "help")  # in this order on every tab, after the tab's own


class KeyLine(Static):
    _state: object = None

    def on_mount(self) -> None:
        self.auto_links = False
        self.screen.bindings_updated_signal.subscribe(self, self._show)

    def on_resize(self) -> None:
        self._show(self.screen)

    def _show(self, screen: Screen[object]) -> None:
        is_editing = isinstance(screen.focused, Editor)  # the other keys only type then
        shown = {
            active.binding.description: active.binding
            for active in screen.active_bindings.values()
            if active.binding.show and active.enabled and (active.node is screen.focused or not is_editing)
        }
        order = sorted(shown, key=_place)
        if (state := ([shown[act] for act in order], self.app.size.width)) == self._state:
            return  # a change of tab asks several times
        self._state = state
        keys = [
            look.clickable(
                look.keys((self.app.get_key_display(shown[act]), act)), f"app.simulate_key({shown[act].key!r})"
            )
            for act in order
        ]
        while len(keys) > 2 and sum(key.cell_length + 2 for key in keys) > self.app.size.width:
            del keys[-2]  # the last is help, which lists the others
        self.update(Content("  ").join(keys), layout=False)


def _place(act: str) -> int:
    order = (*_FIRST, "", *_LAST)
    return order.index(act if act in order else "")
