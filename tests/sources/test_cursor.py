import re

import pytest

from tests.support.reading import NOON, Reading, add_lines, database, insert, text, write_json

KEYS_AND_VALUES = "CREATE TABLE {} (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)"


@pytest.fixture
def editor(application_data):
    with database(
        application_data / "Cursor/User/globalStorage/state.vscdb", KEYS_AND_VALUES.format("cursorDiskKV")
    ) as db:
        yield db


def transcripts(world, folder):
    return world.home / ".cursor/projects" / re.sub(r"\W|_", "-", str(folder)).strip("-") / "agent-transcripts"


def message(role, *blocks):
    return {"role": role, "message": {"content": list(blocks)}}


def save_chat(db, bubbles, **composer):
    for name, bubble in reversed(bubbles.items()):
        insert(db, "cursorDiskKV", key=f"bubbleId:chat:{name}", value=bubble)
    headers = [{"bubbleId": name} for name in bubbles]
    composer |= {"fullConversationHeadersOnly": headers, "createdAt": NOON * 1000}
    insert(db, "cursorDiskKV", key="composerData:chat", value=composer)


def test_a_transcript_finds_its_project_by_the_slug(world):
    folder = world.project("my_shop-v2.0")
    chat = transcripts(world, folder) / "chat"
    add_lines(
        chat / "chat.jsonl",
        message("user", text("<user_info>Linux</user_info>\n<user_query>\nrun the tests\n</user_query>")),
        message("assistant", text("[REDACTED]"), {"type": "tool_use", "name": "Shell", "input": {"command": "pytest"}}),
        {"type": "turn_ended"},
    )
    add_lines(chat / "subagents/one.jsonl", message("user", text("Look.")), message("assistant", text("Seen.")))
    read = Reading(world)
    assert (read.session.cwd, read.said) == (str(folder), [("human", "run the tests")])
    assert (read.calls, read.delegated) == ([("shell", "pytest", None)], ["Seen."])


def test_the_older_text_form_is_read(world, shop):
    (folder := transcripts(world, shop)).mkdir(parents=True)
    (folder / "chat.txt").write_text(
        "user:\n<user_query>\nread it\n</user_query>\n\nassistant:\n[Thinking] Hm.\n\n"
        "[Tool call] Read\n  path: cart.py\n\n[Tool result] Read\n\nIt is short.\n"
    )
    read = Reading(world)
    assert (read.said, read.calls) == ([("human", "read it"), ("agent", "It is short.")], [("read", "cart.py", None)])


def test_the_editors_chat_is_read_in_order_as_it_grows(world, editor):
    bubbles = {"z": {"type": 1, "text": "run the tests"}, "lost": None, "a": {"type": 2, "text": "I will"}}
    save_chat(editor, bubbles, workspaceIdentifier={"uri": {"fsPath": "/srv/shop"}})
    Reading(world)
    tool = {"name": "run_terminal_cmd", "params": '{"command": "pytest"}', "result": '{"exitCode": 1}'}
    bubbles |= {"a": {"type": 2, "text": "I will run them."}, "b": {"toolFormerData": tool | {"status": "completed"}}}
    save_chat(editor, bubbles)
    read = Reading(world)
    assert read.said == [("human", "run the tests"), ("agent", "I will run them.")]
    assert (read.calls, read.session.cwd) == ([("shell", "pytest", True)], "/srv/shop")


def test_a_chat_in_both_stores_is_read_once(world, shop, editor):
    save_chat(editor, {"a": {"type": 1, "text": "hello"}, "b": {"type": 2, "text": "Hi."}})
    path = transcripts(world, shop) / "chat.jsonl"
    add_lines(path, message("user", text("<user_query>hello</user_query>")), message("assistant", text("Hi.")))
    read = Reading(world)
    assert (read.said, read.session.cwd) == ([("human", "hello"), ("agent", "Hi.")], str(shop))


def test_a_chat_with_no_folder_gets_that_of_the_workspace_that_lists_it(world, editor, application_data):
    save_chat(editor, {"a": {"type": 1, "text": "hello"}})
    storage = application_data / "Cursor/User/workspaceStorage/9f"
    write_json(storage / "workspace.json", {"folder": "file:///srv/my%20shop"})
    with database(storage / "state.vscdb", KEYS_AND_VALUES.format("ItemTable")) as db:
        insert(db, "ItemTable", key="composer.composerData", value={"allComposers": [{"composerId": "chat"}]})
    assert Reading(world).session.cwd == "/srv/my shop"
