"""What came from others, or goes to them: lines for an asset's card, and the card of an incoming item."""

from typing import TYPE_CHECKING

from textual.content import Content

from memtui.review import assets
from memtui.sharing import provenance
from memtui.store import Store
from memtui.tui import look
from memtui.tui.app_context import AppContext

if TYPE_CHECKING:
    from memtui.sharing.incoming import IncomingItem

_LONGEST = 600
_SHOWN_CHARACTERS = 20_000


def sharing_facts(store: Store, project_id: int, key: str) -> list[Content]:
    return [_fact(label, text) for label, text in provenance.facts(store, project_id, key)]


def usage_facts(store: Store, project_id: int, key: str) -> dict[str, str]:
    """Who gets it, and how often they did. Where it came from and who shares it is in `sharing_facts`."""
    asset = store.assets.get(project_id, key)
    if asset is None:
        return {}
    facts = assets.facts(store, asset, store.sharing.get(project_id, key))
    owner = "" if facts["Owner"] == "you" else facts["Owner"]
    return {
        "Owner": owner,
        "Goes to": facts["Goes to"],
        "Sent": facts["Used"],
        "Loadouts": facts.get("Loadouts", ""),
        "Key": key,
    }


def incoming_label(incoming_item: "IncomingItem") -> Content:
    return look.Row(look.plain(f"{incoming_item.topic:13} ", look.WARNING), look.line(incoming_item.title))


def incoming_card(incoming_item: "IncomingItem") -> list[Content]:
    acts = [("a", incoming_item.accepting)]
    if incoming_item.declining:
        acts.append(("r", incoming_item.declining))
    blocks = [look.plain(incoming_item.about), look.keys(*acts)]
    for side in incoming_item.sides:
        blocks.append(look.lines([look.heading(side.whose), look.plain(side.text[:_SHOWN_CHARACTERS])]))
        if len(side.text) > _SHOWN_CHARACTERS:
            blocks.append(look.plain(f"There is more: `memtui incoming show {incoming_item.id}`.", look.WARNING))
    return blocks


def decide(context: AppContext, incoming_item: "IncomingItem", *, accept: bool) -> None:
    from memtui.sharing import incoming

    if accept:
        incoming.accept(context.store, incoming_item, context.project or context.folder)
    else:
        incoming.decline(context.store, incoming_item)
    context.done(f"Done: {incoming_item.accepting if accept else incoming_item.declining}.")


def _fact(label: str, text: str) -> Content:
    if len(text) > _LONGEST:
        text = f"{text[:_LONGEST]}…"
    is_conflict = label.startswith(provenance.CONFLICT)
    style = look.WARNING if is_conflict or label == provenance.WITHDRAWN else ""
    return look.labelled(label, f"“{text}”" if is_conflict or label == provenance.QUOTE else text, style)
