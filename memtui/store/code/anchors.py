"""What each memory, or Skill, names in the code."""

from collections.abc import Iterable
from typing import NamedTuple

from memtui.store.code.records import Anchor, AnchorKind
from memtui.store.tables import Tables, digest

_TABLES = {"memory": "memories", "skill": "skills"}
_OWNED = "owner_kind = ? AND owner_id = ? AND wording = ?"


class Owner(NamedTuple):
    """A text with anchors: a "memory" or a "skill", by its id."""

    kind: str
    id: int
    text: str


class Anchors(Tables):
    def of(self, owner: Owner) -> list[Anchor]:
        rows = self._db.execute(f"SELECT * FROM anchors WHERE {_OWNED} ORDER BY id", _key(owner))
        return [
            Anchor(AnchorKind(r["kind"]), r["name"], r["path"], r["shape"], _lines(r["neighbours"]), bool(r["waived"]))
            for r in rows
        ]

    def save(self, owner: Owner, anchors: Iterable[Anchor]) -> None:
        """Replace the owner's anchors. Those that the user waived stay waived."""
        self._db.executemany(
            """
            INSERT INTO anchors (owner_kind, owner_id, wording, kind, name, path, shape, neighbours)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE SET path = ?6, shape = ?7, neighbours = ?8
            """,
            [(*_key(owner), a.kind, a.name, a.path, a.shape, "\n".join(a.neighbours)) for a in anchors],
        )

    def waive(self, owner: Owner, anchors: Iterable[Anchor], change_id: int) -> None:
        """Record that the text is still true without these anchors, and clear its stale mark. Both can be undone."""
        query = f"SELECT id FROM anchors WHERE {_OWNED} AND kind = ? AND name = ?"
        ids = [row[0] for a in anchors for row in self._db.execute(query, (*_key(owner), a.kind, a.name))]
        self._overwrite(change_id, "anchors", ids, waived=True)
        self._overwrite(change_id, _TABLES[owner.kind], [owner.id], stale="")


def _key(owner: Owner) -> tuple[str, int, int]:
    return owner.kind, owner.id, digest(owner.text)


def _lines(text: str) -> tuple[str, ...]:
    return tuple(text.split("\n")) if text else ()
