"""A change to one file: worked out, shown as a diff, and only then made."""

import codecs
import difflib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memtui import files
from memtui.errors import MemtuiError
from memtui.sources.redaction import redact
from memtui.text import short_path

_LARGEST_FILE = 16 * 2**20
_LONGEST_SHOWN_LINE = 2_000
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass(frozen=True)
class Change:
    path: Path
    before: str | None  # None: there is no such file
    after: str | None
    mark: bytes = b""  # its byte-order mark

    def diff(self) -> list[str]:
        """The user's own lines show too, so any secret in them is hidden."""
        old, new = ((text or "").splitlines() for text in (self.before, self.after))
        lines = list(difflib.unified_diff(old, new, n=2, lineterm=""))[2:]
        state = " (new)" if self.before is None else " (removed)" if self.after is None else ""
        return [short_path(self.path) + state, *(redact(line)[:_LONGEST_SHOWN_LINE] for line in lines)]

    def make(self) -> None:
        if self.after is None:
            self.path.unlink(missing_ok=True)
        else:
            encoding = _MARKS.get(self.mark, "utf-8")
            files.write_atomically(self.path, self.mark + self.after.encode(encoding, errors="surrogateescape"))


def unchanged(path: Path) -> Change:
    """The file as it is now."""
    try:
        if not path.exists():
            return Change(path, None, None)
        if not path.is_file() or path.stat().st_size > _LARGEST_FILE:
            raise MemtuiError(f"{path} is not a file of at most 16 MB. Mend that and try again.")
        data = path.read_bytes()
        mark = next(filter(data.startswith, _MARKS), b"")
        text = data[len(mark) :].decode(_MARKS.get(mark, "utf-8"), errors="surrogateescape")
    except OSError as error:
        raise MemtuiError(f"Cannot read {path}: {error.strerror}. Mend that and try again.") from error
    except UnicodeError as error:
        raise MemtuiError(f"{path} is not whole UTF-16 text. Save it again as UTF-8.") from error
    return Change(path, text, text, mark)


def missing_folders(path: Path) -> list[str]:
    """Those that writing `path` would make, the deepest first."""
    return [str(parent) for parent in path.parents if not parent.exists()]


def remove_if_empty(folders: Iterable[str]) -> None:
    for folder in sorted(folders, key=len, reverse=True):
        with suppress(OSError):
            Path(folder).rmdir()
