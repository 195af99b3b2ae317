"""TOML edited in place: memtui's table goes at the end, and comes out without the comments that follow it."""

import re
import tomllib
from collections.abc import Sequence
from typing import Any

import tomlkit


class TomlText:
    def load(self, text: str) -> Any:
        return tomllib.loads(text)

    def insert(self, text: str, keys: Sequence[str | int], key: str | None, value: object) -> str:
        table: Any = value
        for name in reversed([*keys, key]):
            table = {name: table}
        gap = "\n" * (2 - text.endswith("\n")) if text else ""
        return text + (gap + tomlkit.dumps(table)).replace("\n", "\r\n" if "\r\n" in text else "\n")

    def remove(self, text: str, keys: Sequence[str | int]) -> str:
        name = r"\.".join(f"[\"']?{key}[\"']?" for key in keys)
        entry = r"(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*[^\s#\[].*\n?"
        return re.sub(rf"(?m)(?:^\r?\n)?^\[{name}(?:\..*)?\].*\n?(?:{entry})*", "", text)
