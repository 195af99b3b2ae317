import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from memtui.store import Store, explain, migrations
from tests.support.world import MEMTUI, wait_until


def upgrade_from_the_future(world):
    with closing(sqlite3.connect(world.data / "memtui.db", timeout=30)) as db, db:
        db.execute("INSERT INTO _sqlite_migrations (migration_set, name, applied_at) VALUES ('memtui', 'm999_x', '')")


@pytest.mark.parametrize(
    ("loss", "word"),
    [
        (lambda path: path.write_bytes(b""), "emptied"),
        (lambda path: path.write_bytes(b"\n"), "emptied"),
        (os.remove, "missing"),
    ],
)
def test_a_lost_store_is_named_and_its_snapshot_offered(world, shop, loss, word):
    world.run("add", "Use pnpm.", cwd=shop)
    snapshot = world.run("snapshots", "take").strip()
    loss(world.data / "memtui.db")
    for said in (world.error("list"), world.attempt("doctor").stdout):
        assert word in said
        assert f"memtui restore {snapshot}" in said
    world.run("restore", snapshot, "--yes")
    assert len(world.memories("approved")) == 1


def test_an_emptied_store_without_snapshots_is_named_and_can_be_started_again(world, shop):
    world.run("add", "Use pnpm.", cwd=shop)
    (world.data / "memtui.db").write_bytes(b"")
    assert "restore --empty" in world.error("list")
    world.run("restore", "--empty", "--yes")
    assert world.memories("approved") == []


def test_an_open_store_writes_nothing_once_a_newer_memtui_has_upgraded_it(world, store):
    upgrade_from_the_future(world)
    with pytest.raises(migrations.NewerStoreError):
        store.notes.set("outside", "a transaction")
    with pytest.raises(migrations.NewerStoreError), store.transaction():
        store.notes.set("inside", "a transaction")
    assert not world.stored("a transaction")


def test_an_old_sidecar_ends_when_the_store_is_upgraded(world):
    with world.sidecar() as sidecar:
        upgrade_from_the_future(world)
        assert wait_until(sidecar.poll) == 1


def test_migrations_run_in_the_order_of_their_numbers():
    assert sorted(["m100_a", "m20_b", "m20_a", "m03_z"], key=migrations.order) == ["m03_z", "m20_a", "m20_b", "m100_a"]


def test_an_old_sqlite_is_named_with_the_version_that_is_needed(world, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "SQLite 3.35 or later" in world.error("list")
    assert not (world.data / "memtui.db").exists()


def test_any_error_on_a_full_disk_is_called_a_full_disk(monkeypatch):
    Store().close()
    usage = shutil.disk_usage(".")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=0))
    assert "Free some space" in explain(sqlite3.OperationalError("disk I/O error"))


def test_a_folder_whose_name_is_not_utf_8_is_refused_in_a_sentence(world):
    folder = world.home / os.fsdecode(b"caf\xe9")
    try:
        folder.mkdir()
    except OSError:
        pytest.skip("this file system takes only UTF-8")
    done = subprocess.run([*MEMTUI, "add", "Use pnpm."], cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "Rename that folder" in done.stderr
