"""Items that travel in packs and through teams, and what each has to do with the user's assets."""

import json
import os
import re
import sqlite3
from dataclasses import asdict, replace
from typing import Any

import msgspec

from memtui.core import locations
from memtui.core.asset_keys import memory_key, numbered, page_key, skill_key
from memtui.records import Status
from memtui.store.sharing.records import Item, Revision, SharedPage, Sharing, Visibility, Withdrawal
from memtui.store.tables import Tables

_REVISIONS = """
    SELECT r.*, CASE
        WHEN is_twin OR coalesce(memory_id, skill_id, page_id) IS NULL THEN 'rejected'
        WHEN r.status = 'approved' AND s.status != 'approved' THEN s.status
        ELSE coalesce(m.status, r.status) END AS standing
    FROM revisions AS r LEFT JOIN memories AS m ON m.id = memory_id LEFT JOIN skills AS s ON s.id = skill_id
"""
# Of an asset's rows, later ones tell more: a team's after a pack's, and one that is shared after one that was.
_SHARING = """
    SELECT coalesce(m.project_id, s.project_id, p.project_id) AS project_id, memory_id, skill_id, p.path,
        p.text != '' AS is_received, owner, visibility, readers, withdrawal, teams.name AS team, source
    FROM revisions AS r JOIN shared_items AS i ON i.id = item_id LEFT JOIN teams ON teams.id = team_id
    LEFT JOIN memories AS m ON m.id = memory_id LEFT JOIN skills AS s ON s.id = skill_id
    LEFT JOIN shared_pages AS p ON p.id = page_id
    WHERE NOT is_twin AND (visibility != 'private' OR source != '') AND ({})
        AND (coalesce(memory_id, skill_id) OR (page_id AND r.status = 'approved'))
    ORDER BY visibility != 'private', i.id, r.status = 'approved', r.id
"""


def pages_folder() -> str:
    """Holds a folder for each project, in which the Wiki finds the pages that the user took from others."""
    return os.path.join(os.path.realpath(locations.home()), "shared-pages")


def page_file(project_id: int, owner: str, path: str) -> str:
    visible = re.sub(r"(^|/)\.", r"\1_", path)  # the Wiki skips hidden folders
    visible = re.sub(r"(?i)(\.(?:mdx?|markdown|re?st|te?xt))/", r"\1_/", visible)  # no folder takes a page's name
    return os.path.join(pages_folder(), str(project_id), f"from-{owner}" if owner else "imported", visible)


