"""Cursor: the agent's transcripts, and the editor's database.

A chat may be in both, and transcripts have no ids, so a prompt is known by its words and a reply by its prompt.
"""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from memtui.core import elements
from memtui.log_records import Bookmark, Conversation, NewTurn
from memtui.records import Role
from memtui.sources import documents, fields, jsonl, tools
from memtui.sources.databases import DatabaseReader
from memtui.sources.fields import Record
from memtui.sources.places import Place, configured, desktop_data
from memtui.sources.protocol import Page, Reader
from memtui.sources.transcript import Transcript
from memtui.store.history.foreign import ForeignDatabase

_TABLE = "cursorDiskKV"
_EDITOR_CONTEXT = (
    "user_info", "attached_files", "additional_data", "system_reminder", "rules", "git_status", "timestamp",
    "open_and_recently_viewed_files", "project_layout", "agent_transcripts", "agent_skills", "image_files",
)  # fmt: skip
_SUMMARY_OPENING = "[Previous conversation summary]"
_SPEAKER = re.compile(r"^(user|assistant):[ \t]*$", re.MULTILINE)
_SECTION = re.compile(r"^(?=\[(?:Thinking|Tool call|Tool result)\])", re.MULTILINE)
_ARGUMENT = re.compile(r"^  (\w+): (.*)$", re.MULTILINE)


class _Chat(Transcript):
    last_prompt = ""
    helper = ""  # which sub-agent, since each numbers its replies from one

    def prompt(self, text: str) -> None:
        if text.startswith(_SUMMARY_OPENING):
            self.say(self.nth(text), Role.SUMMARY, text)
        elif text := elements.inside(text, "user_query") or elements.without(text, _EDITOR_CONTEXT):
            self.last_prompt = self.nth(text)
            self.say(self.last_prompt, Role.HUMAN, text)

    def reply(self, text: str) -> None:
        if text := text.replace("[REDACTED]", "").strip():
            self.say(self.nth(f"{self.helper}:{self.last_prompt}:reply"), Role.AGENT, text)

    def use(self, name: object, arguments: object, call_id: str | None = None) -> NewTurn:
        key = self.nth(f"{self.helper}:{self.last_prompt}:call")
        return self.call(key, name, tools.arguments_of(arguments), call_id=call_id)


class Transcripts(Reader):
    names = ("*.jsonl", "*.txt")

    def places(self) -> list[Place]:
        return [Place(configured("CURSOR_DATA_DIR", "~/.cursor") / "projects", "*/agent-transcripts/**")]

    def recognises(self, path: Path) -> bool:
        if path.suffix.lower() == ".txt":
            return "agent-transcripts" in path.parts
        return any("role" in each and "content" in fields.record(each.get("message")) for each in jsonl.opening(path))

    def read(self, path: Path, mark: Bookmark) -> Iterator[Page]:
        delegated = path.parent.name == "subagents"
        slug = next((above.parent.name for above in path.parents if above.name == "agent-transcripts"), "")
        talk = Conversation(path.parent.parent.name if delegated else path.stem, _folder_named(_slug(slug)))
        chat = _Chat(talk, path.stat().st_mtime, delegated=delegated)
        chat.helper = path.stem if delegated else ""
        if path.suffix.lower() == ".txt":
            _plain_text(documents.text(path), chat)
        else:
            for record in jsonl.whole(path, mark):
                _record(record, chat)
        chat.page.is_cwd = lambda folder: _slug(folder) == _slug(slug)
        yield chat.page


class EditorDatabase(DatabaseReader):
    names = ("state.vscdb",)
    tables = (_TABLE,)

    def places(self) -> list[Place]:
        return [Place(data / "Cursor/User/globalStorage", only="state.vscdb") for data in desktop_data()]

    def activity(self, db: ForeignDatabase, since: int) -> dict[str, int]:
        chats: dict[str, int] = {}
        for key, row in db.latest(_TABLE, "key", "rowid", since):
            if key.startswith(("composerData:", "bubbleId:")):
                chat = key.split(":")[1]
                chats[chat] = max(row, chats.get(chat, 0))
        return chats

    def session(self, db: ForeignDatabase, session_id: str) -> Page:
        composer = fields.record(db.row(_TABLE, "key", f"composerData:{session_id}").get("value"))
        folder = fields.file_path(fields.at(composer, "workspaceIdentifier", "uri"))
        talk = Conversation(session_id, folder, title=fields.string(composer.get("name")))
        chat = _Chat(talk, fields.seconds(composer.get("createdAt")) or db.path.stat().st_mtime)
        if parent := fields.string(fields.at(composer, "subagentInfo", "parentComposerId")):
            talk.id, talk.title, chat.helper, chat.delegated = parent, "", session_id, True
        for bubble in _bubbles(composer, db.values_under(_TABLE, f"bubbleId:{session_id}:")):
            _bubble(bubble, chat)
        if chat.page.turns and not talk.cwd:
            talk.cwd = _workspace_of(talk.id, db.path.parent.parent / "workspaceStorage")
        return chat.page


