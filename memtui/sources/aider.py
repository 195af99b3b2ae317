"""Aider: one Markdown file in each project, to which every session is added."""

import os
import re
import zlib
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from memtui.log_records import Bookmark, Conversation
from memtui.records import Role
from memtui.sources import documents, fields
from memtui.sources.places import Place, configured
from memtui.sources.protocol import Page, Reader, UnreadableError
from memtui.sources.transcript import Transcript

_NAME = ".aider.chat.history.md"
_HEADER = re.compile(r"^# aider chat started at (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)[ \t]*$", re.MULTILINE)
_THINKING = re.compile(r"<(thinking-content-\w+)>.*?(?:</\1>|\Z)", re.DOTALL)
_EDIT = re.compile(r"^<{7} SEARCH$.*?(?:^>{7} REPLACE$|\Z)", re.DOTALL | re.MULTILINE)
_COMMAND = re.compile(r"!|/[a-z-]+(?:\s|$)")
_PROMPTING_COMMANDS = ("/ask", "/code", "/architect", "/context")
_INPUT, _OUTPUT, _REPLY = "####", ">", ""


class Aider(Reader):
    names = (_NAME, "*.chat.history.md")
    in_projects = True

    def places(self) -> list[Place]:
        paths = {Path.home() / _NAME, configured("AIDER_CHAT_HISTORY_FILE", f"~/{_NAME}")}
        return [Place(path.parent, only=path.name) for path in sorted(paths)]

    def recognises(self, path: Path) -> bool:
        return True

    def read(self, path: Path, mark: Bookmark) -> Iterator[Page]:
        pieces = _HEADER.split(documents.text(path))
        starts, bodies = pieces[1::2], pieces[2::2]
        if not starts and pieces[0].strip():
            raise UnreadableError("it has no line `# aider chat started at`", "put back the one that Aider wrote")
        is_same_file = starts[mark.offset : mark.offset + 1] == [mark.head]
        for number in range(mark.offset if is_same_file else 0, len(starts)):
            mark.offset, mark.head = number, starts[number]
            page = _session(starts[number], bodies[number], path)
            page.progress = (number + 1) / len(starts)
            yield page


def _session(started: str, body: str, path: Path) -> Page:
    name = f"{re.sub('[-:]', '', started).replace(' ', '-')}-{zlib.crc32(os.fsencode(path)):08x}"
    transcript = Transcript(Conversation(name, str(path.parent)), fields.seconds(started) or path.stat().st_mtime)
    prompt = ""

    def key(label: str) -> str:
        return transcript.nth(label).replace(name, started)  # the same when the project has moved

    for kind, lines in groupby(_marked(body), key=lambda line: line[0]):
        text = "\n".join(line for _, line in lines).strip()
        if kind == _INPUT:
            prompt = key(text)
            transcript.say(prompt, *_typed(text))
        elif kind == _REPLY and text:
            transcript.say(key(f"{prompt}:reply"), Role.AGENT, _EDIT.sub("…", _THINKING.sub("", text)).strip())
    return transcript.page


def _marked(body: str) -> Iterator[tuple[str, str]]:
    """Each line with who wrote it. The model writes headings and quotes too, but only Aider ends them in two spaces."""
    trimmed, fenced = not re.search(r"^(?:####|>) .*  $", body, re.MULTILINE), False
    for line in body.split("\n"):
        mark, _, rest = line.partition(" ")
        if mark in (_INPUT, _OUTPUT) and (not fenced if trimmed else line.endswith("  ")):
            yield mark, rest.rstrip()
        else:
            fenced ^= line.startswith("```")
            yield _REPLY, line


def _typed(text: str) -> tuple[Role, str]:
    if command := _COMMAND.match(text):
        return Role.ASIDE, text[command.end() :] if command[0].strip() in _PROMPTING_COMMANDS else ""
    return Role.HUMAN, "" if text == "<blank>" else text
