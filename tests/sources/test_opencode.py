import itertools

import pytest

from tests.support.reading import NOON, Reading, database, insert, text, write_json

SCHEMA = """
    CREATE TABLE session (id PRIMARY KEY, parent_id, directory, title, time_created);
    CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
    CREATE TABLE part (id PRIMARY KEY, message_id, session_id, time_updated, data);
    CREATE TABLE session_message (id PRIMARY KEY, session_id, type, seq, time_created, time_updated, data);
"""
CLOCK = itertools.count(NOON * 1000, 100_000)


@pytest.fixture
def db(world):
    with database(world.home / ".local/share/opencode/opencode.db", SCHEMA) as opened:
        insert(opened, "session", id="ses_1", directory="/srv/shop")
        yield opened


def save(db, number, role, *parts, session="ses_1"):
    name, created = f"{session}_{number}", NOON * 1000 + number
    row = {"session_id": session, "time_updated": next(CLOCK)}
    insert(db, "message", id=name, time_created=created, data={"role": role, "time": {"created": created}}, **row)
    for position, part in enumerate(parts):
        insert(db, "part", id=f"{name}_{position}", message_id=name, data=part, **row)


def bash(**state):
    return {"type": "tool", "tool": "bash", "callID": "c1", "state": state}


def test_rows_that_are_updated_in_place_end_up_whole_and_once(world, db):
    save(db, 1, "user", text("run the tests"), text("Called the Read tool") | {"synthetic": True})
    save(db, 2, "assistant", text("Runn") | {"time": {"start": 1}}, bash(status="pending"))
    Reading(world)
    done = bash(status="completed", input={"command": "pytest"}, output="2 failed", metadata={"exit": 1})
    save(db, 2, "assistant", text("Running.") | {"time": {"start": 1, "end": 2}}, done)
    save(db, 3, "user", {"type": "compaction"})
    save(db, 4, "assistant", text("Tests ran."))
    read = Reading(world)
    assert read.said == [("human", "run the tests"), ("agent", "Running."), ("summary", "Tests ran.")]
    assert (read.calls, read.session.cwd) == ([("shell", "pytest", True)], "/srv/shop")


def test_a_fork_doubles_nothing_and_a_sub_agent_joins_its_parent(world, db):
    insert(db, "session", id="ses_helper", parent_id="ses_1", title="Helper")
    save(db, 1, "user", text("first"))
    save(db, 2, "user", text("Always look."), session="ses_helper")
    save(db, 3, "assistant", text("Seen."), session="ses_helper")
    save(db, 1, "user", text("first"), session="ses_fork")
    save(db, 5, "user", text("second"), session="ses_fork")
    read = Reading(world)
    assert (read.typed, read.delegated) == (["first", "second"], ["Seen."])
    assert [(session.native_id, session.title) for session in read.sessions] == [("ses_1", ""), ("ses_fork", "")]


def test_the_tree_left_behind_by_a_migration_doubles_nothing(world, db):
    storage = world.home / ".local/share/opencode/storage"
    write_json(storage / "session/global/ses_1.json", {"id": "ses_1", "directory": "/srv/shop"})
    for number, words in enumerate(["only in the tree", "in both"]):
        message = {"role": "user", "time": {"created": NOON * 1000 + number}}
        write_json(storage / f"message/ses_1/msg_{number}.json", message)
        write_json(storage / f"part/msg_{number}/prt_1.json", text(words))
    save(db, 1, "user", text("in both"))
    assert sorted(Reading(world).typed) == ["in both", "only in the tree"]


def test_version_two_is_read(world, db):
    call = {"type": "tool", "id": "c1", "name": "read", "state": {"status": "error", "input": {"filePath": "a.py"}}}
    rows = [("user", {"text": "read it"}), ("synthetic", {"text": "Obey."}), ("assistant", {"content": [call]})]
    for number, (kind, data) in enumerate(rows):
        times = dict.fromkeys(("time_created", "time_updated"), next(CLOCK))
        insert(db, "session_message", id=f"m{number}", session_id="ses_1", type=kind, data=data, **times)
    read = Reading(world)
    assert (read.said, read.calls) == ([("human", "read it")], [("read", "a.py", True)])


def test_a_refusal_is_no_failure_and_keeps_its_reason(world, db):
    error = "The user rejected permission to use this specific tool call with the following feedback: use pnpm"
    save(db, 1, "assistant", bash(status="error", input={"command": "npm ci"}, error=error))
    read = Reading(world)
    assert (read.said, read.calls) == ([("aside", "use pnpm")], [("shell", "npm ci", None)])
