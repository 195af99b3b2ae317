"""`memtui hook AGENT`: reads one event, prints one answer or nothing, and always exits with code 0."""

import json
import os
import signal
import sys

from memtui.core import dialects, locations, profiles, repository, sessions_off, tool_names
from memtui.core.calls import Call, first_text, tool_call
from memtui.core.dialects import Event
from memtui.hook import context, reminders, settings, start
from memtui.hook.ledger import Ledger
from memtui.hook.settings import HookSettings

MOST_BYTES = 9_000  # what every agent takes whole

_LONGEST_EVENT = 64 * 2**20  # Hermes sends the whole conversation
_ROOM_BESIDE_A_PACK = 2_000
_PACK_SECONDS, _CALL_SECONDS = 8, 4  # less than the timeouts that `memtui connect` gives the agent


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
        event_name = first_text(payload, "hook_event_name") or options.get("--event", "")
        _set_deadline(event_name)
        answer = respond(agent, payload, event_name)
        signal.alarm(0)
        if answer:
            _write(1, json.dumps(answer))
    except BaseException as error:  # an agent takes any failure as a reason to block the user's work
        _write(2, f"memtui hook: {error}")


def _set_deadline(event_name: str) -> None:
    """End in silence before the agent's timeout: CodeBuddy discards the user's prompt if its hook times out.

    The context is not saved then, so whatever this hook was about to give comes with a later one.
    """

    def give_up(*_: object) -> None:
        _write(2, "memtui hook: it took too long, and gave up")
        os._exit(0)

    may_build_a_pack = dialects.moment_of(event_name) in (dialects.START, dialects.PROMPT)
    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(_PACK_SECONDS if may_build_a_pack else _CALL_SECONDS)


def respond(agent: str, payload: dict[str, object], name: str = "") -> dict[str, object] | None:
    event = Event(agent, payload, name)
    if not (event.moment and event.context and event.folder):
        return None
    if sessions_off.is_asked_for():
        return _switch_off(event)
    if event.agent != agent and os.path.exists(locations.receipt_path(event.agent)):
        return None  # it borrowed another agent's hook, and its own will answer
    with profiles.using(os.environ.get("MEMTUI_PROFILE"), event.project_folder):
        if not os.path.exists(locations.database()):
            return None
        chosen = settings.load()
        if _is_excluded(event.project_folder, chosen):
            return None
        if event.moment in (dialects.START, dialects.DELEGATING, dialects.COMPACTING):
            # Saved by itself, so that the pack comes with a later event if this hook fails or is killed.
            with context.opened(event.agent, event.context) as state:
                start.note_what_was_lost(event, state)
        # The context is saved before anything is printed. Otherwise a failure would have every retry refused.
        with context.opened(event.agent, event.context) as state:
            start.note_silent_compaction(event, state)
            ledger = Ledger(event, state)
            try:
                return _answer(event, ledger, chosen) or None
            finally:
                ledger.close()


def _switch_off(event: Event) -> dict[str, object] | None:
    for session in filter(None, (event.session, event.subagent)):
        sessions_off.mark(session)
    if event.moment != dialects.START or event.subagent:
        return None
    return event.answer("", "memtui: off for this session, which is not stored") or None


def _is_excluded(folder: str, chosen: HookSettings) -> bool:
    if not chosen.excluded:
        return bool(profiles.other_claimant(folder))
    from memtui.sources.exclusions import Exclusions

    return Exclusions(chosen.excluded).cover(folder)


def _answer(event: Event, ledger: Ledger, chosen: HookSettings) -> dict[str, object]:
    is_about_a_call = event.moment in (dialects.TOOL, dialects.AFTER_TOOL)
    refusal = _check_call(event, ledger) if is_about_a_call and chosen.triggers else ""
    if refusal:
        return event.refusal(refusal)
    if not event.takes_text:
        return {}
    text = for_the_user = ""
    if start.is_due(event, ledger.context):
        room = MOST_BYTES if event.moment == dialects.START else MOST_BYTES - _ROOM_BESIDE_A_PACK
        text, for_the_user = start.pack(event, ledger, chosen, room)
    if event.moment == dialects.PROMPT:
        from memtui.hook import prompts

        text += prompts.memories_for(event, ledger, chosen, MOST_BYTES - len(text.encode()))
    text += reminders.notes(ledger, MOST_BYTES - len(text.encode()))
    return event.answer(text, for_the_user)


def _check_call(event: Event, ledger: Ledger) -> str:
    """Match the triggers against a call or its output. Returns why the call is refused, if it is."""
    root = repository.checkout_root(event.folder) or event.project_folder
    if event.moment == dialects.TOOL:
        call = tool_call(event.tool, event.arguments, event.folder, root)
    elif tool_names.kind_of(event.tool) == tool_names.SHELL:
        call = Call(event.folder, root)
        call.output = event.output()
    else:
        return ""
    matched = reminders.matching(ledger, call)
    refusal = reminders.refusal(ledger, call, matched, MOST_BYTES)
    if not refusal:
        reminders.queue_notes(ledger, matched)
    return refusal


def _write(descriptor: int, line: str) -> None:
    """Unbuffered, since a flush that fails as Python ends would change the exit code."""
    data = f"{line}\n".encode(errors="replace")
    try:
        while data:
            data = data[os.write(descriptor, data) :]
    except OSError:
        return
