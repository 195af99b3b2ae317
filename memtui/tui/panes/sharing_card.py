"""The lines of a memory's or a Skill's card that say where it came from and who may read it."""

from textual.content import Content

from memtui.library import provenance
from memtui.store import Store
from memtui.tui import look

_LONGEST = 600


def sharing_facts(store: Store, project_id: int, key: str) -> list[Content]:
    return [_fact(label, text) for label, text in provenance.facts(store, project_id, key)]


def _fact(label: str, text: str) -> Content:
    text = text[:_LONGEST] + "…" * (len(text) > _LONGEST)
    is_conflict = label.startswith(provenance.CONFLICT)
    style = look.WARNING if is_conflict or label == provenance.WITHDRAWN else ""
    return look.labelled(label, f"“{text}”" if is_conflict or label == provenance.QUOTE else text, style)
