"""Takes the README's animation, and the screenshots that the pages show, from the real app on the demo's logs.

    python -m screenshots.make                       # into this folder
    python -m screenshots.make COLUMNSxROWS FOLDER   # every screen of the tour, to look them over

Needs the models, `rsvg-convert`, and for the best result the Fira Code font.
"""

import asyncio
import io
import subprocess
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path

from PIL import Image

from memtui.cli.demo import demo_home
from memtui.config import Settings
from memtui.maintenance import backups
from memtui.sidecar.status import standing
from memtui.store import Store
from memtui.tui.app import MemtuiApp
from memtui.tui.widgets.welcome import DEMO_NOTE
from screenshots import tour

SIZE = tuple(map(int, sys.argv[1].split("x"))) if sys.argv[1:] else (90, 28)
FOLDER = Path(sys.argv[2]).resolve() if sys.argv[2:] else Path(__file__).resolve().parent
WANTED = {*tour.FIRST_RUN, *tour.LATER} if sys.argv[1:] else tour.shown_by_pages()
MEMTUI = [sys.executable, "-m", "memtui"]


@asynccontextmanager
async def running_app(store, project):
    while (now := standing(store, Settings(), scan=False)).backlog or not now.watching or now.doing:
        time.sleep(0.3)
    async with MemtuiApp(store, Settings(), project, watch=False, warm_up=False).run_test(size=SIZE) as pilot:
        yield pilot


def picture(app, title="memtui"):
    svg = app.export_screenshot(title=title).replace("<svg ", '<svg xml:space="preserve" ', 1)
    png = subprocess.run(["rsvg-convert"], input=svg.encode(), capture_output=True, check=True).stdout
    return Image.open(io.BytesIO(png))


def moves_to(app, origin):
    if origin is None:
        return []
    origins = [getattr(item, "origin", None) for item in app.main.pane.rows.items]
    return ["g", *["j"] * origins.index(origin)]


async def take_screenshots(store, project, screens):
    for name, keys in screens.items():
        if name in WANTED:
            async with running_app(store, project) as pilot:
                await tour.arrive(pilot, keys)
                picture(pilot.app).save(FOLDER / f"{name}.png", optimize=True)


async def take_animation(store, project):
    frames = []
    async with running_app(store, project) as pilot:
        for step in tour.ANIMATION:
            await tour.arrive(pilot, step.keys + moves_to(pilot.app, step.origin), keep_message=step.keys == ["a"])
            frames.append(picture(pilot.app, step.caption))
    durations = [1000 * step.seconds for step in tour.ANIMATION]
    frames[0].save(FOLDER / "demo.gif", save_all=True, append_images=frames[1:], duration=durations, loop=0)


async def take_all(store, project):
    tour.settle_in(store)
    store.notes.set(DEMO_NOTE, "yes")
    await take_screenshots(store, project, tour.FIRST_RUN)
    await take_animation(store, project)
    tour.live_in(store, project)
    subprocess.run([*MEMTUI, "export", "--format", "claude", "--keep-current"], check=True)
    backups.take_snapshot(store)
    await take_screenshots(store, project, tour.LATER)


with demo_home() as folder, tour.anywhere():
    for command in (["sync"], ["code", "index"], ["wiki", "index"]):
        subprocess.run([*MEMTUI, *command], check=True, stdout=subprocess.DEVNULL)
    with subprocess.Popen([*MEMTUI, "watch", "--until-stdin-closes"], stdin=subprocess.PIPE), Store() as opened:
        asyncio.run(take_all(opened, folder))
