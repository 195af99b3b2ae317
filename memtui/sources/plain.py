"""memtui's own JSONL format, for any agent that has no reader. It is set out in docs/agents.md."""

from pathlib import Path

from memtui.records import Role
from memtui.sources import fields, tools
from memtui.sources.fields import Record
from memtui.sources.jsonl import BadRecordError, JsonlReader, Tail
from memtui.sources.places import Place

_ROLES = {"user": Role.HUMAN, "assistant": Role.AGENT, "summary": Role.SUMMARY, "tool": Role.TOOL}


class Plain(JsonlReader):
    def places(self) -> list[Place]:
        return []

    def is_mine(self, record: Record) -> bool:
        return _role(record) in _ROLES and bool(_text(record) or record.get("tool"))

    def conversation_id(self, path: Path) -> str:
        return f"{path.parent.name}/{path.stem}"  # many a folder holds a log.jsonl

    def take(self, record: Record, tail: Tail) -> None:
        if (session := _name(record.get("session"))) and session != tail.conversation.id:
            tail.switch(session)
        talk = tail.conversation
        talk.cwd = talk.cwd or fields.string(record.get("cwd"))
        talk.branch = fields.string(record.get("branch")) or talk.branch
        talk.title = fields.string(record.get("title")) or talk.title
        tail.begin(_name(record.get("id")), record.get("time"))
        tail.delegated = record.get("delegated") is True
        if _role(record) == "system":
            return
        if not self.is_mine(record):
            raise BadRecordError(f"needs a role ({', '.join(_ROLES)}) and a text or a tool")
        role, text = _ROLES[_role(record)], _text(record)
        key = f"{talk.id}:{tail.key('' if tail.message_id else text)}"
        if role is Role.TOOL:
            turn = tail.call(key, record.get("tool") or "tool", tools.arguments_of(record.get("input")))
            turn.output = fields.text(record.get("output")) or text
            turn.failed = record["failed"] if isinstance(record.get("failed"), bool) else None
        else:
            tail.say(key, role, text)


def _role(record: Record) -> str:
    return fields.string(record.get("role")).strip().lower()


def _text(record: Record) -> str:
    return fields.text(record.get("text") or record.get("content"))


def _name(value: object) -> str:
    return str(value) if isinstance(value, (str, int)) else ""
