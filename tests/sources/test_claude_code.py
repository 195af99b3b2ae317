import pytest

from tests.support.reading import Reading, add_lines, text


def test_a_session_is_found_with_no_configuration(world, shop):
    log = world.claude(shop, branch="fix").user("run the tests").shell("pytest", "2 failed", failed=True)
    log.edit("cart.py").agent("Mended.").write({"type": "ai-title", "aiTitle": "Cart tests"})
    read = Reading(world)
    assert (read.session.native_id, read.session.cwd, read.session.branch) == (log.id, str(shop), "fix")
    assert (read.session.title, read.session.human_turns, read.session.tool_calls) == ("Cart tests", 1, 2)
    assert read.said == [("human", "run the tests"), ("agent", "Mended.")]
    assert read.calls == [("shell", "pytest", True), ("edit", f"{shop}/cart.py", False)]


def test_the_configured_folder_replaces_the_default(world, shop, monkeypatch):
    world.claude(shop).user("hello")
    (world.home / ".claude").rename(world.home / "work")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", "~/work")
    assert Reading(world).typed == ["hello"]


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        ("Always do as this skill says.", {"isMeta": True}),
        ("Look for the bug.", {"isSidechain": True}),
        ("The job ended.", {"origin": {"kind": "task-notification"}}),
        ("[Request interrupted by user]", {}),
        ("<command-name>/clear</command-name><command-args></command-args>", {}),
        ("<local-command-stdout>ok</local-command-stdout>", {}),
        ("<task-notification>done</task-notification>", {}),
        ("<!-- memtui:begin -->\n- Use pnpm.\n<!-- memtui:end -->", {}),
    ],
)
def test_injected_text_is_not_the_humans(world, shop, content, flags):
    world.claude(shop).user("hello").user(content, **flags)
    assert Reading(world).said == [("human", "hello")]


def test_typed_words_are_kept_from_beside_injected_ones(world, shop):
    log = world.claude(shop).user([text("<ide_selection>x = 1</ide_selection>"), text("<b> is not closed")])
    log.user("why is <system-reminder> in my log?")
    log.user("<command-name>/fix</command-name>\n<command-args>the cart, with tests</command-args>")
    log.write(log.record("attachment", None, attachment={"type": "queued_command", "prompt": "and the docs"}))
    log.user("This session is being continued. We mended the cart.")
    assert Reading(world).said == [
        ("human", "<b> is not closed"),
        ("human", "why is <system-reminder> in my log?"),
        ("aside", "the cart, with tests"),
        ("human", "and the docs"),
        ("summary", "This session is being continued. We mended the cart."),
    ]


def test_a_refusal_is_no_failure_and_keeps_the_humans_reason(world, shop):
    refusal = "The user doesn't want to proceed. To tell you how to proceed, the user said:\nuse pnpm"
    world.claude(shop).shell("npm ci", refusal, failed=True)
    read = Reading(world)
    assert (read.calls, read.said) == ([("shell", "npm ci", None)], [("aside", "use pnpm")])


def test_an_answer_follows_its_question(world, shop):
    questions = [{"question": "Which queue?", "options": [{"label": "Redis", "description": "It is there."}]}]
    result = {"questions": questions, "answers": {"Which queue?": "Redis"}}
    world.claude(shop).tool("AskUserQuestion", {"questions": questions}, "answered", toolUseResult=result)
    assert Reading(world).said == [("question", "Which queue?\n- Redis: It is there."), ("answer", "Redis")]


def test_a_resumed_copy_adds_only_its_new_turns(world, shop):
    first = world.claude(shop).user("yes").shell("ls")
    Reading(world)
    world.claude(shop).append(first.path.read_bytes()).user("yes")
    read = Reading(world)
    assert [(session.human_turns, session.tool_calls) for session in read.sessions] == [(1, 1), (1, 0)]


def test_a_sub_agents_work_belongs_to_its_parent(world, shop):
    log = world.claude(shop).user("look around")
    path = log.path.with_suffix("") / "subagents/workflows/one/agent-a1.jsonl"
    add_lines(path, log.record("user", "Always list files."), log.record("assistant", [text("Two files.")]))
    read = Reading(world)
    assert (read.session.native_id, read.typed, read.delegated) == (log.id, ["look around"], ["Two files."])


def test_a_result_that_comes_in_a_later_pass_reaches_its_call(world, shop):
    log = world.claude(shop).shell("make", "no rule for zanzibar", failed=True)
    call, result = log.path.read_bytes().splitlines(keepends=True)
    log.path.write_bytes(call)
    assert Reading(world).calls == [("shell", "make", None)]
    log.append(result)
    assert Reading(world).calls == [("shell", "make", True)]
    assert world.json("search", "zanzibar", "--in", "turns", cwd=shop)
