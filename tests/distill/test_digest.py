"""A session is digested as it grows, and the result is that of digesting it whole."""

import sqlite3
from contextlib import closing

from memtui.distill import digest
from memtui.distill.language import commands
from memtui.distill.layers.entities import FIX_WITHIN


def digested(store):
    with closing(sqlite3.connect(store.path)) as db:
        steps = db.execute("SELECT turn_id, episode, text, failed FROM steps ORDER BY turn_id").fetchall()
        return steps, *(sorted(db.execute(f"SELECT * FROM {table}")) for table in ("mentions", "requests"))


def work(log, number):
    log.user(f"the billing service rejects order {number}, please. Add a test for it").agent("Looking.")
    log.shell("make check", "Error: the ledger is locked", failed=True)
    for step in range(12):
        log.shell(f"./scripts/unlock.sh {step}")
    return log.user("go on")


def test_digesting_in_pages_and_as_a_session_grows_finds_the_same_as_digesting_it_whole(
    world, shop, store, monkeypatch
):
    log = world.claude(shop)
    with monkeypatch.context() as patch:
        patch.setattr(digest, "_PAGE", FIX_WITHIN + 7)
        for number in range(4):
            work(work(log.shell("make check"), number), number)
            world.run("sync")
    piecemeal = digested(store)
    with closing(sqlite3.connect(store.path)) as db, db:
        db.execute("DELETE FROM digest_marks")
        db.execute("UPDATE tasks SET state = 'pending' WHERE job = 'digest'")
    world.run("sync")
    assert all(piecemeal)
    assert piecemeal == digested(store)


def test_one_new_call_reads_only_the_end_of_a_long_session(world, shop, monkeypatch):
    log = world.claude(shop).user("rebuild the ledger")
    for number in range(5 * FIX_WITHIN):
        log.shell(f"./scripts/replay.sh {number}")
    world.run("sync")
    read, steps = [], commands.steps
    monkeypatch.setattr(commands, "steps", lambda turn, episode=0: read.append(turn.text) or steps(turn, episode))
    monkeypatch.setattr(digest.skill_mining, "findings", lambda *_: [])
    log.shell("make dist")
    world.run("sync")
    assert read[-1] == "make dist"
    assert len(read) == FIX_WITHIN + 1


def test_a_result_that_comes_long_after_its_call_is_digested(world, shop, store):
    log = world.claude(shop).user("rebuild the ledger")
    call = {"type": "tool_use", "id": "slow", "name": "Bash", "input": {"command": "make ledger"}}
    log.write(log.record("assistant", [call]))
    for _ in range(2 * FIX_WITHIN):
        log.shell("ls")
    world.run("sync")
    log.user([{"type": "tool_result", "tool_use_id": "slow", "content": "built", "is_error": False}])
    world.run("sync")
    assert [step.text for step in store.habits.steps(None, 10)] == ["make ledger"]
