import os
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from memtui.cli import app
from memtui.errors import MemtuiError
from memtui.store import migrations
from tests.support.traces import sql, write_over
from tests.support.world import wait_until


def reasons(world):
    return [snapshot["reason"] for snapshot in world.json("snapshots")]


def a_day_passes(world):
    for snapshot in world.json("snapshots"):
        os.utime(snapshot["path"], (time.time(), snapshot["at"] - 86401))


def damage(world, kind):
    path = world.data / "memtui.db"
    ((page,),) = sql(path, "SELECT rootpage FROM sqlite_master WHERE name = 'versions'")
    sql(path, "PRAGMA wal_checkpoint(TRUNCATE)")
    if kind == "cut short":
        os.truncate(path, 5000)
    else:
        write_over(path, 0 if kind == "header" else (page - 1) * 4096, b"damaged" * 500)


@pytest.fixture
def remembered(world, shop):
    world.run("add", "Use pnpm.", cwd=shop)


@pytest.fixture
def full_disk(monkeypatch):
    usage = shutil.disk_usage("/")._replace(free=10**6)
    return lambda: monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)


def test_sync_takes_one_snapshot_a_day_and_keeps_the_latest(world, remembered):
    world.settings("[keeping]\nsnapshots = 2\n")
    world.run("sync", "--logs-only")
    assert reasons(world) == []
    world.run("snapshots", "take")
    for _ in range(4):
        a_day_passes(world)
        world.run("sync")
        world.run("sync")
    assert reasons(world) == ["daily", "daily", "manual"]
    newest, before, _ = world.json("snapshots")
    assert newest["at"] - before["at"] > 86400


def test_the_sidecar_takes_the_daily_snapshot(world, remembered):
    with world.sidecar():
        wait_until(lambda: reasons(world) == ["daily"])


def test_a_snapshot_is_taken_before_a_migration(world):
    world.data.mkdir()
    with closing(sqlite3.connect(":memory:")) as empty:
        migrations.apply(str(world.data / "memtui.db"), migrations.pending(empty)[:3])
    world.run("list")
    (snapshot,) = world.json("snapshots")
    assert snapshot["reason"] == "upgrade"
    assert sql(snapshot["path"], "SELECT count(*) FROM _sqlite_migrations") == [(3,)]


def test_a_store_that_a_newer_memtui_upgraded_can_go_back_to_a_snapshot(world, remembered):
    name = world.run("snapshots", "take").strip()
    sql(world.data / "memtui.db", "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('memtui', 'm999')")
    world.run("restore", name, "--yes")
    assert len(world.memories("approved")) == 1


def test_a_snapshot_without_room_is_skipped_and_everyone_says_so(world, remembered, full_disk):
    full_disk()
    assert "No snapshot was taken. The disk lacks room" in world.attempt("sync").stderr
    assert "lacks room" in world.attempt("snapshots").stderr
    assert "lacks room" in world.attempt("doctor").stdout
    assert reasons(world) == []


@pytest.mark.parametrize("kind", ["header", "a page", "cut short"])
def test_a_damaged_store_is_found_kept_aside_and_replaced_under_those_who_have_it_open(world, store, remembered, kind):
    name = world.run("snapshots", "take").strip()
    damage(world, kind)
    assert f"memtui restore {name}" in world.error("show", 1)
    doctor = world.attempt("doctor")
    assert (doctor.exit_code, f"memtui restore {name}" in doctor.stdout) == (1, True)
    assert "is kept as" in world.attempt("restore", name, "--yes").stderr
    assert [version.text for version in store.memories.versions(1)] == ["Use pnpm."]
    (aside,) = (world.data / "damaged").glob("*.db")
    assert b"damaged" in aside.read_bytes() or aside.stat().st_size == 5000
    assert "kept aside" in world.run("doctor")
    assert str(aside) in world.attempt("forget", 1, "--yes").stderr


def test_a_damaged_store_never_takes_a_good_snapshots_place(world, remembered):
    world.settings("[keeping]\nsnapshots = 1\n")
    world.run("sync")
    a_day_passes(world)
    before = world.json("snapshots")
    damage(world, "a page")
    assert "is damaged" in world.attempt("sync").stderr
    assert world.json("snapshots") == before


def test_with_no_snapshot_a_damaged_store_can_be_started_again(world, remembered):
    damage(world, "header")
    assert "restore --empty" in world.error("list")
    world.run("restore", "--empty", "--yes")
    assert world.memories("approved") == []


@pytest.mark.parametrize("kind", ["header", "a page"])
def test_the_app_offers_the_snapshot_before_it_opens(world, remembered, kind, monkeypatch):
    path = world.data / "memtui.db"
    world.run("snapshots", "take")
    assert not app._is_damaged(path)
    damage(world, kind)
    monkeypatch.setattr("click.confirm", lambda *_, **__: False)
    with pytest.raises(MemtuiError, match="Nothing was changed"):
        app._offer_snapshot(path)
    assert app._is_damaged(path)
    monkeypatch.setattr("click.confirm", lambda *_, **__: True)
    app._offer_snapshot(path)
    assert len(world.memories("approved")) == 1
