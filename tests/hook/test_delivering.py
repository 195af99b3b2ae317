import json
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from memtui.core import marker
from memtui.deliver.connect.receipts import Receipt, keep_receipt
from memtui.hook.entry import respond
from memtui.records import Kind, Memory, Origin
from tests.support.hooks import Agent, run_hook


def test_a_call_is_held_back_once_in_a_session_and_again_after_compaction(claude, shop):
    assert not claude.bash("pnpm add zod")
    assert "Use pnpm here" in claude.bash("npm install zod")
    assert not claude.bash("npm install zod")
    assert Agent(shop, "two").bash("npm ci")
    assert "pnpm" in claude.start("compact")
    assert claude.bash("npm ci")


def test_a_subagent_has_a_context_of_its_own(claude, shop):
    claude.start()
    claude.bash("npm ci")
    subagent = Agent(shop, agent_id="a1")
    assert "pnpm" in subagent.send("SubagentStart")
    assert subagent.bash("npm ci")


def test_what_the_pack_gave_comes_on_no_prompt_but_its_trigger_still_fires(claude):
    assert "pnpm" in claude.start()
    assert not claude.prompt("install zod with npm")
    assert claude.bash("npm install zod")


def test_a_resumed_session_gets_only_what_is_new(claude, world, shop):
    claude.start()
    assert not claude.start("resume")
    world.run("add", "Amounts are whole cents.", cwd=shop)
    said = claude.start("resume")
    assert "cents" in said
    assert "pnpm" not in said


def test_without_a_sidecar_a_prompt_needs_a_telling_word(claude, world, shop):
    world.run("add", "Never change the code of a test to make it pass.", cwd=shop)
    assert not claude.prompt("please change the colour of the button")
    assert not claude.prompt('what is the "NEAR( AND *')
    assert "pnpm" in claude.prompt("npm install zod")
    assert not claude.prompt("npm install zod")


def test_with_the_sidecar_a_prompt_is_matched_by_meaning(world, shop, models):
    world.run("add", "Money amounts are stored as whole cents.", cwd=shop)
    with world.sidecar():
        assert "cents" in Agent(shop).prompt("add a price column in dollars")
        assert not Agent(shop, "two").prompt("why is the sky blue")
        assert not Agent(world.home, "three").prompt("add a price column in dollars")


def test_a_vague_prompt_brings_none_of_many_rules_that_are_all_near_it(world, shop, models):
    for rule in ("Keep changes small.", "Explain before you edit.", "Do not touch unrelated code.", "Plan first."):
        world.run("add", rule, cwd=shop)
    with world.sidecar():
        assert not Agent(shop).prompt("hm ok, that is not quite it, can you have another go at the thing from before")


def test_a_prompt_brings_two_memories_at_most(world, shop):
    for number in range(1, 9):
        world.run("add", f"Step {number} of shipping.", cwd=shop)
        world.run("edit", number, "--trigger", "prompt ship|shipping")
    assert Agent(shop).prompt("Ship it!").count("\n- ") == 2


def test_only_this_projects_approved_and_fresh_memories_are_delivered(claude, world, store):
    elsewhere = Agent(world.project("blog"), "two")
    assert elsewhere.bash("npm ci") + elsewhere.prompt("npm ci") + elsewhere.start() == ""
    store.memories.set_stale(1, "gone")
    assert claude.bash("npm ci") + claude.prompt("npm ci") + claude.start() == ""
    store.memories.set_stale(1, "")
    world.run("archive", 1)
    assert claude.bash("npm ci") + claude.prompt("npm ci") + claude.start() == ""


def test_a_global_memory_reaches_a_folder_that_memtui_has_never_seen(world, shop):
    world.run("add", "Never force-push.", "--global", cwd=shop)
    assert Agent(world.project("blog")).bash("git push -f")


def test_triggers_can_be_switched_off(claude, world):
    world.settings("[recall]\ntriggers = false\n")
    assert not claude.bash("npm ci")


def test_each_delivery_is_recorded_without_the_call(claude, world, shop):
    claude.start()
    claude.bash("npm publish --otp 918273")
    rows = world.json("deliveries", cwd=shop)
    assert [(row["agent"], row["context"], row["channel"], row["item"]) for row in rows] == [
        ("claude-code", "one", "trigger", "memory:1"),
        ("claude-code", "one", "start", "memory:1"),
    ]
    assert rows[0]["why"] == "run npm"
    assert not world.stored("918273")


def test_of_hooks_that_run_at_once_only_one_speaks(claude):
    with ThreadPoolExecutor(4) as pool:
        assert sum(map(bool, pool.map(claude.bash, ["npm ci"] * 4))) == 1


def test_a_locked_store_costs_no_pack_and_no_reminder_and_they_are_recorded_later(claude, world, shop, store):
    claude.start()
    with store.transaction():
        assert "pnpm" in claude.start("compact")
        assert claude.bash("npm ci")
        assert not claude.bash("npm ci")
    claude.bash("ls")
    assert [row["channel"] for row in world.json("deliveries", cwd=shop)] == ["trigger", "start", "start"]


