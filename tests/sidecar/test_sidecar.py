import os
import stat
import subprocess
import sys

from memtui.core import client, locations
from memtui.records import Job
from memtui.sidecar import jobs
from tests.support.world import MEMTUI, wait_until

RULE = "From now on always use pnpm in this repo, never npm."


def test_a_line_in_a_folder_that_appears_later_reaches_the_inbox_unless_paused(world, shop, models):
    with world.sidecar():
        world.codex(shop).user(RULE)
        wait_until(world.memories)
        world.run("pause")
        wait_until(lambda: not world.json("status")["doing"])
        world.claude(shop).user("hello")
        wait_until(lambda: world.json("status")["unread_logs"])
        assert len(world.json("sessions", cwd=shop)) == 1
        world.run("unpause")
        wait_until(lambda: len(world.json("sessions", cwd=shop)) == 2)


def test_there_is_one_sidecar_with_a_private_socket_even_in_a_deep_folder(world, monkeypatch):
    monkeypatch.setenv("MEMTUI_HOME", str(world.data / ("deep" * 30)))
    with world.sidecar():
        assert stat.S_IMODE(os.stat(locations.sidecar_socket()).st_mode) == 0o600
        second = subprocess.run([*MEMTUI, "watch"], capture_output=True, text=True)
        assert "already running" in second.stderr
        assert client.ask("no such request") is None
        assert client.ask("status")
    assert not os.path.exists(locations.sidecar_socket())


def test_an_apps_sidecar_ends_when_the_app_is_killed(world):
    world.run("status")
    code = "from memtui.sidecar.child import ChildSidecar; child = ChildSidecar(); child.start(); input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE) as app:
        wait_until(lambda: world.json("status")["watching"])
        app.kill()
    wait_until(lambda: not world.json("status")["running"])
    assert not world.json("status")["watching"]


def test_a_retired_rule_leaves_a_file_that_is_kept_current(world, shop):
    rule = world.json("add", "Use pnpm.", cwd=shop)["id"]
    (shop / "AGENTS.md").write_text("# Mine\n")
    world.run("export", "--format", "agents", "--keep-current", cwd=shop)
    with world.sidecar():
        world.run("archive", rule)
        wait_until(lambda: "pnpm" not in (shop / "AGENTS.md").read_text())
    assert (shop / "AGENTS.md").read_text().startswith("# Mine\n")


def test_work_waits_for_the_model_and_then_takes_the_newest_first(world, shop, store, request):
    world.claude(shop, days_ago=30).user("Never push directly to the main branch.")
    world.claude(shop, days_ago=1).user(RULE)
    assert "models pull" in world.attempt("sync").stderr
    assert world.json("status")["tasks"]["propose"] == 2
    jobs.work_once(store, request.getfixturevalue("models"), [Job.PROPOSE])
    assert ["pnpm" in memory["text"] for memory in world.memories()] == [True]
    world.run("sync")
    assert len(world.memories()) == 2
