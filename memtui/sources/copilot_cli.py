"""GitHub Copilot CLI: one JSONL file of events for each session, its sub-agents' among them."""

import re
from pathlib import Path

from memtui.core import elements
from memtui.records import Role
from memtui.sources import fields, refusals, tools
from memtui.sources.agent_homes import home_of
from memtui.sources.fields import Record
from memtui.sources.jsonl import JsonlReader, Tail
from memtui.sources.places import Place

_EXIT_CODE = re.compile(r"<[^<>]{0,60}with exit code (-?\d{1,9})>\s*$")
_INJECTED_ELEMENTS = ("skill-context", "system_notification", "system_reminder", "reminder", "current_datetime")


class CopilotCli(JsonlReader):
    def places(self) -> list[Place]:
        sessions = home_of("copilot-cli") / "session-state"
        return [Place(sessions), Place(sessions, "*")]

    def is_mine(self, record: Record) -> bool:
        return record.get("type") in ("session.start", "user.message") and "data" in record

    def conversation_id(self, path: Path) -> str:
        return path.parent.name if path.stem == "events" else path.stem

    def take(self, record: Record, tail: Tail) -> None:
        talk, kind, data = tail.conversation, record.get("type"), fields.record(record.get("data"))
        tail.begin(record.get("id"), record.get("timestamp"))
        tail.delegated = bool(record.get("agentId") or data.get("parentToolCallId"))
        if kind in ("session.start", "session.resume", "session.context_changed"):
            context = fields.record(data.get("context", data))
            tail.work_in(context.get("cwd"))
            tail.follow_repository()
            tail.note_branch(context.get("branch"))
        elif kind == "session.title_changed":
            talk.title = fields.string(data.get("title"))
        elif kind == "session.compaction_complete":
            tail.say(tail.key(), Role.SUMMARY, fields.string(data.get("summaryContent")))
        elif kind == "user.message":
            if data.get("source") in (None, "", "user") and not data.get("isAutopilotContinuation"):
                text = elements.without(fields.string(data.get("content")), _INJECTED_ELEMENTS)
                tail.say(tail.key(), Role.HUMAN, text)
        elif kind == "assistant.message":
            tail.say(tail.key(), Role.AGENT, fields.string(data.get("content")))
            for request in fields.records(data.get("toolRequests")):
                _call(request, tail)
        elif kind == "tool.execution_start" and not tail.awaits(fields.string(data.get("toolCallId"))):
            _call(data, tail)
        elif kind == "tool.execution_complete":
            _result(data, tail)


def _call(request: Record, tail: Tail) -> None:
    call_id, name = fields.string(request.get("toolCallId")), request.get("name") or request.get("toolName")
    tail.call(tail.key(call_id), name, tools.arguments_of(request.get("arguments")), call_id=call_id)


def _result(data: Record, tail: Tail) -> None:
    output = fields.string(fields.at(data, "result", "content") or fields.at(data, "error", "message"))
    failed = data.get("success") is False
    if failed and refusals.is_refusal(output):
        tail.result(fields.string(data.get("toolCallId")), output, None)
        tail.say(tail.key("refusal"), Role.ASIDE, refusals.reason(output))
        return
    if exited := _EXIT_CODE.search(output, max(0, len(output) - 200)):  # "success" says only that the shell ran
        output, failed = output[: exited.start()], failed or exited[1] != "0"
    tail.result(fields.string(data.get("toolCallId")), output, failed)
