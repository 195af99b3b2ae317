"""Whether a project's files have what a text refers to.

Symbols are looked for as words in the source, not in the CodeGraph: a field name in a string, or a library's function,
is no dead reference. A search remembers one file for each word, so the next one reads only files that have changed.
"""

import difflib
import os
import posixpath
import re
import time
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from memtui.codegraph import listing
from memtui.errors import MemtuiError
from memtui.git import run_git
from memtui.instructions.references import Kind, Reference
from memtui.store.memory.instruction_records import Checks
from memtui.store.tables import digest

_PROSE = (".md", ".mdc", ".mdx", ".markdown", ".rst", ".txt", ".cursorrules")
_LARGEST_FILE = 2**21
_FEW_WORDS = 30
_MOST_WILDCARDS = 4
_TYPE_KEYWORDS = "class", "type", "struct", "interface", "trait", "enum", "module"
_WORD = re.compile(rb"\w+")
_CLOCK_SLACK = 2.0  # seconds; a file system's clock is coarser than the system's
_SCRIPT_FILES = {
    "make": r"(?i:(?:GNU)?makefile[^/]*|[^/]+\.mk)",
    "just": r"(?i:\.?justfile|[^/]+\.just)",
    "poe": r"pyproject\.toml|poe_tasks\.\w+",
    "mise": r"\.?mise[^/]*\.toml|\.?mise/config\.toml",
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), r"package\.json"),
}


