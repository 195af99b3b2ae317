import json
import shutil

import pytest

from memtui.maintenance import forgetting
from memtui.records import EntityKind, Field, Job, Task
from memtui.review import layers, review
from memtui.sources.projects import project_at
from memtui.store.maintenance import database_file
from tests.support.traces import sql, traces_of
from tests.support.world import wait_until

WORD = "Zanzibarco"
RULE = f"From now on always call the client {WORD} in docs, never by its old name."


def proposal(world, word=WORD):
    return next(memory["id"] for memory in world.memories() if word in memory["text"])


def read_again(world):
    sql(world.data / "memtui.db", "DELETE FROM bookmarks")
    world.run("sync")


@pytest.fixture
def spread(world, shop, store, models):
    """The word is said once, approved, and has then got as far as memtui's own features take it."""
    log = world.claude(shop).user(RULE).user("now fix the login page")
    log.write({"type": "ai-title", "aiTitle": f"Naming {WORD}", "sessionId": log.id})
    world.claude(shop).user("Always use pnpm in this repo, never npm.")
    world.run("sync")
    memory, project = proposal(world), project_at(store, shop)
    world.run("approve", memory, proposal(world, "pnpm"))
    world.run("edit", memory, "--text", f"Call the client {WORD}.")
    world.run("edit", memory, "--text", f"In docs, write {WORD}.")
    world.run("export", "--format", "claude", "--keep-current", cwd=shop)
    layers.move_memories(store, [memory], f"{WORD} matters")
    layers.note_dossier(store, layers.track(store, project.id, WORD, EntityKind.SERVICE), f"{WORD} pays late")
    for note in (f"Mind: call the client {WORD}. And hurry.", f"Mind: in docs, write {WORD}. And hurry."):
        layers.edit_resume_card(store, store.sessions.named(log.id), Field.RESUME_NOTE, note)
    items = {f"memory:{memory}": f"shares {WORD}", f"dossier:{WORD}": "", "memory:99": f"part of dossier:{WORD}"}
    store.deliveries.record("codex", "another", project.id, "mcp", items)
    world.run("sync")
    store.tasks.queue(Job.LAYERS, 99)
    store.tasks.fail(Task(Job.LAYERS, 99, 1, 0, ""), f"ValueError: {WORD}")
    (world.data / "sidecar.log").write_text(f"Traceback: {WORD}")
    (world.data / "scratch").mkdir()
    world.run("snapshots", "take")
    (world.data / "snapshots/daily.draft").write_text(WORD)
    assert traces_of(world, WORD) >= {
        "turns.text", "turns_fts", "memories.text", "memories_fts", "versions.text", "evidence.quote", "edits.value",
        "edits.subject", "overwritten.value", "mentions.name", "deliveries.why", "deliveries.item", "tasks.error",
        "sessions.title", "sessions.first_prompt", "instruction_surveys.files", "sidecar.log",
    }  # fmt: skip
    return {
        "memory": [memory, "--with-evidence"],
        "session": ["--session", log.id[:8]],
        "project": ["--project", project.id],
        "log": log,
    }


@pytest.mark.parametrize("what", ["memory", "session", "project"])
def test_no_table_or_file_holds_what_was_forgotten_then_or_after_any_sync(world, shop, spread, what):
    world.run("forget", *spread[what], "--yes")
    assert traces_of(world, WORD) == set()
    assert WORD not in (shop / "CLAUDE.md").read_text()
    assert [snapshot["reason"] for snapshot in world.json("snapshots")] == ["forget"]

    spread["log"].user("and now the signup page")
    world.run("sync")
    read_again(world)
    assert traces_of(world, WORD) == set()
    assert bool(world.json("search", "signup", "--all-projects")[:1] and traces_of(world, "signup")) == (
        what == "memory"
    )
    assert ("pnpm" in (shop / "CLAUDE.md").read_text()) == bool(world.memories("approved")) == (what != "project")
    while world.attempt("undo").exit_code == 0:
        pass
    assert traces_of(world, WORD) == set()


def test_forgetting_is_complete_under_a_running_sidecar(world, shop, spread):
    with world.sidecar():
        assert WORD in world.run("search", "the customer's name", cwd=shop)
        world.run("forget", *spread["memory"], "--yes")
        assert traces_of(world, WORD) == set()
        spread["log"].user("and now the signup page")
        wait_until(lambda: "signup" in world.run("search", "signup", cwd=shop))
        assert traces_of(world, WORD) == set()


def test_the_rest_of_a_note_stays(world, store, shop, spread):
    world.run("forget", *spread["memory"], "--yes")
    assert store.edits.of(project_at(store, shop).id, Field.RESUME_NOTE) == {"main": "Mind: [forgotten]. And hurry."}


