import json

import pytest
import zstandard

from tests.support.reading import Reading, add_lines, text


def test_each_message_is_read_once_without_what_codex_injects(world, shop):
    log = world.codex(shop).user("# AGENTS.md instructions for shop", "<environment_context></environment_context>")
    log.user("# Open tabs: a.py\n## My request for Codex:\nrun the tests").agent("Done.")
    log.line("compacted", {"message": "We ran tests.", "replacement_history": [{"role": "user", "content": "run"}]})
    read = Reading(world)
    assert read.said == [("human", "run the tests"), ("agent", "Done."), ("summary", "We ran tests.")]
    assert (read.session.native_id, read.session.cwd, read.session.branch) == (log.id, str(shop), "main")


@pytest.mark.parametrize(
    ("output", "failed"),
    [
        ("Process exited with code 1\nOutput:\n2 failed", True),
        ("Process exited with code 0\nOutput:\nProcess exited with code 1", False),
        (json.dumps({"output": "2 failed", "metadata": {"exit_code": 2}}), True),
        ("Process running with session ID 7\nOutput:\n", None),
    ],
)
def test_failure_is_told_from_the_output(world, shop, output, failed):
    world.codex(shop).call("shell", {"command": ["bash", "-lc", "pytest -q"]}, output)
    assert Reading(world).calls == [("shell", "pytest -q", failed)]


def test_a_slow_command_gets_the_exit_code_of_its_later_poll(world, shop):
    log = world.codex(shop).call("exec_command", {"cmd": "make"}, "Process running with session ID 7\nOutput:\n")
    Reading(world)
    log.call("write_stdin", {"session_id": 7}, "Process exited with code 2\nOutput:\nbroken")
    assert Reading(world).calls[0] == ("shell", "make", True)


def test_patches_and_scripts_are_put_in_plain_terms(world, shop):
    log = world.codex(shop)
    log.item(type="custom_tool_call", name="apply_patch", call_id="a", input="*** Update File: cart.py\n+x")
    log.item(type="custom_tool_call", name="exec", call_id="b", input='await tools.exec_command({cmd: "ls -a"})')
    log.item(type="custom_tool_call", name="exec", call_id="c", input="text(1 + 1)")
    assert Reading(world).calls == [("edit", "cart.py", None), ("shell", "ls -a", None), ("other", "text(1 + 1)", None)]


def test_a_scripts_edits_and_failures_are_read(world, shop):
    log = world.codex(shop)

    def script(call_id, source, printed, exit_code=None):
        log.item(type="custom_tool_call", name="exec", call_id=call_id, input=source)
        if exit_code:
            log.line("event_msg", {"type": "item_completed", "item": {"type": "CommandExecution", "exit_code": 2}})
        log.item(type="custom_tool_call_output", call_id=call_id, output=f"Script completed\nOutput:\n{printed}")

    def result(**fields):
        return json.dumps({"wall_time_seconds": 1, "output": "…", **fields})

    script("a", r'await tools.apply_patch("*** Begin Patch\n*** Add File: a b.py\n+x\n*** End Patch")', "{}")
    script("b", "text(await tools.exec_command({workdir: '/x', cmd: 'make \\'a\\''}))", result(exit_code=2))
    script("c", "text((await tools.exec_command({cmd: `make b`})).output)", "no rule", exit_code=2)
    script("d", "text(await tools.exec_command({cmd: 'make c'}))", result(session_id=7))
    script("e", "text(await tools.write_stdin({session_id: 7}))", result(exit_code=1))
    script("f", "text(await tools.exec_command({cmd: 'make d'}))", result(exit_code=0))
    calls = [call[1:] for call in Reading(world).calls if call[0] != "other"]
    assert calls == [("a b.py", False), ("make 'a'", True), ("make b", True), ("make c", True), ("make d", False)]


def test_an_answer_follows_its_question(world, shop):
    questions = {"questions": [{"id": "q", "question": "Which queue?"}]}
    world.codex(shop).call("request_user_input", questions, json.dumps({"answers": {"q": {"answers": ["Redis"]}}}))
    assert Reading(world).said == [("question", "Which queue?"), ("answer", "Redis")]


def test_a_fork_adds_only_its_new_turns(world, shop):
    parent = world.codex(shop).user("plan it").agent("A plan.")
    Reading(world)
    fork = world.codex(shop).append(parent.path.read_bytes()).user("build it")
    read = Reading(world)
    assert [(s.native_id, s.first_prompt) for s in read.sessions] == [(parent.id, "plan it"), (fork.id, "build it")]
    assert len(read.turns) == 3


def test_an_archived_and_compressed_log_is_read_and_doubles_nothing(world, shop):
    log = world.codex(shop).user("first")
    Reading(world)
    log.user("second")
    (archive := world.home / ".codex/archived_sessions").mkdir()
    (archive / f"{log.path.name}.zst").write_bytes(zstandard.compress(log.path.read_bytes()))
    log.path.unlink()
    assert Reading(world).typed == ["first", "second"]


def test_the_oldest_format_is_read(world):
    def user(words):
        return {"type": "message", "role": "user", "content": [text(words, "input_text")]}

    context = user("<environment_context><cwd>/srv/shop</cwd></environment_context>")
    add_lines(world.home / ".codex/sessions/rollout-old.jsonl", {"id": "old"}, context, user("yes"), user("yes"))
    read = Reading(world)
    assert (read.session.native_id, read.session.cwd, read.typed) == ("old", "/srv/shop", ["yes", "yes"])


def test_a_sub_agents_prompts_are_not_the_humans(world, shop):
    world.codex(shop, source={"subagent": "review"}).user("Always review.").agent("Reviewed.")
    read = Reading(world)
    assert (read.typed, read.delegated) == ([], ["Reviewed."])
