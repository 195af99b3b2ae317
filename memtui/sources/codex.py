"""Codex: one rollout file for each session, in three generations of format.

Every message is written twice, as an item and as an event. Only the items exist in all three, so those are read.
"""

import json
import os
import re
from pathlib import Path

from memtui.core import elements, prompts
from memtui.log_records import Outcome
from memtui.records import Role
from memtui.sources import codex_scripts, documents, fields, rewinds, tools
from memtui.sources.agent_homes import home_of
from memtui.sources.fields import Record
from memtui.sources.jsonl import JsonlReader, Tail
from memtui.sources.places import Place
from memtui.sources.redaction import redact

_INJECTED_OPENINGS = (
    "# AGENTS.md instructions", "<user_instructions>", "<environment_context>", "<user_shell_command>",
    "<turn_aborted>", "<skill>", "<subagent_notification>", "<recommended_plugins>", "<goal_context>",
    "<codex_internal_context", "<hook_prompt", "<user_action>", "<image", "</image>",
)  # fmt: skip
_END_OF_KEYLESS_TEXT = "## My request for Codex:"  # a prompt's key is made from what follows this heading
_IMPORTED_TURN = "external-import-"
_IMPORTS = "external_agent_session_imports.json"
_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call", "tool_search_call")
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,9})", re.MULTILINE)
_FAILURES = ("apply_patch verification failed", "Script failed", "failed in sandbox", "exec_command failed")
_STILL_RUNNING = re.compile(r"^Process running with session ID (\d+)", re.MULTILINE)


class Codex(JsonlReader):
    names = ("*.jsonl", "*.jsonl.zst")

    def places(self) -> list[Place]:
        return [Place(home_of("codex") / "sessions", "**"), Place(home_of("codex") / "archived_sessions", "**")]

    def wants(self, path: str) -> bool:
        return not (path.endswith(".zst") and os.path.exists(path.removesuffix(".zst")))

    def conversation_id(self, path: Path) -> str:
        return path.name.partition(".")[0][-36:]

    def is_mine(self, record: Record) -> bool:
        return record.get("type") == "session_meta" or record.get("record_type") == "state"

    def take(self, record: Record, tail: Tail) -> None:
        kind, item = record.get("type"), fields.record(record.get("payload", record))
        tail.begin(item.get("id"), record.get("timestamp"))
        tail.delegated = "delegated" in tail.state
        if kind == "session_meta" or (kind is None and "id" in record):
            _header(item, tail)
        elif kind == "turn_context" or item.get("type") == "task_started":
            tail.work_in(item.get("cwd"))
            turn = fields.string(item.get("turn_id"))
            if turn != tail.state.get("turn", ""):
                tail.state.update(turn=turn, count="0")
        elif item.get("type") == "thread_rolled_back":
            count = item.get("num_turns")
            rewinds.rewind_by(tail, count if isinstance(count, int) else 0)
        elif item.get("type") == "thread_name_updated":
            tail.conversation.title = fields.string(item.get("thread_name"))
        elif kind == "compacted":
            _say(Role.SUMMARY, fields.string(item.get("message")), tail)
        elif fields.at(item, "item", "type") == "CommandExecution":  # a script need not print the exit code
            tail.state["exit"] = str(fields.at(item, "item", "exit_code") or 0)
        elif kind != "event_msg" and not _is_copy(tail):
            _item(item, tail)


def _header(meta: Record, tail: Tail) -> None:
    if "named" in tail.state:  # a fork replays its parent's header after its own
        return
    tail.state["named"] = "yes"
    talk, git = tail.conversation, fields.record(meta.get("git"))
    talk.id, talk.cwd = fields.string(meta.get("id")) or talk.id, fields.string(meta.get("cwd"))
    talk.branch, talk.remote = fields.string(git.get("branch")), fields.string(git.get("repository_url"))
    if "subagent" in fields.record(meta.get("source")):
        tail.state["delegated"] = "yes"
    if meta.get("source") == "mcp" or "sdk" in fields.string(meta.get("originator")):
        tail.state["started by"] = "program"
    elif meta.get("source") == "exec":
        tail.state["started by"] = "command line"


def _is_copy(tail: Tail) -> bool:
    """Whether this turn was imported from another agent's log, which memtui reads itself unless it is gone."""
    if not tail.state.get("turn", "").startswith(_IMPORTED_TURN):
        return False
    if "original" not in tail.state:
        imports = fields.records(fields.at(documents.beside(home_of("codex") / _IMPORTS), "records"))
        own = [each for each in imports if each.get("imported_thread_id") == tail.conversation.log_id]
        is_gone = bool(own) and not os.path.exists(fields.string(own[0].get("source_path")))
        tail.state["original"] = "gone" if is_gone else "kept"
    return tail.state["original"] == "kept"