class SharedItems(Tables):
    def of(self, project_id: int | None) -> dict[tuple[int, str], Sharing]:
        """By project id and key, the assets that are shared or came from elsewhere. Global memories are included."""
        condition = "?1 IS NULL OR ?1 IN (m.project_id, s.project_id, p.project_id) OR m.scope = 'global'"
        return self._sharing(condition, project_id)

    def get(self, project_id: int, key: str) -> Sharing:
        if asset := numbered(key):
            return next(iter(self._sharing(f"{asset[0]}_id = ?", asset[1]).values()), Sharing())
        return self._sharing("p.project_id = ?", project_id).get((project_id, key), Sharing())

    def item(self, item_id: int) -> Item:
        return self._items("id = ?", item_id)[0]

    def items_of(self, team_id: int) -> list[Item]:
        return self._items("team_id = ?", team_id)

    def in_packs(self, uid: str) -> list[Item]:
        """The items with this id that came from packs: one for each project that imported it."""
        return self._items("uid = ? AND team_id IS NULL", uid)

    def withdrawn(self) -> list[Item]:
        return self._items("withdrawal = ?", Withdrawal.WAITING)

    def add_item(self, item: Item) -> Item:
        return replace(item, id=self._insert("shared_items", item))

    def save_item(self, item: Item) -> Item:
        self._update("shared_items", item)
        return item

    def set_audience(self, item_id: int, visibility: Visibility, readers: tuple[str, ...], change_id: int) -> None:
        self._overwrite(change_id, "shared_items", [item_id], visibility=visibility, readers=json.dumps(readers))

    def drop_reader(self, team_id: int, name: str) -> None:
        """Remove a reader from the user's items, and from the saved values that an undo would restore."""
        own = "SELECT id FROM shared_items WHERE team_id = ?1 AND owner = ''"
        kept = f"(table_name, column_name) = ('shared_items', 'readers') AND row_id IN ({own})"
        for table, column, rows in (("shared_items", "readers", f"id IN ({own})"), ("overwritten", "value", kept)):
            rest = f"SELECT json_group_array(reader.value) FROM json_each({table}.{column}) AS reader WHERE atom != ?2"
            self._db.execute(f"UPDATE {table} SET {column} = ({rest}) WHERE {rows}", (team_id, name))

    def settle_withdrawal(self, item_id: int, change_id: int) -> None:
        self._overwrite(change_id, "shared_items", [item_id], withdrawal=Withdrawal.SETTLED)

    def revisions(self, item_id: int) -> list[Revision]:
        """An item's revisions, oldest first."""
        return self._revisions("item_id = ?", item_id)

    def held_by(self, project_id: int, key: str) -> list[Revision]:
        """The revisions of any item that this asset holds, oldest first."""
        if asset := numbered(key):
            return self._revisions(f"{asset[0]}_id = ? AND NOT is_twin", asset[1])
        own = "SELECT id FROM shared_pages WHERE project_id = ? AND 'wiki:' || path = ? AND text = ''"
        return self._revisions(f"page_id IN ({own})", project_id, key)

    def teams_with(self, project_id: int, key: str) -> list[Item]:
        """The items of teams that say what this asset says, or once did."""
        if asset := numbered(key):
            return self._items(f"team_id AND id IN (SELECT item_id FROM revisions WHERE {asset[0]}_id = ?)", asset[1])
        tied = {revision.item_id for revision in self.held_by(project_id, key)}
        return [item for item in map(self.item, sorted(tied)) if item.team_id]

    def with_pages_of(self, project_id: int) -> list[Item]:
        pages = "SELECT item_id FROM revisions JOIN shared_pages AS p ON p.id = page_id WHERE p.project_id = ?"
        return self._items(f"team_id AND id IN ({pages})", project_id)

    def key(self, item: Item, revision: Revision | None) -> str:
        """The key of the asset that holds the revision, or the item's own id if none does."""
        if revision is None or revision.is_forgotten:
            return item.uid
        if revision.page_id:
            page = self.page(revision.page_id)
            return page_key(page_file(page.project_id, item.owner, page.path) if page.text else page.path)
        return memory_key(revision.memory_id) if revision.memory_id else skill_key(revision.skill_id or 0)

    def received(self, status: Status) -> list[Revision]:
        return self._revisions("source != '' AND standing = ?", status)

    def pages_waiting(self) -> list[Revision]:
        return self._revisions("page_id AND source != '' AND standing = 'pending'")

    def earlier(self, memory_id: int) -> list[int]:
        """The approved memories that hold another revision of the same item."""
        rows = self._db.execute(
            "SELECT DISTINCT m.id FROM revisions AS new JOIN revisions AS old ON old.item_id = new.item_id"
            " JOIN memories AS m ON m.id = old.memory_id"
            " WHERE new.memory_id = ?1 AND NOT new.is_twin AND m.id != ?1 AND m.status = 'approved'",
            (memory_id,),
        )
        return [row[0] for row in rows]

    def add_revision(self, revision: Revision, change_id: int | None = None) -> Revision:
        """If the change is undone, `drop_undone` removes it."""
        revision = replace(revision, id=self._insert("revisions", revision))
        if change_id:
            self._db.execute("UPDATE revisions SET undone = 1 WHERE id = ?", (revision.id,))
            self._overwrite(change_id, "revisions", [revision.id], undone=0)
        return revision

    def save_revision(self, revision: Revision) -> Revision:
        self._update("revisions", revision, but="status")
        return revision

    def set_status(self, revision_ids: list[int], status: Status, change_id: int) -> None:
        """Set the status of Skill and page revisions. A memory's revision takes the memory's status."""
        self._overwrite(change_id, "revisions", revision_ids, status=status)

    def pass_over(self, revision_id: int, change_id: int) -> None:
        """Treat it as never seen, so that it may come again."""
        self._overwrite(change_id, "revisions", [revision_id], digest="", edits="{}")

    def release(self, *memory_ids: int) -> None:
        """Detach memories that are about to be deleted, but not forgotten, from their revisions."""
        self._db.executemany("DELETE FROM revisions WHERE memory_id = ?", [(each,) for each in memory_ids])

    def drop_undone(self) -> None:
        """Remove the revisions of an import that was undone, with the Skills and pages that it brought.

        Also the files of a Skill's version whose approval was undone, which later versions would inherit.
        """
        unapproved = "SELECT skill_id, skill_version FROM revisions WHERE status IN ('pending', 'rejected')"
        self._db.execute(f"DELETE FROM skill_files WHERE (skill_id, version) IN ({unapproved})")
        query = "DELETE FROM revisions WHERE undone RETURNING skill_id, skill_version, page_id, is_twin"
        for skill_id, version, page_id, is_twin in self._db.execute(query).fetchall():
            if version == 1 and not is_twin:
                self._db.execute("DELETE FROM revisions WHERE skill_id = ?", (skill_id,))
                self._db.execute("DELETE FROM skills WHERE id = ?", (skill_id,))
            self._db.execute("DELETE FROM shared_pages WHERE id = ?", (page_id,))

    def add_page(self, project_id: int, path: str, text: str = "") -> int:
        query = "INSERT INTO shared_pages VALUES (NULL, ?, ?, ?) RETURNING id"
        return int(self._db.execute(query, (project_id, path, text)).fetchone()[0])

    def page(self, page_id: int) -> SharedPage:
        return SharedPage(*self._db.execute("SELECT * FROM shared_pages WHERE id = ?", (page_id,)).fetchone())

    def _sharing(self, condition: str, value: object) -> dict[tuple[int, str], Sharing]:
        found: dict[tuple[int, str], Sharing] = {}
        for row in self._db.execute(_SHARING.format(condition), (value,)):
            place, is_shared = (row["project_id"], _key(row)), row["visibility"] != Visibility.PRIVATE
            found[place] = Sharing(
                row["owner"],
                Visibility(row["visibility"]),
                row["team"] if is_shared else "",
                tuple(json.loads(row["readers"])),
                row["source"] or found.get(place, Sharing()).source,
                bool(row["withdrawal"]),
            )
        return found

    def _items(self, condition: str, *values: object) -> list[Item]:
        rows = self._db.execute(f"SELECT * FROM shared_items WHERE {condition} ORDER BY id", values)
        return [msgspec.convert(dict(row) | {"readers": json.loads(row["readers"])}, Item) for row in rows]

    def _revisions(self, condition: str, *values: object) -> list[Revision]:
        return [_revision(row) for row in self._db.execute(f"{_REVISIONS} WHERE {condition} ORDER BY r.id", values)]

    def _insert(self, table: str, record: Item | Revision) -> int:
        columns = _columns(record)
        query = f"INSERT INTO {table} ({', '.join(columns)}) VALUES (:{', :'.join(columns)}) RETURNING id"
        return int(self._db.execute(query, columns).fetchone()[0])

    def _update(self, table: str, record: Item | Revision, but: str = "") -> None:
        columns = _columns(record)
        settings = ", ".join(f"{name} = :{name}" for name in columns if name != but)
        self._db.execute(f"UPDATE {table} SET {settings} WHERE id = :id", columns | {"id": record.id})


def _columns(record: Item | Revision) -> dict[str, Any]:
    values = {name: value for name, value in asdict(record).items() if name != "id"}
    return values | {name: json.dumps(v, ensure_ascii=False) for name, v in values.items() if type(v) in (dict, tuple)}


def _revision(row: sqlite3.Row) -> Revision:
    decoded = {name: json.loads(row[name]) for name in ("edits", "quotes", "files")} | {"status": row["standing"]}
    return msgspec.convert(dict(row) | decoded, Revision, strict=False)


def _key(row: sqlite3.Row) -> str:
    if row["path"] is None:
        return memory_key(row["memory_id"]) if row["memory_id"] else skill_key(row["skill_id"])
    return page_key(page_file(row["project_id"], row["owner"], row["path"]) if row["is_received"] else row["path"])
