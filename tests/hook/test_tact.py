from dataclasses import replace

import pytest

from memtui.distill.triggers import triggers
from memtui.records import Kind, Memory, Origin, Status
from tests.support.hooks import Agent
from tests.support.screen import drawn, running_app


@pytest.fixture
def lesson(store, project_id):
    text, trigger = "The stock cache outlives a failed import.", 'edit stock.py; read stock.py; error "stale stock"'
    memory = Memory(text, Kind.FACT, project_id, Origin.LEARNED, 0, Status.APPROVED)
    return store.memories.add(replace(memory, trigger=trigger))


def test_a_note_comes_once_beside_the_call_and_stops_nothing(world, shop):
    world.run("add", "Commit messages must start with the ticket number.", cwd=shop)
    claude = Agent(shop)
    assert "ticket" in claude.note("Bash", command="git commit -m x")
    assert not claude.note("Bash", command="git commit -m x")


def test_a_block_refuses_every_time(claude, world):
    world.run("edit", 1, "--trigger", "block run npm")
    assert all("refused again" in claude.bash("npm ci") for _ in range(3))


def test_a_trigger_that_the_user_wrote_holds_once_whatever_the_memory_says(world, shop):
    world.run("add", "The database is shared.", cwd=shop)
    world.run("edit", 1, "--trigger", "run psql")
    assert [bool(Agent(shop).bash("psql")) for _ in range(2)] == [True, False]


def test_a_near_miss_does_not_use_up_a_hold(world, shop):
    world.run("add", "Ask before running the e2e tests.", cwd=shop)
    claude = Agent(shop)
    assert not claude.bash("gofmt -w e2e/flow.go")
    claude.bash("go vet ./e2e/...")
    assert claude.bash("go test ./e2e/...")
    assert not claude.bash("go test -v ./e2e/...")


@pytest.mark.parametrize("rule", ["Run `make lint` before committing.", "Always run the linter before you commit."])
def test_an_agent_that_did_what_comes_first_is_not_held(world, shop, rule):
    world.run("add", rule, cwd=shop)
    careful = Agent(shop, "careful")
    careful.bash("make lint 2>&1 | tail")
    assert not careful.bash("git commit -m x")
    assert Agent(shop, "hasty").bash("git commit -m x")


def test_a_lesson_stays_out_of_the_pack_and_comes_with_its_file_its_error_or_a_prompt(world, shop, lesson):
    assert not Agent(shop).start()
    assert "cache" not in world.run("export", cwd=shop)
    assert "An agent found this earlier" in Agent(shop, "reads").note("Read", file_path="stock.py")
    assert "cache" in Agent(shop, "edits").note("Edit", file_path="stock.py", new_string="x")
    assert not Agent(shop, "fails").failed("no such file")
    assert "cache" in Agent(shop, "fails").failed("Error: stale stock for SKU 7")
    asked = Agent(shop, "asks")
    assert "cache" in asked.prompt("why is there a Stale stock error?")
    assert not asked.note("Read", file_path="stock.py")


def test_a_suggested_hold_on_everyday_calls_becomes_a_note(world, shop):
    for _ in range(5):
        world.claude(shop).user("ship it").shell("git push")
    world.run("sync", "--logs-only")
    assert world.json("add", "Ask before pushing.", cwd=shop)["trigger"] == "note run git push"
    assert world.json("add", "Never run `git reset --hard`.", cwd=shop)["trigger"] == "run git reset --hard"
    assert world.json("edit", 1, "--text", "Ask before rebasing.")["trigger"] == "run git rebase"
    tried = world.run("trigger", 1, "block run git push")
    assert "Blocks `git push`, every time." in tried
    assert "in 5 sessions, and would have stopped 5." in tried


def test_a_strength_that_the_user_chose_outlives_an_edit_of_the_text(claude, world):
    world.run("edit", 1, "--trigger", "block run npm")
    assert world.json("edit", 1, "--text", "Use pnpm 9, never npm.")["trigger"] == "block run npm"


def test_a_model_cannot_make_a_trigger_stronger_than_its_rule():
    assert triggers.as_strong_as_suggested("block run npm", "Never use npm.") == "run npm"
    assert triggers.as_strong_as_suggested("run npm", "This repo uses pnpm.") == "note run npm"


def test_a_call_that_was_held_is_handed_off_neither_as_failed_nor_as_done(claude, world, shop):
    refusal = f"PreToolUse:Bash hook error: {claude.bash('npm test')}"
    log = world.claude(shop).user("rewrite the refund flow so that it retries")
    log.tool("Bash", {"command": "npm test"}, refusal, failed=True)
    log.tool("Edit", {"file_path": "refund.py"}, refusal, failed=True)
    world.run("sync", "--logs-only")
    card = world.run("export", "--resume", cwd=shop)
    assert "refund flow" in card
    assert "npm test" not in card
    assert "refund.py" not in card


def test_a_rule_is_said_to_work_only_once_the_calls_that_it_forbids_have_become_rare(world, shop):
    def sessions(command, days_ago):
        for _ in range(4):
            world.claude(shop, days_ago=days_ago).user("add zod").shell(command)
        world.run("sync", "--logs-only")

    sessions("npm install zod", 3)
    world.run("add", "Use pnpm, never npm.", cwd=shop)
    Agent(shop).start()
    assert "does not show yet" in world.run("assets", "show", 1)
    sessions("pnpm add zod", -0.01)
    shown = world.run("assets", "show", 1)
    assert "before you approved it: 4 in 4 sessions. Since: 0 in 4 sessions. Such calls have become rare." in shown


async def test_tab_in_the_trigger_dialog_makes_a_hold_a_block(claude, shop):
    async with running_app(shop, on="Memories") as pilot:
        await pilot.press("t", "tab")
        assert "Blocks `npm`, every time." in await drawn(pilot)
        await pilot.press("enter")
    assert all(claude.bash("npm ci") for _ in range(2))
