"""OpenCode: sessions, messages and their parts, in SQLite or in the older tree of JSON files.

A fork gives its copies new ids and keeps their times, so turns are known by time and words.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from memtui.log_records import Bookmark, Conversation
from memtui.records import Role
from memtui.sources import documents, fields, refusals, tools
from memtui.sources.databases import DatabaseReader
from memtui.sources.fields import Record
from memtui.sources.places import Place, configured
from memtui.sources.protocol import Page, Reader
from memtui.sources.transcript import Transcript
from memtui.store.history.foreign import ForeignDatabase

_CHANNELS = ("", "-dev", "-beta", "-latest", "-stable", "-local")
_LATE_COMMIT_MS = 60_000  # of two processes, the one that read the clock first may commit last
_MOST_ANCESTORS = 20

_Message = tuple[Record, list[Record]]  # with its parts


def _data() -> Path:
    return configured("XDG_DATA_HOME", "~/.local/share") / "opencode"


class Database(DatabaseReader):
    names = ("opencode*.db",)
    tables = ("part", "session_message")

    def places(self) -> list[Place]:
        paths = [_data() / f"opencode{channel}.db" for channel in _CHANNELS]
        if chosen := os.environ.get("OPENCODE_DB"):
            paths.append(_data() / os.path.expanduser(chosen))
        return [Place(path.parent, only=path.name) for path in paths]

    def activity(self, db: ForeignDatabase, since: int) -> dict[str, int]:
        sessions: dict[str, int] = {}
        for table in ("message", "part", "session_message"):
            for session, moment in db.latest(table, "session_id", "time_updated", since - _LATE_COMMIT_MS):
                sessions[session] = max(moment, sessions.get(session, 0))
        return sessions

    def session(self, db: ForeignDatabase, session_id: str) -> Page:
        def find(wanted: object) -> Record:
            return db.row("session_v2", "id", wanted) or db.row("session", "id", wanted)

        row = owner = find(session_id)
        for _ in range(_MOST_ANCESTORS):
            owner = (owner.get("parent_id") and find(owner["parent_id"])) or owner
        talk = _conversation(owner.get("id") or session_id, owner)
        transcript = Transcript(talk, fields.seconds(row.get("time_created")), delegated=bool(row.get("parent_id")))
        return _page(_messages(db, session_id) + _messages_v2(db, session_id), transcript)


class Tree(Reader):
    names = ("ses_*.json",)

    def places(self) -> list[Place]:
        return [Place(_data() / "storage/session", "*")]

    def companions(self, path: str) -> list[str]:
        return [str(Path(path).parent.parent.parent / "message" / Path(path).stem)]

    def recognises(self, path: Path) -> bool:
        return path.parent.parent.name == "session"

    def read(self, path: Path, mark: Bookmark) -> Iterator[Page]:
        storage, session = path.parents[2], fields.record(documents.load(path))
        parent = fields.string(session.get("parentID"))
        talk = _conversation(parent or path.stem, session | ({"title": ""} if parent else {}))
        messages = [
            (fields.record(documents.load(file)), documents.each(storage / "part" / file.stem))
            for file in sorted((storage / "message" / path.stem).glob("*.json"))
        ]
        messages.sort(key=lambda message: fields.seconds(fields.at(message[0], "time", "created")))
        yield _page(messages, Transcript(talk, path.stat().st_mtime, delegated=bool(parent)))


def _conversation(session_id: str, session: Record) -> Conversation:
    return Conversation(session_id, fields.string(session.get("directory")), title=fields.string(session.get("title")))


def _messages(db: ForeignDatabase, session_id: str) -> list[_Message]:
    parts: dict[str, list[Record]] = {}
    for row in db.rows("part", "session_id", session_id, order="id"):
        parts.setdefault(row["message_id"], []).append(fields.record(row["data"]))
    rows = db.rows("message", "session_id", session_id, order="time_created, id")
    return [(fields.record(row["data"]) | {"id": row["id"]}, parts.get(row["id"], [])) for row in rows]


def _messages_v2(db: ForeignDatabase, session_id: str) -> list[_Message]:
    """Version 2's rows, in the shape of version 1's."""
    messages = []
    for row in db.rows("session_message", "session_id", session_id, order="time_created, rowid"):
        data = {"time": {"created": row["time_created"]}} | fields.record(row["data"]) | {"id": row["id"]}
        parts = fields.records(data.get("content")) or [{"type": "text", "text": data.get("text", data.get("summary"))}]
        is_summary = row["type"] == "compaction"
        messages.append((data | {"role": "assistant" if is_summary else row["type"], "summary": is_summary}, parts))
    return messages


def _page(messages: list[_Message], transcript: Transcript) -> Page:
    compacting = False
    for message, parts in messages:
        created = fields.at(message, "time", "created")
        transcript.begin(message.get("id"), created)
        moment = str(created) if fields.seconds(created) else transcript.unique(transcript.message_id)
        parts = [part for part in parts if not part.get("synthetic") and not part.get("ignored")]
        if message.get("role") == "user":
            text = fields.text([part for part in parts if part.get("type") == "text"])
            transcript.say(f"{moment}:user:{text}", Role.HUMAN, text)
            compacting = any(part.get("type") == "compaction" for part in parts)
        elif message.get("role") == "assistant":
            role = Role.SUMMARY if compacting or message.get("summary") is True else Role.AGENT
            _reply(parts, role, moment, transcript, finished=bool(fields.at(message, "time", "completed")))
            compacting = False
    return transcript.page


def _reply(parts: list[Record], role: Role, moment: str, transcript: Transcript, *, finished: bool) -> None:
    for number, part in enumerate(parts):
        if part.get("type") == "tool":
            _tool(part, f"{moment}:call:{part.get('callID') or part.get('id') or number}", transcript)
        elif part.get("type") == "text" and (finished or "time" not in part or fields.at(part, "time", "end")):
            text = fields.string(part.get("text"))
            transcript.say(f"{moment}:reply:{text}", role, text)


def _tool(part: Record, key: str, transcript: Transcript) -> None:
    state, name = fields.record(part.get("state")), part.get("tool") or part.get("name")
    turn = transcript.call(key, name, fields.record(state.get("input")))
    if state.get("status") in ("completed", "error"):
        error = fields.at(state, "error", "message") or state.get("error")
        turn.output = fields.text(state.get("output") or state.get("content") or error)
        turn.failed = state["status"] == "error" or name == "invalid" or bool(fields.at(state, "metadata", "exit"))
    if state.get("status") == "error" and refusals.is_refusal(turn.output):
        turn.failed = None
        transcript.say(f"{key}:refusal", Role.ASIDE, refusals.reason(turn.output))
    if name == "question" and isinstance(answers := fields.at(state, "metadata", "answers"), list):
        for number, question in enumerate(fields.records(fields.at(state, "input", "questions"))[: len(answers)]):
            transcript.ask(f"{key}:{number}", tools.question_text(question), tools.answer_text(answers[number]))
