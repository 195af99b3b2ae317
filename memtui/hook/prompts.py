"""The memories that come with a prompt."""

from memtui.core import client, marker, prompts
from memtui.core.asset_keys import memory_key
from memtui.core.calls import Call
from memtui.core.dialects import Event
from memtui.hook import ledger as channels
from memtui.hook import reminders
from memtui.hook.ledger import Ledger
from memtui.hook.settings import HookSettings
from memtui.hook.wording import listed

MOST_FOR_A_PROMPT = 2

_LONGEST_PROMPT = 4_000
_SIDECAR_SECONDS = 1.5
_OPENING = "_What the user established in earlier sessions, and bears on this request:_"


def memories_for(event: Event, ledger: Ledger, settings: HookSettings, room: int) -> str:
    call = Call(event.folder, event.folder)
    call.prompt = prompts.typed(marker.strip(event.prompt))[:_LONGEST_PROMPT]
    if not call.prompt:
        return ""
    triggered = reminders.matching(ledger, call) if settings.triggers else {}
    given, known = ledger.context.given, ledger.known()
    reasons = {key: str(condition) for key, condition in triggered.items() if memory_key(key) not in given}
    for memory_id, why in _relevant(event, ledger, call.prompt):
        if memory_key(memory_id) not in known:
            reasons.setdefault(memory_id, why)
    best = list(ledger.wordings(list(reasons)))[:MOST_FOR_A_PROMPT]
    return listed(ledger, channels.PROMPT, {key: reasons[key] for key in best}, _OPENING, room)[0]


def _relevant(event: Event, ledger: Ledger, prompt: str) -> list[tuple[int, str]]:
    """(memory id, why), the best first: by meaning if the sidecar runs, and else by keywords."""
    asked = {"text": prompt, "project_id": ledger.project_id, "context": event.context, "loadout": ledger.loadout.id}
    answer = client.ask("prompt", _SIDECAR_SECONDS, **asked)
    needed = answer and answer.get("needed")
    if isinstance(needed, list):
        return needed
    from memtui.hook import keywords

    return keywords.needed(ledger, prompt)
