"""Reading files as people save them, and writing them so that a crash leaves the old one whole."""

import fcntl
import os
import stat
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from memtui.core import locations
from memtui.errors import MemtuiError, remedy_for

_DRAFT_PREFIX, _DRAFT_SUFFIX = ".memtui-", ".draft"


def decode(data: bytes) -> str:
    """Text with plain newlines. A byte-order mark decides the encoding, and else the first of these that fits."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        if data == Encoding.of(data).mark:  # an empty file
            return ""
        from bs4 import UnicodeDammit  # slow to import, and a hook may be waiting

        text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


@dataclass(frozen=True)
class Encoding:
    """How a file was saved, for editing it without changing any other byte."""

    mark: bytes = b""
    name: str = "utf-8"

    @classmethod
    def of(cls, data: bytes) -> "Encoding":
        from bs4.dammit import EncodingDetector

        start = data[:4] + b"    "  # the library finds a mark only if text follows it
        rest, name = EncodingDetector.strip_byte_order_mark(start)
        return cls(start.removesuffix(rest), name or "utf-8")

    def decode(self, data: bytes, path: Path) -> str:
        """Line ends stay as they are, and bytes that are not UTF-8 survive `encode`."""
        try:
            return data.removeprefix(self.mark).decode(self.name, errors="surrogateescape")
        except UnicodeError as error:
            raise MemtuiError(f"{path} is not whole UTF-16 text. Save it again as UTF-8.") from error

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.name, errors="surrogateescape")


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file, or the one that it links to, keeping its mode. A new file is private."""
    refuse_link_out(path)
    target = Path(os.path.realpath(path))
    try:
        if target.exists() and not target.is_file():  # /dev/stdout, a pipe; a folder fails here with its reason
            target.write_bytes(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        _clear_drafts(target.parent, int(time.time()))
        descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=_DRAFT_PREFIX, suffix=_DRAFT_SUFFIX)
        try:
            with os.fdopen(descriptor, "wb") as file:
                with suppress(OSError):  # some network file systems have no locks
                    fcntl.flock(file, fcntl.LOCK_EX)
                file.write(data)
                file.flush()
                os.fsync(descriptor)
                if target.exists():
                    os.chmod(draft, stat.S_IMODE(target.stat().st_mode))
                os.replace(draft, target)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise MemtuiError(
            f"Cannot write {path}: {error.strerror}. {remedy_for(error)}, or choose another path."
        ) from error


def refuse_link_out(path: Path, project: Path | None = None) -> None:
    """Raise if `path` lies in a git checkout or in `project`, and a link takes it out of there or into `.git`.

    A clone or a pull can bring such a link. Those in the home folder and its hidden folders are the user's own.
    """
    given, real = Path(os.path.abspath(path)), Path(os.path.realpath(path))
    is_ours = given.is_relative_to(locations.root()) or given.is_relative_to(locations.models())
    if given == real or is_ours or ".git" in given.parts:
        return
    home = Path.home()
    for folder in given.parents:
        is_personal = home.is_relative_to(folder) or (folder.parent == home and folder.name.startswith("."))
        if is_personal or not (folder == project or os.path.exists(folder / ".git")):
            continue
        top = os.path.realpath(folder)
        if not real.is_relative_to(top) or ".git" in real.relative_to(top).parts:
            raise MemtuiError(
                f"{path} is behind a link to {real}, which is not one of the project's files, so it is not written."
                " Remove the link, or name that path itself."
            )


@lru_cache(maxsize=64)
def _clear_drafts(folder: Path, _second: int) -> None:
    """Delete what killed writes left, at most once a second. A live writer locks its draft before the first byte."""
    for draft in folder.glob(f"{_DRAFT_PREFIX}*{_DRAFT_SUFFIX}"):
        with suppress(OSError), open(os.open(draft, os.O_RDWR | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            facts = os.fstat(file.fileno())
            if facts.st_size or time.time() - facts.st_mtime > 60:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                draft.unlink()
