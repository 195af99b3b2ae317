import json
import subprocess
import sys

import pytest

from memtui.core import marker
from memtui.deliver.connect.receipts import Receipt, keep_receipt
from memtui.hook import context
from memtui.hook.entry import respond
from tests.support.hooks import Agent, run_hook
from tests.support.reading import add_lines

NPM = {"command": "npm ci"}
CURSOR = {"cursor_version": "2.4", "conversation_id": "c"}


def shape(answer):
    """The answer with its text, which must hold the rule, cut out."""
    return {k: shape(v) if isinstance(v, dict) else "…" if "never npm" in v else v for k, v in answer.items()}


def nested(event, **fields):
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


REFUSAL = {"permissionDecision": "deny", "permissionDecisionReason": "…"}
LOADED = {"systemMessage": "memtui: loaded 1 memory"}
EXCHANGES = [
    ("codex", "PreToolUse", {"tool_name": "Bash", "tool_input": NPM}, nested("PreToolUse", **REFUSAL)),
    ("codebuddy", "SessionStart", {}, nested("SessionStart", additionalContext="…") | LOADED),
    ("gemini", "BeforeAgent", {"prompt": "npm ci"}, nested("BeforeAgent", additionalContext="…") | LOADED),
    (
        "gemini",
        "BeforeTool",
        {"tool_name": "run_shell_command", "tool_input": NPM},
        {"decision": "deny", "reason": "…"},
    ),
    ("hermes", "pre_llm_call", {"extra": {"user_message": "hello"}}, {"context": "…"}),
    ("hermes", "pre_tool_call", {"tool_name": "terminal", "tool_input": NPM}, {"decision": "block", "reason": "…"}),
    ("cursor", "sessionStart", CURSOR, {"additional_context": "…"}),
    (
        "claude",
        "preToolUse",
        CURSOR | {"tool_name": "Shell", "tool_input": NPM},
        {"permission": "deny", "agent_message": "…", "user_message": "…"},
    ),
]


@pytest.mark.parametrize(("agent", "event", "fields", "expected"), EXCHANGES)
def test_each_agent_is_answered_in_its_own_dialect(claude, agent, event, fields, expected):
    done = run_hook(agent, stdin=claude.payload(event, **fields))
    assert shape(json.loads(done.stdout)) == expected


def test_copilot_names_the_event_in_an_argument_and_the_store_may_be_named_too(claude, shop, world, monkeypatch):
    monkeypatch.delenv("MEMTUI_HOME")
    payload = {"sessionId": "s", "cwd": str(shop), "toolName": "bash", "toolArgs": json.dumps(NPM)}
    done = run_hook("copilot", "--event", "preToolUse", "--home", world.data, stdin=payload)
    assert shape(json.loads(done.stdout)) == REFUSAL


def test_cursor_gets_the_pack_again_with_the_first_result_after_compaction(claude, shop):
    def send(event, agent="cursor"):
        return respond(agent, CURSOR | {"hook_event_name": event, "workspace_roots": [str(shop)]})

    keep_receipt("cursor", Receipt())
    assert not send("sessionStart", "claude-code")
    assert send("sessionStart")
    assert not send("postToolUse")
    assert not send("preCompact")
    assert "pnpm" in send("postToolUse")["additional_context"]
    assert not send("postToolUse")


def test_gemini_gets_the_pack_behind_its_first_prompt_and_only_there(claude, shop):
    gemini = Agent(shop, name="gemini-cli")
    assert not gemini.start()
    assert "pnpm" in gemini.send("BeforeAgent", prompt="hello")
    assert gemini.start("resume") + gemini.send("BeforeAgent", prompt="hello") == ""


