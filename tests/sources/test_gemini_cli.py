import hashlib

import pytest

from tests.support.reading import NOON, Reading, add_lines, write_json

HEADER = {"sessionId": "s1", "projectHash": "9f", "startTime": NOON}


def message(name, kind, words, **more):
    return {"id": name, "type": kind, "content": [{"text": words}]} | more


@pytest.fixture
def chats(world):
    write_json(world.home / ".gemini/projects.json", {"projects": {"/srv/shop": "shop"}})
    return world.home / ".gemini/tmp/shop/chats"


def test_the_last_copy_of_a_message_wins_and_an_exit_code_outranks_success(world, chats):
    call = {"id": "c1", "name": "run_shell_command", "args": {"command": "pytest"}}
    path = add_lines(
        chats / "session-1.jsonl",
        HEADER,
        {"$set": {"messages": [message("m0", "user", "<session_context>Linux</session_context>")]}},
        message("m1", "user", "test @a.py\n--- Content from referenced files ---\nx = 1"),
        message("m2", "gemini", "Running", toolCalls=[call]),
    )
    Reading(world)
    result = [{"functionResponse": {"response": {"output": "Output: 2 failed\nExit Code: 1"}}}]
    add_lines(
        path, message("m2", "gemini", "Running them.", toolCalls=[call | {"status": "success", "result": result}])
    )
    read = Reading(world)
    assert read.said == [("human", "test @a.py"), ("agent", "Running them.")]
    assert (read.calls, read.session.cwd) == ([("shell", "pytest", True)], "/srv/shop")


def test_compression_neither_loses_nor_doubles_turns(world, chats):
    kept = [
        message("n1", "user", "<scratchpad/><state_snapshot>So far.</state_snapshot>"),
        message("n2", "gemini", "Got it. Thanks for the additional context!"),
        message("n3", "user", "second"),
    ]
    turns = message("m1", "user", "first"), message("m2", "user", "second")
    add_lines(chats / "session-1.jsonl", HEADER, *turns, {"$set": {"messages": kept}}, {"$rewindTo": "n3"})
    assert Reading(world).said == [("human", "first"), ("human", "second"), ("summary", "So far.")]


def test_the_messages_that_a_compression_logs_again_are_not_said_twice(world, chats):
    log = add_lines(
        chats / "session-1.jsonl",
        HEADER,
        message("m1", "user", "Use pnpm.", timestamp=NOON + 1),
        message("n1", "user", "<state_snapshot>So far.</state_snapshot>", timestamp=NOON + 9),
    )
    Reading(world)
    add_lines(
        log,
        message("n2", "user", "Use pnpm.", timestamp=NOON + 9),
        {"$patch": {"removeIds": ["m1"]}},
        message("m2", "user", "Go on.", timestamp=NOON + 10),
    )
    assert Reading(world).said == [("human", "Use pnpm."), ("summary", "So far."), ("human", "Go on.")]


def test_a_resumed_document_and_its_twin_are_one_session_with_its_sub_agents(world, chats):
    first = message("m1", "user", "first")
    write_json(chats / "session-1.json", HEADER | {"messages": [first]})
    add_lines(chats / "session-1.jsonl", HEADER, {"$set": {"messages": [first]}}, message("m2", "user", "second"))
    helper = HEADER | {"sessionId": "h", "kind": "subagent"}
    add_lines(chats / "s1/h.jsonl", helper, message("h1", "user", "Look."), message("h2", "gemini", "Seen."))
    read = Reading(world)
    assert (read.session.native_id, read.typed, read.delegated) == ("s1", ["first", "second"], ["Seen."])


def test_a_folder_known_only_by_its_hash_is_matched_to_a_known_project(world, shop):
    world.claude(shop).user("hello")
    Reading(world)
    folder = world.home / ".gemini/tmp" / hashlib.sha256(str(shop).encode()).hexdigest()
    write_json(folder / "chats/session-1.json", HEADER | {"messages": [message("m1", "user", "hi")]})
    assert [session.cwd for session in Reading(world).sessions] == [str(shop)] * 2


def test_a_rewind_takes_back_that_prompt_and_all_after_it(world, chats):
    turns = [("user", "one"), ("user", "two"), ("gemini", "Done.")]
    messages = [message(words, kind, words, timestamp=NOON + n) for n, (kind, words) in enumerate(turns)]
    last = message("m9", "user", "three", timestamp=NOON + 9)
    add_lines(chats / "session-1.jsonl", HEADER, *messages, {"$rewindTo": "two"}, last)
    assert Reading(world).said == [("human", "one"), ("human", "three")]
