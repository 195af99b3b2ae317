import random
import time

import pytest

from memtui.review import review
from memtui.sources.projects import project_at
from tests.support.traces import sql

DAY = 86400


def noisy_session(world, shop, days_ago, calls=300):
    log, chance = world.claude(shop, days_ago=days_ago), random.Random(days_ago)
    for number in range(calls):
        log.shell(f"cat day{days_ago}file{number}", " ".join(str(chance.random()) for _ in range(55)))
    return log


def with_output(world):
    return {
        row[0].split()[1].partition("file")[0]
        for row in sql(world.data / "memtui.db", "SELECT text FROM turns WHERE output != ''")
    }


def test_past_the_watermark_the_oldest_turns_go_cold_and_the_file_shrinks(world, shop):
    for days_ago, calls in ((300, 300), (200, 1400), (20, 100), (1, 100)):
        noisy_session(world, shop, days_ago, calls)
    world.run("sync")
    before = (world.data / "memtui.db").stat().st_size
    assert world.json("storage")["cold_turn_count"] == 0
    world.settings("[keeping]\nwatermark_mb = 3\n")
    world.run("sync")
    assert (world.data / "memtui.db").stat().st_size < 3e6 < before
    assert {"day1", "day20"} <= with_output(world) <= {"day1", "day20", "day200"}
    assert world.json("search", "day300file7", cwd=shop)[0]["text"] == "cat day300file7"
    storage = world.json("storage")
    assert sum(storage["layers"].values()) == storage["bytes"]
    assert storage["layers"]["cold_turns"] > 0


def test_recent_turns_stay_warm_however_low_the_watermark(world, shop):
    world.settings("[keeping]\nwatermark_mb = 1\n")
    noisy_session(world, shop, 2, 600)
    world.run("sync")
    assert world.json("storage")["bytes"] > 1e6
    assert "Nothing to compress" in world.attempt("storage", "compress").stderr


def test_evidence_is_untouched_and_cold_turns_stay_cold_when_their_log_is_read_again(world, shop, models):
    log = world.claude(shop, days_ago=100).user("Always use pnpm in this repo, never npm.").user("why is checkout slow")
    log.shell("make", "warm output").write(
        log.record(
            "assistant",
            [{"type": "tool_use", "id": "toolu_0123456789ab", "name": "Bash", "input": {"command": "sleep 9"}}],
        )
    )
    world.run("sync")
    (memory,) = world.memories()
    world.run("approve", memory["id"])
    assert world.json("storage", "cool", "--older-than", 30)["turns"] == 3

    log.user([{"type": "tool_result", "tool_use_id": "toolu_0123456789ab", "content": "late output"}])
    world.run("sync")
    sql(database := world.data / "memtui.db", "DELETE FROM bookmarks")
    world.run("sync")
    assert sql(database, "SELECT count(*) FROM turns WHERE output != ''") == [(0,)]
    assert sql(database, "SELECT text FROM turns JOIN turn_vectors ON turn_id = turns.id") == [
        ("Always use pnpm in this repo, never npm.",)
    ]
    assert world.memories("approved")[0]["evidence"] == memory["evidence"]
    assert world.json("search", "checkout", cwd=shop)[0]["text"] == "why is checkout slow"


@pytest.fixture
def days_ago(monkeypatch):
    now = time.time()
    return lambda days: monkeypatch.setattr(time, "time", lambda: now - days * DAY)


@pytest.fixture
def serve(store, shop, days_ago):
    """Two old memories, of which agents are given the first on these days."""
    days_ago(400)
    project = project_at(store, shop)
    for text in ("Use pnpm.", "Fax the invoices."):
        review.add(store, project.id, text)

    def on(*days):
        for day in days:
            days_ago(day)
            store.deliveries.record("codex", "", project.id, "prompt", {"memory:1": "asked"})
        days_ago(0)

    return on


def unused(world, shop):
    return [memory["text"] for memory in world.json("unused", cwd=shop)]


@pytest.mark.parametrize("days", [(), (5, 2), (80, 50, 10), (300, 200, 1)])
def test_nothing_is_called_unused_unless_agents_were_served_throughout(world, shop, serve, days):
    serve(*days)
    assert unused(world, shop) == []


def test_an_unused_memory_is_proposed_and_keeping_it_lasts_one_period_and_can_be_undone(world, shop, serve, days_ago):
    serve(100, 80, 50, 10)
    assert unused(world, shop) == ["Fax the invoices."]
    world.run("approve", 2)
    assert unused(world, shop) == []
    world.run("undo")
    assert unused(world, shop) == ["Fax the invoices."]
    world.run("approve", 2)
    serve(-10, -50, -80)
    days_ago(-85)
    assert unused(world, shop) == []
    days_ago(-95)
    assert unused(world, shop) == ["Fax the invoices."]


def test_a_cold_session_still_knows_which_test_failed_and_what_the_error_was(world, shop):
    log = world.claude(shop, days_ago=100).user("find out why the checkout tests are failing on main")
    log.shell("python app.py", "ModuleNotFoundError: No module named 'stripe'", failed=True)
    log.shell("pytest -q | tail -3", "2 failed, 9 passed")
    world.run("sync")
    world.run("storage", "cool", "--older-than", 30)
    log.agent("Two tests fail.")
    world.run("sync")
    assert "` failed" in world.run("export", "--resume", cwd=shop)
    assert sql(world.data / "memtui.db", "SELECT count(*) FROM mentions WHERE kind = 'error'") == [(1,)]
