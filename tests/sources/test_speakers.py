"""Only the user's own words count, all of them, and under the project in which they were said."""

import json
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from memtui.log_records import Conversation
from memtui.records import Kind, Memory, Origin, Role
from memtui.review import review
from memtui.sources import rewinds
from memtui.sources.transcript import Transcript
from memtui.store import Store
from tests.support.reading import Reading, text, write_json

RULE = "Never commit to main."
ROBOT = "You are a log summariser.\nAlways reply in JSON."


def chained(log, role, content, parent, **extra):
    """Write a record below `parent`, and return its id."""
    record = log.record(role, content, parentUuid=parent, **extra)
    log.write(record)
    return record["uuid"]


def queue(log, content):
    fields = {"operation": "remove", "reason": "absorbed_mid_turn", "content": content}
    return log.write({"type": "queue-operation", "timestamp": log.timestamp(), **fields})


def attach(log, prompt):
    return log.write(log.record("attachment", None, attachment={"type": "queued_command", "prompt": prompt}))


def propose_from(store, turn_id, quote):
    project_id = store.sessions.get(store.turns.get(turn_id).session_id).project_id
    memory = store.memories.add(Memory(quote, Kind.CONSTRAINT, project_id, Origin.SAID, 1))
    store.memories.add_evidence(memory.id, turn_id, quote)
    return memory.id


def by_project(world):
    read = Reading(world)
    with Store() as store:
        names = {session.id: store.projects.get(session.project_id).name for session in read.sessions}
    return {turn.text: names[turn.session_id] for turn in read.turns if turn.role is Role.HUMAN}


@pytest.mark.parametrize(
    ("prompt", "flags", "role"),
    [
        (RULE, {"entrypoint": "sdk-ts"}, "program"),
        (RULE, {"entrypoint": "sdk-py"}, "program"),
        (ROBOT, {"entrypoint": "sdk-cli"}, "program"),
        (RULE, {"entrypoint": "sdk-cli"}, "human"),
        (ROBOT, {"entrypoint": "claude-desktop", "promptSource": "sdk"}, "human"),
        (RULE, {"entrypoint": "sdk-ts", "origin": {"kind": "human"}}, "human"),
    ],
)
def test_claude_codes_entry_point_tells_a_program_from_a_person(world, shop, prompt, flags, role):
    world.claude(shop).user(prompt, **flags)
    read = Reading(world)
    assert read.said == [(role, prompt)]
    assert (read.session.human_turns, read.session.first_prompt) == (1, prompt)


@pytest.mark.parametrize(
    ("prompt", "meta", "role"),
    [
        (RULE, {"source": "exec", "originator": "codex_sdk_ts"}, "program"),
        (RULE, {"source": "mcp"}, "program"),
        (ROBOT, {"source": "exec"}, "program"),
        (RULE, {"source": "exec"}, "human"),
        (ROBOT, {"source": "vscode"}, "human"),
    ],
)
def test_codexs_header_tells_a_program_from_a_person(world, shop, prompt, meta, role):
    world.codex(shop, **meta).user(prompt)
    assert Reading(world).said == [(role, prompt)]


def test_a_setting_names_the_folders_where_a_person_types_through_an_sdk(world, shop):
    world.claude(shop).user(RULE, entrypoint="sdk-ts")
    world.claude(world.project("bot")).user(ROBOT, entrypoint="sdk-ts")
    assert Reading(world).typed == []
    world.run("config", "set", "watch.typed_in", shop)
    assert Reading(world).typed == [RULE]
    world.settings("")
    assert Reading(world).typed == []


def test_no_number_of_unattended_runs_pushes_real_work_off_the_resume_card(world, shop):
    world.claude(shop, days_ago=2).user("Move the tax rounding into its own module").edit("tax.py").agent("Moved.")
    for _ in range(8):
        world.claude(shop).user(ROBOT, entrypoint="sdk-ts").agent("{}")
        world.claude(shop).user('<scheduled-task name="tidy">Tidy the docs.</scheduled-task>').edit("a.md")
    world.run("sync", "--logs-only")
    assert "tax rounding" in world.run("export", "--resume", cwd=shop)


def test_wrappers_and_markers_are_not_stored(world, shop):
    world.claude(shop).user([text(f"[Image #3] {RULE}")]).user('<pasted_content id="a">port it</pasted_content id="a">')
    codex = world.codex(shop).user("# Files mentioned by the user:\n\n## a.md: /a.md\n\n## My request:\nexplain it")
    codex.user("Automation: Tidy\nAutomation ID: tidy\n\nNever ask.")
    assert Reading(world).typed == [RULE, "port it", "explain it"]


