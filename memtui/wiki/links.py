"""Where each link leads. One is called broken only if no site builder could make it work."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from memtui.codegraph.listing import folders_of
from memtui.codegraph.source import read_text
from memtui.errors import MemtuiError
from memtui.store.wiki.records import Destination, Form, Page, PageLink, Reach, Section
from memtui.wiki.blocks import anchor_key
from memtui.wiki.documents import SUFFIXES

_SPHINX = "conf.py"
_MENUS = frozenset("mkdocs.yml mkdocs.yaml _toc.yml toc.yml docs.json sidebars.js sidebars.ts sidebars.json".split())
SITE_FILES = _MENUS | {_SPHINX}

_WEB = re.compile(r"[a-zA-Z][\w+.-]*:|//|www\.")
_TEMPLATE = re.compile(r"[{}$|<*]")
_FRONT_PAGES = ("index", "README", "_index", "readme")
_KNOWN_NAMES = re.compile(
    r"(?:^|/)(?:readme|agents|claude|gemini|skill|summary)(?:\.[^/]*)?$|(?:^|/)\.[^/]+/"
    r"|^(?:docs?/)?(?:index|home|contents|change(?:s|log)|history|news|install|contributing|code.of.conduct|security"
    r"|authors|licen[sc]e|notice)(?:\.[^/]*)?$",
    re.IGNORECASE,
)
_UNCHECKED = Destination(Reach.UNCHECKED)


class Site:
    """A Wiki's pages and the files around them."""

    def __init__(
        self, root: Path, paths: Collection[str], outlines: Mapping[Page, Sequence[Section]], links: Sequence[PageLink]
    ) -> None:
        self._root, self._paths, self._links = root, paths, links
        self._pages = {page.path: page for page in outlines}
        self._anchors = {
            page.path: {anchor_key(name): section.line for section in sections[::-1] for name in section.anchors}
            for page, sections in outlines.items()
        }
        self._labels: dict[str, list[Destination]] = {}
        for page, sections in outlines.items():
            for section in sections:
                for label in section.anchors[1:]:
                    self._labels.setdefault(label.lower(), []).append(Destination(Reach.PAGE, page.path, section.line))
        self._includers = {link.path for link in links if link.reference.form is Form.INCLUDE and _is_text(link)}

    def resolve(self, link: PageLink) -> Destination:
        target = link.reference.target
        match link.reference.form:
            case Form.TITLE:
                name, _, fragment = target.partition("#")
                known = self._titles.get(name.strip().casefold(), []) if name else [link.path]
                if not known:
                    return Destination(Reach.NO_FILE)
                return self._within(max(known, key=lambda path: _kinship(path, link.path)), fragment.partition("^")[0])
            case Form.LABEL:
                if found := self._labels.get(target.lower()):
                    return max(found, key=lambda to: _kinship(to.path, link.path))
                return _UNCHECKED if ":" in target or self._has_foreign_labels else Destination(Reach.NO_SECTION)
            case _ if _WEB.match(target):
                return Destination(Reach.WEB) if "/" in target or "@" in target else _UNCHECKED
            case Form.DOCUMENT if "*" in target:
                return _UNCHECKED
            case _:
                return self._follow(link)

    def entrances(self) -> list[int]:
        """The pages that readers find with no link: by their names, a site's menu or a pattern in a toctree."""
        listed = {
            os.path.splitext(word)[0]
            for path in self._paths
            if os.path.basename(path) in _MENUS
            for word in re.findall(r"[\w./-]+", self._setting(path))
        }
        patterns = [
            pattern
            for link in self._links
            if link.reference.form is Form.DOCUMENT and "*" in link.reference.target
            for pattern in self._places(link.path, link.reference.target)
        ]
        return [
            page.id
            for path, page in self._pages.items()
            if _KNOWN_NAMES.search(path)
            or any(to.path == path for to in self._labels.get(":orphan:", ()))
            or not listed.isdisjoint(_endings(stem := os.path.splitext(path)[0]))
            or (stem.endswith("/index") and f"{os.path.dirname(path)}/{_SPHINX}" in self._paths)
            or any(fnmatchcase(stem, pattern) or fnmatchcase(path, pattern) for pattern in patterns)
        ]

    def _follow(self, link: PageLink) -> Destination:
        place, _, fragment = (unquote(part) for part in link.reference.target.partition("#"))
        if not (place := place.partition("?")[0]):
            return self._within(link.path, fragment)
        if _TEMPLATE.search(place) or not place.isprintable():
            return _UNCHECKED
        places = list(self._places(link.path, place))
        if page := next((s for path in places for s in _spellings(path) if s in self._pages), None):
            return self._within(page, fragment)
        for path in places:
            if path in self._paths or path in self._folders:
                line = re.match(r"L(\d{1,9})", fragment)
                return Destination(Reach.FILE, path, int(line[1]) if line else 0)
        # What git ignores, or a symbolic link, is there for a reader though it is never read here.
        is_outside = os.path.isabs(places[0]) and os.path.dirname(places[0]) not in self._folders
        is_routed = link.reference.form is Form.ADDRESS and place.startswith("/") and not os.path.splitext(place)[1]
        if is_outside or is_routed or any(os.path.lexists(self._root / s) for s in _spellings(places[0])):
            return _UNCHECKED
        return Destination(Reach.NO_FILE, places[0])

    def _places(self, source: str, place: str) -> Iterator[str]:
        """What `place` may mean. A leading slash is the top of a site, which may be any folder above the page."""
        if place.startswith("/"):
            bases = sorted(_above(source), key=len)
        elif place.endswith("/"):  # a site that serves each page as a folder starts one level further down
            bases = [os.path.dirname(source), os.path.splitext(source)[0]]
        else:
            bases = [os.path.dirname(source)]
        for base in bases:
            full = os.path.normpath(os.path.join(self._root, base, place.lstrip("/")))
            yield "" if full == str(self._root) else full.removeprefix(f"{self._root}/")

    def _within(self, path: str, fragment: str) -> Destination:
        if path not in self._pages:
            return Destination(Reach.FILE, path)
        if line := self._anchors[path].get(anchor_key(fragment)):
            return Destination(Reach.PAGE, path, line if fragment else 0)
        # Anchors also come from included text, from API generators, and from the site that shows the page.
        is_generated = path in self._includers or re.fullmatch(r"|top|readme|L\d+.*|\w+(?:\.\w+)+", fragment)
        return Destination(Reach.PAGE if is_generated else Reach.NO_SECTION, path)

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of(self._paths)

    @cached_property
    def _titles(self) -> dict[str, list[str]]:
        known: dict[str, list[str]] = {}
        for path in sorted(self._paths):
            page = self._pages.get(path)
            for name in {*_endings(path), *([page.title, *_endings(os.path.splitext(path)[0])] if page else ())}:
                known.setdefault(name.casefold(), []).append(path)
        return known

    @cached_property
    def _has_foreign_labels(self) -> bool:
        settings = (self._setting(path) for path in self._paths if os.path.basename(path) == _SPHINX)
        return any("intersphinx" in text or "autosectionlabel" in text for text in settings)

    def _setting(self, path: str) -> str:
        try:
            return read_text(self._root, path)
        except MemtuiError:
            return ""


def _above(path: str) -> Iterator[str]:
    while path != (path := os.path.dirname(path)):
        yield path


def _spellings(path: str) -> list[str]:
    """The files that a link to `path` can be served from."""
    stem = path.removesuffix(".html")
    stems = [stem, *(os.path.join(stem, name) for name in _FRONT_PAGES)]
    return [path, *(stem + suffix for stem in stems for suffix in SUFFIXES)]


def _endings(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _kinship(path: str, other: str) -> tuple[int, int]:
    return len(folders_of([path]) & folders_of([other])), -len(path)


def _is_text(link: PageLink) -> bool:
    return os.path.splitext(link.reference.target)[1] in (*SUFFIXES, ".inc")
