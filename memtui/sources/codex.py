"""Codex: one rollout file for each session, in three generations of format.

Every message is written twice, as an item and as an event. Only the items exist in all three, so those are read.
"""

import os
import re
from pathlib import Path

from memtui.records import NewTurn, Outcome, Role
from memtui.sources import fields, tools
from memtui.sources.fields import Record
from memtui.sources.jsonl import Cursor, JsonlSource

_INJECTED_OPENINGS = (
    "# AGENTS.md instructions", "<user_instructions>", "<environment_context>", "<user_shell_command>",
    "<turn_aborted>", "<skill>", "<subagent_notification>", "<recommended_plugins>", "<goal_context>",
    "<codex_internal_context", "<hook_prompt", "<user_action>", "<image", "</image>",
)  # fmt: skip
_AFTER_EDITOR_STATE = "## My request for Codex:"
_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call", "tool_search_call")
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,9})", re.MULTILINE)
_FAILURES = ("apply_patch verification failed", "Script failed", "failed in sandbox", "exec_command failed")
_STILL_RUNNING = re.compile(r"^Process running with session ID (\d+)", re.MULTILINE)
_SCRIPTED_COMMAND = re.compile(r"""exec_command\(\{\s*"?cmd"?:\s*("(?:[^"\\]|\\.)*")""")


class Codex(JsonlSource):
    agent = "codex"
    title = "Codex"

    def folders(self) -> list[Path]:
        home = Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser()
        return [home / "sessions", home / "archived_sessions"]

    def owns(self, path: Path) -> bool:
        if path.name.endswith(".jsonl.zst"):
            return not path.with_suffix("").exists()
        return path.suffix == ".jsonl"

    def conversation_id(self, path: Path) -> str:
        return path.name.partition(".")[0][-36:]

    def is_mine(self, record: Record) -> bool:
        return record.get("type") == "session_meta" or record.get("record_type") == "state"

    def take(self, record: Record, cursor: Cursor) -> None:
        cursor.tick(record.get("timestamp"))
        kind, item = record.get("type"), fields.record(record.get("payload", record))
        if kind == "session_meta" or (kind is None and "id" in record):
            _header(item, cursor)
        elif kind == "turn_context" or item.get("type") == "task_started":
            turn = fields.string(item.get("turn_id"))
            if turn != cursor.state.get("turn", ""):
                cursor.state.update(turn=turn, count="0")
        elif item.get("type") == "thread_name_updated":
            cursor.page.conversation.title = fields.string(item.get("thread_name"))
        elif kind == "compacted":
            _say(Role.SUMMARY, fields.string(item.get("message")), item, cursor)
        elif kind != "event_msg":
            _item(item, cursor)


def _header(meta: Record, cursor: Cursor) -> None:
    if "named" in cursor.state:  # a fork replays its parent's header after its own
        return
    cursor.state["named"] = "yes"
    talk, git = cursor.page.conversation, fields.record(meta.get("git"))
    talk.id, talk.cwd = fields.string(meta.get("id")) or talk.id, fields.string(meta.get("cwd"))
    talk.branch, talk.remote = fields.string(git.get("branch")), fields.string(git.get("repository_url"))
    if "subagent" in fields.record(meta.get("source")):
        cursor.state["delegated"] = "yes"


def _item(item: Record, cursor: Cursor) -> None:
    kind = item.get("type")
    if kind == "message" and item.get("role") == "assistant":
        _say(Role.AGENT, "\n".join(fields.texts(item.get("content"))), item, cursor)
    elif kind == "message" and item.get("role") == "user":
        _prompt(item, cursor)
    elif kind in _CALLS:
        _call(item, cursor)
    elif kind in ("function_call_output", "custom_tool_call_output"):
        _result(item, cursor)


