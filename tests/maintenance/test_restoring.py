import sqlite3
from contextlib import closing

import pytest

from memtui.maintenance import restoring, retraction


@pytest.fixture
def backup(world, shop):
    """Taken before the rule on yarn, which a kept export holds."""
    world.run("add", "Use pnpm.", cwd=shop)
    world.run("backup", path := world.root / "backup")
    world.run("add", "Avoid yarn.", cwd=shop)
    world.run("export", "--format", "agents", "--keep-current", cwd=shop)
    assert "yarn" in (shop / "AGENTS.md").read_text()
    return path


def test_a_restore_from_the_app_or_the_command_line_rewrites_kept_exports(shop, backup):
    restoring.restore(backup)
    assert "yarn" not in (shop / "AGENTS.md").read_text()


def test_sync_finishes_a_restore_that_was_killed(world, shop, backup, monkeypatch):
    def die(_):
        raise SystemExit(9)

    with monkeypatch.context() as killed:
        killed.setattr(retraction, "rewrite", die)
        world.error("restore", backup, "--yes")
    assert "yarn" in (shop / "AGENTS.md").read_text()
    world.run("sync")
    assert "yarn" not in (shop / "AGENTS.md").read_text()


@pytest.fixture
def forgotten(world, shop):
    """A backup from before a session that was then forgotten."""
    world.run("backup", path := world.root / "backup")
    log = world.claude(shop).user("the Zanzibarco merger")
    world.run("sync", "--logs-only")
    world.run("snapshots", "take")
    world.run("forget", "--session", log.id, "--yes")
    return path


def test_one_unreadable_table_does_not_lose_the_list_of_what_was_forgotten(world, forgotten):
    with closing(sqlite3.connect(world.data / "memtui.db")) as db:
        db.execute("DROP TABLE copies")
    for snapshot in (world.data / "snapshots").iterdir():
        snapshot.unlink()
    said = world.attempt("restore", forgotten, "--yes").stderr
    assert "could not give the list of exports and backups." in said
    world.run("sync", "--logs-only")
    assert world.json("sessions", "--all-projects") == []


def test_over_a_ruined_store_the_latest_snapshot_says_what_was_forgotten(world, forgotten):
    (world.data / "memtui.db").write_bytes(b"ruined" * 5000)
    assert "what was forgotten" in world.attempt("restore", forgotten, "--yes").stderr
    world.run("sync", "--logs-only")
    assert world.json("sessions", "--all-projects") == []
