"""A change to one file: worked out, shown as a diff, and only then made."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from memtui import files
from memtui.errors import MemtuiError, remedy_for
from memtui.sources.redaction import redact
from memtui.text import diff_lines, short_path

_LARGEST_FILE = 16 * 2**20
_LONGEST_SHOWN_LINE = 2_000


@dataclass(frozen=True)
class Change:
    path: Path
    before: str | None  # None: there is no such file
    after: str | None
    encoding: files.Encoding = field(default_factory=files.Encoding)

    def diff(self) -> list[str]:
        """The user's own lines show too, so any secret in them is hidden."""
        lines = diff_lines(self.before or "", self.after or "", line_numbers=True)
        state = " (new)" if self.before is None else " (removed)" if self.after is None else ""
        return [short_path(self.path) + state, *(redact(line)[:_LONGEST_SHOWN_LINE] for line in lines)]

    def make(self) -> None:
        if self.after is None:
            self.path.unlink(missing_ok=True)
        else:
            files.write_atomically(self.path, self.encoding.encode(self.after))


def unchanged(path: Path) -> Change:
    """The file as it is now."""
    try:
        if not path.exists():
            return Change(path, None, None)
        if not path.is_file() or path.stat().st_size > _LARGEST_FILE:
            raise MemtuiError(f"{path} is not a file of at most 16 MB. Add memtui to it by hand.")
        data = path.read_bytes()
    except OSError as error:
        raise MemtuiError(f"Cannot read {path}: {error.strerror}. {remedy_for(error)}.") from error
    encoding = files.Encoding.of(data)
    text = encoding.decode(data, path)
    return Change(path, text, text, encoding)


def missing_folders(path: Path) -> list[str]:
    """Those that writing `path` would make, the deepest first."""
    return [str(parent) for parent in path.parents if not parent.exists()]


def remove_if_empty(folders: Iterable[str]) -> None:
    for folder in sorted(folders, key=len, reverse=True):
        with suppress(OSError):
            Path(folder).rmdir()