def _prompt(item: Record, cursor: Cursor) -> None:
    talk, typed = cursor.page.conversation, []
    for block in map(str.strip, fields.texts(item.get("content"))):
        if block.startswith("<environment_context>"):
            talk.cwd = talk.cwd or fields.element(block, "cwd")
        if not block.startswith(_INJECTED_OPENINGS):
            typed.append(block.rpartition(_AFTER_EDITOR_STATE)[2].strip())
    if "delegated" not in cursor.state:
        _say(Role.HUMAN, "\n".join(typed), item, cursor)


def _say(role: Role, text: str, item: Record, cursor: Cursor) -> None:
    if text:
        _add(NewTurn(_next_key(cursor), role, text, cursor.at), item, cursor)


def _add(turn: NewTurn, item: Record, cursor: Cursor) -> None:
    turn.message_id, turn.delegated = fields.string(item.get("id")) or turn.key, "delegated" in cursor.state
    cursor.page.turns.append(turn)


def _next_key(cursor: Cursor) -> str:
    """Messages have no ids. A fork's replay keeps each turn's id, so count within the turn."""
    if not cursor.state.get("turn"):
        return f"{cursor.page.conversation.id}@{cursor.offset}"
    cursor.state["count"] = str(int(cursor.state["count"]) + 1)
    turn = cursor.state["turn"]
    unique = turn if len(turn) > 16 else f"{cursor.page.conversation.id}:{turn}"  # early ids count from 0
    return f"{unique}:{cursor.state['count']}"


def _call(item: Record, cursor: Cursor) -> None:
    key = fields.string(item.get("call_id")) or _next_key(cursor)
    name = fields.string(item.get("name")) or fields.string(item.get("type")).removesuffix("_call")
    script = fields.string(item.get("input"))
    arguments = fields.record(item.get("arguments") or item.get("action")) or {"input": script}
    if name == "exec" and (commands := _SCRIPTED_COMMAND.findall(script)):
        commands = [fields.string(fields.record(f'{{"cmd":{literal}}}').get("cmd")) for literal in commands]
        name, arguments = "exec_command", {"cmd": "\n".join(commands)}
    if name == "write_stdin" and (started := cursor.state.pop(f"running:{arguments.get('session_id')}", "")):
        cursor.state[f"polls:{key}"] = started
    if name == "request_user_input":
        cursor.state[f"asks:{key}"] = fields.string(item.get("arguments"))
    _add(tools.tool_call(key, name, arguments, cursor.at), item, cursor)


def _result(item: Record, cursor: Cursor) -> None:
    key, output = fields.string(item.get("call_id")), "\n".join(fields.texts(item.get("output")))
    wrapped = fields.record(output)
    _answers(key, fields.record(wrapped.get("answers")), cursor)
    code = fields.record(wrapped.get("metadata")).get("exit_code")
    if code is not None:
        output = fields.string(wrapped.get("output"))
    preamble, found, body = output.partition("\nOutput:\n")
    if exited := _EXIT_CODE.search(preamble[:500]):
        code = int(exited[1])
    # A slow command's exit code comes with a later poll, and belongs to the call that started it.
    started = cursor.state.pop(f"polls:{key}", key)
    failed: bool | None = bool(code) or output.startswith(_FAILURES)
    if running := _STILL_RUNNING.search(preamble[:500]):
        cursor.state[f"running:{running[1]}"], failed = started, None
    cursor.page.outcomes += [Outcome(call, body if found else output, failed) for call in {key, started}]


def _answers(call: str, answers: Record, cursor: Cursor) -> None:
    for number, question in enumerate(
        fields.records(fields.record(cursor.state.pop(f"asks:{call}", "")).get("questions"))
    ):
        picks = fields.record(answers.get(fields.string(question.get("id")))).get("answers")
        if isinstance(picks, list) and (answer := "\n".join(map(fields.string, picks))):
            _add(
                NewTurn(f"{call}:question:{number}", Role.QUESTION, tools.question_text(question), cursor.at),
                {},
                cursor,
            )
            _add(NewTurn(f"{call}:answer:{number}", Role.ANSWER, answer, cursor.at), {}, cursor)
