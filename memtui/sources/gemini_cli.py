"""Gemini CLI: a journal in which a message is written again as it grows, or in older versions one JSON document."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from memtui.core import elements
from memtui.log_records import Bookmark, Conversation
from memtui.records import Action, Role
from memtui.sources import documents, fields, rewinds
from memtui.sources.agent_homes import home_of
from memtui.sources.fields import Record
from memtui.sources.jsonl import JsonlReader, Tail
from memtui.sources.places import Place
from memtui.sources.protocol import Page

_INJECTED_OPENINGS = (
    "I ran the following shell command:", "Here is the user's editor context", "Here is a summary of changes in the",
    "This is the Gemini CLI. We are setting up the context",
)  # fmt: skip
_INJECTED_ELEMENTS = ("session_context", "hook_context", "system_note")
_CANNED = ("Please continue.", "System: Please continue.", "Got it. Thanks for the additional context!")
_REFERENCED_FILES = "--- Content from referenced files ---"
_WORKSPACE = re.compile(r"\*\*Workspace Directories:\*\*\s+- (.+)|currently working in the directory: (.+)")
_EXIT_CODE = re.compile(r"^Exit Code: -?[1-9]", re.MULTILINE)
_COMPRESSED_AT = "compressed at"  # in the bookmark's state, until the record that ends the copies
_COPYING_SECONDS = 2


class GeminiCli(JsonlReader):
    names = ("session-*.json", "*.jsonl")

    def places(self) -> list[Place]:
        return [Place(home_of("gemini-cli") / "tmp", "*/chats/**")]

    def is_mine(self, record: Record) -> bool:
        return "projectHash" in record and "sessionId" in record

    def recognises(self, path: Path) -> bool:
        if path.suffix.lower() == ".json":
            return self.is_mine(fields.record(documents.beside(path)))
        return super().recognises(path)

    def read(self, path: Path, mark: Bookmark) -> Iterator[Page]:
        project = next((above.parent for above in path.parents if above.name == "chats"), path.parent)
        for page in self._document(path) if path.suffix.lower() == ".json" else super().read(path, mark):
            page.conversation.cwd = _project_root(project) or page.conversation.cwd
            page.is_cwd = lambda folder: hashlib.sha256(folder.encode()).hexdigest() == project.name
            yield page

    def _document(self, path: Path) -> list[Page]:
        tail = Tail(path, Conversation(path.stem), {})
        self.take(fields.record(documents.load(path)), tail)
        return [tail.page]

    def take(self, record: Record, tail: Tail) -> None:
        talk, header = tail.conversation, fields.record(record.get("$set", record))
        if "type" in record:
            if not _is_copy(record, tail):
                _message(record, tail)
            return
        tail.state.pop(_COMPRESSED_AT, None)
        if "$rewindTo" in record:
            rewinds.rewind_to(tail, fields.string(record["$rewindTo"]))
            return
        if header.get("kind") == "subagent":
            tail.state["delegated"] = "yes"
        own = fields.string(header.get("sessionId")) or talk.id
        talk.id = tail.path.parent.name if "delegated" in tail.state and tail.path.parent.name != "chats" else own
        if "delegated" not in tail.state:
            talk.title = fields.string(header.get("summary")) or talk.title
        tail.begin("", header.get("startTime"))
        # Once the conversation has begun, such a list only repeats it, perhaps under new ids.
        is_repeat = "begun" in tail.state
        for message in fields.records(header.get("messages")):
            if not is_repeat or _summary(message):
                _message(message, tail)


def _project_root(project: Path) -> str:
    if (marker := project / ".project_root").is_file():
        return documents.text(marker).strip()
    if project.parent.name != "tmp":
        return ""
    listed = fields.record(fields.at(documents.beside(project.parent.with_name("projects.json")), "projects"))
    return next((folder for folder, name in listed.items() if name == project.name), "")


def _summary(message: Record) -> str:
    text = fields.text(message.get("content")) if message.get("type") == "user" else ""
    return elements.inside(text, "state_snapshot") if "</state_snapshot>" in text else ""


def _is_copy(message: Record, tail: Tail) -> bool:
    """A compression logs its summary and then, at once and under new ids, the messages that it keeps."""
    at = fields.seconds(message.get("timestamp"))
    if at and _summary(message):
        tail.state[_COMPRESSED_AT] = str(at)
        return False
    if not at or _COMPRESSED_AT not in tail.state or at - float(tail.state[_COMPRESSED_AT]) > _COPYING_SECONDS:
        return False
    tail.disown(f"{tail.conversation.id}:{message.get('id')}")
    return True


def _message(message: Record, tail: Tail) -> None:
    tail.begin(message.get("id"), message.get("timestamp"))
    tail.delegated = "delegated" in tail.state
    before, kind = len(tail.page.turns), message.get("type")
    key = f"{tail.conversation.id}:{tail.message_id}" if tail.message_id else tail.nth(str(tail.at))
    if summary := _summary(message):
        tail.say(f"{tail.conversation.id}:{summary}", Role.SUMMARY, summary)
    elif kind == "user":
        _prompt(message, key, tail)
    elif kind == "gemini":
        content = message.get("content")
        spoken = [part for part in fields.records(content) if not part.get("thought")]
        text = fields.text(spoken) or fields.string(content)
        tail.say(key, Role.AGENT, "" if text in _CANNED else text)
        for number, call in enumerate(fields.records(message.get("toolCalls"))):
            _call(call, f"{key}:{call.get('id') or number}", tail)
    if len(tail.page.turns) > before:
        tail.state["begun"] = "yes"


def _prompt(message: Record, key: str, tail: Tail) -> None:
    talk, blocks = tail.conversation, fields.texts(message.get("displayContent") or message.get("content"))
    if not talk.cwd and blocks and (workspace := _WORKSPACE.search(elements.inside(blocks[0], "session_context"))):
        talk.cwd = workspace[1] or workspace[2]
    typed = (elements.without(block, _INJECTED_ELEMENTS) for block in blocks)
    text = "\n".join(filter(None, typed)).partition(_REFERENCED_FILES)[0].strip()
    if text:
        rewinds.note_prompt(tail, tail.message_id)
    if message.get("displayContent") and re.match(r"/[\w:-]+(?:\s|$)", text):
        tail.say(key, Role.ASIDE, text.partition(" ")[2])
    elif text not in _CANNED and not text.startswith(_INJECTED_OPENINGS):
        tail.say(key, Role.HUMAN, text)


def _call(call: Record, key: str, tail: Tail) -> None:
    turn = tail.call(key, call.get("name"), fields.record(call.get("args")))
    responses = [fields.at(part, "functionResponse", "response") for part in fields.records(call.get("result"))]
    turn.output = "\n".join(fields.string(fields.at(each, "output") or fields.at(each, "error")) for each in responses)
    if call.get("status") in ("success", "error"):
        exited = turn.action is Action.SHELL and _EXIT_CODE.search(turn.output[-300:])
        turn.failed = call["status"] == "error" or bool(exited)
