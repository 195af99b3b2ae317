"""Following a log that grows by one JSON record a line."""

import codecs
import hashlib
import io
import json
from abc import abstractmethod
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import BinaryIO, cast

from memtui.core import repository
from memtui.log_records import Bookmark, Conversation
from memtui.sources import documents, fields
from memtui.sources.fields import Record
from memtui.sources.protocol import Page, Reader
from memtui.sources.redaction import redact
from memtui.sources.transcript import Transcript

LONGEST_LINE = 32 * 2**20
TORN = "torn"  # in the state of a bookmark whose log ends in half a line
_PAGE_BYTES = 4 * 2**20  # bounds both memory and the time that the write lock is held
_BUFFER_BYTES = 2**17
_FINGERPRINT_BYTES = 1024
_SNIFFED_LINES = 50


class BadRecordError(Exception):
    """What is wrong with one line, which is then counted and skipped."""


class Tail(Transcript):
    """A transcript that resumes where the last pass over the log stopped."""

    def __init__(self, path: Path, conversation: Conversation, state: dict[str, str]) -> None:
        super().__init__(conversation, float(state.get("at") or path.stat().st_mtime))
        self.path = path
        self.state = state
        self.number = int(state.get("number", 0))  # of the current record
        self._pages = {conversation.id: self.page}
        self._working_folder = cache(repository.working_folder)  # it reads git's files

    def key(self, text: str = "") -> str:
        """A key for the current record, by its id or else its position, and by a text in it."""
        own = self.unique(self.message_id) if self.message_id else f"{self.conversation.log_id}@{self.number}"
        return f"{own}:{text}"

    def switch(self, conversation_id: str) -> None:
        """Go on with another conversation, in a log that holds several."""
        self.state[f"cwd:{self.conversation.id}"] = self.conversation.cwd
        other = Conversation(conversation_id, self.state.get(f"cwd:{conversation_id}", ""))
        self.page = self._pages.setdefault(conversation_id, Page(other))
        self.conversation = self.page.conversation

    def note_branch(self, recorded: object) -> None:
        """The branch of the current folder, which is the session's unless that is in another repository."""
        branch, talk = fields.string(recorded), self.conversation
        if branch and branch != talk.branch and not self.delegated and not self._has_left(talk.cwd):
            talk.branch = branch

    def follow_repository(self) -> None:
        """If the current folder is in another repository, file the turns from here on in a session of that project.

        Call it only where the user acts, so that an agent's brief `cd` does not split a request from its answer.
        """
        if self.delegated or not self._has_left(self.conversation.cwd):
            return
        first = self.conversation.log_id
        started_in = first_folder(self.state, self.conversation)
        if started_in and not self._has_left(started_in):
            self.switch(first)
        else:
            self.switch(self.conversation.id_in(repository.checkout_root(self.cwd) or self.cwd))
        self.conversation.cwd = self.conversation.cwd or self.cwd

    def _has_left(self, folder: str) -> bool:
        return bool(folder and self.cwd) and self._working_folder(self.cwd, folder) != folder

    def turn_pages(self, progress: float) -> list[Page]:
        talk = self.conversation
        known = {"id": talk.id, "cwd": talk.cwd, "branch": talk.branch, "remote": redact(talk.remote)}
        self.state.update(at=str(self.at), number=str(self.number), conversation=json.dumps(known))
        pages = list(self._pages.values())
        for page in pages:
            page.progress = min(progress, 1.0) if page is pages[-1] else None
        self.page = Page(talk)
        self._pages = {talk.id: self.page}
        return pages


