"""Reading files as people save them, and writing them so that a crash leaves the old one whole."""

import codecs
import os
import stat
import tempfile
from pathlib import Path

from memtui.errors import MemtuiError


def decode(data: bytes) -> str:
    """Text with plain newlines, whatever the byte-order mark and line ends. Invalid UTF-8 is taken as Windows'."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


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