class Repository:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._sizes: dict[str, int] = {}
        self._is_partial = False  # it has code that is not searched, such as a submodule
        with suppress(MemtuiError):  # it is the home folder, is too large, or git fails: nothing can be called dead
            self._root = listing.project_root(root)
            survey = listing.survey(self._root)
            self._sizes, self._is_partial = {file.path: file.size for file in survey.files}, bool(survey.unlisted)
        self._sources = [path for path in self._sizes if not path.endswith(_PROSE) and not path.startswith(".git")]
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in (*self._sizes, *listing.folders_of(self._sizes)):
            self._by_name[posixpath.basename(path)].append(path)
        self._scripts: dict[str, set[str]] = {}
        self._drawings: dict[tuple[str, ...], dict[str, str]] = {}

    def dead(self, references: Collection[tuple[Reference, Path]], checks: Checks) -> dict[tuple[Reference, Path], str]:
        """A sentence for each dead reference. Each comes with the folder of the file that it stands in."""
        if not self._sources:  # as in a project that is yet to be written
            return {}
        suspects = [(each, folder) for each, folder in references if self._is_suspect(each, folder)]
        definitions = {each: self._owners_definitions(each) for each, _ in suspects}
        in_source = self._search({*map(_searched, definitions)}.union(*definitions.values()) - {""}, checks)
        ours = {each for each, wanted in definitions.items() if not wanted or wanted & in_source}
        absent = {each for each in ours if _searched(each) not in in_source}
        missing = {(each, folder): self._full_path(each, folder) for each, folder in suspects if each in absent}
        ignored = self._ignored(missing.values())
        return {key: self._sentence(key[0]) for key, path in missing.items() if path not in ignored}

    def _is_suspect(self, reference: Reference, folder: Path) -> bool:
        name = reference.name
        if reference.kind is Kind.SCRIPT:
            defined = self._defined_scripts(reference.runner.partition(" ")[0])
            return bool(defined) and name not in defined
        if reference.kind is Kind.SYMBOL:
            return not self._is_partial
        if reference.kind is Kind.PATTERN:
            return self._matches_nothing(name)
        if reference.kind is Kind.DRAWN:
            return name in self._missing_from(reference.drawing)
        if any(os.path.lexists(start / name.lstrip("/")) for start in (self._root, folder)) or self._has(name):
            return False
        if not Path(os.path.normpath(folder / name.lstrip("/"))).is_relative_to(self._root):
            return False
        return reference.kind is Kind.LINK or self._could_be_ours(name)

    def _owners_definitions(self, reference: Reference) -> set[str]:
        """For `Owner.member`, phrases of which the source must have one. Otherwise the owner is a library's."""
        owner, *members = re.split(r"\.|::|#", reference.name)
        if reference.kind is not Kind.SYMBOL or not members or owner in self._modules:
            return set()
        return {f"{keyword} {owner}" for keyword in _TYPE_KEYWORDS}

    def _matches_nothing(self, pattern: str) -> bool:
        """Only for a pattern that starts in one of our folders: `feature/*` may be about branches."""
        if self._is_partial or pattern.count("*") > _MOST_WILDCARDS or not self._has(pattern.partition("/")[0]):
            return False
        parts = re.escape(pattern.rstrip("/*")).replace(r"\*\*/", "(?:.*/)?").replace(r"\*", "[^/]*")
        wanted = re.compile(rf"(?:^|/){parts}" + ("" if pattern.endswith("*") else "(?:/|$)"))
        return not any(map(wanted.search, self._sizes))

    def _missing_from(self, drawing: tuple[str, ...]) -> dict[str, str]:
        """The outermost of a tree's missing paths: as drawn, and without a first row that is the project's name."""
        if drawing not in self._drawings:
            missing = {path: path for path in drawing if not self._exists(path)}
            if all(path.startswith(drawing[0]) for path in drawing):
                below = {path: path.removeprefix(drawing[0]).strip("/") for path in drawing[1:]}
                missing = min(missing, {key: path for key, path in below.items() if not self._exists(path)}, key=len)
            if 2 * len(missing) >= len(drawing) or self._is_partial:  # it shows something else, such as output
                missing = {}
            self._drawings[drawing] = {
                drawn: path
                for drawn, path in missing.items()
                if posixpath.dirname(drawn) not in missing and "/." not in f"/{path}"  # hidden files are often local
            }
        return self._drawings[drawing]

    def _path(self, reference: Reference) -> str:
        return self._missing_from(reference.drawing)[reference.name] if reference.drawing else reference.name

    def _exists(self, path: str) -> bool:
        return self._has(path) or os.path.lexists(self._root / path)

    def _has(self, path: str) -> bool:
        """Texts leave out the start of a path, its extension, and at times a folder in the middle."""
        *folders, name = path.strip("/").split("/")
        for candidate in self._by_name.get(name, []):
            rest = iter(candidate.split("/")[:-1])
            if all(folder in rest for folder in folders):
                return True
        modules = (posixpath.splitext(candidate)[0] for candidate in self._modules.get(name, []))
        return any(f"/{module}".endswith(f"/{path}") for module in modules)

    def _could_be_ours(self, path: str) -> bool:
        """Tells a path from a branch, a package, a MIME type or `object.field`."""
        parent, _, name = path.rstrip("/").rpartition("/")
        top = path.partition("/")[0]
        if "/" in path and "." in top and top != ".github":  # a host, or a tool's folder of local files
            return self._has(top) and bool(self._similar(path))
        if self._is_partial and not (parent and self._has(parent)):
            return False
        if extension := posixpath.splitext(name)[1]:
            return extension in self._extensions or bool(self._similar(path))
        is_top_level = top in self._by_name.get(top, [])
        if path.endswith("/") and (is_top_level or "/" not in parent):
            return True
        return bool(parent) and self._has(parent) and (is_top_level or "/" in parent)

    def _full_path(self, reference: Reference, folder: Path) -> str:
        """Where the missing file would be, from the project's top; "" if the reference is not to a file."""
        if reference.kind is Kind.LINK:
            start = self._root if reference.name.startswith("/") else folder
            return os.path.relpath(start / reference.name.lstrip("/"), self._root)
        if reference.kind in (Kind.SYMBOL, Kind.SCRIPT):
            return ""
        name = self._path(reference)
        parent = posixpath.dirname(name.rstrip("/"))
        meant = (path for path in self._by_name.get(posixpath.basename(parent), []) if path.endswith(parent))
        return next(meant, parent) + name.removeprefix(parent)

    def _ignored(self, paths: Iterable[str]) -> set[str]:
        """What git ignores is built or made locally, so it need not be there now."""
        given = "".join(f"{path}\0{path.rstrip('/')}/\0" for path in paths if path).encode(errors="replace")
        arguments = "-c", "core.fsmonitor=false", "-C", str(self._root), "check-ignore", "--no-index", "--stdin", "-z"
        with suppress(MemtuiError):  # it also fails when none is ignored
            if given:
                ignored = run_git(*arguments, given=given).decode(errors="replace").split("\0")[:-1]
                return {*ignored, *(path.rstrip("/") for path in ignored)}
        return set()

    def _sentence(self, reference: Reference) -> str:
        if reference.kind is Kind.SCRIPT:
            return f"`{reference.runner} {reference.name}` is not defined."
        if reference.kind is Kind.SYMBOL:
            return f"`{reference.name}` does not exist in the code."
        if reference.kind is Kind.PATTERN:
            return f"No file matches `{reference.name}`."
        path = self._path(reference).lstrip("/")
        similar = self._similar(path)
        return f"`{path}` does not exist." + (f" Did you mean `{similar}`?" if similar else "")

    def _similar(self, path: str) -> str:
        """The one file of that name in another folder, or else one beside it with nearly that name."""
        folder, name = posixpath.split(path.strip("/"))
        namesakes = self._by_name.get(name, [])
        if len(namesakes) == 1:
            return namesakes[0]
        beside = {each.lower(): each for each in self._children.get(folder, ()) if each[:3].lower() == name[:3].lower()}
        close = difflib.get_close_matches(name.lower(), list(beside)[:200], 1, 0.85)
        return posixpath.join(folder, beside[close[0]]) if close else ""

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for path in self._sizes:
            children[posixpath.dirname(path)].append(posixpath.basename(path))
        return children

    @cached_property
    def _modules(self) -> dict[str, list[str]]:
        """Files and folders, by their names without an extension."""
        modules: dict[str, list[str]] = defaultdict(list)
        for name, paths in self._by_name.items():
            modules[posixpath.splitext(name)[0]] += paths
        return modules

    @cached_property
    def _extensions(self) -> set[str]:
        return {posixpath.splitext(path)[1] for path in self._sizes}

    def _defined_scripts(self, runner: str) -> set[str]:
        """Every word of the runner's files, which is more than their scripts. None if it has no file here."""
        if runner not in self._scripts:
            pattern = re.compile(rf"(?:^|/)(?:{_SCRIPT_FILES[runner]})$")
            text = b"\n".join(self._read(path) for path in self._sizes if pattern.search(path)).decode(errors="replace")
            if runner in ("npm", "pnpm", "yarn", "bun"):
                words = set(re.findall(r'"([^"\n]+)"\s*:', text))
            else:
                words = set(re.findall(r"\w(?:[\w:.-]*\w)?", text))
                words |= {part for word in words for part in (word.removeprefix("tasks."), *word.split(":"))}
            if runner == "mise" and words:  # each file in its folder of tasks is one
                tasks = (re.search(r"mise[-/]tasks/(.+?)(?:/_default)?(?:\.\w+)?$", path) for path in self._sizes)
                words |= {task[1].replace("/", ":") for task in tasks if task}
            is_open_ended = runner == "make" and re.search(r"^[\w.-]*%[\w-]*:", text, re.MULTILINE)
            self._scripts[runner] = set() if is_open_ended else words
        return self._scripts[runner]

    def _search(self, words: set[str], checks: Checks) -> set[str]:
        """Those of `words` that some source file has. It updates what `checks` remembers of the last search."""
        started = time.time()
        changed = [path for path in self._sources if self._changed_at(path) > checks.searched_at - _CLOCK_SLACK]
        unchanged = set(self._sources).difference(changed)
        known = {word: checks.found_in.get(digest(word)) for word in words}
        found = {word: path for word, path in known.items() if path and path in unchanged}
        found |= self._find(words - found.keys(), changed)
        found |= self._find({word for word in words - found.keys() if known[word] != ""}, sorted(unchanged))
        checks.searched_at, checks.found_in = started, {digest(word): found.get(word, "") for word in words}
        return set(found)

    def _find(self, words: set[str], paths: Iterable[str]) -> dict[str, str]:
        """By word, the first of these files that has it as a whole word."""
        wanted = {word: set(_WORD.findall(word.encode())) for word in words}
        found = {}
        for path in paths:
            if not wanted:
                break
            data = self._read(path)
            candidates = list(wanted)
            if len(wanted) > _FEW_WORDS:  # one pass over the file is then cheaper than one for each word
                present = set(_WORD.findall(data))
                candidates = [word for word, parts in wanted.items() if parts <= present]
            for word in candidates:
                if word.encode() in data and re.search(rb"(?<!\w)%b(?!\w)" % re.escape(word.encode()), data):
                    found[word] = path
                    del wanted[word]
        return found

    def _changed_at(self, path: str) -> float:
        try:
            return os.stat(self._root / path).st_ctime
        except OSError:
            return time.time()

    def _read(self, path: str) -> bytes:
        """Nothing for a file that is large, binary or unreadable."""
        try:
            data = (self._root / path).read_bytes() if self._sizes[path] <= _LARGEST_FILE else b""
        except OSError:
            return b""
        return b"" if b"\0" in data[:1024] else data


def _searched(reference: Reference) -> str:
    """The word whose presence in the source clears a reference. A path there is one that the program makes or uses."""
    if reference.kind is Kind.SYMBOL:
        return re.split(r"[.:#]", reference.name)[-1]
    return reference.name.rstrip("/") if reference.kind is Kind.PATH else ""
