"""Reading a project's files on behalf of someone who must see no others."""

import os
import stat
from dataclasses import dataclass
from pathlib import Path

from memtui import files
from memtui.codegraph.listing import is_ignored
from memtui.codegraph.lookup import require_index
from memtui.codegraph.parse.messages import LARGEST_FILE
from memtui.errors import MemtuiError
from memtui.sources.redaction import redact
from memtui.store import Store

MOST_LINES = 400
_LONGEST_LINE = 1_000


@dataclass(frozen=True, slots=True)
class Excerpt:
    path: str
    first_line: int
    last_line: int
    total_lines: int
    text: str  # with secrets redacted, and very long lines cut


def read_lines(store: Store, project_id: int, path: str, first: int = 1, last: int | None = None) -> Excerpt:
    """Up to `MOST_LINES` of an indexed file that is still not ignored. `path` is from the root, or absolute."""
    root = Path(require_index(store, project_id))
    path = os.path.normpath(path).removeprefix(f"{root}/")
    if not path.isprintable() or store.code.file(project_id, path) is None or is_ignored(root, path):
        raise MemtuiError(f"{path!r} is not an indexed file of this project. Ignored files and links never are.")
    text = read_text(root, path)
    lines = text.removesuffix("\n").split("\n")
    if not 1 <= first <= len(lines) or (last is not None and last < first):
        raise MemtuiError(f"{path} has lines 1 to {len(lines):,}. Ask for a range within them.")
    last = min(last or len(lines), len(lines), first + MOST_LINES - 1)
    # The whole file is redacted, so that a range cannot begin in the middle of a key.
    shown = redact(text, keep_lines=True).split("\n")[first - 1 : last]
    cut = (line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…" for line in shown)
    return Excerpt(path, first, last, len(lines), "\n".join(cut))


def read_text(root: Path, path: str) -> str:
    """The text of a listed file, unless it has since become a link, or something that is not text."""
    full = root / path
    if full.resolve() != full:
        raise MemtuiError(f"{path} is now behind a link, which is not followed. Run `memtui code index`.")
    try:
        with open(os.open(full, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            data = file.read(LARGEST_FILE + 1) if stat.S_ISREG(os.fstat(file.fileno()).st_mode) else b"\0"
    except OSError as error:
        raise MemtuiError(f"Cannot read {path}: {error.strerror}. Run `memtui code index`.") from error
    if len(data) > LARGEST_FILE or "\0" in (text := files.decode(data)):
        raise MemtuiError(f"{path} is binary or larger than {LARGEST_FILE / 1e6:g} MB. Open it with another program.")
    return text
