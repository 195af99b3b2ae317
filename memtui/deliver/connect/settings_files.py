"""Putting memtui's keys into an agent's settings and taking them out. Each edit is parsed again before it counts."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate
from operator import getitem
from pathlib import Path
from typing import Any, Protocol

from memtui.deliver.connect.choices import hook_with_choices, server_with_choices
from memtui.deliver.connect.json_text import JsonText
from memtui.deliver.connect.receipts import Trace
from memtui.diffs import LineMatcher

Keys = tuple[str | int, ...]

_SERVERS = (("mcpServers",), ("mcp_servers",), ("mcp", "servers"), ("mcp",))
_MISSING = object()
_OUR_COMMAND = re.compile(r"(?:^|[/ ])memtui['\"]? hook \w")


class Syntax(Protocol):
    """Each raises ValueError with the cause."""

    def load(self, text: str) -> Any: ...
    def insert(self, text: str, keys: Sequence[str | int], key: str | None, value: object) -> str: ...
    def remove(self, text: str, keys: Sequence[str | int]) -> str: ...


@dataclass(frozen=True)
class Entry:
    keys: tuple[str, ...]
    value: Any
    listed: bool = False  # it is one item of the list at `keys`
    shared: bool = False  # the file needs it, but it is the user's to set


class SettingsText:
    def __init__(self, path: Path, text: str) -> None:
        from memtui.deliver.connect.toml_text import TomlText  # these parsers would hold up the app's first screen
        from memtui.deliver.connect.yaml_text import YamlText

        syntaxes: dict[str, Syntax] = {".toml": TomlText(), ".yaml": YamlText()}
        self._syntax = syntaxes.get(path.suffix) or JsonText(json5="claw" in path.name or path.suffix == ".json5")
        self.text, self.data = text, self._syntax.load(text)
        if not isinstance(self.data, dict):
            raise ValueError("it does not hold settings by name")

    def with_choices(self, entries: Sequence[Entry]) -> list[Entry]:
        """The entries, each with what the user has changed in the one that is there."""
        unmatched, merged = list(self._ours()), []
        for entry in entries:
            there = next((keys for keys in unmatched if keys[: len(entry.keys)] == entry.keys), None)
            if there is None:
                merged.append(entry)
                continue
            unmatched.remove(there)
            merge = hook_with_choices if entry.listed else server_with_choices
            merged.append(replace(entry, value=merge(entry.value, self._at(there))))
        return merged

    def lacking(self, entries: Sequence[Entry]) -> list[Entry] | None:
        """The entries that are not there yet, or None if something of memtui's is there that is not among them."""
        missing = [entry for entry in entries if not entry.shared or self._at(entry.keys) is None]
        for keys in self._ours():
            there = self._at(keys)
            placed = (entry for entry in missing if keys[: len(entry.keys)] == entry.keys)
            # A hook may stand in a group of the user's, beside one of their own.
            same = next((entry for entry in placed if there in (entry.value, *entry.value.get("hooks", ()))), None)
            if same is None:
                return None
            missing.remove(same)
        return missing

    def empty_parents(self, entries: Sequence[Entry]) -> list[list[str]]:
        parents = {entry.keys[:depth] for entry in entries for depth in range(1, len(entry.keys) + 1)}
        return sorted(list(keys) for keys in parents if self._at(keys, _MISSING) in (None, {}, []))

    def add(self, entry: Entry) -> None:
        if entry.shared and self._at(entry.keys) is not None:
            return
        steps: list[str | None] = [*entry.keys, *[None] * entry.listed]
        depth = next(d for d in reversed(range(len(steps))) if self._at(entry.keys[:d], _MISSING) is not _MISSING)
        keys, key, value = entry.keys[:depth], steps[depth], entry.value
        for step in reversed(steps[depth + 1 :]):
            value = [value] if step is None else {step: value}
        expected = _copy(self.data)
        if keys and self._at(keys) is None:
            reduce(getitem, keys[:-1], expected)[keys[-1]] = [] if key is None else {}
        parent = reduce(getitem, keys, expected)
        if not isinstance(parent, list if key is None else dict):
            raise ValueError(f"“{'.'.join(keys)}” is not {'a list' if key is None else 'a set of keys'}")
        if isinstance(parent, list):
            parent.append(value)
        else:
            parent[key] = value
        self._become(self._syntax.insert(self.text, keys, key, value), expected)

    def remove_ours(self, were_empty: Sequence[list[str]]) -> None:
        """Also remove the keys that this leaves empty, unless the user had them there empty."""
        while keys := next(self._ours(), None):
            while len(keys) > 1 and len(self._at(keys[:-1])) == 1 and list(keys[:-1]) not in were_empty:
                keys = keys[:-1]
            expected = _copy(self.data)
            del reduce(getitem, keys[:-1], expected)[keys[-1]]
            self._become(self._syntax.remove(self.text, keys), expected)

    def _ours(self) -> Iterator[Keys]:
        yield from ((*keys, "memtui") for keys in _SERVERS if self._at((*keys, "memtui")) is not None)
        hooks = self.data.get("hooks")
        for event, items in hooks.items() if isinstance(hooks, dict) else ():
            for number, item in enumerate(items if isinstance(items, list) else ()):
                group = item.get("hooks") if isinstance(item, dict) else None
                handlers = group if isinstance(group, list) and group else [item]
                ours = [at for at, handler in enumerate(handlers) if _is_our_hook(handler)]
                if len(ours) == len(handlers):
                    yield "hooks", event, number
                else:  # the user put a hook of their own beside ours
                    yield from (("hooks", event, number, "hooks", at) for at in ours)

    def _at(self, keys: Sequence[str | int], missing: object = None) -> Any:
        try:
            return reduce(getitem, keys, self.data)
        except (LookupError, TypeError):
            return missing

    def _become(self, text: str, expected: object) -> None:
        try:
            is_right = self._syntax.load(text) == expected
        except ValueError:
            is_right = False
        if not is_right:
            raise ValueError("it is laid out in a way that memtui cannot edit safely")
        self.text, self.data = text, expected