def _item(item: Record, tail: Tail) -> None:
    kind = item.get("type")
    if kind == "message" and item.get("role") == "assistant":
        _say(Role.AGENT, fields.text(item.get("content")), tail)
    elif kind == "message" and item.get("role") == "user":
        _prompt(item, tail)
    elif kind in _CALLS:
        _call(item, tail)
    elif kind in ("function_call_output", "custom_tool_call_output"):
        _result(item, tail)


def _prompt(item: Record, tail: Tail) -> None:
    talk, blocks = tail.conversation, []
    for block in map(str.strip, fields.texts(item.get("content"))):
        if block.startswith("<environment_context>"):
            talk.cwd = talk.cwd or elements.inside(block, "cwd")
        if not block.startswith(_INJECTED_OPENINGS):
            blocks.append(block.rpartition(_END_OF_KEYLESS_TEXT)[2].strip())
    if not "\n".join(blocks):
        return
    key = _next_key("\n".join(blocks), tail)
    rewinds.note_prompt(tail)
    text = "\n".join(prompts.without_editor_state(block) for block in blocks if not prompts.is_notice(block))
    if not text:
        tail.disown(key)
        return
    started_by = tail.state.get("started by")
    tail.scripted = started_by == "program" or (started_by == "command line" and prompts.is_generated(text))
    tail.follow_repository()
    tail.say(key, Role.HUMAN, text)


def _say(role: Role, text: str, tail: Tail) -> None:
    if text:
        tail.say(_next_key(text, tail), role, text)


def _next_key(text: str, tail: Tail) -> str:
    """Messages have no ids. A fork's replay keeps each turn's id, so count within the turn."""
    if not tail.state.get("turn"):
        return f"{tail.conversation.log_id}@{tail.number}:{text}"
    tail.state["count"] = str(int(tail.state["count"]) + 1)
    return f"{tail.unique(tail.state['turn'])}:{tail.state['count']}:{text}"


def _call(item: Record, tail: Tail) -> None:
    key = fields.string(item.get("call_id")) or _next_key("", tail)
    name = fields.string(item.get("name")) or fields.string(item.get("type")).removesuffix("_call")
    script = fields.string(item.get("input"))
    arguments = fields.record(item.get("arguments") or item.get("action")) or {"input": script}
    tail.state.pop("exit", None)
    if name == "exec":
        name, arguments = codex_scripts.call_in(script) or (name, arguments)
    if name == "write_stdin" and (started := tail.state.pop(f"running:{arguments.get('session_id')}", "")):
        tail.state[f"polls:{key}"] = started
    if name == "request_user_input":
        asked = fields.records(arguments.get("questions"))
        questions = {fields.string(each.get("id")): redact(tools.question_text(each)) for each in asked}
        tail.state[f"asks:{key}"] = json.dumps(questions)
    tail.call(key, name, arguments)


def _result(item: Record, tail: Tail) -> None:
    key, output = fields.string(item.get("call_id")), fields.text(item.get("output"))
    wrapped = fields.record(output)
    _answers(key, fields.record(wrapped.get("answers")), tail)
    code = fields.record(wrapped.get("metadata")).get("exit_code")
    if code is not None:
        output = fields.string(wrapped.get("output"))
    preamble, found, body = output.partition("\nOutput:\n")
    if exited := _EXIT_CODE.search(preamble[:500]):
        code = int(exited[1])
    running = _STILL_RUNNING.search(preamble[:500])
    process = running[1] if running else None
    last_exit = tail.state.pop("exit", "0")
    if output.startswith("Script "):
        code = last_exit != "0"
        if results := codex_scripts.results_in(body):
            body = "\n".join(fields.string(result["output"]) for result in results)
            code, process = results[-1].get("exit_code"), results[-1].get("session_id")
    # A slow command's exit code comes with a later poll, and belongs to the call that started it.
    started = tail.state.pop(f"polls:{key}", key)
    failed: bool | None = bool(code) or output.startswith(_FAILURES)
    if process is not None:
        tail.state[f"running:{process}"], failed = started, None
    tail.page.outcomes += [Outcome(call, body if found else output, failed) for call in {key, started}]


def _answers(call: str, answers: Record, tail: Tail) -> None:
    for name, question in fields.record(tail.state.pop(f"asks:{call}", "")).items():
        tail.ask(f"{call}:{name}", question, tools.answer_text(fields.at(answers, name, "answers")))
