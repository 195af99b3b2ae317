"""Takes the screenshots from the running app, on the demo's logs: python -m screenshots.make [COLUMNSxROWS FOLDER]

Needs the embedder and `rsvg-convert`.
"""

import asyncio
import subprocess
import sys
import time
from pathlib import Path

from memtui.cli.demo import demo_home
from memtui.config import Settings, UiSettings
from memtui.maintenance import backups
from memtui.sidecar.status import standing
from memtui.store import Store
from memtui.tui.app import MemtuiApp
from screenshots import tour

SIZE = tuple(map(int, sys.argv[1].split("x"))) if sys.argv[1:] else (110, 28)
FOLDER = Path(sys.argv[2]).resolve() if sys.argv[2:] else Path(__file__).resolve().parent
MEMTUI = [sys.executable, "-m", "memtui"]


async def take(store, project, name, keys, theme="dark"):
    while (now := standing(store, Settings(), scan=False)).backlog or not now.watching or now.doing:
        time.sleep(0.3)
    app = MemtuiApp(store, Settings(ui=UiSettings(theme)), project, watch=False)
    async with app.run_test(size=SIZE) as pilot:
        await tour.arrive(pilot, keys)
        svg = app.export_screenshot().replace("<svg ", '<svg xml:space="preserve" ', 1)
    subprocess.run(["rsvg-convert", "-o", FOLDER / f"{name}.png"], input=svg.encode(), check=True)


async def take_all(store, project):
    tour.settle_in(store)
    for name, keys in tour.FIRST_RUN.items():
        await take(store, project, name, keys)
    tour.live_in(store, project)
    subprocess.run([*MEMTUI, "export", "--format", "claude", "--keep-current"], check=True)
    backups.take_snapshot(store)
    for name, keys in tour.LATER.items():
        await take(store, project, name, keys)
    await take(store, project, "light", ["2"], "light")


with demo_home() as folder, tour.anywhere():
    for command in (["sync"], ["code", "index"], ["wiki", "index"]):
        subprocess.run([*MEMTUI, *command], check=True, stdout=subprocess.DEVNULL)
    with subprocess.Popen([*MEMTUI, "watch", "--until-stdin-closes"], stdin=subprocess.PIPE), Store() as opened:
        asyncio.run(take_all(opened, folder))