def test_a_resumed_copy_of_a_forgotten_session_brings_nothing_back(world, shop):
    old = world.claude(shop).user(RULE)
    world.run("sync", "--logs-only")
    world.run("forget", "--session", old.id, "--yes")
    resumed = world.claude(shop)
    resumed.append(old.path.read_bytes().replace(old.id.encode(), resumed.id.encode())).user("carry on")
    world.run("sync", "--logs-only")
    assert [session["first_prompt"] for session in world.json("sessions", cwd=shop)] == ["carry on"]


def test_an_open_question_of_a_forgotten_session_leaves_its_bookmark(world, shop):
    questions = {"questions": [{"id": "q", "question": f"Bill {WORD} monthly?", "options": []}]}
    log = world.codex(shop).user("set up billing")
    log.item(type="function_call", name="request_user_input", call_id="call_1", arguments=json.dumps(questions))
    world.run("sync")
    assert "bookmarks.state" in traces_of(world, WORD)
    world.run("forget", "--session", log.id, "--yes")
    assert traces_of(world, WORD) == set()
    read_again(world)
    assert traces_of(world, WORD) == set()


def test_without_the_evidence_the_turn_stays_is_named_and_proposes_nothing_again(world, shop, models):
    log = world.claude(shop).user(RULE).agent(f"Understood, I will write {WORD} from here on.")
    world.run("sync")
    stays = " ".join(world.json("forget", proposal(world), "--yes")["stays"])
    assert all(words in stays for words in ("1 quoted turn", "1 other turn", log.id, str(log.path)))
    sql(world.data / "memtui.db", "UPDATE tasks SET state = 'pending'")
    read_again(world)
    assert world.memories() == []
    assert {
        t for t in traces_of(world, WORD) if not t.startswith(("turns", "snapshots/", "memtui.db", "mentions"))
    } == {"sessions.first_prompt"}

    world.claude(shop).user(RULE)
    world.run("sync")
    assert proposal(world), "to say it again is a new wish"


@pytest.mark.parametrize("options", [[], ["--with-evidence"]])
def test_an_observed_fact_is_not_observed_again_from_the_same_runs(world, shop, store, options):
    for days_ago in range(1, 13):
        world.claude(shop, days_ago=days_ago).user("check it").shell("go test ./...", "ok")
    world.run("sync")
    world.run("forget", proposal(world, "go test"), *options, "--yes")
    store.tasks.queue(Job.HABITS, project_at(store, shop).id)
    world.run("sync")
    assert world.memories() == []


def test_a_rule_that_was_offered_for_all_projects_goes_with_its_copies(world, shop, models):
    for folder in (shop, world.project("blog")):
        world.run("add", RULE, cwd=folder)
    world.run("sync")
    assert len(world.json("forget", proposal(world), "--yes")["goes"]) == 5
    world.run("sync")
    assert traces_of(world, WORD) == set()


def test_the_plan_names_what_is_out_of_reach_and_changes_nothing(world, shop):
    world.run("add", "Use pnpm.", cwd=shop)
    world.run("backup", world.root / "earlier")
    world.run("export", "--output", world.root / "clean.md", cwd=shop)
    memory = world.json("add", f'Call the "client" `{WORD}`.', cwd=shop)["id"]
    twin = world.json("add", f'Really: call the "client" `{WORD}`.', cwd=world.project("blog"))["id"]
    world.run("backup", world.root / "later", "--encrypt")
    world.run("export", "--output", world.root / "pack.md", cwd=shop)
    world.run("export", "--format", "json", "--output", world.root / "pack.json", cwd=shop)
    stays = " ".join(world.json("forget", memory, "--dry-run")["stays"])
    named = {
        name for name in ("earlier", "later", "clean.md", "pack.md", "pack.json") if str(world.root / name) in stays
    }
    assert named == {"later", "pack.md", "pack.json"}
    assert f"Memory {twin} " in stays
    assert "--yes" in world.error("forget", memory)
    assert "no memory 99" in world.error("forget", memory, 99, "--yes")
    assert "or --session" in world.error("forget", memory, "--project", 1, "--yes")
    assert len(world.memories("approved")) == 3


def test_a_kept_export_that_cannot_be_written_again_is_named(world, shop):
    memory = world.json("add", RULE, cwd=shop)["id"]
    world.run("export", "--format", "claude", "--keep-current", cwd=shop)
    (path := shop / "CLAUDE.md").write_text(path.read_text() * 2)
    assert "could not be written again" in world.json("forget", memory, "--yes")["stays"][0]


