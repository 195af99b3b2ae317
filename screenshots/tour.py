"""Every screen of the app, and the keys that lead to it. The screenshots and the snapshot tests both follow it."""

import asyncio
import re
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from memtui.deliver.connect import launch
from memtui.inference import catalog
from memtui.records import Origin, Status
from memtui.review import loadouts, review, skills
from memtui.sharing.teams import audience, membership
from memtui.sources.projects import project_at

ROOT = Path(__file__).resolve().parent.parent
DAY = 86400

# Before anything is approved.
FIRST_RUN = {
    "inbox": [],
    "conversation": ["enter", "enter"],
    "trigger": ["t"],
    "editing": ["e"],
    "help": ["?"],
}
# After `live_in`.
LATER = {
    "memories": ["2"],
    "filters": ["2", "f"],
    "topics": ["2", "f", *"topic", "enter"],
    "retired": ["2", "f", *"rejected", "enter"],
    "everything": ["2", "f", *"every", "enter", "o"],
    "versions": ["2", "/", *"npm", "enter", "V"],
    "agent-files": ["2", "]"],
    "skills": ["2", "]", "]"],
    "persona": ["2", "["],
    "sessions": ["3"],
    "export": ["3", "x"],
    "dossiers": ["3", "]"],
    "code": ["4", "/", *"toCents", "enter"],
    "wiki": ["4", "]", "G", "k"],
    "packs": ["5", "t", *"refund a customer", "enter"],
    "synced-files": ["5", "]"],
    "overview": ["6"],
    "agents": ["6", "]"],
    "loadouts": ["6", "]", "]"],
    "teams": ["6", "[", "["],
    "backups": ["6", "["],
    "search": ["ctrl+f", *"cents"],
    "commands": [":"],
    "projects": ["p"],
    "status": ["!"],
    "forget": ["2", "/", *"cents", "enter", "D"],
}


class Step(NamedTuple):
    keys: list[str]
    seconds: float
    caption: str
    origin: Origin | None = None  # move to the first proposal of this origin


ANIMATION = [
    Step([], 4, "What you keep telling your agents, beside your own words"),
    Step(["a"], 2.5, "One key approves it, for every agent"),
    Step([], 3.5, "Habits: what you ask for again and again, in any words", Origin.REPEATED),
    Step(["a"], 1.5, "Habits: what you ask for again and again, in any words"),
    Step([], 3.5, "Lessons: what your agents found out the hard way", Origin.LEARNED),
    Step(["2", "]", "j"], 3.5, "What your agents' files cost, and get wrong"),
    Step(["3"], 3, "Continue any session in another agent"),
    Step(["5"], 3.5, "Exactly what an agent gets"),
]


def shown_by_pages():
    """The names of the screenshots that the README and the docs show."""
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    return {name for page in pages for name in re.findall(r"screenshots/([\w-]+)\.png", page.read_text())}


def settle_in(store):
    for model in (catalog.EMBEDDER, catalog.JUDGE, catalog.WRITER):
        store.notes.set(f"declined {model.gguf}", "yes")
    for agent in ("claude-code", "codex", "cursor", "gemini-cli", "copilot-cli", "opencode"):
        store.notes.set(f"offered {agent}", "yes")
    store.notes.set("offered login", "yes")


def live_in(store, folder):
    """What two weeks of use would leave behind. The deliveries are made up, like the logs."""
    project = project_at(store, folder)
    waiting = sorted(store.memories.of(project.id, [Status.PENDING]), key=lambda memory: (-memory.times, memory.id))
    unwanted = [memory.id for memory in waiting if memory.text.startswith("Build with")]
    review.approve(store, [memory.id for memory in waiting if memory.id not in unwanted], keep_both=True)
    approved = store.memories.of(project.id, [Status.APPROVED])
    review.reject(store, unwanted)
    pnpm = next(memory for memory in approved if "never npm" in memory.text)
    review.edit(store, pnpm.id, text="Use pnpm 9 in this repo, never npm.")
    for skill in store.skills.of(project.id):
        skills.approve(store, skill.id)
    now = time.time()
    for days, agent in ((7, "claude-code"), (6, "codex"), (3, "codex"), (2, "claude-code"), (1, "claude-code")):
        given = [memory for memory in approved if memory.said_at < now - days * DAY or memory == pnpm]
        with mock.patch("time.time", return_value=now - days * DAY):
            reasons = {f"memory:{memory.id}": f"an approved {memory.kind}" for memory in given}
            store.deliveries.record(agent, str(days), project.id, "start", reasons)
    reviewer = loadouts.create(store, "strict", ["constraints", "conventions", "code"], 600)
    loadouts.set_priority(store, reviewer, [f"memory:{pnpm.id}"], 8)
    loadouts.bind(store, reviewer, [loadouts.role("reviewer")])
    subprocess.run(["git", "init", "-q", "--bare", remote := Path.home() / "team.git"], check=True)
    team = membership.create(store, "core", str(remote), "lead", "sample passphrase")
    audience.share(store, team, project.id, [f"memory:{pnpm.id}"], [])


@contextmanager
def anywhere():
    """What would show where this checkout lies shows a usual installation."""
    places = {"MEMTUI_HOME": "/home/you/.local/share/memtui", "MEMTUI_MODELS": "/home/you/.cache/memtui/models"}
    with (
        mock.patch.multiple(
            launch,
            program=lambda: ["/usr/local/bin/memtui"],
            environment=lambda: places,
            hook_arguments=lambda name: ["/usr/local/bin/memtui", "hook", name],
        ),
        mock.patch("shutil.which", return_value=None),
    ):
        yield


async def arrive(pilot, keys, *, keep_message=False):
    await pilot.app.tick()
    for key in keys:
        await pilot.press(key)
    for _ in range(2):  # a worker may start another
        await asyncio.gather(*(worker.wait() for worker in pilot.app.workers), return_exceptions=True)
        await pilot.pause()
    if not keep_message:
        pilot.app.context.tell("", False)
    await pilot.pause()
