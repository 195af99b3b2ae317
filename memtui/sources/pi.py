"""pi: one JSONL file for each session. OpenClaw writes the same entries."""

import os
from collections.abc import Callable

from memtui.records import Role
from memtui.sources import fields, rewinds, tools
from memtui.sources.agent_homes import home_of
from memtui.sources.fields import Record
from memtui.sources.jsonl import JsonlReader, Tail
from memtui.sources.places import Place, configured
from memtui.sources.protocol import UnreadableError
from memtui.sources.transcript import Transcript


class Pi(JsonlReader):
    def places(self) -> list[Place]:
        places = [Place(home_of("pi") / "sessions", "*")]
        if os.environ.get("PI_CODING_AGENT_SESSION_DIR"):  # the logs lie directly in it
            places.append(Place(configured("PI_CODING_AGENT_SESSION_DIR", "")))
        return places

    def is_mine(self, record: Record) -> bool:
        return record.get("type") == "session" and "cwd" in record

    def take(self, record: Record, tail: Tail) -> None:
        take_entry(record, tail, tail.number, lambda text: text)


def take_entry(entry: Record, transcript: Transcript, number: int, unwrap: Callable[[str], str]) -> None:
    """`unwrap` gives the typed part of a user message."""
    talk, kind, message = transcript.conversation, entry.get("type"), fields.record(entry.get("message"))
    if entry.get("kind") == "header":
        raise UnreadableError("it is in version 4 of pi's format, which memtui does not know", "upgrade memtui")
    timestamp = entry.get("timestamp") or message.get("timestamp")
    transcript.begin(entry.get("id"), timestamp)
    # Not by id: an upgrade gives old entries ids, and both that and a fork keep their times.
    moment = str(transcript.at) if fields.seconds(timestamp) else f"{talk.id}@{number}"
    parent = fields.string(entry.get("parentId"))
    if parent and (kind == "branch_summary" or message.get("role") == "user"):
        rewinds.branch_from(transcript, parent)
    if kind == "session":
        talk.id, talk.cwd = fields.string(entry.get("id")) or talk.id, fields.string(entry.get("cwd"))
    elif kind == "session_info":
        talk.title = fields.string(entry.get("name"))
    elif kind in ("compaction", "branch_summary"):
        transcript.say(f"{moment}:summary", Role.SUMMARY, fields.string(entry.get("summary")))
    elif kind == "message":
        _message(message, transcript, moment, unwrap)


def _message(message: Record, transcript: Transcript, moment: str, unwrap: Callable[[str], str]) -> None:
    role, text = message.get("role"), fields.text(message.get("content")).strip()
    if role == "user" and fields.at(message, "provenance", "kind") in (None, "external_user"):
        speaker, text = Role.HUMAN, unwrap(text)
        if text.startswith("<skill name="):
            speaker, text = Role.ASIDE, text.partition("</skill>")[2].strip()
        key = f"{moment}:{speaker}:{text}"
        if fields.at(message, "__openclaw", "senderIsOwner") is False:  # someone else in a group chat
            transcript.disown(key)
        else:
            transcript.say(key, speaker, text)
    elif role == "assistant" and message.get("model") not in ("delivery-mirror", "gateway-injected"):
        transcript.say(f"{moment}:{role}:{text}", Role.AGENT, text)
        for block in fields.records(message.get("content")):
            if block.get("type") in ("toolCall", "tool_use"):
                call_id, arguments = fields.string(block.get("id")), block.get("arguments") or block.get("input")
                key = f"{moment}:call:{call_id}"
                transcript.call(key, block.get("name"), tools.arguments_of(arguments), call_id=call_id)
    elif role == "toolResult":
        details = fields.record(message.get("details"))
        failed = bool(message.get("isError") or details.get("exitCode")) or details.get("status") == "error"
        transcript.result(fields.string(message.get("toolCallId")), text, failed)
