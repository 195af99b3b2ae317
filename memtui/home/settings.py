"""Changing the settings file, which stays as the user wrote it. A change may leave a fault in it, but adds none."""

import difflib
import tomllib
from collections.abc import Iterator, MutableMapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import msgspec.inspect
import tomlkit

from memtui import files
from memtui.config import Settings, settings_as_saved
from memtui.core import locations
from memtui.errors import MemtuiError
from memtui.inference import catalog
from memtui.sources import discovery

_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Setting:
    key: str  # section.name
    default: object
    description: str
    kind: msgspec.inspect.Type
    read_by_sidecar: bool

    @property
    def is_list(self) -> bool:
        return isinstance(self.kind, msgspec.inspect.CollectionType)

    @property
    def takes(self) -> str:
        match self.kind:
            case msgspec.inspect.BoolType():
                return "true or false"
            case msgspec.inspect.IntType(ge=least, le=most) | msgspec.inspect.FloatType(ge=least, le=most):
                number = "a whole number" if isinstance(self.kind, msgspec.inspect.IntType) else "a number"
                limits = [f"{word} {limit}" for word, limit in (("from", least), ("up to", most)) if limit is not None]
                return " ".join([number, *limits])
            case msgspec.inspect.LiteralType(values=values):
                return " or ".join(map(str, values))
        return "a list of strings" if self.is_list else "a string"

    def read(self, words: Sequence[str]) -> object:
        """The value that words on a command line stand for. What fits no value is left for `set_setting` to refuse."""
        if self.is_list:
            return [word for word in words if word]
        if len(words) != 1:
            raise MemtuiError(f"{self.key} takes one value. Put quotes around one that has spaces.")
        with suppress(KeyError, ValueError):
            match self.kind:
                case msgspec.inspect.BoolType():
                    return _SWITCH[words[0].lower()]
                case msgspec.inspect.IntType():
                    return int(words[0])
                case msgspec.inspect.FloatType():
                    return float(words[0])
        return words[0]


@cache
def declared() -> dict[str, Setting]:
    found = {}
    for section in msgspec.structs.fields(Settings):
        for field in msgspec.structs.fields(section.type):
            key, kind, description = f"{section.name}.{field.name}", msgspec.inspect.type_info(field.type), ""
            if isinstance(kind, msgspec.inspect.Metadata):
                description, kind = (kind.extra_json_schema or {}).get("description", ""), kind.type
            default = msgspec.to_builtins(getattr(section.type(), field.name))
            found[key] = Setting(key, default, description, kind, section.type.read_by_sidecar)
    return found


def setting_named(key: str) -> Setting:
    if key in declared():
        return declared()[key]
    name = key.rpartition(".")[2]
    meant = [each for each in declared() if each.endswith(f".{name}")] or difflib.get_close_matches(key, declared(), 1)
    remedy = f"Did you mean {meant[0]}?" if meant else "`memtui config` lists them."
    raise MemtuiError(f"There is no setting {key}. {remedy}")


def file_text() -> str:
    return files.decode(settings_as_saved())


def given(text: str) -> dict[str, object]:
    """What a file's text sets, valid or not, by key."""
    try:
        return dict(_entries(tomllib.loads(text)))
    except tomllib.TOMLDecodeError as error:
        raise MemtuiError(f"{locations.settings()} is not valid: {error}. Run `memtui config edit`.") from error


def faults(text: str) -> list[str]:
    """A sentence on each thing in a file's text that memtui would refuse."""
    try:
        entries = list(_entries(tomllib.loads(text)))
    except tomllib.TOMLDecodeError as error:
        return [f"This is not TOML: {error}."]
    found = []
    for key, value in entries:
        try:
            _check(key, value)
        except MemtuiError as error:
            found.append(str(error))
    return found


def set_setting(key: str, value: object) -> None:
    _check(key, value)
    section, name = key.split(".")
    document = _document()
    if not isinstance(document.get(section), MutableMapping):
        document.pop(section, None)
        document[section] = tomlkit.table()
    document[section][name] = value
    save_file(tomlkit.dumps(document))


def unset_setting(key: str) -> None:
    """Go back to the default. A key that is in the file by mistake can be removed too."""
    document = _document()
    section, _, name = key.partition(".")
    if key in document and key in given(file_text()):
        del document[key]
    elif isinstance(document.get(section), MutableMapping) and name in document[section]:
        del document[section][name]
        if not document[section] and "#" not in tomlkit.dumps({section: document[section]}):
            del document[section]
    else:
        setting_named(key)
        return
    save_file(tomlkit.dumps(document))


def new_faults(text: str) -> list[str]:
    """The faults that saving `text` would add to the file."""
    known = faults(file_text())
    return [fault for fault in faults(text) if fault not in known]


def save_file(text: str) -> None:
    if added := new_faults(text):
        raise MemtuiError(added[0])
    saved = settings_as_saved()
    encoding = files.Encoding.of(saved)
    newline = next((end for end in ("\r\n", "\r") if end.encode(encoding.name) in saved), "\n")
    files.write_atomically(Path(locations.settings()), encoding.encode(text.replace("\n", newline)))


def changes(before: str, after: str) -> list[tuple[Setting, object, object]]:
    """The settings in which two texts differ, each with its old and new value. Text that is not TOML sets nothing."""
    old, new = _effective(before), _effective(after)
    return [
        (setting, old[key], new[key]) for key, setting in declared().items() if as_toml(old[key]) != as_toml(new[key])
    ]


def template() -> str:
    """A file that sets nothing and shows everything."""
    sections: dict[str, list[str]] = {}
    for setting in declared().values():
        section, name = setting.key.split(".")
        sections.setdefault(section, []).append(f"# {name} = {as_toml(setting.default)}  # {setting.description}\n")
    return "\n".join(f"[{section}]\n{''.join(lines)}" for section, lines in sections.items())


def as_toml(value: Any) -> str:
    holder = tomlkit.array()  # in which a table, too, takes one line
    holder.append(value)
    return holder.as_string()[1:-1]


def _document() -> Any:
    text = file_text()
    given(text)  # for its error
    return tomlkit.parse(text)


def _effective(text: str) -> dict[str, object]:
    values = {key: setting.default for key, setting in declared().items()}
    with suppress(MemtuiError):
        values |= given(text)
    return values


def _entries(document: dict[str, object]) -> Iterator[tuple[str, object]]:
    for section, table in document.items():
        if isinstance(table, dict) and (table or section in Settings.__struct_fields__):
            yield from ((f"{section}.{name}", value) for name, value in table.items())
        else:
            yield section, table


def _check(key: str, value: object) -> None:
    setting = setting_named(key)
    section, name = key.split(".")
    try:
        msgspec.json.encode(value)  # refuses an argument whose bytes are not text
        alone = msgspec.convert({section: {name: value}}, Settings)
    except (msgspec.ValidationError, UnicodeError):
        raise MemtuiError(f"{key} takes {setting.takes}, not {as_toml(value)}.") from None
    discovery.check_settings(alone.watch)
    if alone.models.writer and (writer := catalog.writer_path(alone.models)) and not writer.is_file():
        raise MemtuiError(f"{key} names {writer}, which is no file. Give the full path of a GGUF file.")
