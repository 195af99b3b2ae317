"""Changing some lines of a user's file and no other byte, as an act that `undo` takes back."""

import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from memtui import files
from memtui.errors import MemtuiError
from memtui.review.acts import transaction
from memtui.sources.redaction import redact
from memtui.store import Store
from memtui.store.memory.file_edits import Hunk
from memtui.text import diff_lines, one_line, short_path

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_CONTEXT = 2
_SECRET = "[redacted:for-undo]"


class _CannotRevertError(MemtuiError):
    pass


@dataclass(frozen=True)
class TextFile:
    """A file's lines, each with its own line end."""

    path: Path
    data: bytes | None  # None if there is no such file
    encoding: files.Encoding
    lines: list[str]

    @classmethod
    def read(cls, path: Path) -> "TextFile":
        if not os.path.lexists(path):
            return cls(path, None, files.Encoding(), [])
        if not path.is_file():
            raise MemtuiError(f"{short_path(path)} is not an ordinary file. Choose another.")
        data = path.read_bytes()
        encoding = files.Encoding.of(data)
        if not encoding.mark and data.decode(errors="ignore").encode() != data:
            encoding = files.Encoding(name="windows-1252")  # as `files.decode` reads it
        return cls(path, data, encoding, _LINE.findall(encoding.decode(data, path)))

    @property
    def newline(self) -> str:
        ends = (line[len(line.rstrip("\r\n")) :] for line in self.lines)
        return next(ends, "") or "\n"

    def encode(self, lines: Sequence[str]) -> bytes:
        try:
            return self.encoding.encode("".join(lines))
        except UnicodeEncodeError as error:
            problem = f"{short_path(self.path)} is saved as {self.encoding.name}, which lacks a character of that text"
            raise MemtuiError(f"{problem}. Save it as UTF-8 first.") from error

    def write(self, data: bytes | None) -> None:
        files.refuse_link_out(self.path)
        if data is None:
            self.path.unlink()
        elif self.data is not None and self.path.stat().st_nlink > 1:  # replacing it would break a hard link
            self.path.write_bytes(data)
        else:
            if self.data is None:  # with the user's usual permissions, where `write_atomically` would make it private
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.path.touch()
            files.write_atomically(self.path, data)


@dataclass(frozen=True)
class FileEdit:
    """Replaces `file.lines[start:stop]`."""

    file: TextFile
    start: int
    stop: int
    inserted: Sequence[str] = ()
    deletes_file: bool = False

    @property
    def lines(self) -> list[str]:
        return [*self.file.lines[: self.start], *self.inserted, *self.file.lines[self.stop :]]

    @property
    def diff(self) -> list[str]:
        """Without secrets: the output of a command can end up in an agent's log."""
        old, new = "".join(self.file.lines), "".join(self.lines)
        secrets = _secrets(old) | _secrets(new)
        return [line[0] + _without(secrets, line[1:], "[secret]") for line in diff_lines(old, new, line_numbers=True)]

    @property
    def loses_a_secret(self) -> bool:
        removed = set("".join(self.file.lines[self.start : self.stop]).split()) - set("".join(self.inserted).split())
        return not removed.isdisjoint(_secrets("".join(self.file.lines)))


def apply(store: Store, change_id: int, edits: Sequence[FileEdit]) -> None:
    """Call it last in the act's transaction, so that the files change only if all else has succeeded."""
    contents = [None if edit.deletes_file else edit.file.encode(edit.lines) for edit in edits]
    for edit in edits:
        name = short_path(edit.file.path)
        if TextFile.read(edit.file.path).data != edit.file.data:
            raise MemtuiError(f"{name} has changed meanwhile, so it was left alone. Look at it, and try again.")
        if edit.file.data is not None and not os.access(edit.file.path, os.W_OK):
            raise MemtuiError(f"{name} is read-only. Make it writable, and try again.")
        store.file_edits.add(change_id, _hunk(edit))
    for edit, data in zip(edits, contents, strict=True):
        edit.file.write(data)


