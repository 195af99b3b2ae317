"""Hermes: one SQLite file for each profile, and session files from older versions.

A session may be in all of them, and compaction gives its rows new ids, so turns are known by their words.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from memtui.log_records import Bookmark, Conversation
from memtui.records import Role
from memtui.sources import documents, fields, jsonl, rewinds, tools
from memtui.sources.agent_homes import home_of
from memtui.sources.databases import DatabaseReader
from memtui.sources.fields import Record
from memtui.sources.places import Place
from memtui.sources.protocol import Page, Reader
from memtui.sources.transcript import Transcript
from memtui.store.history.foreign import ForeignDatabase

_INJECTED_OPENINGS = (
    "[Continuing toward your standing goal]", "[ASYNC DELEGATION", "Review the conversation above and", "[SYSTEM:",
    "[System:", "[IMPORTANT:", "[Your active task list was preserved", "[Cron delivery:", "Gateway message origin",
)  # fmt: skip
_SKILL_OPENINGS = ("[IMPORTANT: The user has invoked", "[SYSTEM: The user has invoked")
_BESIDE_SKILL = "alongside the skill invocation:"
_SUMMARY_OPENINGS = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY")
_QUOTED_REPLY = re.compile(r'\[Replying to: ".*?"\]\s*', re.DOTALL)
_PARTS_AS_JSON = "\0json:"
_MOST_ANCESTORS = 20


class Database(DatabaseReader):
    names = ("state.db",)
    tables = ("messages",)

    def places(self) -> list[Place]:
        return [Place(home_of("hermes"), only="state.db"), Place(home_of("hermes") / "profiles", "*", only="state.db")]

    def activity(self, db: ForeignDatabase, since: int) -> dict[str, int]:
        return dict(db.latest("messages", "session_id", "id", since))

    def session(self, db: ForeignDatabase, session_id: str) -> Page:
        row = owner = db.row("sessions", "id", session_id)
        for _ in range(_MOST_ANCESTORS):
            if _is_delegated(owner) and (parent := db.row("sessions", "id", owner.get("parent_session_id"))):
                owner = parent
        talk = _conversation(fields.string(owner.get("id")) or session_id, owner)
        transcript = Transcript(talk, fields.seconds(row.get("started_at")), delegated=_is_delegated(row))
        messages = db.rows("messages", "session_id", session_id)
        if db.row("sessions", "id", row.get("parent_session_id")).get("end_reason") == "compression":
            messages = _past_copies(messages, db.rows("messages", "session_id", row["parent_session_id"]))
        return _page(messages, transcript, session_id, scheduled=row.get("source") == "cron")


class SessionFiles(Reader):
    names = ("session_*.json", "*.jsonl")

    def places(self) -> list[Place]:
        return [Place(home_of("hermes") / "sessions"), Place(home_of("hermes") / "profiles", "*/sessions")]

    def recognises(self, path: Path) -> bool:
        if path.suffix.lower() == ".jsonl":
            return any(record.get("role") == "session_meta" for record in jsonl.opening(path))
        return {"session_id", "messages"} <= fields.record(documents.beside(path)).keys()

    def read(self, path: Path, mark: Bookmark) -> Iterator[Page]:
        if path.suffix.lower() == ".jsonl":
            messages = list(jsonl.whole(path, mark))
            head = messages[0] if messages else {}
        else:
            head = fields.record(documents.load(path))
            messages = fields.records(head.get("messages"))
        talk = _conversation(fields.string(head.get("session_id")) or path.stem.removeprefix("session_"), head)
        started = fields.seconds(head.get("session_start")) or path.stat().st_mtime
        transcript = Transcript(talk, started, delegated=_is_delegated(head))
        yield _page(messages, transcript, talk.id, scheduled=head.get("platform") == "cron")


def _is_delegated(session: Record) -> bool:
    kind = session.get("source") or session.get("platform")
    return kind == "subagent" or bool(fields.at(session, "model_config", "_delegate_from"))


def _conversation(session_id: str, session: Record) -> Conversation:
    cwd = session.get("cwd") or session.get("git_repo_root") or fields.at(session, "model_config", "cwd")
    branch, title = fields.string(session.get("git_branch")), fields.string(session.get("title"))
    return Conversation(session_id, fields.string(cwd), branch, title=title)


def _gist(message: Record) -> str:
    return repr([message.get(column) for column in ("role", "content", "tool_calls", "tool_call_id")])


def _past_copies(messages: list[Record], parent: list[Record]) -> list[Record]:
    """A session that continues a compressed one starts with a summary among the messages that were kept."""
    said, summaries = set(map(_gist, parent)), []
    for number, message in enumerate(messages):
        if _content(message).startswith(_SUMMARY_OPENINGS):
            summaries.append(message)
        elif _gist(message) not in said:
            return summaries + messages[number:]
    return summaries


def _page(messages: Iterable[Record], transcript: Transcript, session_id: str, *, scheduled: bool) -> Page:
    compacted = set()
    for message in messages:
        identity = (_gist(message), repr(message.get("timestamp")))
        is_copy = identity in compacted
        if message.get("compacted"):
            compacted.add(identity)
        if is_copy:
            continue
        transcript.begin(str(message.get("id") or ""), message.get("timestamp"))
        if message.get("active") == 0 and not message.get("compacted") and message.get("timestamp"):
            rewinds.rewind_message(transcript)
        role, text = message.get("role"), _content(message)
        if role == "tool":
            _result(fields.string(message.get("tool_call_id")), text, transcript)
            continue
        if text.startswith(_SUMMARY_OPENINGS) or message.get("_compressed_summary"):
            speaker = Role.SUMMARY
        elif role == "assistant":
            speaker = Role.AGENT
        elif role == "user" and not scheduled:
            speaker, text = _typed(text)
        else:
            continue
        transcript.say(transcript.nth(f"{session_id}:{speaker}:{text}"), speaker, text)
        for call in fields.records(fields.unpacked(message.get("tool_calls"))):
            call_id, function = fields.string(call.get("id")), fields.record(call.get("function", call))
            key, arguments = transcript.nth(f"{session_id}:{call_id}"), tools.arguments_of(function.get("arguments"))
            transcript.call(key, function.get("name"), arguments, call_id=call_id)
    return transcript.page


def _content(message: Record) -> str:
    content = message.get("content")
    if isinstance(content, str) and content.startswith(_PARTS_AS_JSON):
        content = fields.unpacked(content.removeprefix(_PARTS_AS_JSON))
    return fields.text(content).strip()


def _typed(text: str) -> tuple[Role, str]:
    if text.startswith(_SKILL_OPENINGS):
        return Role.ASIDE, text.partition(_BESIDE_SKILL)[2].partition("\n\n[")[0].strip()
    if quoted := _QUOTED_REPLY.match(text):
        text = text[quoted.end() :]
    return Role.HUMAN, "" if text.startswith(_INJECTED_OPENINGS) else text


def _result(call_id: str, text: str, transcript: Transcript) -> None:
    result = fields.record(text)
    failed = bool(result.get("exit_code") or result.get("error")) or result.get("success") is False
    output = "\n".join(filter(None, (fields.string(result.get(name)) for name in ("output", "error"))))
    transcript.result(call_id, output if output or "output" in result else text, failed)
    if answer := tools.answer_text(result.get("user_response")):
        question = {"question": result.get("question"), "options": result.get("choices_offered")}
        transcript.ask(transcript.nth(f"answer:{call_id}"), tools.question_text(question), answer)
