import os
import shutil
import sys
import threading
from contextlib import contextmanager

import pytest
import watchfiles

from memtui.config import WatchSettings
from memtui.sidecar import watcher
from tests.support.reading import add_lines, database, insert, write_json
from tests.support.world import wait_until


@pytest.fixture(autouse=True)
def _brisk(monkeypatch):
    monkeypatch.setattr(watcher, "_POLL_SECONDS", 0.1)
    monkeypatch.setattr(watcher, "_BLIND_RESCAN_SECONDS", 0.2)


@contextmanager
def watching():
    """Yields a function that waits until a log is reported as it now is."""
    reports, stop = [], threading.Event()
    thread = threading.Thread(target=watcher.follow_logs, args=(WatchSettings(), reports.append, stop))
    thread.start()

    def noticed(path):
        size = path.stat().st_size
        found = wait_until(lambda: any(log.path == path and log.size == size for logs in reports for log in logs))
        reports.clear()
        return found

    try:
        wait_until(lambda: reports)
        yield noticed
    finally:
        stop.set()
        thread.join()


def test_a_log_is_noticed_when_its_folders_appear_and_when_it_grows(world, shop, monkeypatch):
    monkeypatch.setattr(watcher, "_MOST_POLLED", 1)
    with watching() as noticed:
        first = world.claude(shop).user("first")
        assert noticed(first.path)
        assert noticed(world.claude(world.project("blog")).user("in a new folder").path)
        assert noticed(first.user("second").path)


def test_an_editors_first_chat_and_a_folder_made_anew_are_noticed(application_data):
    (workspace := application_data / "Code/User/workspaceStorage/9f").mkdir(parents=True)
    with watching() as noticed:
        assert noticed(write_json(workspace / "chatSessions/first.json", {}))
        assert noticed(write_json(workspace / "chatSessions/second.json", {}))
        shutil.rmtree(workspace / "chatSessions")
        assert noticed(write_json(workspace / "chatSessions/third.json", {}))
        assert noticed(write_json(workspace / "chatSessions/fourth.json", {}))


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS refuses such names")
def test_a_folder_named_in_no_encoding_does_not_end_the_watch(world):
    with watching() as noticed:
        for name in ("first", "second"):
            assert noticed(add_lines(world.home / os.fsdecode(b".claude/projects/caf\xe9") / f"{name}.jsonl", {}))


def test_a_write_that_reaches_only_the_write_ahead_log_is_noticed(world):
    path = world.home / ".hermes/state.db"
    with database(path, "CREATE TABLE messages (content)") as db, watching() as noticed:
        assert noticed(path)
        insert(db, "messages", content="hello")
        assert noticed(path)


def test_logs_are_still_noticed_where_the_system_has_no_watches_left(world, shop, monkeypatch):
    def refuse(*_, **__):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", refuse)
    world.claude(shop).user("first")
    with watching() as noticed:
        assert noticed(world.claude(shop).user("second").path)


def test_the_sidecar_reads_what_is_said_while_it_runs(world, shop):
    with world.sidecar():
        world.codex(shop).user("hello")
        (shop / ".aider.chat.history.md").write_text("# aider chat started at 2026-03-01 09:00:00\n#### hi  \n")
        wait_until(lambda: len(world.json("sessions", cwd=shop)) == 2)
    assert {session["agent"] for session in world.json("sessions", cwd=shop)} == {"codex", "aider"}
