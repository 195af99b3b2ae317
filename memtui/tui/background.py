"""Work that must not hold up the keys."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from threading import Thread
from typing import Any, TypeVar

from textual.app import App

from memtui.errors import MemtuiError
from memtui.store import Store
from memtui.tui.app_context import AppContext
from memtui.tui.screens.dialog import Ask, ask

Result = TypeVar("Result")

_ERRANDS = "errands"


async def run_in_thread(work: Callable[[Store], Result], *, must_finish: bool = False) -> Result:
    """In a thread with a store of its own. Quitting waits for it only if it `must_finish`."""
    outcome: Future[Result] = Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                with Store() as store:
                    outcome.set_result(work(store))
            except Exception as error:
                outcome.set_exception(error)

    Thread(target=run, daemon=not must_finish).start()
    return await asyncio.wrap_future(outcome)


def run_errand(
    app: App[Any],
    context: AppContext,
    doing: str,
    act: Callable[[Store, str], Result],
    then: Callable[[Result], object],
) -> None:
    """A slow act of the user's. It gets a passphrase: none at first, and the user's if it turns out to need one."""

    def start(passphrase: str) -> None:
        if under_way := _under_way(app):  # a restore must not run into a sync
            raise MemtuiError(f"Still {under_way}. Try again when that is done.")
        context.tell(f"{doing}…", False)
        app.run_worker(attempt(passphrase), name=doing.lower(), group=_ERRANDS)

    async def attempt(passphrase: str) -> None:
        from memtui.home.keys import PassphraseNeededError, WrongPassphraseError  # `keyring` is slow to import

        with context.reporting():
            try:
                then(await run_in_thread(lambda store: act(store, passphrase), must_finish=True))
            except WrongPassphraseError:
                context.tell("", False)
                ask(app, context, Ask("Passphrase", hint="That one does not open your key.", hidden=True), start)
            except PassphraseNeededError as needed:
                context.tell("", False)
                if needed.is_new:
                    ask_new(f"{needed.reason}.")
                else:
                    ask(app, context, Ask("Passphrase", hint=f"{needed.reason}.", hidden=True), start)

    def ask_new(hint: str) -> None:
        from memtui.home.keys import SHORTEST_PASSPHRASE

        def confirm(first: str) -> None:
            if len(first) < SHORTEST_PASSPHRASE:
                raise MemtuiError(f"A passphrase needs {SHORTEST_PASSPHRASE} characters at least. Choose a longer one.")
            ask(app, context, Ask("Once more", hidden=True), partial(compare, first))

        ask(app, context, Ask("New passphrase", hint=hint, hidden=True), confirm)

    def compare(first: str, second: str) -> None:
        start(first) if first == second else ask_new("The two passphrases differ. Start again.")

    start("")


def _under_way(app: App[Any]) -> str:
    """What it is doing, or ""."""
    return next((each.name for each in app.workers if each.group == _ERRANDS and not each.is_finished), "")
