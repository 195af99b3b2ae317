"""Following a log that grows by one JSON record a line."""

import codecs
import hashlib
import io
import itertools
import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import BinaryIO, cast

from memtui.records import Bookmark, Conversation
from memtui.sources import fields
from memtui.sources.fields import Record
from memtui.sources.protocol import Page

LONGEST_LINE = 32 * 2**20
_PAGE_BYTES = 4 * 2**20  # bounds both memory and the time that the write lock is held
_HEAD_BYTES = 1024
_SNIFFED_LINES = 20


class Cursor:
    """Where a reader stands in a log."""

    def __init__(self, path: Path, state: dict[str, str], conversation: Conversation) -> None:
        self.path = path
        self.state = state  # kept from one pass to the next
        self.page = Page(conversation)
        self.offset = 0  # of the current line
        self.at = float(state.get("at") or path.stat().st_mtime)

    def tick(self, timestamp: object) -> float:
        """The record's time, or else the last one known."""
        self.at = fields.seconds(timestamp) or self.at
        return self.at


class JsonlSource(ABC):
    @abstractmethod
    def conversation_id(self, path: Path) -> str:
        """The session's id by the file's name. A record may still correct it."""

    @abstractmethod
    def is_mine(self, record: Record) -> bool:
        """Whether only this agent writes such a record."""

    @abstractmethod
    def take(self, record: Record, cursor: Cursor) -> None:
        """Add what the record holds to `cursor.page`."""

    def recognises(self, path: Path) -> bool:
        with _open(path) as log:
            opening = itertools.islice(_lines(log, Bookmark("", "")), _SNIFFED_LINES)
            return any(self.is_mine(record) for _, record in opening)

    def read(self, path: Path, mark: Bookmark) -> Iterator[Page]:
        with _open(path) as log:
            head = log.read(_HEAD_BYTES)
        shrunk = path.suffix != ".zst" and path.stat().st_size < mark.offset
        if shrunk or mark.head != _digest(head[: mark.offset]):
            mark.offset, mark.state, mark.bad_lines, mark.problem = 0, {}, 0, ""
        saved = fields.record(mark.state.get("conversation")) or {"id": self.conversation_id(path)}
        cursor = Cursor(path, mark.state, Conversation(**saved))

        def turn_page() -> Page:
            page, cursor.page = cursor.page, Page(cursor.page.conversation)
            mark.head = _digest(head[: mark.offset])
            mark.state.update(at=str(cursor.at), conversation=json.dumps(asdict(page.conversation)))
            return page

        with _open(path, mark.offset) as log:
            page_start = mark.offset
            for cursor.offset, record in _lines(log, mark):
                self.take(record, cursor)
                if mark.offset - page_start >= _PAGE_BYTES:
                    page_start = mark.offset
                    yield turn_page()
        yield turn_page()


def _open(path: Path, offset: int = 0) -> BinaryIO:
    if path.suffix != ".zst":
        log = path.open("rb")
        log.seek(offset)
        return log
    import zstandard

    unpacked = zstandard.ZstdDecompressor().stream_reader(path.open("rb"), read_across_frames=True, closefd=True)
    unpacked.seek(offset)
    return io.BufferedReader(cast("io.RawIOBase", unpacked))


def _lines(log: BinaryIO, mark: Bookmark) -> Iterator[tuple[int, Record]]:
    """Each record with its offset, moving `mark` along. A torn last line is left for the next pass."""
    while line := log.readline(LONGEST_LINE):
        start, length, problem = mark.offset, len(line), ""
        record = None
        if length == LONGEST_LINE and not line.endswith(b"\n"):
            problem = f"is longer than {LONGEST_LINE // 2**20} MB"
            while line and not line.endswith(b"\n"):
                line = log.readline(2**20)
                length += len(line)
        elif not line.isspace():
            try:
                record = fields.parse(line.removeprefix(codecs.BOM_UTF8))
            except ValueError:
                problem = "is not JSON" if line.removeprefix(codecs.BOM_UTF8).strip() else ""
            else:
                problem = "" if isinstance(record, dict) else "is not a JSON object"
        if not isinstance(record, dict) and not line.endswith(b"\n"):
            return
        mark.offset += length
        if problem:
            mark.bad_lines += 1
            mark.problem = f"the line at byte {start} {problem}"
        elif record:
            yield start, record


def _digest(head: bytes) -> str:
    return hashlib.sha256(head).hexdigest()[:16] if head else ""