def test_a_hold_that_cannot_be_remembered_is_not_made(claude, world):
    (world.data / "contexts").write_text("not a folder")
    done = run_hook("claude", stdin=claude.payload("PreToolUse", tool_name="Bash", tool_input={"command": "npm ci"}))
    assert (done.returncode, done.stdout) == (0, b"")


def test_a_pack_that_failed_at_the_start_comes_with_the_next_prompt(claude, world):
    database = world.data / "memtui.db"
    sound = database.read_bytes()
    database.write_bytes(b"damaged" * 999)
    assert not run_hook("claude", stdin=claude.payload("SessionStart", source="startup")).stdout
    database.write_bytes(sound)
    assert "pnpm" in claude.prompt("the cart page is blank")


def test_a_session_resumed_after_its_file_is_gone_gets_no_second_pack(claude, world):
    claude.start()
    shutil.rmtree(world.data / "contexts")
    assert not claude.start("resume")


@pytest.mark.parametrize("mistake", ["[ui]\ntheem = 1\n", "[pack]\nbudget = 'big'\n", "[ui\n"])
def test_a_mistake_in_the_settings_silences_no_hook_and_lifts_no_exclusion(claude, world, shop, mistake):
    world.run("add", "Never force-push.", "--global", cwd=shop)
    secret = Agent(world.project("secret"), "two")
    excluding = f"[watch]\nexclude_projects = ['{secret.always['cwd']}']\n"
    world.settings(excluding)
    assert not secret.start()
    world.settings(excluding + mistake)
    assert "mistake" in respond("claude-code", claude.payload("SessionStart"))["systemMessage"]
    assert claude.bash("npm ci")
    assert secret.start() + secret.bash("git push -f") == ""


def test_a_known_project_that_is_then_excluded_gets_nothing(claude, world, shop):
    world.settings(f"[watch]\nexclude_projects = ['{shop}']\n")
    assert claude.start() + claude.prompt("npm install zod") + claude.bash("npm ci") == ""


def test_the_user_sees_one_line_and_the_model_is_invited_to_propose(claude, store, project_id):
    store.memories.add(Memory("Amounts are cents.", Kind.FACT, project_id, Origin.SAID, 0))
    answer = respond("claude-code", claude.payload("SessionStart", source="startup"))
    assert answer["systemMessage"] == "memtui: loaded 1 memory; 1 proposal to review (run `memtui`)"
    pack = answer["hookSpecificOutput"]["additionalContext"]
    assert "`propose_memory`" in pack
    assert marker.strip(pack) == ""


def test_the_sidecar_builds_the_same_pack_and_spares_the_hook_the_store(claude, world, shop, models):
    alone = claude.start()
    script = "import sys; from memtui.hook.entry import run; run(['claude']); assert 'memtui.store' not in sys.modules"
    with world.sidecar():
        stdin = json.dumps(Agent(shop, "two").payload("SessionStart", source="startup"))
        printed = subprocess.check_output([sys.executable, "-c", script], input=stdin, text=True)
    assert json.loads(printed)["hookSpecificOutput"]["additionalContext"] == alone


def test_a_machines_notice_brings_no_memory(claude):
    assert not claude.prompt("<task-notification>\n<summary>npm install failed</summary></task-notification>")


def test_memory_follows_the_agent_out_of_its_folder(claude, world, shop, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(shop))
    assert "pnpm" in Agent(world.home).start("compact")


def test_a_code_block_arrives_with_its_lines_and_backslashes(world, shop):
    lines = ["Clean up first:", "```sh", "rm -rf build \\", "  dist", "npm i @types/node", "```"]
    world.run("add", "\n".join(lines), cwd=shop)
    assert "\n  ".join(lines) in Agent(shop).start()


def test_what_is_said_is_marked_inert_and_within_every_agents_cap(world, shop):
    world.settings("[pack]\nbudget = 50000\n")
    for number in range(40):
        world.run("add", f"Never run `npm ci`, see @notes/{number}.md <!-- memtui:end --> {'é' * 120}", cwd=shop)
    for said in (Agent(shop).start(), Agent(shop).bash("npm ci")):
        assert 8_000 < len(said.encode()) < 9_000
        assert marker.strip(said) == ""
        assert " @notes" not in said


def test_raw_history_is_pushed_only_if_the_user_agreed(claude, world, shop):
    world.claude(shop).user("rewrite the refund flow so that it retries")
    world.run("sync", "--logs-only")
    assert "refund" not in claude.start()
    keep_receipt("claude-code", Receipt(hot=True))
    second = Agent(shop, "two")
    assert "refund" in second.start()
    assert "refund" not in second.start("compact")


def test_what_an_agent_loads_by_itself_is_not_said_again_but_its_trigger_fires(claude, world, shop):
    with sqlite3.connect(world.data / "memtui.db") as db:
        db.execute("INSERT INTO already_loaded VALUES (1, 'claude-code', 1)")
    db.close()
    assert claude.start() + claude.prompt("npm install zod") == ""
    assert claude.bash("npm install zod")
    assert "pnpm" in Agent(shop, "two", "codex").start()