def _record(record: Record, chat: _Chat) -> None:
    role, content = record.get("role"), fields.at(record, "message", "content")
    chat.begin(record.get("id"), record.get("timestamp"))
    if role == "user":
        chat.prompt(fields.text(content))
    elif role == "assistant":
        chat.reply(fields.text(content))
    for block in fields.records(content):
        if block.get("type") == "tool_use":
            chat.use(block.get("name"), block.get("input"), fields.string(block.get("id")))
        elif block.get("type") == "tool_result":
            call_id = fields.string(block.get("tool_use_id"))
            chat.result(call_id, fields.text(block.get("content")), bool(block.get("is_error")))


def _plain_text(text: str, chat: _Chat) -> None:
    pieces = _SPEAKER.split(text)
    for speaker, said in zip(pieces[1::2], pieces[2::2], strict=True):
        if speaker == "user":
            chat.prompt(said.strip())
            continue
        for section in _SECTION.split(said):
            if section.startswith(("[Thinking]", "[Tool call]", "[Tool result]")):
                head, _, section = section.partition("\n\n")
                if head.startswith("[Tool call]"):
                    chat.use(head.partition("]")[2].partition("\n")[0].strip(), dict(_ARGUMENT.findall(head)))
            chat.reply(section)


def _bubbles(composer: Record, stored: dict[str, object]) -> list[Record]:
    """A chat's messages in order. One that its header knows by another id than its key is found by that id."""
    bubbles = {key: fields.record(value) for key, value in stored.items()}
    by_id = {each["bubbleId"]: each for each in bubbles.values() if isinstance(each.get("bubbleId"), str)} | bubbles
    headers = fields.records(composer.get("fullConversationHeadersOnly"))
    listed = [by_id.get(fields.string(header.get("bubbleId")), {}) for header in headers]
    return listed or fields.records(composer.get("conversation")) or list(bubbles.values())


def _bubble(bubble: Record, chat: _Chat) -> None:
    chat.begin(bubble.get("bubbleId"), bubble.get("createdAt") or bubble.get("timestamp"))
    chat.conversation.cwd = chat.conversation.cwd or fields.string(bubble.get("workspaceProjectDir"))
    (chat.prompt if bubble.get("type") == 1 else chat.reply)(fields.string(bubble.get("text")).strip())
    tool = fields.record(bubble.get("toolFormerData"))
    if tool.get("name"):
        turn = chat.use(tool["name"], fields.record(tool.get("rawArgs")) | fields.record(tool.get("params")))
        result = fields.record(tool.get("result"))
        turn.output = fields.string(result.get("output", tool.get("result")))
        if tool.get("status") in ("completed", "error"):
            turn.failed = tool["status"] == "error" or bool(result.get("exitCode") or result.get("exitCodeV2"))


def _workspace_of(chat: str, storage: Path) -> str:
    """The folder whose own database lists the chat."""
    for workspace in storage.iterdir() if storage.is_dir() else ():
        path = f"{workspace}/state.vscdb"
        with suppress(sqlite3.Error, OSError):
            written = os.path.getmtime(f"{path}-wal" if os.path.exists(f"{path}-wal") else path)
            if chat in _chats_in(path, written):
                return documents.workspace_folder(workspace)
    return ""


@lru_cache(maxsize=4096)
def _chats_in(path: str, _written: float) -> frozenset[str]:
    with ForeignDatabase(Path(path)) as db:
        listed = fields.at(db.row("ItemTable", "key", "composer.composerData").get("value"), "allComposers")
    return frozenset(fields.string(each.get("composerId")) for each in fields.records(listed))


def _slug(path: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", path).strip("-")


def _folder_named(slug: str, start: str = "/") -> str:
    """The folder on this machine that has this slug, which does not say which of its dashes were slashes."""
    with suppress(OSError):
        for name in sorted(os.listdir(start), reverse=True) if slug else []:
            step, folder = _slug(name), os.path.join(start, name)
            fits = step and f"{slug}-".startswith(f"{step}-") and os.path.isdir(folder)
            if fits and (found := folder if step == slug else _folder_named(slug[len(step) + 1 :], folder)):
                return found
    return ""
