"""The project's facts as the resolver reads them, with a record of what each answer depends on."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

from memtui.codegraph.facts import Definition, Facts, Scope
from memtui.codegraph.languages import MANIFEST, Language
from memtui.codegraph.listing import folders_of
from memtui.codegraph.resolve.values import Defined

Item = TypeVar("Item")

_DEEPEST = 40
_LANGUAGES: dict[str, str] = {language.value: language for language in Language}
_NOTHING: tuple[tuple[Any, ...], frozenset[str]] = (), frozenset()


class Sources:
    """`needs` gathers the paths and keys that were consulted. When one of them changes, the answer may too."""

    def __init__(
        self, provides: Mapping[str, Sequence[str]], languages: Mapping[str, str], load: Callable[[str], Facts]
    ) -> None:
        self.languages = {path: _LANGUAGES.get(languages[path], MANIFEST) for path in provides}
        self.folders = folders_of(provides)
        self.needs: set[str] = set()
        self._load = load
        self._facts: dict[str, Facts] = {}
        self._answers: dict[Hashable, tuple[tuple[Any, ...], frozenset[str]]] = {}
        self._depth = 0
        self._providers: dict[str, list[str]] = {}
        for path in sorted(provides):
            for key in provides[path]:
                self._providers.setdefault(key, []).append(path)

    def facts(self, path: str) -> Facts:
        self.needs.add(path)
        if (found := self._facts.get(path)) is None:
            found = self._facts[path] = self._load(path)
        return found

    def definition(self, defined: Defined) -> Definition:
        return self.facts(defined.path).symbols[defined.symbol]

    def body(self, defined: Defined) -> Scope:
        """The scope that a function or a class opens."""
        facts = self.facts(defined.path)
        return facts.scopes[facts.symbols[defined.symbol].scope]

    def providers(self, key: str) -> Sequence[str]:
        self.needs.add(key)
        return self._providers.get(key, ())

    def once(self, key: Hashable, work: Callable[[], tuple[Item, ...]]) -> tuple[Item, ...]:
        """Memoize `work` under `key`. A recursive call with the same key returns nothing."""
        if (known := self._answers.get(key)) is None:
            if self._depth > _DEEPEST:
                return ()
            self._answers[key] = _NOTHING
            outer, self.needs = self.needs, set()
            self._depth += 1
            try:
                known = self._answers[key] = work(), frozenset(self.needs)
            finally:
                self.needs = outer
                self._depth -= 1
        self.needs |= known[1]
        return known[0]

    def forget_above(self, files: int) -> None:
        """Drop the caches once they hold more than this many files. Call it only between files."""
        if len(self._facts) > files:
            self._facts.clear()
            self._answers.clear()
