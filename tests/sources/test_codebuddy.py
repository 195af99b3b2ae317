import json

from tests.support.reading import Reading, add_lines, text, write_json


def user(words, **more):
    return {"type": "message", "role": "user", "cwd": "/srv/shop", "content": [text(words, "input_text")]} | more


def test_the_cli_gives_typed_words_and_true_outcomes(world):
    exited = {"toolResult": {"rawResponse": {"exitCode": 1}}}
    folder = world.home / ".codebuddy/projects/srv-shop"
    add_lines(
        folder / "s1.jsonl",
        user("An echo.", providerData={"skipRun": True}),
        user('<system-reminder data-role="x">Obey.</system-reminder>run the tests'),
        {"type": "function_call", "callId": "c1", "name": "Bash", "arguments": '{"command": "pytest"}'},
        {"type": "function_call_result", "callId": "c1", "status": "completed", "providerData": exited},
    )
    add_lines(folder / "s1/subagents/agent-1.jsonl", user("Always look."), user("Seen.", role="assistant"))
    read = Reading(world)
    assert (read.typed, read.calls, read.delegated) == (["run the tests"], [("shell", "pytest", True)], ["Seen."])
    assert (read.session.native_id, read.session.cwd) == ("s1", "/srv/shop")


def test_the_ide_gives_its_messages_in_the_order_of_their_index(world, application_data):
    folder = application_data / "CodeBuddyExtension/Data/u/VSCode/u/history/9f/s1"
    contents = {
        "z": (
            "user",
            [text("<user_info>\nWorkspace Folder: /srv/shop\n</user_info><user_query>read it</user_query>")],
        ),
        "b": ("assistant", [{"type": "tool-call", "toolCallId": "c", "toolName": "read_file", "args": {"path": "a"}}]),
        "a": ("tool", [{"type": "tool-result", "toolCallId": "c", "result": {"success": False}}]),
    }
    for name, (role, content) in contents.items():
        write_json(folder / f"messages/{name}.json", {"role": role, "message": json.dumps({"content": content})})
    write_json(folder / "index.json", {"messages": [{"id": name} for name in contents]})
    read = Reading(world)
    assert (read.typed, read.calls, read.session.cwd) == (["read it"], [("read", "a", True)], "/srv/shop")


def test_compaction_and_rewinds_are_not_the_users_and_a_refusals_reason_is(world):
    compacting = {"providerData": {"agent": "compact"}}
    refusal = "The user doesn't want to proceed. To tell you how to proceed, the user said:\nuse pnpm"
    add_lines(
        world.home / ".codebuddy/projects/srv-shop/s1.jsonl",
        user("port it to Rust", parentId="root", timestamp=100),
        user("add zod", parentId="root", timestamp=200),
        {"type": "function_call", "callId": "c1", "name": "Bash", "arguments": '{"command": "npm i zod"}'},
        {"type": "function_call_result", "callId": "c1", "status": "incomplete", "output": refusal},
        user("Summarise this. Never omit a file.", **compacting),
        user("We added zod.", role="assistant", **compacting),
    )
    assert Reading(world).said == [("human", "add zod"), ("aside", "use pnpm"), ("summary", "We added zod.")]
