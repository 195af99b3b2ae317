import io
import os
import shutil
import sqlite3
import stat
import subprocess
import sys
import threading
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.config import load_settings
from memtui.deliver.tools import Toolbox
from memtui.maintenance import backup_file
from memtui.recall.service import Recall
from memtui.review import review
from memtui.sources import discovery, ingest
from memtui.sources.projects import project_at
from memtui.store import Store, migrations
from tests.support.traces import sql
from tests.support.world import wait_until


def texts(world):
    return sorted(memory["text"] for memory in world.memories("approved"))


@pytest.fixture
def backup(world, shop):
    world.run("add", "Use pnpm.", cwd=shop)
    world.run("backup", path := world.root / "b" / "shop's backup")
    return path


@pytest.mark.parametrize("options", [[], ["--encrypt"]])
def test_a_backup_brings_back_memory_and_settings_after_the_folder_is_lost(world, shop, options):
    world.settings("[pack]\nbudget = 777\n")
    world.run("add", "Use pnpm.", cwd=shop)
    (world.data / "connections").mkdir()
    (world.data / "connections/claude-code.json").write_text("{}")
    result = world.attempt("backup", path := world.root / "backup", *options)
    assert ("memtui key export" in result.stderr) == bool(options) == path.read_bytes().startswith(b"age-encryption")
    shutil.rmtree(world.data)
    world.run("restore", path, "--yes")
    assert texts(world) == ["Use pnpm."]
    assert load_settings().pack.budget == 777
    assert not (world.data / "connections").exists()
    assert {stat.S_IMODE(each.stat().st_mode) for each in (path, world.data / "memtui.db")} == {0o600}
    assert sql(world.data / "memtui.db", "PRAGMA journal_mode") == [("wal",)]


def test_a_restore_can_be_taken_back_and_no_id_is_used_twice(world, shop, backup):
    later = world.json("add", "Use tabs.", cwd=shop)["id"]
    said = world.attempt("restore", backup, "--yes").stderr
    assert texts(world) == ["Use pnpm."]
    assert world.json("add", "Use spaces.", cwd=shop)["id"] > later
    world.run(*said.split("`")[1].split()[1:], "--yes")
    assert texts(world) == ["Use pnpm.", "Use tabs."]


def test_settings_that_a_restore_replaces_are_kept(world, shop):
    world.settings("# then\n")
    world.run("backup", world.root / "backup")
    world.settings("# now\n")
    world.run("restore", world.root / "backup", "--yes")
    assert [path.read_text() for path in sorted(world.data.glob("settings.*"))] == ["# then\n", "# now\n"]


def test_nothing_is_restored_unasked(world, shop, backup):
    world.run("add", "Use tabs.", cwd=shop)
    assert "--yes" in world.error("restore", backup)
    assert len(texts(world)) == 2


def test_only_a_backup_is_ever_overwritten(world, backup):
    world.run("backup", backup, "--encrypt")
    world.run("backup", backup)
    for contents in (b"my thesis", b"age-encryption.org/v1\nmy passwords", b"SQLite format 3\0mine"):
        (other := world.root / "other").write_bytes(contents)
        assert "would be lost" in world.error("backup", other)
        assert other.read_bytes() == contents
    assert "is a folder" in world.error("backup", world.home)
    assert "own folder" in world.error("backup", world.data / "memtui.db")
    assert "Cannot write" in world.error("backup", world.root / "other" / "below")


def test_a_backup_that_fails_leaves_the_earlier_one_whole(world, backup, monkeypatch):
    def fill_the_disk(_store, _settings, file, _profile):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    before = backup.read_bytes()
    monkeypatch.setattr(backup_file, "pack", fill_the_disk)
    assert "No space left" in world.error("backup", backup)
    assert [path.read_bytes() for path in backup.parent.iterdir()] == [before]


