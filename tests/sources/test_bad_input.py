import json
import os
import sqlite3
import subprocess
from pathlib import Path

import pytest

from memtui.config import WatchSettings
from memtui.sources import discovery, documents, ingest, jsonl
from memtui.store import explain
from tests.support.reading import Reading, write_json
from tests.support.world import MEMTUI


def read_all(store):
    for log in ingest.unread(store, discovery.all_logs(WatchSettings())):
        list(ingest.read_log(store, log))


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b"not json", "is not JSON"),
        (b"[1, 2]", "is not a JSON object"),
        (b"\0" * 100, "is not JSON"),
        (b'{"a":' * 100_000 + b"1" + b"}" * 100_000, "is nested too deeply"),
    ],
    ids=["words", "list", "zeros", "deep"],
)
def test_a_bad_line_is_counted_and_stops_nothing(world, shop, line, reason):
    world.claude(shop).user("before").append(line + b"\n").user("after")
    assert Reading(world).typed == ["before", "after"]
    (problem,) = world.json("status")["problems"]
    assert problem["bad_lines"] == 1
    assert problem["problem"].endswith(reason)


def test_a_50_mb_line_is_set_aside(world, shop):
    world.claude(shop).user("x" * 50_000_000).user("after")
    read = Reading(world)
    assert (read.typed, read.problems) == (["after"], ["the line at byte 0 is longer than 32 MB"])


def test_a_document_over_the_limit_is_set_aside_unread(world):
    path = write_json(world.home / ".cline/data/sessions/a/a.messages.json", {})
    os.truncate(path, documents.LARGEST + 1)
    assert "over 128 MB" in Reading(world).problems[0]


def test_broken_characters_are_replaced_and_the_turn_kept(world, shop):
    log = world.claude(shop).user("half \ud83d an emoji\0 \x1b[31mred").user("line\u2028separator")
    log.append(json.dumps(log.record("user", "cafX")).encode().replace(b"cafX", b"caf\xe9") + b"\n")
    assert Reading(world).typed == ["half ? an emoji red", "line\u2028separator", "caf\ufffd"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\n\n"])
def test_a_log_that_an_editor_saved_reads_like_the_clean_one(world, shop, encoding, line_end):
    log = world.claude(shop).user("naïve 数据库").agent("Yes.")
    log.path.write_bytes(log.path.read_text().rstrip().replace("\n", line_end).encode(encoding))
    read = Reading(world)
    assert (read.said, read.problems) == ([("human", "naïve 数据库"), ("agent", "Yes.")], [])


def test_a_log_cut_at_any_byte_is_whole_once_the_rest_comes(world, shop, store):
    log = world.codex(shop).user("naïve").shell("ls", code=1)
    whole = log.path.read_bytes()
    for end in [*range(0, len(whole), 23), len(whole)]:
        log.path.write_bytes(whole[:end])
        read_all(store)
    read = Reading(world)
    assert (read.typed, read.calls, read.problems) == (["naïve"], [("shell", "ls", True)], [])


def test_a_truncated_replaced_or_deleted_log_loses_and_doubles_nothing(world, shop):
    log = world.claude(shop).user("a long first line " * 100)
    opening = log.path.read_bytes()
    log.user("second")
    Reading(world)
    log.path.write_bytes(opening)
    log.user("third, in the place of the second").user("fourth")
    Reading(world)
    log.path.write_bytes(b"")
    Reading(world)
    log.path.unlink()
    read = Reading(world)
    assert (read.typed[1:], read.problems) == (["second", "third, in the place of the second", "fourth"], [])


def test_an_erased_turn_does_not_return_with_a_copy_of_its_log(world, shop, store):
    log = world.claude(shop).user("zanzibar").user("second")
    store.turns.erase([Reading(world).turns[0].id])
    world.claude(shop).append(log.path.read_bytes())
    read = Reading(world)
    assert (read.typed, read.session.first_prompt) == (["second"], "")


def test_an_unreadable_log_is_read_once_it_can_be(world, shop, monkeypatch):
    world.claude(shop).user("hello")

    def refuse(*_, **__):  # permissions would not stop root
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(jsonl, "_open", refuse)
        assert Reading(world).problems == ["cannot be read: Permission denied; give your user access to it"]
    read = Reading(world)
    assert (read.typed, read.problems) == (["hello"], [])


def test_loops_pipes_and_odd_names_stop_nothing(world, shop):
    folder = world.codex(shop).user("hello").path.parent
    (folder / "up").symlink_to(folder.parent)
    (folder / "self.jsonl").symlink_to(folder / "self.jsonl")
    (folder / "folder.jsonl").mkdir()
    os.mkfifo(folder / "pipe.jsonl")
    assert Reading(world).typed == ["hello"]
    findings = json.loads(world.attempt("doctor", "--json").stdout)["findings"]
    assert {Path(finding["subject"]).name for finding in findings if finding["is_fault"]} == {
        "self.jsonl",
        "pipe.jsonl",
    }


def test_a_full_disk_is_named_and_costs_nothing(world, shop, store, monkeypatch):
    monkeypatch.setattr(jsonl, "_PAGE_BYTES", 20_000)
    log = world.claude(shop)
    for number in range(300):
        log.user(f"look at item {number} " * 50)
    pages = store._db.execute("PRAGMA page_count").fetchone()[0]
    store._db.execute(f"PRAGMA max_page_count = {pages + 30}")
    with pytest.raises(sqlite3.Error) as full:
        read_all(store)
    assert "is full" in explain(full.value)
    assert 0 < store.sessions.recent(None)[0].human_turns < 300
    assert Reading(world).session.human_turns == 300


def test_several_syncs_at_once_double_nothing(world, shop):
    for _ in range(20):
        log = world.claude(shop)
        for number in range(20):
            log.user(f"item {number}").shell("ls", failed=True)
    processes = [subprocess.Popen([*MEMTUI, "sync", "--logs-only"]) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    read = Reading(world)
    assert [(session.human_turns, session.tool_calls) for session in read.sessions] == [(20, 20)] * 20
    assert (set(read.calls), len({session.project_id for session in read.sessions})) == ({("shell", "ls", True)}, 1)


def test_a_log_read_again_queues_no_work(world, shop, store, monkeypatch):
    log = world.claude(shop).user("hello").shell("ls")
    read_all(store)
    followed = []
    monkeypatch.setattr(store.tasks, "follow_up", lambda session_id, _: followed.append(session_id))
    log.path.write_bytes(b"\n" + log.path.read_bytes())
    read_all(store)
    assert not followed
    log.user("more")
    read_all(store)
    assert len(followed) == 1
