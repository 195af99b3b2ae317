"""From the name in an import to a file or a package of the project, by each language's rules."""

import posixpath
import sys
from collections.abc import Iterable

from memtui.codegraph.facts import ScopeKind, module_key, module_stem
from memtui.codegraph.languages import Language
from memtui.codegraph.resolve.aliases import Aliases
from memtui.codegraph.resolve.paths import nearest, normal, shared_folders, upwards
from memtui.codegraph.resolve.sources import Sources
from memtui.codegraph.resolve.values import Namespace, Package, Values

_SCRIPT_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".vue", ".svelte")
_PYTHON_FORMS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_CRATE_ROOTS = ("lib.rs", "main.rs")
_CRATE_FOLDERS = ("tests", "examples", "benches", "bin")  # each file in one is a crate


class Modules:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._aliases = Aliases(sources)

    def find(self, importer: str, scope: int, name: str) -> Values:
        language = self._sources.languages[importer]
        if language is Language.RUST:
            return self._rust(importer, scope, name)
        key = "module", language, importer.rpartition("/")[0], name  # the answer is the same for a whole folder
        return self._sources.once(key, lambda: self._find(language, importer, name))

    def _find(self, language: str, importer: str, name: str) -> Values:
        match language:
            case Language.PYTHON:
                return self._python(importer, name)
            case Language.GO:
                folders = self._aliases.of_packages(importer, name, "go.mod")
                return next(((Package(f"{folder}/"),) for folder in folders if folder in self._sources.folders), ())
            case Language.JAVA:
                return (Package(name),)
            case Language.C | Language.CPP | Language.PHP | Language.RUBY:
                return self._included(importer, name)
            case _:
                return self._script(importer, name)

    def inside(self, folder: str, name: str) -> Values:
        """A Python package's submodule."""
        path = posixpath.join(folder, name)
        found = self._first(path + form for form in _PYTHON_FORMS)
        return found or ((Package(f"{path}/"),) if path in self._sources.folders else ())

    def crate(self, importer: str, name: str) -> Values:
        return self._first(self._aliases.of_packages(importer, name, "Cargo.toml"))

    def _first(self, paths: Iterable[str]) -> Values:
        for path in paths:
            if path in self._sources.providers(module_key(module_stem(path))):
                return (Namespace(path),)
        return ()

    def _python(self, importer: str, name: str) -> Values:
        parts = name.lstrip(".").split(".")
        if dots := len(name) - len(name.lstrip(".")):
            roots = upwards(importer)[dots - 1 : dots]
        elif parts[0] in sys.stdlib_module_names:
            roots = []
        else:
            roots = self._python_roots(importer, parts[0])
        for root in roots:
            if parts == [""]:
                return self._first([posixpath.join(root, "__init__.py")]) or (Package(f"{root}/"),)
            if found := self.inside(posixpath.join(root, *parts[:-1]), parts[-1]):
                return found
        return ()

    def _python_roots(self, importer: str, top: str) -> list[str]:
        """The folders that may be on `sys.path`: none is a package itself."""
        packages = [path for path in self._sources.providers(module_key(top)) if path.endswith(f"{top}/__init__.py")]
        homes = [posixpath.dirname(posixpath.dirname(path)) for path in packages]
        roots = [*upwards(importer), "src", *sorted(homes, key=lambda home: -shared_folders(f"{home}/", importer))]
        return [root for root in roots if not root or not self._first([f"{root}/__init__.py"])]

    def _script(self, importer: str, name: str) -> Values:
        relative = [normal(posixpath.join(posixpath.dirname(importer), name))]
        for base in relative if name.startswith(".") else self._aliases.of_scripts(importer, name):
            # TypeScript imports `a.ts` as "./a.js".
            stem = posixpath.splitext(base)[0] if base.endswith(_SCRIPT_SUFFIXES) else base
            forms = (stem, posixpath.join(base, "index"))
            exact = [base] if stem != base else []
            if found := self._first([*exact, *(form + suffix for form in forms for suffix in _SCRIPT_SUFFIXES)]):
                return found
        return ()

    def _included(self, importer: str, name: str) -> Values:
        beside = self._first([normal(posixpath.join(posixpath.dirname(importer), name))])
        named = self._sources.providers(module_key(posixpath.basename(name).partition(".")[0]))
        return beside or self._first(nearest([path for path in named if f"/{path}".endswith(f"/{name}")], importer))

    def _rust(self, importer: str, scope: int, name: str) -> Values:
        scopes = self._sources.facts(importer).scopes
        modules = []  # from the innermost out to the file
        while scope >= 0:
            if scopes[scope].kind is ScopeKind.MODULE:
                modules.append(scope)
            scope = scopes[scope].parent
        if name == "self" or (name == "super" and len(modules) > 1):
            return (Namespace(importer, modules[0] if name == "self" else modules[1]),)
        folder, file = posixpath.split(importer)
        is_root = file in _CRATE_ROOTS or posixpath.basename(folder) in _CRATE_FOLDERS
        if name == "crate":
            roots = (posixpath.join(above, root) for above in upwards(importer) for root in _CRATE_ROOTS)
            return (Namespace(importer),) if is_root else self._first(roots)
        if name == "super":
            above = posixpath.dirname(folder) if file == "mod.rs" else folder
            return self._first([f"{above}.rs", *(posixpath.join(above, own) for own in ("mod.rs", *_CRATE_ROOTS))])
        if not name.startswith("mod "):
            return self.crate(importer, name)
        symbols = self._sources.facts(importer).symbols
        inline = [symbols[scopes[number].symbol].name for number in reversed(modules[:-1])]
        below = folder if is_root or file == "mod.rs" else importer.removesuffix(".rs")
        path = posixpath.join(below, *inline, name.removeprefix("mod "))
        return self._first([f"{path}.rs", f"{path}/mod.rs"])
