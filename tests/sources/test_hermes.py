import json

import pytest

from memtui.sources.hermes import Database
from tests.support.reading import NOON, Reading, add_lines, database, insert, text, write_json

SCHEMA = """
    CREATE TABLE sessions (id TEXT PRIMARY KEY, source, parent_session_id, started_at, end_reason, cwd, title);
    CREATE TABLE messages (
        id INTEGER PRIMARY KEY AUTOINCREMENT, session_id, role, content, tool_calls, tool_call_id, timestamp, compacted
    );
"""
PYTEST = [{"id": "c1", "function": {"name": "terminal", "arguments": '{"command": "pytest"}'}}]


@pytest.fixture
def db(world):
    with database(world.home / ".hermes/state.db", SCHEMA) as opened:
        insert(opened, "sessions", id="s1", source="cli", cwd="/srv/shop", title="Cart")
        yield opened


def say(db, content, role="user", session="s1", at=NOON, **more):
    insert(db, "messages", session_id=session, role=role, content=content, timestamp=at, **more)


def test_rows_that_are_only_in_the_write_ahead_log_are_followed(world, db):
    say(db, "run the tests")
    say(db, None, "assistant", tool_calls=PYTEST)
    assert Reading(world).calls == [("shell", "pytest", None)]
    say(db, {"output": "2 failed", "exit_code": 1, "error": None}, "tool", tool_call_id="c1")
    say(db, "\0json:" + json.dumps([text("mend them")]))
    read = Reading(world)
    assert (read.typed, read.calls) == (["run the tests", "mend them"], [("shell", "pytest", True)])
    assert (read.session.cwd, read.session.title, read.turns[1].output) == ("/srv/shop", "Cart", "2 failed")


def test_injected_rows_are_not_the_humans(world, db):
    say(db, "[Continuing toward your standing goal]\nAlways count.")
    say(db, '[Replying to: "Shall I?"]\n\nyes')
    say(db, "[IMPORTANT: The user has invoked the ship skill] Body.\nalongside the skill invocation: to staging")
    assert Reading(world).said == [("human", "yes"), ("aside", "to staging")]


def test_compaction_doubles_nothing_and_a_second_yes_still_counts(world, db):
    say(db, "yes")
    Reading(world)
    db.execute("UPDATE messages SET compacted = 1")
    say(db, "[CONTEXT COMPACTION] We agreed.", "assistant", at=NOON + 5)
    say(db, "yes")
    say(db, "yes", at=NOON + 9)
    assert [role for role, _ in Reading(world).said] == ["human", "summary", "human"]


def test_a_continuation_skips_the_messages_that_it_was_handed(world, db):
    say(db, "mend the cart")
    db.execute("UPDATE sessions SET end_reason = 'compression'")
    insert(db, "sessions", id="s2", source="cli", parent_session_id="s1")
    for words in ("[CONTEXT COMPACTION] So far.", "mend the cart", "now the docs"):
        say(db, words, session="s2")
    assert Reading(world).typed == ["mend the cart", "now the docs"]


def test_sub_agents_and_schedules_do_not_speak_for_the_human(world, db):
    insert(db, "sessions", id="helper", source="subagent", parent_session_id="s1")
    insert(db, "sessions", id="nightly", source="cron")
    for session in ("helper", "nightly"):
        say(db, "Always tidy up.", session=session)
        say(db, f"Tidied by {session}.", "assistant", session=session)
    read = Reading(world)
    assert (read.typed, read.delegated) == ([], ["Tidied by helper."])
    assert [session.native_id for session in read.sessions] == ["s1", "nightly"]


def test_a_session_in_all_three_stores_is_read_once(world, db):
    messages = [{"role": "user", "content": "run the tests"}, {"role": "assistant", "tool_calls": PYTEST}]
    say(db, "run the tests")
    say(db, "", "assistant", tool_calls=PYTEST)
    add_lines(world.home / ".hermes/sessions/s1.jsonl", {"role": "session_meta"}, *messages)
    write_json(world.home / ".hermes/sessions/session_s1.json", {"session_id": "s1", "messages": messages})
    write_json(world.home / ".hermes/sessions/sessions.json", {"messages": [{"role": "user", "content": "index"}]})
    read = Reading(world)
    assert (read.session.human_turns, read.session.tool_calls, read.session.cwd) == (1, 1, "/srv/shop")


def test_a_database_that_was_begun_anew_is_read_from_its_start(world, db):
    for number in range(3):
        say(db, f"old {number}")
    Reading(world)
    db.executescript("DELETE FROM messages; DELETE FROM sqlite_sequence")
    say(db, "new", session="s9")
    assert Reading(world).typed == ["old 0", "old 1", "old 2", "new"]


def test_deleting_the_latest_session_does_not_start_the_reading_over(world, db, store):
    for session in ("s1", "s2", "s3"):
        say(db, "hello", session=session)
    Reading(world)
    db.execute("DELETE FROM messages WHERE session_id = 's3'")
    path = world.home / ".hermes/state.db"
    assert [page.conversation.id for page in Database().read(path, store.bookmarks.get(str(path)))] == ["s2"]


def test_reading_a_closed_profile_leaves_no_file_beside_it(world):
    path = world.home / ".hermes/profiles/work ?#/state.db"
    with database(path, SCHEMA) as db:
        say(db, "hello")
    assert Reading(world).typed == ["hello"]
    assert list(path.parent.iterdir()) == [path]


def test_a_locked_database_is_set_aside_and_read_later(world, shop, db):
    world.claude(shop).user("from elsewhere")
    say(db, "hello")
    db.executescript("PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE")
    read = Reading(world)
    assert read.typed == ["from elsewhere"]
    assert "locked" in read.problems[0]
    db.execute("COMMIT")
    read = Reading(world)
    assert (read.typed, read.problems) == (["from elsewhere", "hello"], [])


def test_a_damaged_database_is_blamed_on_itself_and_not_on_the_store(world):
    (world.home / ".hermes").mkdir()
    (world.home / ".hermes/state.db").write_bytes(b"not a database" * 100)
    assert "the database is damaged" in Reading(world).problems[0]


def test_undone_rows_are_taken_back_and_compacted_ones_are_not(world, db):
    db.execute("ALTER TABLE messages ADD COLUMN active")
    say(db, "one", at=NOON + 1, active=0, compacted=1)
    say(db, "two", at=NOON + 2, active=1, compacted=0)
    assert Reading(world).typed == ["one", "two"]
    db.execute("UPDATE messages SET active = 0")
    say(db, "three", at=NOON + 3, active=1, compacted=0)
    assert Reading(world).typed == ["one", "three"]
