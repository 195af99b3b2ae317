"""Keys that arrive in one burst, as they do over SSH, act as if each had been typed after the last took effect."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from textual import events
from textual.app import App
from textual.message_pump import MessagePump
from textual.widgets import Input, TextArea

Result = TypeVar("Result")

SEARCHING = "searching"  # the group of workers whose result the next Enter waits for

_PATIENCE = 0.5  # seconds, for a widget that is removed before it answers


class OrderedKeysApp(App[Result]):
    """Textual hands a key to the focused widget at once but runs its binding later, by when `/a` has approved."""

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key) or event.is_forwarded or self._is_typed(event):
            await super().on_event(event)
            return
        await self._settle()
        if event.key == "enter":  # it acts on what a search is about to find
            await asyncio.gather(*(w.wait() for w in self.workers if w.group == SEARCHING), return_exceptions=True)
        with self.one_frame():
            if not (await self._check_bindings(event.key, priority=True) or await self._check_bindings(event.key)):
                self.explain_unused_key(event)
                await super().on_event(event)
            await self._settle()

    def explain_unused_key(self, event: events.Key) -> None:
        """Called for a key that no enabled binding takes."""

    @contextmanager
    def one_frame(self) -> Iterator[None]:
        """All that changes within it is drawn together."""
        with self.batch_update():
            yield
        for screen in self.screen_stack[-1:]:
            screen.check_idle()  # or it would draw only at its next message

    def _is_typed(self, event: events.Key) -> bool:
        is_field = isinstance(self.focused, Input) or (
            isinstance(self.focused, TextArea) and not self.focused.read_only
        )
        return is_field and event.is_printable

    async def _settle(self) -> None:
        """Wait until all from the focused widget up to its screen have handled what they were sent."""
        for node in (self.focused or self.screen).ancestors_with_self[:-1]:
            await _drained(node)


async def _drained(node: MessagePump) -> None:
    done = asyncio.Event()
    if node.call_later(done.set):
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), _PATIENCE)
