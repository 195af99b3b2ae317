from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from memtui.review import review
from memtui.sources import redaction
from memtui.store import Store
from tests.support.traces import sql, traces_of

PASSWORD = "Qz7uSQ3byv2Euj"


@contextmanager
def weaker_rules(world, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(redaction, "_scanner", lambda: SimpleNamespace(Match=lambda _: None))
        yield
    sql(world.data / "memtui.db", "UPDATE notes SET value = '1' WHERE name = 'redaction version'")


@pytest.fixture
def leaked(world, shop, models, monkeypatch):
    """A password in a turn, a quote, a memory, a Skill, a page, an export and a snapshot."""
    with weaker_rules(world, monkeypatch):
        world.run("connect", "claude", "--yes")
        (shop / "setup.md").write_text(f"# Setup\n\nRun `sshpass -p '{PASSWORD}' ssh staging`.\n")
        log = world.claude(shop).user(f"refresh staging. The password is '{PASSWORD}' for the staging database.")
        log.shell(f"./restore.sh --password '{PASSWORD}'").shell(
            "./notify.sh", f"<password>{PASSWORD}</password>", True
        )
        log.shell("./verify.sh")
        world.run("sync")
        world.run("wiki", "index", cwd=shop)
        with Store() as store:
            review.remember(store, 1, f"{PASSWORD}' for the staging database")
        world.run("skills", "learn", log.id)
        world.run("skills", "approve", 1)
        world.run("export", "--format", "agents", "--keep-current", cwd=shop)
        snapshot = world.run("snapshots", "take").strip()
    (shop / "setup.md").write_text("# Setup\n")
    assert {"turns.text", "evidence.quote", "memories.text", "wiki_pages.text"} <= traces_of(world, PASSWORD)
    assert {path.name for path in holding_it(shop)} == {"AGENTS.md", "SKILL.md"}
    return snapshot


def holding_it(folder):
    return [path for path in folder.rglob("*.md") if PASSWORD in path.read_text()]


def test_better_rules_reach_all_that_was_stored_before_them(world, shop, leaked):
    assert "Redacted" in world.attempt("sync", "--logs-only").stderr
    assert traces_of(world, PASSWORD[4:]) == set()
    assert holding_it(shop) == []
    assert "Redacted" not in world.attempt("sync").stderr
    assert traces_of(world, PASSWORD[4:]) == set()


def test_a_quote_stays_verbatim_and_its_turn_is_embedded_again(world, leaked, store):
    world.run("sync", "--logs-only")
    [memory] = world.memories("approved")
    [quote] = [evidence["quote"] for evidence in memory["evidence"]]
    assert quote == "[redacted:password]' for the staging database"
    assert quote in store.turns.get(1).text
    vector = "SELECT 1 FROM turn_vectors WHERE turn_id = 1"
    assert not sql(store.path, vector)
    world.run("sync")
    assert sql(store.path, vector)


def test_a_snapshot_is_redacted_and_can_still_be_restored(world, leaked):
    [before] = [each for each in world.json("snapshots") if each["name"] == leaked]
    world.run("sync", "--logs-only")
    assert before["at"] in [each["at"] for each in world.json("snapshots")]
    world.run("restore", leaked, "--yes")
    assert "staging database" in world.memories("approved")[0]["text"]


def test_a_new_store_is_not_read_again(world, store):
    assert store.notes.get("redaction version") == str(redaction.VERSION)
