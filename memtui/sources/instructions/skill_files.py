"""A Skill's folder: who wrote it, and the scripts and references in it."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from memtui import files
from memtui.errors import MemtuiError
from memtui.sources.redaction import redact

LARGEST_FILE = 100_000
MOST_FILES = 100

_INSTALLED = ("node_modules", "__pycache__", "venv")


def was_exported(skill_text: str) -> bool:
    """Whether memtui wrote this `SKILL.md`."""
    return "\n  memtui-id: " in skill_text[:5000]


def files_beside(skill_file: Path) -> dict[str, str | None]:
    """By path from the folder, each one's text as `text_of` gives it. Links and hidden files are not among them."""
    folder = skill_file.parent
    paths = [path for path in islice(_walk(folder), MOST_FILES + 2) if path != skill_file]
    if len(paths) > MOST_FILES:
        raise MemtuiError(
            f"Its folder holds more than {MOST_FILES} other files. Move away those that it does not need."
        )
    return {name: text_of(path) for path in paths if (name := str(path.relative_to(folder))).isprintable()}


def text_of(path: Path) -> str | None:
    """Redacted. None if it is too large or is not text, in which a secret could not be found."""
    try:
        if not path.is_file() or path.stat().st_size > LARGEST_FILE:
            return None
        text = files.decode(path.read_bytes())
    except OSError:
        return None
    return None if "\0" in text else redact(text)


def _walk(folder: Path) -> Iterator[Path]:
    for parent, children, names in os.walk(folder):
        children[:] = sorted(child for child in children if child[0] != "." and child not in _INSTALLED)
        paths = (Path(parent, name) for name in sorted(names) if name[0] != ".")
        yield from (path for path in paths if not path.is_symlink())
