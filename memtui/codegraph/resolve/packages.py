"""The definitions of a package or a namespace, which are spread over files."""

import posixpath
from collections.abc import Iterator, Sequence

from memtui.codegraph.facts import Binding, Scope, extension_key, namespace_key, package_key
from memtui.codegraph.languages import HEADER_SUFFIXES, Language
from memtui.codegraph.resolve.paths import nearest
from memtui.codegraph.resolve.sources import Sources
from memtui.codegraph.resolve.values import Package, Values
from memtui.store.code.records import SymbolKind


class Packages:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    def bindings(self, package: str, name: str, asker: str) -> Iterator[tuple[str, list[Binding]]]:
        """Each file that defines `name` in the package, with its definitions. `asker` is the file that names it."""
        paths = self._sources.providers(package_key(package, name))
        if len(paths) > 1:  # a C++ class in a source file is unknown to other files, unlike its namesake in a header
            paths = [path for path in paths if self._is_header_with_class(path, package, name)] or paths
        for path in self._choose(paths, name, asker) if len(paths) > 1 else paths:
            scopes = self._scopes(path, package)
            yield path, [binding for scope in scopes for binding in scope.names.get(name, ()) if binding.symbol]

    def out_of_line(self, package: str, name: str) -> Iterator[tuple[str, list[Binding]]]:
        """C++ functions that are defined as `void shop::pay() {…}`."""
        last = package.rpartition(".")[2]
        for path in self._sources.providers(extension_key(last)):
            for scope in self._sources.facts(path).scopes:
                if scope.owner and scope.owner.name == last and name in scope.names:
                    yield path, scope.names[name]

    def inner(self, package: str, name: str) -> Values:
        """The namespace `name` inside this one, if any file opens it."""
        full = f"{package}.{name}"
        return (Package(full),) if self._sources.providers(namespace_key(full)) else ()

    def _is_header_with_class(self, path: str, package: str, name: str) -> bool:
        if not path.endswith(HEADER_SUFFIXES):
            return False
        symbols = self._sources.facts(path).symbols
        bindings = (binding for scope in self._scopes(path, package) for binding in scope.names.get(name, ()))
        return any(symbols[binding.symbol].kind is SymbolKind.CLASS for binding in bindings)

    def _scopes(self, path: str, package: str) -> list[Scope]:
        facts = self._sources.facts(path)
        if package in ("", facts.package):  # Rust's macros are in the package ""
            return facts.scopes[:1]
        return [scope for scope in facts.scopes if scope.package == package]

    def _choose(self, paths: Sequence[str], name: str, asker: str) -> Sequence[str]:
        language = self._sources.languages[paths[0]]
        if language is Language.RUBY:  # all reopen one class, so take the file that is named after it
            return [min(paths, key=lambda path: (_stem(path) != name.lower(), len(path)))]
        if language is Language.KOTLIN or (language is Language.CPP and not asker):  # they may be overloads
            return paths
        closest = nearest(paths, asker)
        return [min(closest, key=len)] if language is Language.CSHARP else closest  # the parts of a partial class


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0].replace("_", "")