def test_a_project_goes_with_its_name_code_wiki_and_skills_but_global_rules_stay(world, shop, store):
    secret, merged = world.project(WORD), world.project(f"{WORD}-old")
    (secret / "billing.py").write_text(f"def bill_{WORD}():\n    pass\n")
    (secret / "README.md").write_text(f"# {WORD}\n\nAll about {WORD}.\n")
    for folder in (secret, secret, merged):
        log = world.claude(folder).user(f"ship it to {WORD}")
        log.shell(f"./pack.sh {WORD}", "ok").shell(f"./upload.sh {WORD}", "ok").shell("./announce.sh", "ok")
    world.run("sync")
    for command in (["code", "index"], ["wiki", "index"], ["add", "Be brief.", "--global"], ["add", RULE]):
        world.run(*command, cwd=secret)
    world.run("export", "--format", "claude", "--keep-current", cwd=secret)
    review.merge_projects(store, project_at(store, merged).id, project_id := project_at(store, secret).id)
    assert traces_of(world, WORD) >= {"skill_versions.procedure", "code_symbols.name", "wiki_fts", "changes.label"}
    world.run("forget", "--project", project_id, "--yes")
    world.run("sync")
    assert {t for t in traces_of(world, WORD) if "." in t and ".db" not in t} == {"bookmarks.path", "copies.path"}
    assert [memory["text"] for memory in world.memories("approved")] == ["Be brief."]
    assert "Be brief." in world.run("export", cwd=shop)


def test_forgetting_that_was_interrupted_is_finished_by_the_next_sync(world, shop, store, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    memory = world.json("add", RULE, cwd=shop)["id"]
    world.run("snapshots", "take")
    with monkeypatch.context() as patch:
        patch.setattr(forgetting.database_file, "compact", interrupt)
        world.error("forget", memory, "--yes")
    assert traces_of(world, WORD)
    assert "was interrupted" in world.attempt("doctor").stdout
    world.run("sync")
    assert traces_of(world, WORD) == set()


def test_a_reader_that_holds_on_to_the_old_pages_is_reported(world, shop, monkeypatch):
    memory = world.json("add", RULE, cwd=shop)["id"]
    monkeypatch.setattr(database_file, "BUSY_SECONDS", 0.2)
    reader = database_file.connect(world.data / "memtui.db")
    reader.executescript("BEGIN; SELECT * FROM memories")
    assert "may linger" in world.error("forget", memory, "--yes")
    reader.close()
    world.run("sync")
    assert traces_of(world, WORD) == set()


@pytest.mark.parametrize("text", ["e", "test", "approved"])
def test_to_forget_a_common_word_harms_nothing_else(world, shop, store, models, text):
    log = world.claude(shop).user("Always run the tests with pnpm test in this repo, never npm.")
    world.run("sync", "--logs-only")
    layers.edit_resume_card(store, session := store.sessions.named(log.id), Field.RESUME_NOTE, "the test is next")
    world.run("approve", other := world.json("add", "Use tabs.", cwd=shop)["id"])
    world.run("forget", world.json("add", text, cwd=shop)["id"], "--yes")
    world.run("sync")
    assert store.edits.of(session.project_id, Field.RESUME_NOTE) == {"main": "the test is next"}
    assert proposal(world, "pnpm") != other


def test_the_backup_that_a_store_came_from_is_named(world, shop):
    memory = world.json("add", RULE, cwd=shop)["id"]
    world.run("backup", world.root / "backup")
    shutil.rmtree(world.data)
    world.run("restore", world.root / "backup", "--yes")
    assert str(world.root / "backup") in world.json("forget", memory, "--yes")["stays"][0]


def test_a_pack_is_named_and_what_was_imported_from_it_can_be_forgotten(world, shop, models):
    world.claude(shop).user(RULE)
    world.run("sync")
    world.run("approve", memory := proposal(world))
    world.run("export", "--format", "pack", "--output", pack := world.root / "shop.mempack", cwd=shop)
    assert f"The pack {pack}." in world.json("forget", memory, "--with-evidence", "--yes")["stays"]
    assert traces_of(world, WORD) == set()
    shutil.rmtree(world.data)
    world.run("import", pack, cwd=world.project("blog"))
    world.run("forget", proposal(world), "--yes")
    assert traces_of(world, WORD) == set()


def test_a_rewritten_export_leaves_nothing_in_the_wiki_or_its_versions(world, shop):
    memory = world.json("add", RULE, cwd=shop)["id"]
    for command in (
        ["export", "--format", "folder", "--keep-current"],
        ["export", "--format", "agents", "--keep-current"],
        ["wiki", "index"],
    ):
        world.run(*command, cwd=shop)
    world.run("forget", memory, "--yes")
    world.run("wiki", "index", cwd=shop)
    assert traces_of(world, WORD) == set()
