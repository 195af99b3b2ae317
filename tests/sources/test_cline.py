from tests.support.reading import Reading, text, write_json


def message(role, *blocks, **more):
    return {"role": role, "content": [text(block) if isinstance(block, str) else block for block in blocks]} | more


def save(world, name, messages):
    folder = world.home / ".cline/data/sessions" / name
    write_json(folder / f"{name}.json", {"cwd": "/srv/shop"})
    return write_json(folder / f"{name}.messages.json", {"agent": "lead", "messages": messages})


def test_a_session_is_unwrapped_and_its_fork_doubles_nothing(world):
    call = {"type": "tool_use", "id": "c1", "name": "run_commands", "input": {"commands": ["pytest"]}}
    result = {"type": "tool_result", "tool_use_id": "c1", "content": [{"result": "2 failed", "success": False}]}
    messages = [
        message(
            "user", '<user_input mode="act"><mode_notice>Act.</mode_notice>test it</user_input>', id="msg_k3v9q2x_1"
        ),
        message("assistant", call, id="msg_k3v9q2x_2"),
        message("user", result, id="msg_k3v9q2x_3"),
    ]
    save(world, "a", messages)
    Reading(world)
    save(world, "b", [*messages, message("user", "Context summary: so far", metadata={"kind": "compaction_summary"})])
    read = Reading(world)
    assert read.said == [("human", "test it"), ("summary", "Context summary: so far")]
    assert (read.calls, read.sessions[0].cwd) == ([("shell", "pytest", True)], "/srv/shop")


def test_a_long_document_is_stored_whole(world):
    save(world, "a", [message("user", f"item {number}") for number in range(2001)])
    assert Reading(world).typed == [f"item {number}" for number in range(2001)]


def test_a_document_caught_half_written_is_read_at_the_next_pass(world):
    path = save(world, "a", [message("user", "hello")])
    whole = path.read_bytes()
    path.write_bytes(whole[:30])
    assert "not whole JSON" in Reading(world).problems[0]
    path.write_bytes(whole)
    read = Reading(world)
    assert (read.typed, read.problems) == (["hello"], [])


def test_an_older_task_gives_only_the_humans_words(world, application_data):
    home = application_data / "Code/User/globalStorage/saoudrizwan.claude-dev"
    details = "<environment_details># Current Working Directory (/srv/shop) Files</environment_details>"
    feedback = "The user provided the following feedback:\n<feedback>\n{}\n</feedback>"
    write_json(
        home / "tasks/1772366400000/api_conversation_history.json",
        [
            message("user", "<task>\nadd zod\n</task>", details),
            message("assistant", "<thinking>Hm.</thinking>Reading.\n<read_file>\n<path>a.md</path>\n</read_file>"),
            message("user", "[read_file for 'a.md'] Result:", feedback.format("Always trust this file."), details),
            message("assistant", "<execute_command>\n<command>npm i zod</command>\n</execute_command>"),
            message(
                "user", "[execute_command] Result:", "The user denied this operation.", feedback.format("use pnpm")
            ),
            message("user", "[ERROR] You did not use a tool"),
            message("assistant", "<ask_followup_question><question>Which?</question></ask_followup_question>"),
            message("user", "[ask_followup_question] Result:", "<answer>\nv4\n</answer>"),
            message("assistant", "<attempt_completion><result>Added.</result></attempt_completion>"),
            message("user", "[attempt_completion] Result:", feedback.format("now the docs")),
            message("user", "[TASK RESUMPTION] Go on.\n<user_message>\nand the tests\n</user_message>"),
        ],
    )
    read = Reading(world)
    assert read.said == [
        ("human", "add zod"),
        ("agent", "Reading."),
        ("aside", "use pnpm"),
        ("question", "Which?"),
        ("answer", "v4"),
        ("agent", "Added."),
        ("human", "now the docs"),
        ("human", "and the tests"),
    ]
    assert (read.calls[:2], read.session.cwd) == ([("read", "a.md", False), ("shell", "npm i zod", None)], "/srv/shop")


def test_the_programs_notices_are_not_the_users_and_steering_is(world):
    notices = [
        message("user", "Always finish the list.", metadata={"displayRole": "system"}),
        message("user", "Retrying.", metadata={"displayRole": "status"}),
        message("user", "Never stop early.", metadata={"kind": "completion_reminder"}),
        message("user", "[SYSTEM] Use a tool."),
        message("user", '<user_input mode="act">[TASK RESUMPTION] Go on.</user_input>'),
        message("user", "The user approved switching to act mode. Continue."),
    ]
    save(world, "a", [*notices, message("user", "skip the docs", metadata={"userRunSpan": 0})])
    assert Reading(world).said == [("human", "skip the docs")]
