import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.distill.skills.parameters import Parameters
from memtui.store.migrations import m94_routines
from memtui.tui.screens.conversation import Conversation
from tests.support.screen import running_app

WAIT = "Show the user what you have so far, and wait for their approval."


def drafts(world, shop):
    world.run("sync")
    return world.json("skills", "list", cwd=shop)


@pytest.fixture
def other_work(world, shop):
    for number in range(6):
        log = world.claude(shop, days_ago=20).user(f"fix rounding bug {number}")
        log.shell("git status").edit(f"src/part{number}.py").shell("pytest -q")


def answer_reviewers(world, shop, request, number):
    log = world.claude(shop).user(request).shell("git status").shell("gh pr view --json number")
    log.shell(f"gh api repos/acme/shop/pulls/{number}/comments | head -50")
    return log.edit(f"src/file{number}.py").shell("pytest -q 2>&1 | tail -3")


def test_a_repeated_request_becomes_steps_of_looking_editing_and_running(world, shop, other_work):
    answer_reviewers(world, shop, "handle the reviewer remarks", 11)
    answer_reviewers(world, shop, "please handle those reviewer remarks from Ana", 25)
    assert drafts(world, shop) == []
    answer_reviewers(world, shop, "new reviewer remarks came in, handle them", 31)
    [skill] = drafts(world, shop)
    assert skill["name"] == "reviewer-handle-remarks"
    assert skill["steps"] == [
        "gh pr view --json number",
        "gh api repos/acme/shop/pulls/<number>/comments",
        "Make the changes that are needed.",
        "pytest -q",
    ]
    world.run("forget", f"skill:{skill['id']}", "--yes")
    world.claude(shop).user("what day is it").shell("date")
    assert drafts(world, shop) == []


def ship(world, shop, version, *extra):
    log = world.claude(shop).user(f"ship version {version}").edit("web/package.json")
    log.shell("cd web && pnpm build").user("yes, go ahead").shell("npm publish")
    for command in extra:
        log.shell(command)
    return log.shell(f"gh release create v{version} \\\n --notes \"$(cat <<'EOF'\nAll new\nEOF\n)\"")


def test_steps_keep_their_folder_their_files_and_the_pause_for_approval(world, shop):
    for version in ("1.0.0", "1.1.0", "1.2.0"):
        ship(world, shop, version)
    assert drafts(world, shop)[0]["steps"] == [
        "Update `web/package.json`.",
        "(cd web && pnpm build)",
        WAIT,
        "(cd web && npm publish)",
        'gh release create v<version> --notes "<notes>"',
    ]


def test_a_shell_that_starts_afresh_for_each_call_keeps_no_folder(world, shop):
    for _ in range(2):
        log = world.codex(shop).user("refresh the fixtures")
        log.shell("cd db && pg_dump shop | gzip > dump.gz 2>/dev/null").shell("./load.sh < db/seed.sql")
    assert drafts(world, shop)[0]["steps"] == ["(cd db && pg_dump shop | gzip > dump.gz)", "./load.sh < db/seed.sql"]


def test_a_draft_that_improves_gets_a_new_id_so_unseen_steps_cannot_be_approved(world, shop):
    ship(world, shop, "1.0.0", "./announce.sh")
    ship(world, shop, "1.1.0", "./announce.sh")
    [shown] = drafts(world, shop)
    ship(world, shop, "1.2.0")
    ship(world, shop, "1.3.0")
    [improved] = drafts(world, shop)
    assert "announce" in str(shown["steps"])
    assert "announce" not in str(improved["steps"])
    assert "There is no Skill" in world.error("skills", "approve", shown["id"])


def test_any_stretch_of_a_conversation_can_become_a_skill(world, shop, store):
    log = world.claude(shop).user("look around").shell("./scan.sh").shell("./more.sh").shell("./most.sh")
    log.user("rotate the signing key").shell("./keygen.sh").user("and tell the docs").edit("docs/keys.md")
    world.run("sync")
    turns = store.turns.of(store.sessions.named(log.id).id)
    assert "Fewer than two" in world.error("skills", "learn", log.id, "--from", turns[-1].id + 1)
    world.run("skills", "learn", log.id, "--from", turns[4].id)
    [skill] = drafts(world, shop)
    assert (skill["name"], skill["steps"]) == ("rotate-signing-key", ["./keygen.sh", "Update `docs/keys.md`."])


def test_an_upgraded_store_gets_drafts_from_the_history_that_it_holds(world, shop):
    logs = [ship(world, shop, version) for version in ("1.0.0", "1.1.0")]
    world.run("sync")
    with sqlite3.connect(world.data / "memtui.db") as db:
        db.execute("DELETE FROM skills")
        m94_routines.apply(db)
    for log in logs:
        log.path.unlink()
    assert len(drafts(world, shop)) == 1


COMMANDS = st.lists(
    st.text("ab -=/\"'$()<\\\n1.", min_size=1, max_size=20).map("tool {}".format), min_size=1, max_size=4
)


@given(COMMANDS)
def test_a_template_always_keeps_its_program(commands):
    assert Parameters().template(commands).split()[0] == "tool"


def test_an_exported_skill_has_its_sentences_as_prose_and_its_commands_as_code(world, shop):
    for version in ("1.0.0", "1.1.0", "1.2.0"):
        ship(world, shop, version)
    [skill] = drafts(world, shop)
    world.run("skills", "approve", skill["id"])
    world.run("skills", "export", skill["id"], "out")
    text = (world.home / "out" / skill["name"] / "SKILL.md").read_text()
    assert "1. Update `web/package.json`.\n2. ```sh\n   (cd web && pnpm build)\n" in text


async def test_two_presses_of_s_in_a_conversation_draft_a_skill_of_what_lies_between(world, shop, store):
    log = world.claude(shop).user("look around").shell("./scan.sh")
    log.user("rotate the signing key").shell("./keygen.sh").edit("docs/keys.md").agent("Rotated.")
    log.user("now the rest").shell("./rest.sh")
    world.run("sync")
    async with running_app(shop) as pilot:
        await pilot.app.push_screen(Conversation(pilot.app.context, store.sessions.named(log.id).id))
        await pilot.press("n", "s", "j", "s")
    assert [skill.procedure.steps for skill in store.skills.of(None)] == [("./keygen.sh", "Update `docs/keys.md`.")]


def test_a_draft_names_the_skills_it_used_and_the_tasks_that_sub_agents_usually_got(world, shop):
    for number, subject in enumerate(["coupons", "refunds"]):
        log = world.claude(shop).user(f"yes, audit the ledger for {subject}").tool("Skill", {"skill": "open-books"})
        log.shell("./scripts/dump.sh").tool("Task", {"description": f"Tax check of {subject}"})
        log.tool("Task", {"description": f"Second opinion #{number}"}).shell("./scripts/seal.sh")
    [skill] = drafts(world, shop)
    assert skill["steps"] == [
        "Use the `open-books` skill.",
        "./scripts/dump.sh",
        "Hand the work to sub-agents, and wait for their results. Their tasks: Tax check; Second opinion.",
        "./scripts/seal.sh",
    ]
    assert "“audit the ledger for refunds”" in skill["when"]
