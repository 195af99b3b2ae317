"""CodeBuddy: flat JSONL records from the CLI, and a file for each message from the IDE."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from memtui.core import elements
from memtui.log_records import Bookmark, Conversation
from memtui.records import Role
from memtui.sources import claude_code, documents, fields, refusals, rewinds, tools
from memtui.sources.agent_homes import home_of
from memtui.sources.fields import Record
from memtui.sources.jsonl import JsonlReader, Tail
from memtui.sources.places import Place, application_data
from memtui.sources.protocol import Page, Reader
from memtui.sources.transcript import Transcript

_EDITOR_CONTEXT = ("user_info", "project_context", "additional_data", "rules", "system_reminder")
_COMPACTOR = "compact"  # the built-in agent that summarises a long conversation
_WORKSPACE = re.compile(r"^Workspace Folder: (.+)", re.MULTILINE)


class Cli(JsonlReader):
    def places(self) -> list[Place]:
        homes = (home_of("codebuddy"), Path.home() / ".workbuddy")
        return [Place(each / "projects", below) for each in homes for below in ("*", "*/*/subagents")]

    def is_mine(self, record: Record) -> bool:
        return "providerData" in record or (record.get("type") == "message" and {"role", "sessionId"} <= record.keys())

    def conversation_id(self, path: Path) -> str:
        return path.parent.parent.name if path.parent.name == "subagents" else path.stem

    def take(self, record: Record, tail: Tail) -> None:
        talk, kind, extra = tail.conversation, record.get("type"), fields.record(record.get("providerData"))
        tail.work_in(record.get("cwd"))
        if extra.get("skipRun") or extra.get("isMeta") or record.get("isMeta"):
            return
        tail.begin(record.get("id"), record.get("timestamp"))
        tail.delegated = bool(extra.get("isSubAgent")) or tail.path.parent.name == "subagents"
        call_id, text = fields.string(record.get("callId")), fields.text(record.get("content"))
        if kind in ("topic", "ai-title") and not tail.delegated:
            talk.title = fields.string(record.get("aiTitle") or record.get("topic"))
        elif kind == "function_call":
            arguments = tools.arguments_of(record.get("arguments"))
            tail.call(tail.key(call_id), record.get("name"), arguments, call_id=call_id)
        elif kind == "function_call_result":
            _result(record, call_id, tail)
        elif kind == "message" and record.get("role") == "assistant":
            tail.say(tail.key(text), Role.SUMMARY if extra.get("agent") == _COMPACTOR else Role.AGENT, text)
        elif kind == "message" and record.get("role") == "user":
            _prompt(record, tail.key(text), tail)


class Ide(Reader):
    names = ("index.json",)

    def places(self) -> list[Place]:
        data = application_data() / "CodeBuddyExtension/Data"
        return [Place(data, f"{'*/' * depth}history/*/*") for depth in range(4)]

    def companions(self, path: str) -> list[str]:
        return [os.path.join(os.path.dirname(path), "messages")]

    def recognises(self, path: Path) -> bool:
        return path.with_name("messages").is_dir() and bool(fields.at(documents.beside(path), "messages"))

    def read(self, path: Path, mark: Bookmark) -> Iterator[Page]:
        folder = path.parent
        chats = fields.records(fields.at(documents.beside(folder.with_name("index.json")), "conversations"))
        about = next((chat for chat in chats if chat.get("id") == folder.name), {})
        talk = Conversation(folder.name, title=fields.string(about.get("name")))
        transcript = Transcript(talk, fields.seconds(about.get("createdAt")) or path.stat().st_mtime)
        for listed in fields.records(fields.at(documents.load(path), "messages")):
            name = os.path.basename(fields.string(listed.get("id")))  # an id must not lead out of the folder
            _ide_message(name, fields.record(documents.beside(folder / "messages" / f"{name}.json")), transcript)
        yield transcript.page


def _prompt(record: Record, key: str, tail: Tail) -> None:
    role, text = _typed(record.get("content"))
    if role is Role.SUMMARY:
        tail.say(key, role, text)
    elif not text or fields.at(record, "providerData", "agent") == _COMPACTOR:
        tail.disown(key)
    elif not tail.delegated:
        if parent := fields.string(record.get("parentId")):
            rewinds.branch_from(tail, parent)
        tail.follow_repository()
        tail.say(key, role, text)


def _result(record: Record, call_id: str, tail: Tail) -> None:
    result, output = fields.at(record, "providerData", "toolResult"), fields.text(record.get("output"))
    has_error = bool(fields.at(result, "error") or fields.at(result, "rawResponse", "exitCode"))
    failed = has_error or record.get("status") == "incomplete"
    if failed and refusals.is_refusal(output):
        tail.result(call_id, output, None)
        tail.say(tail.key("refusal"), Role.ASIDE, refusals.reason(output))
    else:
        tail.result(call_id, output, failed)


def _typed(content: object) -> tuple[Role, str]:
    if query := elements.inside(fields.text(content), "user_query"):
        return Role.HUMAN, query
    role, text = claude_code.typed_words(content)
    return role, elements.without(text, _EDITOR_CONTEXT)


def _ide_message(name: str, stored: Record, transcript: Transcript) -> None:
    talk, message = transcript.conversation, fields.record(stored.get("message"))
    content, key = message.get("content", stored.get("message")), f"{talk.id}:{name}"
    transcript.begin(name, stored.get("createdAt") or message.get("createdAt"))
    blocks = fields.records(content)
    if stored.get("role") == "user":
        if workspace := _WORKSPACE.search(elements.inside(fields.text(content), "user_info")):
            talk.cwd = talk.cwd or workspace[1].strip()
        transcript.say(key, *_typed(fields.text(fields.at(stored, "extra", "sourceContentBlocks")) or content))
    elif stored.get("role") == "assistant":
        spoken = [block for block in blocks if block.get("type") == "text"] if blocks else content
        transcript.say(key, Role.AGENT, fields.text(spoken))
    for block in blocks:
        call_id = fields.string(block.get("toolCallId"))
        if block.get("type") == "tool-call":
            arguments = tools.arguments_of(block.get("args"))
            transcript.call(f"{key}:{call_id}", block.get("toolName"), arguments, call_id=call_id)
        elif block.get("type") == "tool-result":
            outer = fields.record(block.get("result"))
            result = outer | fields.record(outer.get("result"))
            output = "\n".join(fields.string(result.get(part)) for part in ("stdout", "stderr", "content", "error"))
            failed = bool(block.get("isError") or result.get("exitCode")) or result.get("success") is False
            transcript.result(call_id, output.strip() or fields.text(block.get("result")), failed)
