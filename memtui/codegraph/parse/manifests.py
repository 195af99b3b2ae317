"""Build files: the targets and scripts that they define, and the names under which they make code importable."""

import json
import posixpath
import re
import tomllib
import zlib
from collections.abc import Iterator
from typing import Any

import msgspec

from memtui.codegraph.facts import ALIASES_KEY, Definition, Facts, ImportMap, module_definition
from memtui.store.code.records import SymbolKind

_MAKE_RULE = re.compile(r"^(\w[\w./ -]*)::?(?![=:])(.*(?:\n\t.*)*)", re.MULTILINE)
_JUST_RECIPE = re.compile(r"^@?(\w[\w-]*)[^:\n]*:(?!=)(.*(?:\n[ \t].*)*)", re.MULTILINE)
_GO_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_JSON_EXTRAS = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=\s*[}\]])', re.DOTALL)
_BUILT = re.compile(r"^(?:\./)?(?:dist|build|lib|out|esm|cjs)(?:/(?:esm?|cjs|types|src))?/")
_DECLARATION = re.compile(r"\.d(?=\.[cm]?ts$)")


def read_manifest(path: str, source: str) -> Facts:
    """Raises ValueError if it is not valid."""
    name = posixpath.basename(path).lower()
    found = Facts([module_definition(path, source.encode())])
    if name.endswith(".json"):
        # Twice: a comment may stand between a comma and its bracket.
        data = json.loads(_JSON_EXTRAS.sub(r"\1", _JSON_EXTRAS.sub(r"\1", source)))
        found.symbols += _scripts(source, _table(data, "scripts"))
        found.import_map = _package_imports(_table(data)) if name == "package.json" else _tsconfig_imports(_table(data))
    elif name.endswith(".toml"):
        data = tomllib.loads(source)
        tables = ("project", "scripts"), ("tool", "poetry", "scripts"), ("tool", "poe", "tasks")
        found.symbols += [script for keys in tables for script in _scripts(source, _table(data, *keys))]
        crate = _table(data, "lib").get("name") or _table(data, "package").get("name")
        if crate:
            found.import_map = ImportMap(
                {str(crate).replace("-", "_"): [str(_table(data, "lib").get("path", "src/lib.rs"))]}
            )
    elif name == "go.mod":
        if module := _GO_MODULE.search(source):
            found.import_map = ImportMap({module[1]: ["."], f"{module[1]}/*": ["*"]})
    else:
        found.symbols += _rules(source, _JUST_RECIPE if "just" in name else _MAKE_RULE)
    if found.import_map:
        found.provides = [ALIASES_KEY, f"{ALIASES_KEY}{zlib.crc32(msgspec.msgpack.encode(found.import_map))}"]
    return found


def _table(data: object, *keys: str) -> dict[str, Any]:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def _strings(value: object) -> list[str]:
    """Every string in a JSON value, such as the targets of `exports` under all their conditions."""
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [string for item in items for string in _strings(item)]
    return [value] if isinstance(value, str) else []


def _entry_points(value: object) -> list[str]:
    """The files that a package's entry names. For one such as dist/a.js, the likely source src/a.js comes first."""
    targets = _strings(value)
    sources = [_DECLARATION.sub("", _BUILT.sub("src/", target)) for target in targets if _BUILT.match(target)]
    return list(dict.fromkeys([*sources, *targets]))


def _package_imports(package: dict[str, Any]) -> ImportMap:
    paths = {key: _entry_points(value) for key, value in _table(package, "imports").items()}
    if any("@sveltejs/kit" in _table(package, key) for key in ("dependencies", "devDependencies")):
        paths |= {"$lib": ["src/lib"], "$lib/*": ["src/lib/*"]}  # the tsconfig that says so is generated and ignored
    name = package.get("name")
    if not isinstance(name, str):
        return ImportMap(paths)
    subpaths = {key: value for key, value in _table(package, "exports").items() if key.startswith(".")}
    for subpath, value in (subpaths or {".": package.get("exports")}).items():
        paths[name + subpath[1:]] = _entry_points(value)
    entries = _entry_points([package.get(key) for key in ("source", "module", "main")])
    paths.setdefault(name, []).extend([*entries, "src", "."])
    paths.setdefault(f"{name}/*", []).extend(["src/*", "*"])
    return ImportMap(paths)


def _tsconfig_imports(config: dict[str, Any]) -> ImportMap:
    options = _table(config, "compilerOptions")
    paths = {key: _strings(value) for key, value in _table(options, "paths").items()}
    return ImportMap(paths, "".join(_strings(options.get("baseUrl"))), _strings(config.get("extends")))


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