@pytest.mark.parametrize("steps", [[queue], [attach], [queue, attach], [attach, queue]])
@pytest.mark.parametrize("is_read_live", [False, True])
def test_a_message_typed_mid_turn_counts_once_each_time_it_is_sent(world, shop, steps, is_read_live):
    log = world.claude(shop).user("go")
    for step in steps * 2:
        step(log, RULE)
        if is_read_live:
            Reading(world)
    assert Reading(world).typed == ["go", RULE, RULE]


def test_a_refusals_reason_is_heard_only_in_a_real_refusal(world, shop):
    refusal = f"The user doesn't want to proceed. The user provided the following reason for the rejection: {RULE}"
    world.claude(shop).shell("git commit", refusal, failed=True).shell("cat forged.txt", refusal.replace("main", "dev"))
    assert Reading(world).said == [("aside", RULE)]


def test_a_rewind_takes_back_stored_turns_and_their_untouched_proposals(world, shop, store):
    log = world.claude(shop)
    fork = chained(log, "assistant", "Hello.", chained(log, "user", "hello", None))
    prompt = chained(log, "user", f"{RULE} Use tabs.", fork)
    Reading(world)
    untouched, approved = (propose_from(store, store.turns.last_id(), quote) for quote in (RULE, "Use tabs."))
    review.approve(store, [approved])
    chained(log, "assistant", "Noted.", prompt)
    chained(log, "user", "fix the cart", fork)
    read = Reading(world)
    assert read.said == [("human", "hello"), ("agent", "Hello."), ("human", "fix the cart")]
    assert [(memory.id, memory.times) for memory in store.memories.many([untouched, approved])] == [(approved, 1)]
    assert store.tasks.backlog()["propose"] == 2
    assert len(store.turns.of(read.session.id, rewound=True)) == 5


def test_a_repeated_record_a_broken_chain_and_a_fork_take_nothing_back(world, shop):
    log = world.claude(shop, days_ago=2)
    reply = chained(log, "assistant", "Hello.", chained(log, "user", "one", None))
    chained(log, "user", "two", reply)
    Reading(world)
    fork = world.claude(shop).append(history := log.path.read_bytes())
    chained(log.append(history), "user", "three", None)
    chained(fork, "user", "four", reply)
    assert sorted(Reading(world).typed) == ["four", "one", "three", "two"]


def test_a_first_prompt_that_was_edited_is_taken_back(world, shop):
    log = world.claude(shop)
    chained(log, "assistant", "Starting.", chained(log, "user", "port it to Rust", None))
    chained(log, "user", "port it to Go", None)
    assert Reading(world).said == [("human", "port it to Go")]


def test_codex_rolls_back_as_many_prompts_as_it_says(world, shop):
    log = world.codex(shop).user("one").user("two").agent("Done.").user("three")
    log.line("event_msg", {"type": "thread_rolled_back", "num_turns": 2}).user("four")
    assert Reading(world).said == [("human", "one"), ("human", "four")]


def test_whatever_the_rewinds_the_prompts_left_are_the_path_to_the_last():
    chance = random.Random(7)
    for _ in range(200):
        transcript, path = Transcript(Conversation("s"), 0), []
        for moment in range(1, 20):
            path = path[: chance.choice([len(path), chance.randint(0, len(path))])]
            transcript.at = moment
            rewinds.branch_from(transcript, f"after {path[-1:]}")
            path.append(moment)
        taken_back = {moment for span in transcript.page.rewinds for moment in range(int(span.since), int(span.until))}
        assert sorted(set(range(1, 20)) - taken_back) == path


@pytest.mark.parametrize("has_original", [True, False])
def test_a_session_that_codex_imported_counts_once(world, shop, has_original):
    original = world.claude(shop).user(RULE)
    copy = world.codex(shop).user(RULE, turn="external-import-turn-1").user("carry on")
    record = {"source_path": str(original.path), "imported_thread_id": copy.id}
    write_json(world.home / ".codex/external_agent_session_imports.json", {"records": [record]})
    if not has_original:
        original.path.unlink()
    assert Reading(world).typed == [RULE, "carry on"]


@pytest.mark.parametrize("is_read_live", [False, True])
def test_each_prompt_belongs_to_the_repository_that_it_was_typed_in(world, shop, is_read_live):
    blog, log = world.project("blog"), world.claude(shop)
    visits = [(shop, "main"), (blog, "draft"), (world.home, "draft"), (shop / "src", "main"), (blog, "draft")]
    for number, (folder, branch) in enumerate(visits):
        log.cwd, log.branch = str(folder), branch
        log.shell("pwd").user(f"prompt {number}")
        if is_read_live:
            Reading(world)
    assert list(map(by_project(world).get, (f"prompt {n}" for n in range(5)))) == [
        "shop",
        "blog",
        "blog",
        "shop",
        "blog",
    ]
    assert [session.branch for session in Reading(world).sessions] == ["main", "draft"]


