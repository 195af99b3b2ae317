"""Reading each of a project's files once, however many agents load it, and recording every path that was tried."""

import hashlib
import json
import math
import os
import stat
import tomllib
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from memtui import files
from memtui.sources.instructions import markdown
from memtui.sources.instructions.skills import read_skill
from memtui.sources.places import Place, Walk
from memtui.store.memory.instruction_records import Form, InstructionFile, Load, Note
from memtui.store.tables import digest

LARGEST_FILE = 512 * 1024
MOST_FILES = 1_000

# A repository must not be able to have a key or an .env file read, through a link or an import.
TEXT_SUFFIXES = (".md", ".mdc", ".markdown", ".txt", ".cursorrules")
_PARSERS: dict[str, Callable[[str], Any]] = {
    ".json": json.loads,
    ".toml": tomllib.loads,
    ".yaml": lambda text: YAML(typ="safe").load(text),
}


@dataclass
class Cap:
    """A size limit that one or more files share."""

    size: int
    unit: str  # "bytes" or "characters"
    lines: float = math.inf
    used: int = 0

    def take(self, text: str, condition: str) -> Load:
        lines = text.removesuffix("\n").split("\n")
        ends = list(accumulate((len(line.encode()) if self.unit == "bytes" else len(line)) + 1 for line in lines))
        fitting = bisect_right(ends, self.size - self.used + 1)
        self.used += ends[-1]
        if self.lines < fitting:
            return Load(condition, f"{self.lines:,} lines", int(self.lines))
        return Load(condition, f"{self.size:,} {self.unit}", fitting) if fitting < len(lines) else Load(condition)


class Survey:
    def __init__(self, root: Path, earlier: Iterable[InstructionFile] = ()) -> None:
        """A file whose text is the same as in an `earlier` survey is not parsed again."""
        self.root = root
        self.agent = ""  # the agent whose files are being read
        self.files: dict[str, InstructionFile] = {}  # by real path: CLAUDE.md is often a link to AGENTS.md
        self.states: dict[str, str] = {}
        self._texts: dict[str, str] = {}
        self._earlier = {file.path: file for file in earlier}
        self._walk = Walk()

    def exists(self, path: Path | str) -> bool:
        """Also records the path's state, before it is read, so that a change in between is noticed next time."""
        if str(path) not in self.states:
            self.states[str(path)] = _state(str(path))
        return bool(self.states[str(path)])

    def first(self, *paths: Path) -> list[Path]:
        return next(([path] for path in paths if self.exists(path)), [])

    def under(self, folder: Path, below: str, name: str) -> list[Path]:
        found = sorted(self._walk.files(Place(folder, below), (name,))) if self.exists(folder) else []
        for listed in self._walk.listed:
            self.exists(listed)
        return [Path(path) for path in found]

    def text(self, path: Path) -> str:
        file = self.read(path)
        return self._texts.get(file.path, "") if file else ""

    def setting(self, path: Path, *keys: str) -> Any:
        """A value from an agent's settings, or None. Invalid settings are for the agent to report."""
        try:
            text = _contents(path) if self.exists(path) else ""
            value = _PARSERS[path.suffix](text)
            for key in keys:
                value = value[key]
        except (OSError, ValueError, LookupError, TypeError, RecursionError, YAMLError):
            return None
        return value

    def load(self, *paths: Path, when: str = "", cap: Cap | None = None, hops: int = 0, confined: bool = False) -> None:
        """Record that the agent loads these files, and their imports `hops` deep: if `confined`, the project's only."""
        queue = [(path, when, hops) for path in paths]
        for path, condition, left in queue:
            if (file := self.read(path)) is None:
                continue
            known, text = file.loads.get(self.agent), self._texts.get(file.path, "")
            if known and (condition or not known.condition):
                continue
            load = cap.take(text, condition) if cap else Load(condition)
            file.loads[self.agent] = replace(load, tokens=_session_tokens(file, text, load))
            for name in markdown.imports(text) if left else []:
                target = Path(os.path.normpath(path.parent / os.path.expanduser(name)))
                inside = Path(os.path.realpath(target)).is_relative_to(self.root)
                if name.lower().endswith(TEXT_SUFFIXES) and (inside or not confined):
                    needs_consent = not inside and path.is_relative_to(self.root)
                    consent = "if you allowed the import" if needs_consent else ""
                    queue.append((target, condition or consent, left - 1))

    def find_notes(
        self, path: Path, reader: Callable[[str, InstructionFile, str], list[Note]], *, is_users_file: bool = False
    ) -> None:
        """Record what the agent itself wrote in this file."""
        file = self.read(path)
        if file and not file.problem and not file.notes:
            file.notes = reader(self.agent, file, self.text(path))
            file.written_by = "" if is_users_file else self.agent

    def read(self, path: Path) -> InstructionFile | None:
        if not self.exists(path):
            return None
        real = os.path.realpath(path)
        name = os.fsencode(real).decode(errors="replace")
        if name not in self.files:
            self.files[name] = file = InstructionFile(name)
            try:
                self._fill(file, Path(real))
            except OSError as error:
                file.problem = f"Cannot read it: {error.strerror}. Check its permissions, and where it links to."
            except ValueError as error:
                file.problem = str(error)
        return self.files[name]

    def _fill(self, file: InstructionFile, path: Path) -> None:
        if len(self.files) > MOST_FILES:
            raise ValueError(f"memtui reads {MOST_FILES:,} files for a project. Remove those that no agent needs.")
        if not path.name.lower().endswith(TEXT_SUFFIXES):
            raise ValueError("An instruction file links here, but this is no Markdown or text file. Remove that link.")
        self._texts[file.path] = text = _contents(path)
        file.modified = path.stat().st_mtime
        file.digest, file.tokens = digest(text), markdown.count_tokens(text)
        earlier = self._earlier.get(file.path)
        if earlier and earlier.digest == file.digest:
            file.statements, file.labels = earlier.statements, earlier.labels
            file.sections, file.skill = earlier.sections, earlier.skill
        elif path.name == "SKILL.md":
            statement, file.skill = read_skill(path, text)
            file.statements = [statement]
        else:
            statements, file.sections = markdown.parse(text)
            file.statements = [each for each in statements if each.form is not Form.LABEL]
            file.labels = [each for each in statements if each.form is Form.LABEL and not each.ours]


def _session_tokens(file: InstructionFile, text: str, load: Load) -> int:
    """Every session is told the name and description of each Skill, though not its steps."""
    if file.skill:
        return markdown.count_tokens(file.statements[0].text)
    if load.condition:
        return 0
    return markdown.count_tokens("\n".join(text.split("\n")[: load.lines])) if load.cap else file.tokens


def stamp(paths: Iterable[str], states: dict[str, str] | None = None) -> str:
    """A value that changes when any of these files or folders is changed, created or removed."""
    return hashlib.sha256(repr([states[path] if states else _state(path) for path in paths]).encode()).hexdigest()


def _state(path: str) -> str:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return "unreachable" if os.path.islink(path) else ""
    return f"{status.st_ino}:{status.st_size}:{status.st_ctime_ns}"


def _contents(path: Path) -> str:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise ValueError("It is not an ordinary file. Put one in its place.")
    if status.st_size > LARGEST_FILE:
        raise ValueError(f"It is larger than {LARGEST_FILE // 1024} KB, the most that memtui reads. Split it.")
    return files.decode(path.read_bytes())