def test_gemini_gets_the_pack_again_when_its_log_shows_a_new_summary(claude, world, shop):
    log = world.home / "chat.jsonl"
    gemini = Agent(shop, name="gemini-cli", transcript_path=str(log))

    def after(*parts):
        add_lines(log, *({"type": "user", "content": [part]} for part in parts))
        return gemini.send("AfterTool", tool_name="read_file")

    summary = {"text": "<state_snapshot>The cart is done.</state_snapshot>"}
    assert "pnpm" in gemini.send("BeforeAgent", prompt="hello")
    assert not after({"text": "hello"}, {"functionResponse": summary})
    assert "pnpm" in after(summary, {"text": "go on"})
    assert not after(summary)  # a resumed session may log it again
    assert "pnpm" in after({"text": "<state_snapshot>The till too.</state_snapshot>"})


def test_hermes_gets_the_pack_again_only_after_a_compaction_that_dropped_it(claude, shop):
    hermes = Agent(shop, name="hermes")

    def prompt(*history):
        event = hermes.payload("pre_llm_call", extra={"user_message": "hello", "conversation_history": list(history)})
        return (respond("hermes", event) or {}).get("context", "")

    first, second = ({"role": "user", "content": f"[CONTEXT COMPACTION] {words}"} for words in ("Cart.", "Till."))
    opening = {"role": "user", "content": "hello", "api_content": f"hello\n\n{prompt()}"}
    assert not prompt(opening, first)
    assert "pnpm" in prompt(second)
    assert not prompt(second, first | {"role": "tool"})


def test_codebuddy_gets_the_pack_once_after_each_resume_or_compaction(claude, shop):
    codebuddy = Agent(shop, name="codebuddy")
    assert codebuddy.start()
    assert "pnpm" in codebuddy.start("resume")
    assert not codebuddy.start("compact")
    assert "pnpm" in codebuddy.send("UserPromptSubmit", prompt="carry on", generation_id="7")
    assert not codebuddy.send("SessionStart", source="resume", generation_id="7")


@pytest.mark.parametrize(
    ("agent", "event", "tool", "key"),
    [("codebuddy", "PreToolUse", "Agent", "updatedInput"), ("gemini-cli", "BeforeTool", "invoke_agent", "tool_input")],
)
def test_a_subagent_with_no_start_hook_gets_the_pack_behind_its_task(claude, agent, event, tool, key):
    task = {"prompt": "Look around.", "description": "Look"}
    answer = respond(agent, claude.payload(event, tool_name=tool, tool_input=task))
    assert answer["hookSpecificOutput"].keys() == {"hookEventName", key}
    changed = answer["hookSpecificOutput"][key]
    assert "pnpm" in changed["prompt"]
    assert changed | {"prompt": marker.strip(changed["prompt"])} == task


@pytest.mark.parametrize(
    ("agent", "before", "after"),
    [
        ("gemini-cli", "BeforeTool", "AfterTool"),
        ("cursor", "preToolUse", "postToolUse"),
        ("copilot-cli", "preToolUse", "postToolUse"),
        ("codebuddy", "PreToolUse", "PostToolUse"),
        ("hermes", "pre_tool_call", "pre_llm_call"),
    ],
)
def test_a_note_waits_for_the_first_event_that_the_agent_reads(claude, world, agent, before, after):
    world.run("edit", 1, "--trigger", "note run npm")
    call = {"tool_name": "bash", "tool_input": NPM}
    assert not respond(agent, claude.payload(before, **call))
    assert "bearing on a recent call" in str(respond(agent, claude.payload(after, **call)))
    assert not respond(agent, claude.payload(after, **call))


