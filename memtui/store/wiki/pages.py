"""The Wiki's tables."""

import json
import re
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from memtui.core import terms
from memtui.store.code.records import AnchorKind
from memtui.store.tables import Tables
from memtui.store.wiki.passages import Passages
from memtui.store.wiki.records import (
    Contents,
    Destination,
    Form,
    Format,
    Name,
    Page,
    PageLink,
    Reach,
    Reference,
    Section,
)

_PAGE = "p.id, p.path, p.title, p.format, p.stamp, p.skipped, p.is_entrance"
_SECTION = "s.level, s.title, s.line, s.anchors, s.trail, s.id"
_SECTIONS = "wiki_sections AS s JOIN wiki_pages AS p ON p.id = s.page_id"
_IS_READ = "p.skipped = '' AND p.format != 'data'"


class Wiki(Tables):
    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db)
        self.passages = Passages(db)

    def root(self, project_id: int) -> str | None:
        row = self._db.execute("SELECT root FROM wikis WHERE project_id = ?", (project_id,)).fetchone()
        return str(row[0]) if row else None

    def fingerprint(self, project_id: int) -> int:
        """A digest of the project's files when the links were last resolved."""
        row = self._db.execute("SELECT edition FROM wikis WHERE project_id = ?", (project_id,)).fetchone()
        return int(row[0]) if row else 0

    def set_fingerprint(self, project_id: int, root: str, fingerprint: int) -> None:
        self._db.execute("INSERT OR REPLACE INTO wikis VALUES (?, ?, ?)", (project_id, root, fingerprint))

    def folders(self, project_id: int) -> list[str]:
        query = "SELECT path FROM wiki_folders WHERE project_id = ? ORDER BY path"
        return [row[0] for row in self._db.execute(query, (project_id,))]

    def add_folder(self, project_id: int, path: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO wiki_folders VALUES (?, ?)", (project_id, path))

    def remove_folder(self, project_id: int, path: str) -> None:
        self._db.execute("DELETE FROM wiki_folders WHERE project_id = ? AND path = ?", (project_id, path))

    def pages(self, project_id: int, *, unread_too: bool = False) -> list[Page]:
        query = f"SELECT {_PAGE} FROM wiki_pages AS p WHERE project_id = ? AND (? OR {_IS_READ}) ORDER BY path"
        return [_page(row) for row in self._db.execute(query, (project_id, unread_too))]

    def text(self, page_id: int) -> str:
        row = self._db.execute("SELECT text FROM wiki_pages WHERE id = ?", (page_id,)).fetchone()
        return str(row[0]) if row else ""

    def save(self, project_id: int, page: Page, contents: Contents) -> int:
        """A page keeps its id, and the vectors of the passages that are as they were."""
        (page_id,) = self._db.execute(
            "INSERT INTO wiki_pages (project_id, path, title, format, stamp, skipped, text)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE"
            " SET title = ?3, format = ?4, stamp = ?5, skipped = ?6, text = ?7 RETURNING id",
            (project_id, page.path, page.title, page.format, page.stamp, page.skipped, contents.text),
        ).fetchone()
        vectors = self.passages.by_digest(page_id)
        for table in ("wiki_sections", "wiki_links", "wiki_names"):
            self._db.execute(f"DELETE FROM {table} WHERE page_id = ?", (page_id,))
        for section, prose in contents.sections:
            place = page_id, section.level, section.title, section.line, json.dumps(section.anchors), section.trail
            (section_id,) = self._db.execute(
                "INSERT INTO wiki_sections VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                (*place, prose, terms.hidden_terms(f"{section.trail}\n{prose}")),
            ).fetchone()
            self.passages.add(section_id, section.trail, prose, vectors)
        self._db.executemany(
            "INSERT INTO wiki_links (page_id, line, form, target) VALUES (?, ?, ?, ?)",
            [(page_id, line, reference.form, reference.target) for line, reference in contents.references],
        )
        self._db.executemany(
            "INSERT OR IGNORE INTO wiki_names VALUES (?, ?, ?, ?, ?)",
            [(page_id, name.line, name.kind, name.name, _ending(name.kind, name.name)) for name in contents.names],
        )
        return int(page_id)

    def remove(self, page_id: int) -> None:
        self._db.execute("DELETE FROM wiki_pages WHERE id = ?", (page_id,))

    def set_entrances(self, project_id: int, page_ids: Sequence[int]) -> None:
        chosen = "(id IN (SELECT value FROM json_each(?2)))"
        query = f"UPDATE wiki_pages SET is_entrance = {chosen} WHERE project_id = ?1 AND is_entrance != {chosen}"
        self._db.execute(query, (project_id, json.dumps(page_ids)))

    def sections(self, page_id: int) -> list[Section]:
        query = f"SELECT {_SECTION} FROM wiki_sections AS s WHERE page_id = ? ORDER BY id"
        return [_section(row) for row in self._db.execute(query, (page_id,))]

    def found(self, section_ids: Sequence[int]) -> list[tuple[Page, Section, str]]:
        """Those that still exist, in the order given, each with its page and its words."""
        rows = self._db.execute(
            f"SELECT {_PAGE}, {_SECTION}, s.prose FROM json_each(?) AS j CROSS JOIN {_SECTIONS}"
            " WHERE s.id = j.value ORDER BY j.key",
            (json.dumps(section_ids),),
        )
        return [(_page(row[:7]), _section(row[7:-1]), row[-1]) for row in rows]

    def matching(self, text: str, project_id: int, limit: int, *, typing: bool = False) -> dict[int, float]:
        """BM25 scores by section id, the best first. A word counts most in a heading."""
        if not (query := terms.match_any(text, typing=typing)):
            return {}
        rows = self._db.execute(
            f"SELECT s.id, -bm25(wiki_fts, 3, 2, 1, 1) AS score FROM wiki_fts CROSS JOIN {_SECTIONS}"
            " WHERE wiki_fts MATCH ? AND s.id = wiki_fts.rowid AND project_id = ? ORDER BY score DESC LIMIT ?",
            (query, project_id, limit),
        )
        return {row[0]: row[1] for row in rows}

    def links(self, project_id: int) -> list[PageLink]:
        return self._links("project_id = ?", project_id)

    def links_from(self, page_id: int) -> list[PageLink]:
        return self._links("page_id = ?", page_id)

    def links_to(self, project_id: int, path: str) -> list[PageLink]:
        """The links from other pages to this one."""
        return self._links("+project_id = ?1 AND to_path = ?2 AND p.path != ?2", project_id, path)

    def set_destinations(self, by_link: Mapping[int, Destination]) -> None:
        rows = [(to.reach, to.path, to.line, link_id) for link_id, to in by_link.items()]
        self._db.executemany("UPDATE wiki_links SET reach = ?, to_path = ?, to_line = ? WHERE id = ?", rows)

    def names_in(self, page_id: int) -> list[Name]:
        query = "SELECT line, kind, name FROM wiki_names WHERE page_id = ? ORDER BY line"
        return [Name(line, AnchorKind(kind), name) for line, kind, name in self._db.execute(query, (page_id,))]

    def names_like(self, project_id: int, kind: AnchorKind, name: str) -> list[tuple[Page, Name]]:
        """Those that end as `name` does."""
        rows = self._db.execute(
            f"SELECT {_PAGE}, line, name FROM wiki_names CROSS JOIN wiki_pages AS p ON p.id = page_id"
            " WHERE ending = ? AND kind = ? AND project_id = ? ORDER BY path, line",
            (_ending(kind, name), kind, project_id),
        )
        return [(_page(row[:7]), Name(row[7], kind, row[8])) for row in rows]

    def _links(self, condition: str, *values: object) -> list[PageLink]:
        rows: Iterable[Any] = self._db.execute(
            "SELECT l.id, p.path, line, form, target, reach, to_path, to_line FROM wiki_links AS l"
            f" JOIN wiki_pages AS p ON p.id = page_id WHERE {condition} ORDER BY p.path, l.id",
            values,
        )
        return [
            PageLink(link_id, path, line, Reference(Form(form), target), Destination(Reach(reach), *end))
            for link_id, path, line, form, target, reach, *end in rows
        ]


def _ending(kind: AnchorKind, name: str) -> str:
    return re.split("[.:#]" if kind is AnchorKind.SYMBOL else "/", name)[-1]


def _page(row: Sequence[Any]) -> Page:
    return Page(row[0], row[1], row[2], Format(row[3]), row[4], row[5], bool(row[6]))


def _section(row: Sequence[Any]) -> Section:
    return Section(row[0], row[1], row[2], tuple(json.loads(row[3])), row[4], row[5])