class JsonlReader(Reader):
    names: tuple[str, ...] = ("*.jsonl",)

    @abstractmethod
    def is_mine(self, record: Record) -> bool:
        """Whether only this agent writes such a record."""

    @abstractmethod
    def take(self, record: Record, tail: Tail) -> None:
        """Write down what the record holds."""

    def conversation_id(self, path: Path) -> str:
        """The session's id by the file's name. A record may still correct it."""
        return path.name.partition(".jsonl")[0]

    def recognises(self, path: Path) -> bool:
        return any(map(self.is_mine, opening(path)))

    def read(self, path: Path, mark: Bookmark) -> Iterator[Page]:
        if mark.head != _fingerprint(path, mark.offset):
            _rewind(mark)
        saved = fields.record(mark.state.get("conversation")) or {"id": self.conversation_id(path)}
        tail, size = Tail(path, Conversation(**saved), mark.state), path.stat().st_size

        with _open(path, mark.offset) as log:
            page_start = mark.offset
            for record in _records(log, mark):
                tail.number += 1
                try:
                    self.take(record, tail)
                except BadRecordError as error:
                    skip_line(mark, f"before byte {mark.offset} {error}")
                if mark.offset - page_start >= _PAGE_BYTES:
                    page_start, mark.head = mark.offset, _fingerprint(path, mark.offset)
                    yield from tail.turn_pages(mark.offset / size)
        mark.head = _fingerprint(path, mark.offset)
        yield from tail.turn_pages(1.0)


def first_folder(state: dict[str, str], conversation: Conversation) -> str:
    """Where the log began, for a session that moved on from there to another repository. Otherwise ""."""
    return state.get(f"cwd:{conversation.log_id}", "") if conversation.id != conversation.log_id else ""


def opening(path: Path) -> Iterator[Record]:
    """The records among a file's first lines."""
    with _open(path) as log:
        for _ in range(_SNIFFED_LINES):
            if not (line := log.readline(LONGEST_LINE)) or len(line) == LONGEST_LINE:
                return
            if isinstance(record := _parse(line), dict):
                yield record


def whole(path: Path, mark: Bookmark) -> Iterator[Record]:
    """Every record of a log that cannot be followed, since its agent may rewrite any part of it."""
    documents.check_size(path)
    _rewind(mark)
    with _open(path) as log:
        yield from _records(log, mark)


def skip_line(mark: Bookmark, problem: str) -> None:
    mark.bad_lines += 1
    mark.problem = f"the line {problem}"


def _rewind(mark: Bookmark) -> None:
    mark.offset, mark.state, mark.bad_lines, mark.problem = 0, {}, 0, ""


def _open(path: Path, offset: int = 0) -> BinaryIO:
    log: BinaryIO = path.open("rb", buffering=_BUFFER_BYTES)
    if path.suffix == ".zst":
        import zstandard

        unpacked = zstandard.ZstdDecompressor().stream_reader(log, read_across_frames=True, closefd=True)
        unpacked.seek(offset)
        return io.BufferedReader(cast("io.RawIOBase", unpacked))
    if log.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):  # as PowerShell redirects
        log.close()
        log = io.BytesIO(documents.text(path).encode())
    log.seek(offset)
    return log


def _records(log: BinaryIO, mark: Bookmark) -> Iterator[Record]:
    """Each record, moving `mark` along. A torn last line is left for the next pass."""
    mark.state.pop(TORN, None)
    while line := log.readline(LONGEST_LINE):
        length = len(line)
        if length == LONGEST_LINE and not line.endswith(b"\n"):
            found: Record | str = f"is longer than {LONGEST_LINE // 2**20} MB"
            while line and not line.endswith(b"\n"):
                line = log.readline(2**20)
                length += len(line)
        else:
            found = _parse(line)
        if isinstance(found, dict):
            mark.offset += length
            yield found
            continue
        if not line.endswith(b"\n"):
            if found:
                mark.state[TORN] = "yes"
            return
        if found:
            skip_line(mark, f"at byte {mark.offset} {found}")
        mark.offset += length


def _parse(line: bytes) -> Record | str:
    """The record, or what is wrong with the line: nothing, if it is blank."""
    line = line.removeprefix(codecs.BOM_UTF8)
    try:
        record = fields.parse(line)
    except fields.TooDeepError:
        return "is nested too deeply"
    except ValueError:
        return "is not JSON" if line.strip() else ""
    return record if isinstance(record, dict) else "is not a JSON object"


def _fingerprint(path: Path, offset: int) -> str:
    """A digest of both ends of what was read, which tells a replaced or truncated file from a grown one."""
    if not offset:
        return ""
    span = min(offset, _FINGERPRINT_BYTES)
    with _open(path) as log:
        ends = log.read(span)
        if path.suffix != ".zst":  # where a seek means unpacking all before it
            log.seek(offset - span)
            ends += log.read(span)
    return hashlib.sha256(ends).hexdigest()[:16]
