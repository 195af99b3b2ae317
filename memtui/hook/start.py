"""When a context gets its pack."""

from memtui.core import dialects
from memtui.core.dialects import Event
from memtui.hook import ledger as channels
from memtui.hook.context import Context
from memtui.hook.ledger import Ledger
from memtui.hook.settings import HookSettings

_SIDECAR_SECONDS = 2.0
_HAS_ITS_OWN_PAST = ("resume", "compact", "fork", "subagent")


def note_what_was_lost(event: Event, context: Context) -> None:
    """Update the context for a start or a compaction. This needs no store, so it is never missed."""
    is_forgotten = event.source == "resume" and event.agent in dialects.FORGET_ON_RESUME
    if is_forgotten and event.turn and event.turn == context.pack_turn:
        return  # CodeBuddy ran the prompt hook first, and the pack came with it
    if is_forgotten or event.moment == dialects.COMPACTING or event.source in ("compact", "clear"):
        context.empty()
    context.has_a_past = event.moment == dialects.COMPACTING or event.source in _HAS_ITS_OWN_PAST
    context.is_owed_pack = True


def note_silent_compaction(event: Event, context: Context) -> None:
    if event.agent not in dialects.COMPACT_SILENTLY or event.moment not in (dialects.PROMPT, dialects.AFTER_TOOL):
        return
    from memtui.hook import compaction

    if compaction.has_lost_the_pack(event, context):
        context.empty()
        context.has_a_past = context.is_owed_pack = True


def is_due(event: Event, context: Context) -> bool:
    if event.moment == dialects.TOOL or not event.takes_text:
        return False
    comes_with_prompt = event.agent in dialects.PACK_WITH_FIRST_PROMPT and event.moment == dialects.PROMPT
    return context.is_owed_pack or (comes_with_prompt and not context.has_pack)


def pack(event: Event, ledger: Ledger, settings: HookSettings, room: int) -> tuple[str, str]:
    """The text for the model, and one line for the user."""
    from memtui.core import client  # `socket` is slow to import, and most events need no pack

    context = ledger.context
    is_first = not context.has_pack
    asked = {
        "agent": event.agent, "folder": event.project_folder, "project_id": ledger.project_id,
        "loadout": ledger.loadout.id, "budget": settings.budget, "room": room, "known": sorted(ledger.known()),
        "is_new": is_first and not context.has_a_past, "invites": is_first and not event.subagent,
    }  # fmt: skip
    answer = client.ask("briefing", _SIDECAR_SECONDS, **asked) or _build_here(asked)
    text, items, summary = answer["text"], answer["items"], answer["summary"]
    if not (isinstance(text, str) and isinstance(items, dict) and isinstance(summary, list)):
        raise TypeError("the sidecar's answer is no pack")
    ledger.deliver(channels.START, items)
    context.has_pack, context.is_owed_pack, context.pack_turn = True, False, event.turn
    if not settings.is_valid:
        summary.append("its settings have a mistake (run `memtui doctor`)")
    return text, f"memtui: {'; '.join(summary)}" if summary and not event.subagent else ""


def _build_here(asked: dict[str, object]) -> dict[str, object]:
    from memtui.hook.briefing import briefing
    from memtui.store import Store

    with Store() as store:
        return briefing(store, **asked)  # type: ignore[arg-type]