@contextmanager
def undoing(store: Store) -> Iterator[None]:
    """The transaction of an undo, at the end of which the files that the undone act edited are put back."""
    undone: dict[int, Hunk] = {}
    try:
        with transaction(store):
            yield
            undone = store.file_edits.undone()
            for file, data in [_reverted(hunk) for hunk in undone.values()]:
                if data != file.data:
                    file.write(data)
            if undone:
                store.file_edits.drop(list(undone))
                store.instructions.clear_already_loaded()  # until the files are read again, hooks give everything
    except _CannotRevertError:
        with store.transaction():  # or this act would block every undo of an earlier one
            store.file_edits.drop(list(undone))
        raise


def _hunk(edit: FileEdit) -> Hunk:
    lines, encoding = edit.file.lines, edit.file.encoding
    return Hunk(
        str(edit.file.path),
        edit.start,
        _without(_secrets("".join(lines)), "".join(lines[edit.start : edit.stop]), _SECRET),
        _checksums(lines[max(0, edit.start - _CONTEXT) : edit.start]),
        _checksums(edit.inserted),
        _checksums(lines[edit.stop : edit.stop + _CONTEXT]),
        encoding.name,
        encoding.mark.hex(),
        is_new_file=edit.file.data is None,
        deleted_file=edit.deletes_file,
    )


def _reverted(hunk: Hunk) -> tuple[TextFile, bytes | None]:
    """The file as it is now, and its contents without the edit. Later changes elsewhere in it stay."""
    file = TextFile.read(Path(hunk.path))
    encoding = files.Encoding(bytes.fromhex(hunk.byte_order_mark), hunk.encoding)
    if hunk.deleted_file and file.data is None:
        return file, encoding.encode(hunk.removed)
    start = None if hunk.deleted_file or file.data is None else _locate(hunk, _checksums(file.lines))
    if start is None:
        was = f" What it had there was: {one_line(hunk.removed, 2_000)}" if hunk.removed.strip() else ""
        raise _CannotRevertError(
            f"{short_path(file.path)} has changed at that place since, so nothing was undone.{was}"
        )
    stop = start + len(hunk.inserted)
    restored, secrets = hunk.removed, _secrets("".join(file.lines))
    kept = [word for word in "".join(file.lines[start:stop]).split() if word in secrets]
    if len(kept) == restored.count(_SECRET):  # the edit left the secrets in the file
        for secret in kept:
            restored = restored.replace(_SECRET, secret, 1)
    above, below = file.lines[:start], file.lines[stop:]
    if restored and above and not above[-1].endswith(("\n", "\r")):
        above[-1] += file.newline
    if restored and below and not restored.endswith(("\n", "\r")):
        restored += file.newline
    lines = [*above, restored, *below]
    if hunk.is_new_file and not "".join(lines):
        return file, None
    if not file.encoding.mark and not encoding.mark and "".join(file.lines).isascii():
        # The removed lines may have been all that showed the file's encoding.
        file = replace(file, encoding=encoding)
    return file, file.encode(lines)


def _locate(hunk: Hunk, checksums: list[int]) -> int | None:
    """Where the inserted lines are now: between both neighbours, or failing that beside either one."""
    blank = _checksums([""])[0]
    for above, below in ((hunk.above, hunk.below), (hunk.above, []), ([], hunk.below), ([], [])):
        wanted = [*above, *hunk.inserted, *below]
        starts = [at + len(above) for at in range(len(checksums) + 1) if checksums[at : at + len(wanted)] == wanted]
        if hunk.start in starts and (above, below) == (hunk.above, hunk.below):
            return hunk.start
        if len(starts) == 1 and set(wanted) - {blank}:
            return starts[0]
    return None


def _checksums(lines: Sequence[str]) -> list[int]:
    return [zlib.crc32(line.rstrip("\r\n").encode(errors="replace")) for line in lines]


def _secrets(text: str) -> set[str]:
    """The words of `text` that redaction would change."""
    return set(text.split()) - set(redact(text).split())


def _without(secrets: set[str], text: str, stand_in: str) -> str:
    return re.sub(r"\S+", lambda word: stand_in if word[0] in secrets else word[0], text)
