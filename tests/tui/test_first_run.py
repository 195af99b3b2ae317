"""From an empty store to a connected agent and a login service, and what quitting says."""

import os
import pty
import subprocess
from dataclasses import replace

import pytest

from memtui.cli.demo import demo_home
from memtui.deliver.connect import login
from memtui.inference import catalog, runtime
from memtui.sidecar.status import Standing
from memtui.tui.pace import Pace
from memtui.tui.widgets.welcome import DEMO_NOTE
from tests.support.screen import drawn, running_app
from tests.support.world import MEMTUI

RULE = "From now on always use pnpm in this repo, never npm."
WORKING = Standing(True, True, False, "proposing", "", True, 0, {}, [], [], {})


@pytest.fixture
def service_manager(world, monkeypatch):
    """Stands in for systemctl and launchctl, and gives the file in which it records its calls."""
    (folder := world.root / "bin").mkdir()
    for name in ("systemctl", "launchctl"):
        (folder / name).write_text(f'#!/bin/sh\necho "$@" >> {folder}/calls\n')
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    return folder / "calls"


async def settled(pilot):
    for _ in range(2):  # the first look starts the audit of agents' files, and the second shows it
        await pilot.app.tick()
        screen = await drawn(pilot)
    return screen


async def test_the_first_run_leads_from_findings_to_connected_agents_and_a_login_service(
    world, shop, models, service_manager
):
    world.claude(shop, days_ago=3).user(RULE)
    world.codex(shop).user(f"Add the form. {RULE}")
    (shop / "src").mkdir()
    (shop / "src/cart.ts").touch()
    (shop / "AGENTS.md").write_text("- Prices are formatted in `src/gone.ts`.\n")
    world.run("sync")
    with world.sidecar():
        async with running_app(shop, size=(80, 24)) as pilot:
            screen = await settled(pilot)
            assert "You keep repeating 1 thing to your agents: 2 times in all" in screen
            assert "tokens a session" in screen
            assert "a approves" in screen
            await pilot.press("F")
            screen = await drawn(pilot)
            assert ("src/gone.ts" in screen, "You keep repeating" in screen) == (True, False)
            await pilot.press("1", "a")
            assert "to Claude Code and Codex?" in await drawn(pilot)
            await pilot.press("Y")
            assert "settings.json" in await drawn(pilot)
            await pilot.press("y")
            assert "Keep watching after you quit" in await settled(pilot)
            await pilot.press("Y")
            assert not login.is_on()
            await pilot.press("y", "1")
            assert "Found sessions" not in await settled(pilot)
    assert [agent["agent"] for agent in world.json("connect") if agent["connected"]] == ["claude", "codex"]
    assert login.is_on()
    assert "memtui" in service_manager.read_text()


async def test_started_outside_any_project_it_reports_on_the_files_of_the_latest_one(world, shop):
    world.claude(shop).user("hello")
    (shop / "CLAUDE.md").write_text("- Keep functions short.\n")
    world.run("sync")
    async with running_app(world.project("elsewhere"), size=(80, 24)) as pilot:
        assert "Agents' files in shop" in await settled(pilot)
        await pilot.press("F")
        assert "Keep functions short." in await drawn(pilot)


async def test_the_cursor_follows_the_best_proposal_until_the_user_moves_it(world, shop, models):
    world.claude(shop).user("Remember: the staging server is slow.")
    world.run("sync")
    async with running_app(shop) as pilot:
        await pilot.press("M", "N")
        for days_ago in range(3):
            world.claude(shop, days_ago=days_ago).user(f"Add form {days_ago}. {RULE}")
        world.run("sync")
        await settled(pilot)
        assert "pnpm" in pilot.app.main.pane.rows.current.text


async def test_the_demo_says_what_it_is_and_sets_up_no_login_service(world, store, shop, models, service_manager):
    world.claude(shop).user(RULE)
    world.run("sync")
    store.notes.set(DEMO_NOTE, "yes")
    with world.sidecar():
        async with running_app(shop) as pilot:
            assert "Demo: made-up sessions" in await settled(pilot)
            await pilot.press("a", "N")
            assert "not now" not in await settled(pilot)


