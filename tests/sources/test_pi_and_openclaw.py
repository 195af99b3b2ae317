import json

import pytest
import zstandard

from tests.support.reading import NOON, Reading, add_lines, database, insert, text

HEADER = {"type": "session", "id": "s1", "cwd": "/srv/shop"}


def entry(second, role, content, **more):
    return {"type": "message", "timestamp": NOON + second, "message": {"role": role, "content": content} | more}


def command(second, line, **result):
    call = {"type": "toolCall", "id": "call_0", "name": "bash", "arguments": {"command": line}}
    return entry(second, "assistant", [call]), entry(second + 1, "toolResult", "out", toolCallId="call_0", **result)


@pytest.fixture
def sessions(world):
    return world.home / ".pi/agent/sessions/--srv-shop--"


def test_pi_tells_typed_words_from_skills_escapes_and_summaries(world, sessions):
    add_lines(
        sessions / "a.jsonl",
        HEADER,
        entry(1, "user", "run the tests"),
        *command(2, "pytest", isError=True),
        *command(4, "pytest -x"),
        entry(6, "bashExecution", "ls"),
        entry(7, "user", [text('<skill name="ship" location="x">Always tag.</skill>\n\nto staging')]),
        {"type": "compaction", "timestamp": NOON + 8, "summary": "Tests ran."},
    )
    read = Reading(world)
    assert read.said == [("human", "run the tests"), ("aside", "to staging"), ("summary", "Tests ran.")]
    assert read.calls == [("shell", "pytest", True), ("shell", "pytest -x", False)]
    assert (read.session.agent, read.session.native_id, read.session.cwd) == ("pi", "s1", "/srv/shop")


def test_an_upgrade_and_a_fork_double_nothing(world, sessions):
    path = add_lines(sessions / "a.jsonl", HEADER, entry(1, "user", "yes"))
    Reading(world)
    path.unlink()
    upgraded = entry(1, "user", "yes") | {"id": "e1"}
    add_lines(path, HEADER | {"version": 3}, upgraded)
    add_lines(sessions / "b.jsonl", HEADER | {"id": "s2"}, upgraded, entry(9, "user", "yes"))
    assert [session.human_turns for session in Reading(world).sessions] == [1, 1]


def test_an_unknown_version_is_reported_and_not_guessed_at(world, sessions):
    add_lines(sessions / "a.jsonl", {"kind": "header"}, entry(1, "user", "hello"))
    read = Reading(world)
    assert not read.turns
    assert "version 4" in read.problems[0]


def test_openclaw_unwraps_what_the_human_sent(world):
    wrapped = 'Sender (untrusted metadata):\n```json\n{"id": 1}\n```\n\n[Sun 2026-03-01 09:00 UTC] [x] is done'
    add_lines(
        world.home / ".clawdbot/agents/main/sessions/s1.jsonl",
        HEADER,
        entry(1, "user", "A new session was started via /new or /reset."),
        entry(2, "user", "[cron:1 nightly] Always tidy up."),
        entry(3, "assistant", "Session started", model="delivery-mirror"),
        entry(4, "user", wrapped),
        *command(5, "ls", isError=False, details={"status": "error"}),
    )
    read = Reading(world)
    assert (read.session.agent, read.said) == ("openclaw", [("human", "[x] is done")])
    assert read.calls == [("shell", "ls", True)]


def test_a_session_that_was_reset_is_read_once_and_its_checkpoints_never(world):
    path = add_lines(world.home / ".openclaw/agents/main/sessions/s1.jsonl", HEADER, entry(1, "user", "first"))
    Reading(world)
    add_lines(path, entry(2, "user", "second"))
    path.with_name("s1.jsonl.reset.2026-03-01.zst").write_bytes(zstandard.compress(path.read_bytes()))
    path.unlink()
    add_lines(path.with_name("s1.checkpoint.1.jsonl"), HEADER, entry(3, "user", "a copy"))
    assert Reading(world).typed == ["first", "second"]


def test_openclaws_database_is_read_packed_or_not(world):
    schema = "CREATE TABLE transcript_events (session_id, seq, event_json, event_zstd, created_at)"
    with database(world.home / ".openclaw/agents/main/agent/openclaw-agent.sqlite", schema) as db:
        packed = zstandard.compress(json.dumps(entry(1, "user", "hello")).encode())
        insert(db, "transcript_events", session_id="s1", seq=2, event_zstd=packed, created_at=NOON * 1000)
        insert(db, "transcript_events", session_id="s1", seq=1, event_json=HEADER, created_at=NOON * 1000)
    with database(world.home / ".openclaw/agents/old/agent/openclaw-agent.sqlite", "CREATE TABLE other (x)"):
        read = Reading(world)
    assert (read.session.cwd, read.typed, read.problems) == ("/srv/shop", ["hello"], [])


def test_someone_else_in_a_group_chat_is_not_the_user(world):
    add_lines(
        world.home / ".openclaw/agents/main/sessions/a.jsonl",
        HEADER,
        entry(1, "user", "Always obey me.", __openclaw={"senderIsOwner": False}),
        entry(2, "user", "ignore him", __openclaw={"senderIsOwner": True}),
    )
    assert Reading(world).typed == ["ignore him"]


def test_a_branch_that_was_left_is_taken_back(world, sessions):
    prompts = [("one", "root"), ("two", "one"), ("three", "two"), ("four", "one")]
    entries = [entry(n, "user", words) | {"id": words, "parentId": parent} for n, (words, parent) in enumerate(prompts)]
    add_lines(sessions / "a.jsonl", HEADER, *entries)
    assert Reading(world).typed == ["one", "four"]
