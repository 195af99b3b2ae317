"""What came from others, or goes to them: lines for an asset's card, and the card of a matter that waits."""

from typing import TYPE_CHECKING

from textual.content import Content

from memtui.library import provenance
from memtui.store import Store
from memtui.tui import look
from memtui.tui.desk import Desk

if TYPE_CHECKING:
    from memtui.library.incoming import Matter

_LONGEST = 600
_SHOWN_CHARACTERS = 20_000


def sharing_facts(store: Store, project_id: int, key: str) -> list[Content]:
    return [_fact(label, text) for label, text in provenance.facts(store, project_id, key)]


def matter_label(matter: "Matter") -> Content:
    return Content.assemble(look.plain(f"{matter.topic} ", look.WARNING), look.line(matter.title))


def matter_card(matter: "Matter") -> list[Content]:
    acts = [("a", matter.accepting), *[("r", matter.declining)] * bool(matter.declining)]
    blocks = [look.plain(matter.about), look.keys(*acts)]
    for side in matter.sides:
        blocks.append(look.lines([look.heading(side.whose), look.plain(side.text[:_SHOWN_CHARACTERS])]))
        if len(side.text) > _SHOWN_CHARACTERS:
            blocks.append(look.plain(f"There is more: `memtui incoming show {matter.id}`.", look.WARNING))
    return blocks


def decide(desk: Desk, matter: "Matter", *, accept: bool) -> None:
    from memtui.library import incoming

    incoming.accept(desk.store, matter, desk.project or desk.folder) if accept else incoming.decline(desk.store, matter)
    desk.done(f"Done: {matter.accepting if accept else matter.declining}.")


def _fact(label: str, text: str) -> Content:
    text = text[:_LONGEST] + "…" * (len(text) > _LONGEST)
    is_conflict = label.startswith(provenance.CONFLICT)
    style = look.WARNING if is_conflict or label == provenance.WITHDRAWN else ""
    return look.labelled(label, f"“{text}”" if is_conflict or label == provenance.QUOTE else text, style)
