"""Work that must not hold up the keys."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

from memtui.store import Store

Result = TypeVar("Result")


async def off_screen(work: Callable[[Store], Result]) -> Result:
    """In a thread with a store of its own. Quitting does not wait for it, as it would for `asyncio.to_thread`."""
    outcome: Future[Result] = Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                with Store() as store:
                    outcome.set_result(work(store))
            except Exception as error:
                outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)
