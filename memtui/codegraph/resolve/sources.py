"""The project's facts as the resolver reads them, with a record of what each answer rests on."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

from memtui.codegraph.facts import Facts
from memtui.codegraph.languages import language_of
from memtui.codegraph.listing import folders_of

Item = TypeVar("Item")

_DEEPEST = 40
_NOTHING: tuple[tuple[Any, ...], frozenset[str]] = (), frozenset()


class Sources:
    """`needs` gathers the paths and keys that were consulted. When one of them changes, the answer may too."""

    def __init__(self, provides: Mapping[str, Sequence[str]], load: Callable[[str], Facts]) -> None:
        self.languages = {path: language_of(path) for path in provides}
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

    def providers(self, key: str) -> Sequence[str]:
        self.needs.add(key)
        return self._providers.get(key, ())

    def once(self, key: Hashable, work: Callable[[], tuple[Item, ...]]) -> tuple[Item, ...]:
        """`work`'s answer, remembered. A question that leads back to itself has none."""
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
        """Keeps memory flat in a large project. Call it between questions."""
        if len(self._facts) > files:
            self._facts.clear()
            self._answers.clear()
