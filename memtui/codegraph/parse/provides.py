"""The keys by which other files find a source file."""

import posixpath
from collections.abc import Collection, Iterator

from memtui.codegraph import facts
from memtui.codegraph.facts import Facts, Scope, ScopeKind
from memtui.codegraph.languages import HEADER_SUFFIXES, PACKAGED, Language
from memtui.codegraph.parse.syntax.base import without_arguments


def package_of(path: str, language: Language) -> str:
    """The package of a file that declares none: in Go its folder, and in most others the global namespace."""
    if language is Language.GO:
        return f"{posixpath.dirname(path)}/"
    return facts.root_package(language) if language in PACKAGED - {Language.JAVA, Language.KOTLIN} else ""


def provided_keys(path: str, language: Language, found: Facts, static: Collection[str]) -> list[str]:
    """Other files do not see the `static` names, unless this file is a header."""
    private = () if path.endswith(HEADER_SUFFIXES) else static
    keys = {facts.module_key(posixpath.basename(path).partition(".")[0]), facts.module_key(facts.module_stem(path))}
    keys |= {facts.package_key("", name) for name in found.scopes[0].names if name.endswith("!")}  # Rust's macros
    if found.global_imports:
        keys.add(facts.GLOBAL_IMPORTS_KEY)
    for symbol in found.symbols:
        if symbol.structural:
            keys.add(facts.requires_key(language, symbol.structural))
        if symbol.is_synonym:
            keys.add(facts.type_alias_key(symbol.name))
    if language in PACKAGED:
        keys.update(facts.package_key(found.package, name) for name in _defined(found.scopes[0]) if name not in private)
    for scope in found.scopes:
        keys.update(facts.subtype_key(without_arguments(base).name) for base in scope.bases)
        if scope.owner:
            keys.add(facts.extension_key(scope.owner.name))
        if scope.receiver and scope.symbol:
            keys.add(facts.extension_function_key(found.symbols[scope.symbol].name))
        if scope.package:
            keys.update(_package_keys(scope, language, private))
    return sorted(keys)


def _package_keys(scope: Scope, language: Language, private: Collection[str]) -> Iterator[str]:
    names = [name for name in _defined(scope) if name not in private]
    if scope.kind is ScopeKind.MODULE:
        root, *parts = scope.package.split(".")
        yield from (facts.namespace_key(".".join([root, *parts[: count + 1]])) for count in range(len(parts)))
        yield from (facts.package_key(scope.package, name) for name in names)
    elif language is Language.RUBY:
        constants = [name for name in names if name[:1].isupper()]
        yield from (facts.package_key(scope.package, name) for name in constants)
        # Most files reopen their gem's module only to put a class inside. That adds nothing to its methods.
        if len(names) > len(constants) or scope.bases or scope.fields:
            yield facts.body_key(scope.package)
    else:
        yield facts.body_key(scope.package)


def _defined(scope: Scope) -> list[str]:
    return [name for name, bindings in scope.names.items() if any(binding.symbol for binding in bindings)]
