"""What a pack holds, and what its text must be to enter a store or to leave one."""

import hashlib
import re
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec.structs import asdict, replace

from memtui.core import marker
from memtui.distill.triggers import triggers
from memtui.errors import MemtuiError
from memtui.records import Kind, Procedure, Scope
from memtui.review import skills
from memtui.review.review import LONGEST_MEMORY
from memtui.sources.instructions.skill_files import LARGEST_FILE, MOST_FILES
from memtui.sources.redaction import redact
from memtui.text import one_line
from memtui.wiki.documents import SUFFIXES

LONGEST_PAGE = 1_000_000
LONGEST_QUOTE = 2_000
MOST_QUOTES = 10

_ROOM_FOR_CLEANING = 3
_LONGEST_FILE_NAME = 200  # in bytes
# What a reviewer cannot see but an agent would read, and what acts on a terminal.
_UNSEEN = re.compile(
    "\x1b\\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff"
    "\U000e0000-\U000e007f]"
)
_PLACING = ("id", "revision", "project", "remote", "scope", "quotes")  # no part of what an entry says

Line = Annotated[str, msgspec.Meta(max_length=300, pattern=r"\A[^\x00-\x1f]*\Z")]


class _Entry(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    id: Annotated[str, msgspec.Meta(pattern=r"\A[\w.-]{0,64}\Z")] = ""
    revision: Annotated[int, msgspec.Meta(ge=1, le=10**9)] = 1
    project: Line = ""
    remote: Line = ""

    @property
    def digest(self) -> str:
        """Stands for what it says, wherever it belongs and whatever it quotes."""
        said = {name: value for name, value in asdict(self).items() if value and name not in _PLACING}
        return fingerprint(msgspec.json.encode(said, order="sorted"))


class MemoryEntry(_Entry, frozen=True, kw_only=True):
    scope: Scope = Scope.PROJECT
    kind: Kind = Kind.CONVENTION
    text: str
    context: str = ""
    rationale: str = ""
    alternative: str = ""
    trigger: str = ""
    quotes: tuple[str, ...] = ()


class SkillFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    path: str  # as the Skill's resources name it
    text: str


class SkillEntry(_Entry, frozen=True, kw_only=True):
    name: str
    when: str
    when_not: str = ""
    steps: tuple[str, ...]
    validation: str = ""
    pitfalls: tuple[str, ...] = ()
    resources: tuple[str, ...] = ()
    quotes: tuple[str, ...] = ()
    files: tuple[SkillFile, ...] = ()

    @property
    def procedure(self) -> Procedure:
        return Procedure(
            self.name, self.when, self.when_not, self.steps, self.validation, self.pitfalls, self.resources
        )


class PageEntry(_Entry, frozen=True, kw_only=True):
    path: str
    text: str


Entry = MemoryEntry | SkillEntry | PageEntry
AnyEntry = TypeVar("AnyEntry", bound=_Entry)


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def is_global(entry: Entry) -> bool:
    return isinstance(entry, MemoryEntry) and entry.scope is Scope.GLOBAL


def title(entry: Entry) -> str:
    match entry:
        case MemoryEntry():
            return one_line(entry.text[:400], 60)
        case SkillEntry():
            return one_line(entry.name, 64)
        case PageEntry():
            return one_line(entry.path, 100)


def in_full(entry: Entry) -> str:
    """For a reviewer: all that an agent could be given."""
    match entry:
        case MemoryEntry():
            notes = {name: getattr(entry, name) for name in ("context", "rationale", "alternative", "trigger")}
            return "\n".join([entry.text, *(f"{name.capitalize()}: {text}" for name, text in notes.items() if text)])
        case SkillEntry():
            files = (f"## The file {file.path}\n{file.text}" for file in entry.files)
            return "\n\n".join([skills.as_text(entry.procedure), *files])
        case PageEntry():
            return entry.text


def rewritten(entry: AnyEntry, rewrite: Callable[[str], str]) -> AnyEntry:
    """With each of its texts, and each member of its lists, passed through `rewrite`."""
    changes: dict[str, Any] = {}
    for name, value in asdict(entry).items():
        if type(value) is str and name != "id":
            changes[name] = rewrite(value)
        elif name == "files":
            changes[name] = tuple(SkillFile(rewrite(file.path), rewrite(file.text)) for file in value)
        elif type(value) is tuple:
            changes[name] = tuple(filter(None, map(rewrite, value)))
    return replace(entry, **changes)


def cleaned(entry: Entry) -> Entry:
    """Without secrets, memtui's marks and invisible characters. Raises if it is not fit to keep even so."""
    _refuse_far_too_long(entry)
    entry = rewritten(entry, _plain)
    if not isinstance(entry, PageEntry):
        entry = replace(entry, quotes=tuple(one_line(quote, LONGEST_QUOTE) for quote in entry.quotes[:MOST_QUOTES]))
    match entry:
        case MemoryEntry():
            _check_length(entry.text, LONGEST_MEMORY, entry.context, entry.rationale, entry.alternative)
            return replace(entry, trigger=triggers.checked(entry.trigger))
        case SkillEntry():
            skills.check(entry.procedure)
            for path in entry.resources:
                _check_path(path)
            prose = {name: one_line(getattr(entry, name)) for name in ("when", "when_not", "validation")}
            return replace(entry, files=_checked_files(entry), **prose)
        case PageEntry():
            _check_length(entry.text, LONGEST_PAGE)
            _check_path(entry.path)
            path = "/".join(part for part in entry.path.split("/") if part not in ("", "."))
            return replace(entry, path=path if path.lower().endswith(tuple(SUFFIXES)) else f"{path}.txt")


def stays_inside(path: str) -> bool:
    return not re.match(r"[/\\~]|[A-Za-z]:", path) and ".." not in re.split(r"[/\\]", path)


def _plain(text: str) -> str:
    return redact(marker.strip(_UNSEEN.sub("", text))).strip() if text else text


def _refuse_far_too_long(entry: Entry) -> None:
    """Before any time is spent on cleaning it. Cleaning shortens a text, so the exact limit is applied afterwards."""
    match entry:
        case MemoryEntry():
            limits = dict.fromkeys([entry.text, entry.context, entry.rationale, entry.alternative], LONGEST_MEMORY)
        case SkillEntry():
            limits = {skills.as_text(entry.procedure): skills.LONGEST_SKILL}
            limits |= {file.text: LARGEST_FILE for file in entry.files}
        case PageEntry():
            limits = {entry.text: LONGEST_PAGE, entry.path: 2 * _LONGEST_FILE_NAME}
    for text, longest in limits.items():
        if len(text) > _ROOM_FOR_CLEANING * longest:
            _check_length(text, longest)


def _checked_files(skill: SkillEntry) -> tuple[SkillFile, ...]:
    texts = {file.path: file.text for file in skill.files}
    if stray := sorted(texts.keys() - skill.resources):
        raise MemtuiError(f"Its file {one_line(stray[0], 80)!r} is not among its resources. List it, or take it out.")
    if len(texts) > MOST_FILES or any(len(text) > LARGEST_FILE for text in texts.values()):
        raise MemtuiError(f"A Skill brings up to {MOST_FILES} files of {LARGEST_FILE:,} characters. Take some out.")
    return tuple(SkillFile(path, f"{texts[path]}\n") for path in sorted(texts))


def _check_length(text: str, longest: int, *notes: str) -> None:
    if not text:
        raise MemtuiError("It has no text. Write some, or take it out.")
    if (length := max(map(len, [text, *notes]))) > longest:
        raise MemtuiError(f"It has a text of {length:,} characters; the limit is {longest:,}. Shorten or split it.")


def _check_path(path: str) -> None:
    if not stays_inside(path):
        raise MemtuiError(f"The path {one_line(path, 80)!r} leaves the project's folder. Give it from the top.")
    too_long = len(path) > 2 * _LONGEST_FILE_NAME or any(len(p.encode()) > _LONGEST_FILE_NAME for p in path.split("/"))
    if too_long or not path.strip("./") or "\n" in path or "\t" in path:
        raise MemtuiError(f"{one_line(path, 80)!r} cannot be a file's path. Correct it.")
