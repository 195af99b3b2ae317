"""Slow acts, run off the screen's thread."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from textual.app import App

from memtui.store import Store
from memtui.tui.desk import Desk
from memtui.tui.screens.dialog import Ask

Result = TypeVar("Result")


def run_errand(
    app: App[Any], desk: Desk, doing: str, act: Callable[[Store, str], Result], then: Callable[[Result], object]
) -> None:
    """`act` gets a store of its own and a passphrase: none at first, and the user's if it turns out to need one."""

    def work(passphrase: str) -> Result:
        with Store() as store:
            return act(store, passphrase)

    async def errand() -> None:
        from memtui.library.keys import PassphraseNeededError  # `keyring` is slow to import

        with desk.reporting():
            desk.tell(f"{doing}…", False)
            try:
                then(await asyncio.to_thread(work, ""))
            except PassphraseNeededError as needed:
                typed = await app.push_screen_wait(Ask(f"{needed.reason}. Passphrase", hidden=True))
                if typed and needed.is_new and typed != await app.push_screen_wait(Ask("Once more", hidden=True)):
                    desk.tell("The two passphrases differ, so nothing was done. Try again.", True)
                elif typed:
                    then(await asyncio.to_thread(work, typed))

    app.run_worker(errand())
