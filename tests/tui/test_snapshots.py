"""Each screen, as text, at 80x24. After a change that is meant: pytest tests/tui/test_snapshots.py --snapshot-update"""

import os
import re
import time

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from memtui.cli.demo.samples import write_samples
from memtui.distill.proposals import filing
from memtui.maintenance import backups
from memtui.records import Kind, Memory, Origin, Role
from memtui.sources.projects import project_at
from screenshots import tour
from tests.support.screen import drawn, running_app

NOW = 1_772_366_400.0  # noon, 1 March 2026

# Filed without the model, whose last digits differ from one CPU to the next and could reorder a list.
SAID = [
    ("Always use pnpm, never npm.", Kind.CONVENTION, "always use pnpm"),
    ("Store money as integer cents, with `toCents`.", Kind.CONSTRAINT, "We always store money as integer cents"),
    ("Keep your answers short.", Kind.PREFERENCE, "keep your answers short"),
]


class Screen(SingleFileSnapshotExtension):
    _file_extension, _write_mode = "txt", WriteMode.TEXT


@pytest.fixture
def shop(world, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setenv("MEMTUI_HOME", str(world.home / "memtui"))  # so that no path shows the scratch folder
    monkeypatch.setattr(time, "time", lambda: NOW)
    time.tzset()
    folder = write_samples(world.home)
    for path in folder.rglob("*"):
        os.utime(path, (NOW - 3600, NOW - 3600))
    for command in (["sync"], ["code", "index"], ["wiki", "index"]):
        world.run(*command, cwd=folder)
    with tour.anywhere():
        yield folder
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize("name", [*tour.FIRST_RUN, *tour.LATER])
async def test_it_looks_as_it_did(world, shop, store, snapshot, name):
    project_id = project_at(store, shop).id
    turns = [turn for session in store.sessions.recent(project_id) for turn in store.turns.of(session.id, [Role.HUMAN])]
    for text, kind, quote in SAID:
        said = {turn.id: quote for turn in turns if quote in turn.text}
        filing.file(store, filing.Candidate(Memory(text, kind, project_id, Origin.SAID, 0), said))
    asked = {turn.id: turn.text for turn in turns if re.search("a (unit )?test", turn.text)}
    habit = Memory("Add a test with every change.", Kind.PREFERENCE, project_id, Origin.REPEATED, 0)
    filing.file(store, filing.Candidate(habit, asked))
    tour.settle_in(store)
    if name in tour.LATER:
        tour.live_in(store, shop)
        world.run("export", "--format", "claude", "--keep-current", cwd=shop)
        backups.take_snapshot(store)
        for hours, taken in enumerate(store.snapshots.all()):
            os.utime(taken.path, (NOW - 3600 * hours,) * 2)
    async with running_app(shop, size=(80, 24)) as pilot:
        await tour.arrive(pilot, (tour.FIRST_RUN | tour.LATER)[name])
        await drawn(pilot)
        await pilot.app.tick()  # a screen that has just opened gets its status line from the next tick
        screen = re.sub(r"\d\.\d MB", "#.# MB", await drawn(pilot))  # it depends on the version of SQLite
    assert "\n".join(map(str.rstrip, screen.split("\n"))) + "\n" == snapshot.use_extension(Screen)
