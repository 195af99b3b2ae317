"""Takes the screenshots from the running app, on the demo's logs. Needs the embedder and `rsvg-convert`."""

import asyncio
import subprocess
import sys
from pathlib import Path

from memtui.cli.demo import demo_home
from memtui.config import Settings
from memtui.inference import catalog
from memtui.sidecar.status import standing
from memtui.store import Store
from memtui.tui.app import MemtuiApp

HERE = Path(__file__).resolve().parent
SIZE = tuple(map(int, sys.argv[1].split("x"))) if sys.argv[1:] else (110, 28)
FOLDER = Path(sys.argv[2]).resolve() if sys.argv[2:] else HERE

# Each picture, and the keys that lead to it from the one before.
TOUR = {
    "inbox": [],
    "conversation": ["enter", "enter"],
    "trigger": ["escape", "t"],
    "memories": ["escape", *["a"] * 10, "2"],
    "scenarios": ["]"],
    "dossiers": ["]"],
    "agent-files": ["]"],
    "sessions": ["3"],
    "export": ["x"],
    "skills": ["escape", "4"],
    "persona": ["5", "G"],
    "code": ["6", "/", *"toCents", "enter"],
    "wiki": ["7"],
    "packs": ["8", "t", *"refund a customer", "enter"],
    "help": ["1", "?"],
}


async def tour(project):
    with Store() as store:
        store.notes.set(f"declined {catalog.WRITER.gguf}", "yes")
        app = MemtuiApp(store, Settings(), project)
        async with app.run_test(size=SIZE) as pilot:
            for name, keys in TOUR.items():
                await pilot.press(*keys)
                while (now := standing(store, Settings(), scan=False)).backlog or not now.watching or now.doing:
                    await pilot.pause(0.3)
                await app.workers.wait_for_complete()
                await app.tick()
                app.desk.tell("", False)
                await pilot.pause(0.3)
                svg = app.export_screenshot().replace("<svg ", '<svg xml:space="preserve" ', 1)
                subprocess.run(["rsvg-convert", "-o", FOLDER / f"{name}.png"], input=svg.encode(), check=True)


with demo_home() as folder:
    subprocess.run([sys.executable, "-m", "memtui", "sync"], check=True)
    asyncio.run(tour(folder))