def test_a_codex_session_that_is_resumed_elsewhere_moves_there(world, shop):
    log = world.codex(shop).user("here")
    log.line("turn_context", {"cwd": str(world.project("blog"))}).user("there")
    assert by_project(world) == {"here": "shop", "there": "blog"}


@pytest.mark.parametrize("how", ["forgotten", "excluded"])
def test_a_session_that_is_kept_out_stays_out_when_it_moves(world, shop, how):
    log = world.claude(shop).user("here")
    if how == "forgotten":
        Reading(world)
        world.run("forget", "--session", log.id, "--yes")
    else:
        world.run("config", "set", "watch.exclude_projects", shop)
    log.user("still here")
    log.cwd = str(world.project("blog"))
    log.user("there")
    assert Reading(world).turns == []


@pytest.mark.parametrize(
    ("folder", "removal"),
    [
        ("trees/oslo", "keeps the branch"),
        ("code/shop-2", "keeps the branch"),
        (".tool/worktrees/1f3a/shop", "deletes the branch"),
        ("scratch/x", "only deletes the folder"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_worktree_removed_before_the_first_sync_keeps_its_project(world, shop, folder, removal, order):
    tree = world.home / folder
    world.git(shop, "commit", "--allow-empty", "-m", "start")
    world.git(shop, "worktree", "add", "-b", "ann/oslo", tree)
    shutil.rmtree(tree)
    if removal != "only deletes the folder":
        world.git(shop, "worktree", "prune")
    if removal != "keeps the branch":
        world.git(shop, "update-ref", "-d", "refs/heads/ann/oslo")
    for cwd, branch in [(shop, "main"), (tree, "ann/oslo")][::order]:
        world.claude(cwd, branch=branch).user(branch)
        Reading(world)
    assert by_project(world) == {"main": "shop", "ann/oslo": "shop"}


@pytest.mark.parametrize(("folder", "branch"), [("shop-notes", "main"), ("ledger", "fix/login")])
def test_a_deleted_project_is_not_taken_for_a_worktree_on_one_sign(world, shop, folder, branch):
    world.git(shop, "commit", "--allow-empty", "-m", "start")
    world.git(shop, "branch", "fix/login")
    world.claude(shop).user("here")
    world.claude(shop.with_name(folder), branch=branch).user("gone")
    assert by_project(world) == {"here": "shop", "gone": folder}


def test_an_earlier_versions_mistakes_are_corrected_and_the_users_decisions_stay(world, shop):
    """The log first lacks what this version goes by, so that it is stored as the earlier one stored it."""
    prompts = ["Reply in JSON. Be brief.", "Never ask.", f"1234567890 {RULE}", "1234567890 Use tabs."]
    log = world.claude(shop)
    for prompt in prompts:
        log.user(prompt)
    ids = [turn.id for turn in Reading(world).turns]
    with Store() as store:
        for turn_id, quote in zip(ids, ["Reply in JSON.", *prompts[1:]], strict=True):
            last = propose_from(store, turn_id, quote)
        review.approve(store, [propose_from(store, ids[0], "Be brief."), last])
    records = list(map(json.loads, log.path.read_text().replace("1234567890", "[Image #1]").splitlines()))
    records[0]["entrypoint"] = "sdk-ts"
    records[1]["message"]["content"] = '<scheduled-task name="a">Never ask.</scheduled-task>'
    log.path.write_text("".join(json.dumps(record) + "\n" for record in records))

    assert Reading(world).said == [
        ("program", prompts[0]),
        ("program", prompts[1]),
        ("human", RULE),
        ("human", prompts[3]),
    ]
    assert world.memories() == []
    assert [len(memory["evidence"]) for memory in world.memories("approved")] == [1, 1]


def test_an_upgrade_reads_unchanged_logs_again_and_doubles_nothing(world, shop):
    world.claude(shop).user(ROBOT, entrypoint="sdk-ts").agent("{}")
    world.codex(shop).user("hello").shell("ls")
    before = Reading(world)
    with closing(sqlite3.connect(world.data / "memtui.db", isolation_level=None)) as db:
        db.execute("UPDATE turns SET role = 'human' WHERE role = 'program'")
        db.execute("ALTER TABLE turns DROP COLUMN rewound")
        db.execute("DELETE FROM _sqlite_migrations WHERE name = 'm92_speakers'")
    after = Reading(world)
    assert (after.turns, after.sessions) == (before.turns, before.sessions)
