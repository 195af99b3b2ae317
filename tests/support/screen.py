"""Runs the real app without a terminal, and reads what it draws."""

import asyncio
from contextlib import asynccontextmanager

from textual import events

from memtui.config import load_settings
from memtui.store import Store
from memtui.tui.app import MemtuiApp


@asynccontextmanager
async def running_app(folder, size=(100, 30), on=None, **options):
    with Store() as store:
        app = MemtuiApp(store, load_settings(), folder, **{"watch": False, "warm_up": False} | options)
        async with app.run_test(size=size) as pilot:
            await pilot.pause()
            if on:
                await pilot.app.main.action_show(on)
                await pilot.pause()
            yield pilot


async def drawn(pilot):
    await pilot.pause()
    await asyncio.gather(*(worker.wait() for worker in pilot.app.workers), return_exceptions=True)
    await pilot.pause()
    return "\n".join(strip.text for strip in pilot.app.screen._compositor.render_strips())


def burst(pilot, *keys):
    """All at once, as a slow connection delivers them."""
    for key in keys:
        pilot.app.post_message(events.Key({"/": "slash", ":": "colon"}.get(key, key), key if len(key) == 1 else None))
