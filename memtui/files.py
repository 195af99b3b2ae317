"""Reading files as people save them, and writing them so that a crash leaves the old one whole."""

import os
import stat
import tempfile
from dataclasses import dataclass
from pathlib import Path

from memtui.errors import MemtuiError


def decode(data: bytes) -> str:
    """Text with plain newlines. A byte-order mark decides the encoding, and else the first of these that fits."""
    if data == Encoding.of(data).mark:  # an empty file
        return ""
    from bs4 import UnicodeDammit  # slow to import, and most commands read no file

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
    target = Path(os.path.realpath(path))
    try:
        if target.exists() and not target.is_file():  # /dev/stdout, a pipe; a folder fails here with its reason
            target.write_bytes(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=".memtui-")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(descriptor)
            if target.exists():
                os.chmod(draft, stat.S_IMODE(target.stat().st_mode))
            os.replace(draft, target)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise MemtuiError(f"Cannot write {path}: {error.strerror}. Mend that or choose another path.") from error
