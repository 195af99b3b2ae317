"""Build files: the targets and scripts that they define, and the names under which they make code importable."""

import json
import posixpath
import re
import tomllib
import zlib
from collections.abc import Iterator
from typing import Any

from memtui.codegraph.facts import ALIASES_KEY, Definition, Facts, module_definition
from memtui.store.code.records import SymbolKind

_MAKE_RULE = re.compile(r"^(\w[\w./ -]*)::?(?![=:])(.*(?:\n\t.*)*)", re.MULTILINE)
_JUST_RECIPE = re.compile(r"^@?(\w[\w-]*)[^:\n]*:(?!=)(.*(?:\n[ \t].*)*)", re.MULTILINE)
_GO_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_JSON_EXTRAS = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=\s*[}\]])', re.DOTALL)


def read_manifest(path: str, source: str) -> Facts:
    """Raises ValueError if it is not valid."""
    folder, name = posixpath.split(path)
    name = name.lower()
    found = Facts([module_definition(path, source.encode())])
    if name.endswith(".json"):
        # Twice: a comment may stand between a comma and its bracket.
        data = json.loads(_JSON_EXTRAS.sub(r"\1", _JSON_EXTRAS.sub(r"\1", source)))
        found.symbols += _scripts(source, _table(data, "scripts"))
        aliases = _package_aliases(data) if name == "package.json" else _path_aliases(_table(data, "compilerOptions"))
    elif name.endswith(".toml"):
        data = tomllib.loads(source)
        tables = ("project", "scripts"), ("tool", "poetry", "scripts"), ("tool", "poe", "tasks")
        found.symbols += [script for keys in tables for script in _scripts(source, _table(data, *keys))]
        crate = _table(data, "lib").get("name") or _table(data, "package").get("name")
        aliases = {str(crate).replace("-", "_"): [_table(data, "lib").get("path", "src/lib.rs")]} if crate else {}
    elif name == "go.mod":
        aliases = {key: [value] for module in _GO_MODULE.findall(source) for key, value in _below(module, ".")}
    else:
        found.symbols += _rules(source, _JUST_RECIPE if "just" in name else _MAKE_RULE)
        aliases = {}
    found.aliases = {key: [posixpath.join(folder, str(to)) for to in paths] for key, paths in aliases.items()}
    if found.aliases:
        found.provides = [ALIASES_KEY, f"{ALIASES_KEY}{zlib.crc32(json.dumps(found.aliases).encode())}"]
    return found


def _table(data: object, *keys: str) -> dict[str, Any]:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def _below(name: str, folder: str) -> list[tuple[str, str]]:
    return [(name, folder), (f"{name}/*", f"{folder}/*")]


def _package_aliases(data: object) -> dict[str, list[str]]:
    package = _table(data)
    if not isinstance(name := package.get("name"), str):
        return {}
    entries = [entry for key in ("source", "module", "main") if isinstance(entry := package.get(key), str)]
    return {name: ["src", *entries, "."], f"{name}/*": ["src/*", "*"]}


def _path_aliases(options: dict[str, Any]) -> dict[str, list[str]]:
    base = str(options.get("baseUrl", "."))
    paths = {key: value for key, value in _table(options, "paths").items() if isinstance(value, list)}
    aliases = {key: [f"{base}/{path}" for path in value] for key, value in paths.items()}
    return {"*": [f"{base}/*"]} | aliases if "baseUrl" in options else aliases


def _target(name: str, body: str, line: int) -> Definition:
    name = name.encode(errors="replace").decode()
    shape = zlib.crc32(body.encode(errors="replace"))
    return Definition(name, name, SymbolKind.TARGET, line, line, line + body.count("\n"), shape)


def _scripts(source: str, scripts: dict[str, Any]) -> Iterator[Definition]:
    start = max(0, source.find("scripts"))
    for name, command in scripts.items():
        found = re.compile(rf"""(?<![\w:-]){re.escape(name)}["']?\s*[:=]""").search(source, start)
        yield _target(name, repr(command), source.count("\n", 0, found.start() if found else start) + 1)


def _rules(source: str, rule: re.Pattern[str]) -> Iterator[Definition]:
    for found in rule.finditer(source):
        line = source.count("\n", 0, found.start()) + 1
        yield from (_target(name, found[2], line) for name in found[1].split())
