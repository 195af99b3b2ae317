"""Import names that a manifest defines: packages, Go modules, crates, and a tsconfig's `paths`."""

import posixpath
from collections.abc import Iterator, Mapping
from functools import partial

from memtui.codegraph.facts import ALIASES_KEY, ImportMap
from memtui.codegraph.resolve.paths import normal, shared_folders, upwards
from memtui.codegraph.resolve.sources import Sources

_OWN_NAMES = ("#", "$")  # a package's `imports`, and SvelteKit's `$lib`, hold only inside the package


class Aliases:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    def of_packages(self, importer: str, name: str, manifest_name: str) -> tuple[str, ...]:
        """The paths that `name` may stand for by the manifests of this name, the nearest manifest's first."""

        def find() -> Iterator[str]:
            manifests = [path for path in self._manifests() if posixpath.basename(path) == manifest_name]
            for path in sorted(manifests, key=lambda path: (-shared_folders(path, importer), path.count("/"))):
                folder = posixpath.dirname(path)
                if not name.startswith(_OWN_NAMES) or folder in upwards(importer):
                    yield from (_join(folder, target) for target in _expand(self._import_map(path).paths, name))

        return self._sources.once((manifest_name, posixpath.dirname(importer), name), lambda: tuple(find()))

    def of_scripts(self, importer: str, name: str) -> Iterator[str]:
        """The paths that `name` may stand for in JavaScript or TypeScript."""
        yield from self._sources.once(
            ("tsconfig", posixpath.dirname(importer), name), lambda: tuple(self._of_tsconfigs(importer, name))
        )
        yield from self.of_packages(importer, name, "package.json")

    def _of_tsconfigs(self, importer: str, name: str) -> Iterator[str]:
        configs = [path for path in self._manifests() if posixpath.basename(path).startswith(("tsconfig", "jsconfig"))]
        for folder in upwards(importer):
            for config in sorted((path for path in configs if posixpath.dirname(path) == folder), key=len):
                yield from self._of_tsconfig(config, name)

    def _of_tsconfig(self, config: str, name: str) -> Iterator[str]:
        """`paths` and `baseUrl` each come from the nearest file that sets them, and are relative to that file."""

        def locate(folder: str, path: str) -> str:
            if path.startswith("${configDir}"):
                return _join(posixpath.dirname(config), path.replace("${configDir}", "."))
            return _join(folder, path)

        chain = [(posixpath.dirname(path), self._import_map(path)) for path in self._inherited(config)]
        bases = [locate(folder, options.base_url) for folder, options in chain if options.base_url]
        for folder, options in chain:
            if options.paths:
                yield from (locate(bases[0] if bases else folder, path) for path in _expand(options.paths, name))
                break
        if bases:
            yield _join(bases[0], name)

    def _inherited(self, config: str) -> tuple[str, ...]:
        """The file, then all that it extends, in order of precedence."""

        def find() -> tuple[str, ...]:
            parents = filter(None, map(partial(self._extended, config), reversed(self._import_map(config).extends)))
            return tuple(dict.fromkeys([config, *(path for parent in parents for path in self._inherited(parent))]))

        return self._sources.once(("extends", config), find)

    def _extended(self, config: str, name: str) -> str:
        if name.startswith("."):
            bases: tuple[str, ...] = (_join(posixpath.dirname(config), name),)
        else:
            bases = self.of_packages(config, name, "package.json")
        forms = (form for base in bases for form in (base, f"{base}.json", _join(base, "tsconfig.json")))
        return next((path for path in forms if path in self._manifests()), "")

    def _manifests(self) -> list[str]:
        return list(self._sources.providers(ALIASES_KEY))

    def _import_map(self, manifest: str) -> ImportMap:
        found = self._sources.facts(manifest).import_map
        self._sources.needs.discard(manifest)  # ALIASES_KEY changes with its import map; other edits do not matter
        return found or ImportMap()


def _expand(patterns: Mapping[str, list[str]], name: str) -> Iterator[str]:
    """The targets of the patterns that match: an exact one first, then by the length of the text before the `*`."""
    yield from patterns.get(name, ())
    for pattern in sorted(patterns, key=lambda pattern: -pattern.find("*")):
        before, star, after = pattern.partition("*")
        if star and name.startswith(before) and name[len(before) :].endswith(after):
            middle = name[len(before) : len(name) - len(after)]
            yield from (target.replace("*", middle) for target in patterns[pattern])


def _join(folder: str, path: str) -> str:
    return normal(posixpath.join(folder, path))