def test_damaged_foreign_and_newer_files_are_refused_and_change_nothing(world, shop, backup):
    world.run("backup", sealed := world.root / "sealed", "--encrypt")
    newer = shutil.copy(world.json("snapshots", "take")["path"], world.root / "newer")
    sql(newer, "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('memtui', 'm999_future')")
    sql(foreign := world.root / "foreign", "CREATE TABLE songs (name)")
    world.run("add", "Use tabs.", cwd=shop)
    good, database = backup.read_bytes(), newer.read_bytes()
    for contents, reason in [
        (good[: len(good) // 2], ("damaged", "not a memtui backup")),
        (sealed.read_bytes()[:-9], ("damaged",)),
        (database[:9000], ("damaged",)),
        (b"", ("not a memtui backup",)),
        (foreign.read_bytes(), ("not a memtui backup",)),
        (database, ("newer memtui",)),
    ]:
        (world.root / "bad").write_bytes(contents)
        said = world.error("restore", world.root / "bad", "--yes")
        assert any(words in said for words in reason), said
    assert "the store itself" in world.error("restore", world.data / "memtui.db", "--yes")
    assert "no file or snapshot" in world.error("restore", "nothing", "--yes")
    assert len(texts(world)) == 2
    assert len(world.json("snapshots")) == 1


@given(st.binary(min_size=1, max_size=3000), st.none() | st.binary(max_size=50), st.data())
def test_a_backup_with_any_byte_changed_gives_the_same_or_nothing(world, contents, settings, data):
    (source := world.root / "source").write_bytes(contents)
    backup_file.pack(source, settings, packed := io.BytesIO(), "work")
    changed = bytearray(packed.getvalue())
    change = data.draw(st.integers(0, 255))
    changed[data.draw(st.integers(0, len(changed) - 1))] ^= change
    (path := world.root / "packed").write_bytes(changed)
    found = backup_file.unpack(path, world.home)
    assert found or change
    assert found is None or (found.store.read_bytes(), found.settings) == (contents, settings)


def test_a_backup_from_an_older_memtui_is_upgraded(world):
    with closing(sqlite3.connect(":memory:")) as empty:
        migrations.apply(str(old := world.root / "old.db"), migrations.pending(empty)[:3])
    sql(old, "INSERT INTO projects (name, path) VALUES ('shop', '/shop')")
    sql(
        old,
        "INSERT INTO sessions (agent, native_id, project_id, cwd, branch, title, ended_at)"
        " VALUES ('codex', 'a', 1, '', '', '', 1)",
    )
    before = old.read_bytes()
    world.run("restore", old, "--yes")
    assert [session["id"] for session in world.json("sessions", "--all-projects")] == ["a"]
    assert (old.read_bytes(), world.json("snapshots")) == (before, [])


def test_a_backup_is_consistent_while_another_writes(world, shop, store):
    project, stop = project_at(store, shop), threading.Event()

    def write_pairs():
        with Store() as own:
            while not stop.wait(0.002):
                with own.transaction():
                    for text in ("One.", "Two."):
                        review.add(own, project.id, text)

    (writer := threading.Thread(target=write_pairs)).start()
    try:
        wait_until(lambda: store.memories.of(None))
        world.run("backup", world.root / "backup")
    finally:
        stop.set()
        writer.join()
    world.run("restore", world.root / "backup", "--yes")
    assert texts(world).count("One.") == texts(world).count("Two.") > 0


def test_an_open_tool_server_answers_from_what_was_restored(world, shop, backup):
    world.run("add", "Deploy on Tuesdays.", cwd=shop)
    with closing(Toolbox(shop, "codex", "mcp")) as tools:
        assert "Tuesdays" in str(tools.call("get_context", {}))
        world.run("restore", backup, "--yes")
        answer = str(tools.call("get_context", {}))
    assert "pnpm" in answer
    assert "Tuesdays" not in answer


def test_a_log_that_is_being_read_during_a_restore_loses_no_turn(world, shop, backup, store, monkeypatch):
    monkeypatch.setattr("memtui.sources.jsonl._PAGE_BYTES", 1)
    world.claude(shop).user("first").user("second").user("third")
    (log,) = discovery.all_logs(load_settings().watch, [])
    with store.unless_reset():
        for number, _ in enumerate(ingest.read_log(store, log)):
            if number == 0:
                world.run("restore", backup, "--yes")
    world.run("sync", "--logs-only")
    assert world.json("sessions", cwd=shop)[0]["human_turns"] == 3


def test_a_search_that_holds_vectors_in_memory_follows_a_restore(world, shop, models):
    gone = world.claude(shop).user("the invoice totals are rounded wrongly")
    world.run("sync")
    world.run("backup", world.root / "backup")
    world.run("forget", "--session", gone.id, "--yes")
    world.claude(shop).user("my cat sleeps on the keyboard")
    world.run("sync")
    with Store() as store:
        recall = Recall(store, models)
        assert len(recall.history("kitten", None, 1)) == 1
        world.run("restore", world.root / "backup", "--yes")
        assert [hit.turn.text for hit in recall.history("billing sums", None, 1)] == [
            "the invoice totals are rounded wrongly"
        ]


def test_a_running_sidecar_follows_a_restore(world, shop, models):
    def found(query):
        return [hit["text"] for hit in world.json("search", query, "--limit", 1, cwd=shop)]

    gone = world.claude(shop).user("the invoice totals are rounded wrongly")
    world.run("sync")
    world.run("backup", world.root / "backup")
    gone.path.unlink()
    shutil.rmtree(world.data)
    world.claude(shop).user("my cat sleeps on the keyboard")
    world.run("sync")
    with world.sidecar():
        assert found("kitten") == ["my cat sleeps on the keyboard"]
        world.run("restore", world.root / "backup", "--yes")
        assert found("billing sums") == ["the invoice totals are rounded wrongly"]
        wait_until(lambda: found("kitten") == ["my cat sleeps on the keyboard"])


def test_a_sidecar_whose_store_was_removed_ends(world):
    with world.sidecar() as sidecar:
        os.rename(world.data, world.root / "gone")
        assert sidecar.wait(60) == 1


def test_what_a_killed_backup_left_beside_its_target_goes_when_something_is_forgotten(world, shop):
    memory = world.json("add", "Use pnpm.", cwd=shop)["id"]
    dying = "import os; os.utime = lambda *_: os.kill(os.getpid(), 9); from memtui.__main__ import main; main()"
    subprocess.run([sys.executable, "-c", dying, "backup", world.root / "out/backup"], check=False)
    assert len(list((world.root / "out").iterdir())) == 1
    world.run("forget", memory, "--yes")
    assert list((world.root / "out").iterdir()) == []


def test_a_file_that_is_kept_current_follows_a_restore_at_once(world, shop):
    world.run("backup", backup := world.root / "backup")
    world.run("add", "Use pnpm.", cwd=shop)
    world.run("export", "--format", "claude", "--keep-current", cwd=shop)
    world.run("restore", backup, "--yes")
    assert "pnpm" not in (shop / "CLAUDE.md").read_text()
