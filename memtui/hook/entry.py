"""`memtui hook AGENT`: reads one event, prints one answer or nothing, and always exits with code 0."""

import json
import os
import sys

from memtui.core import conditions, dialects, locations, profiles, repository
from memtui.core.asset_keys import memory_key
from memtui.core.calls import Call, tool_call
from memtui.core.dialects import Event
from memtui.hook.ledger import TRIGGER, Ledger

MOST_BYTES = 9_000  # what every agent takes whole

_MOST_FOR_A_PROMPT = 5
_LONGEST_EVENT = 64 * 2**20  # Hermes sends the whole conversation
_LONGEST_PROMPT = 4_000
_ROOM_FOR_A_PROMPT = 2_000  # beside a pack
_SIDECAR_SECONDS = 1.5
_BEFORE_A_PROMPT = "_What the user established in earlier sessions, and bears on this request:_"
_BEFORE_A_CALL = (
    "_This call was not run. It is held back once, as a reminder of what the user established earlier. If that is"
    " taken care of or does not apply, the same call can be sent again._"
)


def run(arguments: list[str]) -> None:
    """The arguments are AGENT [--event NAME] [--home FOLDER]; any others are ignored."""
    try:
        name = arguments[0] if arguments else ""
        agent = dialects.AGENTS.get(name, name)
        if agent not in dialects.AGENTS.values() or sys.stdin.isatty():
            raise ValueError("An agent runs this with an event on stdin. Set that up with `memtui connect`.")
        options = dict(zip(arguments[1::2], arguments[2::2], strict=False))
        if "--home" in options:
            os.environ["MEMTUI_HOME"] = options["--home"]
        payload = json.loads(sys.stdin.buffer.read(_LONGEST_EVENT).decode("utf-8-sig", errors="replace"))
        if answer := respond(agent, payload, options.get("--event", "")):
            _write(1, json.dumps(answer))
    except BaseException as error:  # an agent takes any failure as a reason to block the user's work
        _write(2, f"memtui hook: {error}")


def respond(agent: str, payload: dict[str, object], name: str = "") -> dict[str, object] | None:
    event = Event(agent, payload, name)
    if not (event.moment and event.context and event.folder):
        return None
    if event.agent != agent and os.path.exists(locations.receipt_path(event.agent)):
        return None  # it borrowed another agent's hook, and its own will answer
    with profiles.using(os.environ.get("MEMTUI_PROFILE"), event.folder):
        if not os.path.exists(locations.database()):
            return None
        ledger = Ledger(event.agent, event.context, event.folder, *event.roles)
        try:
            text = _text(event, ledger)
        finally:
            ledger.close()
    return event.answer(text) if text else None


def _text(event: Event, ledger: Ledger) -> str:
    match event.moment:
        case dialects.TOOL:
            root = repository.checkout_root(event.folder) or event.folder
            call = tool_call(event.tool, event.arguments, event.folder, root)
            return _memories(ledger, TRIGGER, _triggered(ledger, call), _BEFORE_A_CALL, MOST_BYTES)
        case dialects.PROMPT:
            pack = ""
            if event.agent == "hermes" and not ledger.is_briefed():  # it has no start event
                pack = _pack(event, ledger, MOST_BYTES - _ROOM_FOR_A_PROMPT)
            needed = _needed(event, ledger)
            return pack + _memories(ledger, "prompt", needed, _BEFORE_A_PROMPT, MOST_BYTES - len(pack.encode()))
        case dialects.START:
            return _pack(event, ledger, MOST_BYTES)
        case dialects.AFTER_TOOL if not ledger.is_briefed():  # Cursor's first chance after a compaction
            return _pack(event, ledger, MOST_BYTES)
        case dialects.COMPACTING:
            ledger.emptied()
    return ""


def _pack(event: Event, ledger: Ledger, room: int) -> str:
    from memtui.hook.briefing import briefing

    return briefing(event, ledger, room)


def _triggered(ledger: Ledger, call: Call) -> dict[int, str]:
    """Memory ids with why. The reason names the condition, not the call, which may hold a secret."""
    met = {key: str(found) for key, trigger in ledger.triggers() if (found := conditions.met(trigger, call))}
    given = ledger.given(TRIGGER) if met else set()
    met = {key: why for key, why in met.items() if memory_key(key) not in given}
    if met and os.path.exists(locations.settings()):  # reading them costs more than all the rest, so it comes last
        from memtui.config import load_settings

        return met if load_settings().recall.triggers else {}
    return met


def _needed(event: Event, ledger: Ledger) -> dict[int, str]:
    from memtui.core import client, marker

    call = Call(event.folder, event.folder)
    call.prompt = prompt = marker.strip(event.prompt[:_LONGEST_PROMPT]).strip()
    if not prompt:
        return {}
    asked = {"text": prompt, "project_id": ledger.project_id, "context": event.context, "loadout": ledger.loadout.id}
    answer = client.ask("prompt", _SIDECAR_SECONDS, **asked)
    relevant = answer and answer.get("needed")
    if not isinstance(relevant, list):
        from memtui.hook import keywords

        relevant = keywords.needed(ledger, prompt)
    loaded, given = ledger.already_loaded(), ledger.given()
    found = [*_triggered(ledger, call).items(), *(each for each in relevant if memory_key(each[0]) not in loaded)]
    reasons = {key: why for key, why in reversed(found) if memory_key(key) not in given}
    best = ledger.wordings([key for key, _ in found if key in reasons])
    return {key: reasons[key] for key in list(best)[:_MOST_FOR_A_PROMPT]}


def _memories(ledger: Ledger, channel: str, reasons: dict[int, str], opening: str, room: int) -> str:
    """As many whole memories as fit. Record them before denying a call, or every retry is denied too."""
    if not reasons:
        return ""
    from memtui.core import marker
    from memtui.deliver.inert import inert

    lines: dict[str, str] = {}
    whys: dict[str, str] = {}
    for key, wording in ledger.wordings(list(reasons)).items():
        line = f"- {inert(wording)}"
        if len(marker.wrap("\n".join([opening, *lines.values(), line])).encode()) <= room:
            lines[memory_key(key)], whys[memory_key(key)] = line, reasons[key]
    new = ledger.claim(channel, whys) if whys else []
    return marker.wrap("\n".join([opening, *(lines[item] for item in new)])) if new else ""


def _write(descriptor: int, line: str) -> None:
    """Unbuffered, since a flush that fails as Python ends would change the exit code."""
    data = f"{line}\n".encode(errors="replace")
    try:
        while data:
            data = data[os.write(descriptor, data) :]
    except OSError:
        return
