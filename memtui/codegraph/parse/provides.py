"""The keys by which other files find a source file."""

import posixpath
from collections.abc import Collection

from memtui.codegraph.facts import (
    Facts,
    extension_key,
    module_key,
    module_stem,
    package_key,
    requires_key,
    type_alias_key,
)
from memtui.codegraph.languages import PACKAGED, Language


def package_of(path: str, language: Language) -> str:
    """The package that a file is in without saying so: in Go its folder, and in C the whole project."""
    if language is Language.GO:
        return f"{posixpath.dirname(path)}/"
    return "/" if language is Language.C else ""


def provided_keys(path: str, language: Language, facts: Facts, static: Collection[str]) -> list[str]:
    """`static` names are the file's own, unless it is a header."""
    names = facts.scopes[0].names
    keys = {module_key(posixpath.basename(path).partition(".")[0]), module_key(module_stem(path))}
    keys |= {package_key("", name) for name in names if name.endswith("!")}  # Rust's macros
    keys |= {extension_key(scope.owner.name) for scope in facts.scopes if scope.owner}
    keys |= {requires_key(language, symbol.structural) for symbol in facts.symbols if symbol.structural}
    keys |= {type_alias_key(symbol.name) for symbol in facts.symbols if symbol.is_synonym}
    if language in PACKAGED:
        defined = [name for name, bindings in names.items() if any(binding.symbol for binding in bindings)]
        keys |= {package_key(facts.package, name) for name in defined if name not in static or path.endswith(".h")}
    return sorted(keys)
