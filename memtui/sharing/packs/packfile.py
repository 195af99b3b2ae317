"""The pack file: TOML, the same bytes for the same memory. Its format is in docs/memory-packs.md."""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import tomlkit
from msgspec.structs import asdict, fields, replace

from memtui import files
from memtui.errors import MemtuiError
from memtui.sharing.entries import Entry, MemoryEntry, PageEntry, SkillEntry, cleaned, title
from memtui.text import one_line

FORMAT = 1
LARGEST = 8_000_000
MOST_ENTRIES = 5_000

_TABLES: dict[str, type[Entry]] = {"memory": MemoryEntry, "skill": SkillEntry, "page": PageEntry}
_VERSION = re.compile(r"^[ \t]*memtui-pack[ \t]*=[ \t]*(\d{1,9})\b", re.MULTILINE)
_ENDING = re.compile(r"^[ \t]*\[end\][ \t]*(#.*)?$", re.MULTILINE)
# `tomllib` needs quadratic time and memory for a key such as a.a.a.a…, which no pack has.
_DEEP_KEY = re.compile(r"(?:\.[ \t]*+[\w-]++[ \t]*+){8}")
_STRING_OR_COMMENT = re.compile(
    r""""{3}(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?"""
    r"""|'{3}(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?|#.*"""
)
_AGAIN = "Correct it, or export the pack again."


@dataclass(frozen=True)
class PackFile:
    entries: list[Entry]
    team: dict[str, Any]  # only in a team's repository


def dumps(entries: Sequence[Entry], team: Mapping[str, object] | None = None) -> str:
    parts = [f"# A memtui memory pack. Review it with `memtui import FILE`.\nmemtui-pack = {FORMAT}"]
    parts += [_table("[team]", team)] if team else []
    for name, kind in _TABLES.items():
        for entry in sorted((e for e in entries if type(e) is kind), key=lambda e: (e.project, e.remote, e.id)):
            values = {field.name: getattr(entry, field.name) for field in fields(entry)}
            unusual = {f.name: values[f.name] for f in fields(entry) if values[f.name] != f.default or f.name == "kind"}
            attached = unusual.pop("files", ())
            parts += [_table(f"[[{name}]]", unusual), *(_table("[[skill.files]]", asdict(f)) for f in attached)]
    return "\n\n".join([*parts, "[end]\n"])


def is_pack(data: bytes) -> bool:
    return bool(_VERSION.search(files.decode(data)))


def loads(data: bytes) -> PackFile:
    """With every entry cleaned. An error names the cause, but not the file."""
    if len(data) > LARGEST:
        raise MemtuiError(f"It is larger than {LARGEST / 1e6:g} MB, the limit for a pack. Split it.")
    document = _document(files.decode(data))
    if unknown := sorted(document.keys() - {"memtui-pack", "team", "end", *_TABLES}) or list(document["end"]):
        raise MemtuiError(f"A pack has no {one_line(unknown[0], 40)!r} at that place. {_AGAIN}")
    tables = {name: document.get(name, []) for name in _TABLES}
    if name := next((name for name, rows in tables.items() if not isinstance(rows, list)), None):
        raise MemtuiError(f"Each {name} starts with [[{name}]], in double brackets. {_AGAIN}")
    if (count := sum(map(len, tables.values()))) > MOST_ENTRIES:
        raise MemtuiError(f"It holds {count:,} items; the limit is {MOST_ENTRIES:,}. Split it.")
    entries = [_entry(name, number, row) for name, rows in tables.items() for number, row in enumerate(rows, 1)]
    entries = list(dict.fromkeys(entries))
    for (uid, *_), times in Counter((entry.id, entry.project, entry.remote) for entry in entries).items():
        if times > 1:
            raise MemtuiError(f"Two items have the id {uid!r}. Take the id off the one that was copied.")
    return PackFile(entries, document.get("team", {}))


def _document(text: str) -> dict[str, Any]:
    if not (version := _VERSION.search(text)) or int(version[1]) < 1:
        raise MemtuiError("It is not a memory pack. Make one with `memtui export --format pack`.")
    if int(version[1]) > FORMAT:
        raise MemtuiError(f"It is of format {version[1]}, from a newer memtui. Upgrade memtui to read it.")
    if _DEEP_KEY.search(_STRING_OR_COMMENT.sub("x", text)):
        raise MemtuiError(f"It is damaged: it has a key with many dots in it. {_AGAIN}")
    try:
        document = tomllib.loads(text) if _ENDING.search(text) else {}
    except (ValueError, RecursionError) as error:
        raise MemtuiError(f"It is damaged: {one_line(str(error), 120)}. {_AGAIN}") from None
    if not isinstance(document.get("end"), dict):
        raise MemtuiError("It is cut short: its last line, [end], is missing. Get the whole file.")
    return document


def _entry(table: str, number: int, row: object) -> Entry:
    try:
        raw = msgspec.convert(row, _TABLES[table])
    except msgspec.ValidationError as error:
        cause = one_line(str(error).replace("$.", ""), 120)
        raise MemtuiError(f"Its {table} number {number} is damaged: {cause}. {_AGAIN}") from None
    try:
        entry = cleaned(raw)
    except MemtuiError as error:
        raise MemtuiError(f"Its {table} number {number}, {title(raw)!r}, is refused. {error}") from None
    return entry if entry.id else replace(entry, id=entry.digest)


def _table(header: str, values: Mapping[str, object]) -> str:
    return f"{header}\n{tomlkit.dumps({name: _value(value) for name, value in values.items()})}".rstrip("\n")


def _value(value: object) -> object:
    """A line of the file for each line of a text and each member of a list, so that a diff shows only what changed."""
    match value:
        case str() if "\n" in value:
            # The text starts on the line after the opening quotes, in place of the space that is given here.
            return tomlkit.value(tomlkit.string(f" {value}", multiline=True).as_string().replace(" ", "\n", 1))
        case tuple():
            members = tomlkit.array().multiline(True)
            members.extend(map(_value, value))
            return members
        case dict():
            table = tomlkit.inline_table()
            table.update(sorted(value.items()))
            return table
        case _:
            return value
