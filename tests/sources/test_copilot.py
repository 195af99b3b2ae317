import pytest

from tests.support.reading import NOON, Reading, add_lines, write_json


def event(kind, **data):
    return {"type": kind, "timestamp": NOON, "data": data}


def request(name, words, *response):
    return {"requestId": name, "timestamp": NOON * 1000, "message": {"text": words}, "response": list(response)}


@pytest.fixture
def chats(application_data):
    storage = application_data / "Code - Insiders/User/workspaceStorage/9f"
    write_json(storage / "workspace.json", {"folder": "file:///srv/caf%C3%A9"})
    return storage / "chatSessions"


def test_the_cli_counts_a_call_once_and_sees_through_success(world):
    call = {"toolCallId": "c1", "arguments": {"command": "pytest"}}
    path = add_lines(
        world.home / ".copilot/session-state/s1/events.jsonl",
        event("session.start", context={"cwd": "/srv/shop", "branch": "fix"}),
        event("user.message", content="run the tests", transformedContent="<now/> run the tests"),
        event("assistant.message", toolRequests=[call | {"name": "bash"}]),
    )
    Reading(world)
    output = {"content": "2 failed\n<shellId: 0 completed with exit code 1>"}
    add_lines(
        path,
        event("tool.execution_start", toolName="bash", **call),
        event("tool.execution_complete", toolCallId="c1", success=True, result=output),
        event("user.message", content="Always look.", source="agent-1") | {"agentId": "a"},
        event("assistant.message", content="Seen.") | {"agentId": "a"},
        event("session.compaction_complete", summaryContent="Tests ran."),
    )
    read = Reading(world)
    assert read.said == [("human", "run the tests"), ("summary", "Tests ran.")]
    assert (read.calls, read.delegated) == ([("shell", "pytest", True)], ["Seen."])
    assert (read.session.native_id, read.session.cwd, read.session.branch) == ("s1", "/srv/shop", "fix")


def test_the_editors_journal_is_replayed_as_it_grows_and_after_it_is_folded(world, chats):
    path = add_lines(
        chats / "s1.jsonl",
        {"kind": 0, "v": {"sessionId": "s1", "requests": [], "inputState": {}}},
        {"kind": 2, "k": ["requests"], "v": [request("r1", "run the tests", {"value": "Two tests"})]},
        {"kind": 1, "k": ["inputState", "inputText"], "v": "a draft"},
    )
    Reading(world)
    add_lines(path, {"kind": 2, "k": ["requests", 0, "response"], "i": 0, "v": [{"value": "Two tests fail."}]})
    expected = [("human", "run the tests"), ("agent", "Two tests fail.")]
    assert Reading(world).said == expected
    path.unlink()
    requests = [request("r1", "run the tests", {"value": "Two tests fail."}), request("r2", "Continue")]
    requests[1]["confirmation"] = "Continue"
    add_lines(path, {"kind": 0, "v": {"sessionId": "s1", "requests": requests}})
    read = Reading(world)
    assert (read.said, read.session.cwd) == (expected, "/srv/café")
    assert world.json("search", "fail", "--in", "turns", "--all-projects")


def test_the_editors_reply_has_its_file_names_and_its_tools_their_files(world, chats):
    def tool(name, **more):
        return {"kind": "toolInvocationSerialized", "toolId": name, "toolCallId": name, "isComplete": True} | more

    cart = {"path": "/srv/cart.py"}
    terminal = {"commandLine": {"original": "pytest"}, "terminalCommandState": {"exitCode": 1}}
    response = (
        tool("copilot_replaceString"),
        {"value": "\n```\n"},
        {"kind": "textEditGroup", "uri": cart},
        tool("run_in_terminal", toolSpecificData=terminal),
        {"value": "I changed "},
        {"kind": "inlineReference", "inlineReference": cart},
    )
    write_json(chats / "s1.json", {"requests": [request("r1", "mend it", *response)]})
    read = Reading(world)
    assert read.said == [("human", "mend it"), ("agent", "I changed cart.py")]
    assert read.calls == [("edit", "/srv/cart.py", False), ("shell", "pytest", True)]


def test_a_refusal_keeps_its_reason_and_a_move_changes_the_project(world, shop):
    refusal = {"message": "The user rejected this tool call. User feedback: use pnpm"}
    blog = world.project("blog")
    add_lines(
        world.home / ".copilot/session-state/s1/events.jsonl",
        event("session.start", context={"cwd": str(shop)}),
        event("tool.execution_start", toolCallId="c1", toolName="bash", arguments={"command": "npm ci"}),
        event("tool.execution_complete", toolCallId="c1", success=False, error=refusal),
        event("session.context_changed", cwd=str(blog), branch="draft"),
        event("user.message", content="fix the feed"),
    )
    read = Reading(world)
    assert (read.said, read.calls) == ([("aside", "use pnpm"), ("human", "fix the feed")], [("shell", "npm ci", None)])
    assert [(session.cwd, session.branch) for session in read.sessions] == [(str(shop), ""), (str(blog), "draft")]