def test_the_demo_has_a_habit_a_lesson_and_a_file_to_correct(world, models):
    with demo_home() as project:
        world.run("sync", cwd=project)
        proposals = world.json("list", cwd=project)
        summary = world.run("instructions", "--summary", cwd=project)
    by_origin = {origin: [m for m in proposals if m["origin"] == origin] for origin in ("repeated", "learned")}
    assert [memory["times"] for memory in by_origin["repeated"] if "tests" in memory["text"]] == [4]
    assert ["webhook" in memory["text"] for memory in by_origin["learned"]] == [True]
    assert "1 dead reference" in summary
    assert [doubt for memory in proposals for doubt in memory["doubts"] if "exist" in doubt] == []


async def test_someone_who_has_only_the_embedder_is_offered_the_judge(world, shop):
    catalog.EMBEDDER.path.parent.mkdir()
    catalog.EMBEDDER.path.write_bytes(b"GGUF")
    world.run("add", "Use pnpm.", cwd=shop)
    async with running_app(shop, size=(80, 24)) as pilot:
        assert f"better proposals ({catalog.JUDGE.size})" in await drawn(pilot)
        await pilot.press("N")
        assert "better proposals" not in await drawn(pilot)
        await pilot.press("M")
        assert "better proposals" in await drawn(pilot)


@pytest.mark.parametrize(
    ("build", "shown"),
    [
        (runtime.Build("Compiling", 40), "40% Compiling llama.cpp"),
        (runtime.Build(problem=f"It failed: [b]{'very ' * 20}badly. Run make again."), "Run make again."),
    ],
)
async def test_the_build_of_llama_cpp_shows_until_it_is_done(shop, build, shown):
    async with running_app(shop, size=(80, 24)) as pilot:
        welcome = pilot.app.main.welcome
        pilot.app.tick = pilot.pause  # or the real state would replace this one within a second
        await drawn(pilot)
        welcome.show(replace(WORKING, build=build), Pace())
        assert shown in await drawn(pilot)
        welcome.show(WORKING, Pace())
        assert shown not in await drawn(pilot)


def test_progress_never_runs_backwards_though_work_makes_more_work():
    pace, shares = Pace(), []
    for logs, propose, relate, embed in [
        (0, 0, 0, 0), (9, 0, 0, 0), (4, 300, 0, 900), (0, 800, 0, 2000), (0, 400, 0, 2000), (0, 390, 60, 2000),
        (0, 0, 0, 2000), (3, 0, 0, 1000), (0, 20, 0, 500), (0, 0, 0, 0),
    ]:  # fmt: skip
        pace.note(replace(WORKING, unread_logs=logs, tasks={"propose": propose, "relate": relate, "embed": embed}))
        shares.append(pace.share)
    assert shares == sorted(shares)
    assert (shares[0], shares[4], shares[-1]) == pytest.approx((0, 0.4, 1))


def said_on_quitting():
    """Opens the real app in a terminal, presses q, and returns what is left on the screen."""
    ours, theirs = pty.openpty()
    with subprocess.Popen(MEMTUI, stdin=theirs, stdout=theirs, stderr=theirs), open(ours, "r+b", 0) as terminal:
        os.close(theirs)
        output = b""
        while b"Inbox" not in output:
            output += terminal.read(4096)
        terminal.write(b"q")
        try:
            while chunk := terminal.read(4096):
                output += chunk
        except OSError:  # how Linux says that the other end has closed
            pass
    return output.rpartition(b"\x1b[?1049l")[2].decode()


def test_quitting_says_whether_watching_stops(world, service_manager):
    assert "Watching has stopped" in said_on_quitting()
    with world.sidecar():
        assert "keeps watching" in said_on_quitting()
    world.run("login", "--yes")
    assert "login service takes over" in said_on_quitting()