@pytest.mark.parametrize(
    ("agent", "event", "fields"),
    [
        ("claude-code", "PostToolUse", {"tool_response": {"stdout": "", "stderr": "E: disk\nfull"}}),
        ("codex", "PostToolUse", {"tool_response": "E: disk full"}),
        ("gemini-cli", "AfterTool", {"tool_response": {"llmContent": [{"text": "E: disk full"}]}}),
        ("copilot-cli", "postToolUse", {"toolResult": {"textResultForLlm": "x" * 90_000 + "E: disk full"}}),
        ("cursor", "postToolUse", {"tool_output": json.dumps({"stdout": "E: disk\nfull"})}),
    ],
)
def test_an_error_is_seen_wherever_the_agent_puts_the_output(claude, world, agent, event, fields):
    world.run("edit", 1, "--trigger", 'error "disk full"')
    assert not respond(agent, claude.payload(event, tool_name="Read", **fields))
    assert "pnpm" in str(respond(agent, claude.payload(event, tool_name="Bash", **fields)))


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("Write", {"file_path": "{shop}/gen/a.ts", "content": "x"}),
        ("edit", {"filePath": "gen/a.ts", "newString": "x"}),
        ("MultiEdit", {"file_path": "gen\\a.ts", "edits": [{"new_string": "x"}]}),
        ("apply_patch", {"command": "*** Begin Patch\n*** Update File: gen/a.ts\n@@\n+x\n*** End Patch"}),
        ("shell", {"command": ["bash", "-lc", "cd gen && echo x > a.ts"]}),
    ],
)
def test_an_edit_is_recognised_whatever_tool_makes_it(claude, world, shop, tool, arguments):
    world.run("edit", 1, "--trigger", "edit /gen/*.ts adding x")
    given = json.loads(json.dumps(arguments).replace("{shop}", str(shop)))
    assert claude.send("PreToolUse", tool_name=tool, tool_input=given)


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        ((), b""),
        (("claude",), b"{not json"),
        (("claude",), b"[1]"),
        (("claude",), b"\xff\xfe"),
        (("claude",), b"[" * 100_000),
        (("nobody", "--flag"), b"{}"),
        (("claude",), {"hook_event_name": "PreToolUse", "session_id": 3, "tool_input": 4, "cwd": []}),
        (("claude",), {"hook_event_name": "Stop", "session_id": "s"}),
    ],
    ids=range(8),
)
def test_whatever_it_is_sent_the_hook_exits_0_in_silence(claude, arguments, stdin):
    done = run_hook(*arguments, stdin=stdin)
    assert (done.returncode, done.stdout) == (0, b"")


def test_a_hook_that_is_stuck_gives_up_in_silence_and_uses_up_nothing(claude):
    call = claude.payload("PreToolUse", tool_name="Bash", tool_input=NPM)
    with context.opened("claude-code", call["session_id"]):  # another hook of the session, which never ends
        done = run_hook("claude", stdin=call)
    assert (done.returncode, done.stdout) == (0, b"")
    assert b"took too long" in done.stderr
    assert "pnpm" in claude.bash(NPM["command"])


def test_a_missing_store_is_not_made_and_a_damaged_one_blocks_nothing(world):
    payload = {"hook_event_name": "SessionStart", "session_id": "s"}
    assert not respond("claude-code", payload)
    assert not world.data.exists()
    world.data.mkdir()
    (world.data / "memtui.db").write_bytes(b"damaged" * 999)
    done = run_hook("claude", stdin=payload)
    assert (done.returncode, done.stdout) == (0, b"")


@pytest.mark.parametrize(
    ("event", "fields"),
    [("PreToolUse", {"tool_name": "Bash", "tool_input": NPM}), ("UserPromptSubmit", {"prompt": "npm ci"})],
)
def test_tool_and_prompt_hooks_import_nothing_heavy(claude, event, fields):
    script = (
        "import sys; before = set(sys.modules); sys.argv[1:] = 'hook', 'claude'\n"
        "from memtui.__main__ import main; main(); print(*set(sys.modules) - before, file=sys.stderr)"
    )
    stdin = json.dumps(claude.payload(event, **fields))
    done = subprocess.run([sys.executable, "-c", script], input=stdin, text=True, capture_output=True, check=True)
    imported = {name.partition(".")[0] for name in done.stderr.split()}
    assert "pnpm" in done.stdout
    assert imported - sys.stdlib_module_names == {"memtui"}
    assert not imported & {"typing", "dataclasses", "pathlib", "tomllib", "subprocess", "logging", "argparse"}
    assert "memtui.store" not in done.stderr
