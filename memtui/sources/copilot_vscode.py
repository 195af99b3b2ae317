"""Copilot's chat in VS Code: one object for each session, written whole or as a journal of changes to it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from memtui.log_records import Bookmark, Conversation, NewTurn
from memtui.records import Action, Role
from memtui.sources import documents, fields, jsonl
from memtui.sources.fields import Record
from memtui.sources.places import Place, editor_data
from memtui.sources.protocol import Page, Reader
from memtui.sources.transcript import Transcript

_WHOLE, _SET, _APPEND, _DELETE = range(4)


class ChatSessions(Reader):
    names = ("*.json", "*.jsonl")

    def places(self) -> list[Place]:
        return [
            place
            for user in editor_data()
            for place in (
                Place(user / "workspaceStorage", "*/chatSessions"),
                Place(user / "globalStorage/emptyWindowChatSessions"),
            )
        ]

    def recognises(self, path: Path) -> bool:
        if path.suffix.lower() == ".jsonl":
            return any("requests" in fields.record(entry.get("v")) for entry in jsonl.opening(path))
        # Any file may end in .json, credentials too: open only what is named as a chat is.
        is_named_so = path.parent.name.lower().endswith("chatsessions") or path.match("????????-????-*-*-*.json")
        return is_named_so and "requests" in fields.record(documents.beside(path))

    def read(self, path: Path, mark: Bookmark) -> Iterator[Page]:
        chat = _replay(jsonl.whole(path, mark), mark) if path.suffix.lower() == ".jsonl" else documents.load(path)
        chat = fields.record(chat)
        talk = Conversation(fields.string(chat.get("sessionId")) or path.stem)
        talk.cwd, talk.title = documents.workspace_folder(path.parent.parent), fields.string(chat.get("customTitle"))
        transcript = Transcript(talk, fields.seconds(chat.get("creationDate")) or path.stat().st_mtime)
        for request in fields.records(chat.get("requests")):
            _request(request, transcript)
        yield transcript.page


def _replay(entries: Iterable[Record], mark: Bookmark) -> object:
    root: Record = {}
    for entry in entries:
        try:
            path = ["chat", *entry.get("k", [])]
            holder: Any = root
            for step in path[:-1]:
                holder = holder[step]
            _apply(entry, holder, path[-1])
        except (LookupError, TypeError, AttributeError):
            jsonl.skip_line(mark, f"before byte {mark.offset} changes something that is not there")
    return root.get("chat")


def _apply(entry: Record, holder: Any, key: Any) -> None:
    kind = entry.get("kind")
    if kind in (_WHOLE, _SET):
        holder[key] = entry.get("v")
    elif kind == _APPEND:
        kept = (holder.get(key) if isinstance(holder, dict) else holder[key]) or []
        holder[key] = kept[: entry.get("i")] + (entry.get("v") or [])
    elif kind == _DELETE and isinstance(holder, dict):
        holder.pop(key, None)


def _request(request: Record, transcript: Transcript) -> None:
    transcript.begin(request.get("requestId"), request.get("timestamp"))
    text = fields.string(fields.at(request, "message", "text") or request.get("message")).strip()
    key = transcript.unique(transcript.message_id) if transcript.message_id else transcript.nth(text)
    if not request.get("confirmation") and not request.get("isSystemInitiated"):
        parts = fields.records(fields.at(request, "message", "parts"))
        is_command = text.startswith("/") and any(part.get("kind") in ("slash", "prompt") for part in parts)
        transcript.say(key, *((Role.ASIDE, text.partition(" ")[2]) if is_command else (Role.HUMAN, text)))
    _response(fields.records(request.get("response")), key, transcript)
    summary = fields.at(request, "result", "metadata", "summary", "text")
    transcript.say(f"{key}:summary", Role.SUMMARY, fields.string(summary))


def _response(items: list[Record], key: str, transcript: Transcript) -> None:
    """A reply comes in scraps, between which are the file names in it and the tools that it used."""
    talk, scraps = transcript.conversation, list[str]()
    edit: NewTurn | None = None

    def end_reply() -> None:
        if text := "".join(scraps).strip():
            transcript.say(transcript.nth(f"{key}:reply").removeprefix(talk.id), Role.AGENT, text)
        scraps.clear()

    for item in items:
        kind = item.get("kind")
        if kind in (None, "markdownContent"):
            value = fields.string(item.get("value") or fields.at(item, "content", "value"))
            scraps.append(value if value.strip("`\n") or "`" not in value else "\n")  # a fence around an edit
            talk.cwd = talk.cwd or fields.file_path(item.get("baseUri")).rstrip("/")
        elif kind == "inlineReference":
            target = item.get("inlineReference")
            name = fields.string(item.get("name") or fields.at(target, "name"))
            scraps.append(name or fields.file_path(fields.at(target, "uri") or target).rpartition("/")[2])
        elif kind == "toolInvocationSerialized":
            end_reply()
            turn = _tool(item, key, transcript)
            edit = turn if turn.action is Action.EDIT else edit
        elif kind == "textEditGroup" and edit and (file := fields.file_path(item.get("uri"))):
            edit.files = tuple(dict.fromkeys((*edit.files, file)))
            edit.text = " ".join(edit.files)
    end_reply()


def _tool(item: Record, key: str, transcript: Transcript) -> NewTurn:
    data, details = fields.record(item.get("toolSpecificData")), fields.record(item.get("resultDetails"))
    told = item.get("invocationMessage")
    line = fields.record(data.get("commandLine"))
    arguments: Record = {"files": [fields.file_path(uri) for uri in fields.record(fields.at(told, "uris"))]}
    if command := line.get("userEdited") or line.get("original") or data.get("command"):
        arguments["command"] = command
    elif not arguments["files"]:
        arguments |= {"told": fields.at(told, "value") or told, "todoList": data.get("todoList")}
    call_id = fields.string(item.get("toolCallId")) or transcript.nth(key)
    turn = transcript.call(f"{key}:{call_id}", item.get("toolId"), arguments)
    turn.delegated = bool(item.get("subAgentInvocationId") or item.get("fromSubAgent"))
    turn.output = fields.string(fields.at(data, "terminalCommandOutput", "text"))
    code = fields.at(data, "terminalCommandState", "exitCode")
    if details.get("isError") or code is not None or (item.get("isComplete") and turn.action is not Action.SHELL):
        turn.failed = bool(details.get("isError") or code)
    return turn