def note_undo(trace: Trace, before: str, after: str) -> None:
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    starts = [0, *accumulate(map(len, new))]
    trace.digest, trace.undo = _digest(after), []
    for tag, first, last, old_first, old_last in LineMatcher(new, old).get_opcodes():
        if tag != "equal":  # of a changed line, only the characters that differ: the rest may be a secret
            now, was = "".join(new[first:last]), "".join(old[old_first:old_last])
            trace.undo += _differences(starts[first], now, was)


def undone(trace: Trace, text: str) -> str | None:
    """The text as it was before, or None if it has been changed since."""
    if trace.digest != _digest(text):
        return None
    for start, end, was in reversed(trace.undo):
        text = text[:start] + was + text[end:]
    return text


def _differences(offset: int, now: str, was: str) -> Iterator[tuple[int, int, str]]:
    """The spans to cut from `now` to get `was`. Edits only add, so the old characters are all there, in order."""
    at = 0
    for kept, letter in enumerate(was):
        if (found := now.find(letter, at)) < 0:
            yield offset + at, offset + len(now), was[kept:]
            return
        if found > at:
            yield offset + at, offset + found, ""
        at = found + 1
    yield offset + at, offset + len(now), ""


def _copy(value: Any) -> Any:
    """A deep copy in which YAML aliases share nothing, so that an edit which changes both sides is caught."""
    if isinstance(value, dict):
        return {key: _copy(each) for key, each in value.items()}
    return list(map(_copy, value)) if isinstance(value, list) else value


def _is_our_hook(handler: object) -> bool:
    return isinstance(handler, dict) and bool(_OUR_COMMAND.search(str(handler.get("command"))))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
