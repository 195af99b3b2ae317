"""What a tool call's triggers lead to: a refusal, or notes beside its result."""

from memtui.core import conditions, locations, marker
from memtui.core.asset_keys import memory_key
from memtui.core.calls import Call
from memtui.core.conditions import BLOCK, HOLD, Condition
from memtui.hook import ledger as channels
from memtui.hook.ledger import Ledger
from memtui.hook.wording import listed

_MOST_NOTES = 3
_HELD = (
    f"_{marker.NOT_RUN} It is held back once, as a reminder of what the user established earlier. If that is"
    " taken care of or does not apply, the same call can be sent again._"
)
_BLOCKED = (
    f"_{marker.NOT_RUN} The user has blocked such calls, and it will be refused again. Do not work around that: keep"
    " to the rule, or ask the user._"
)
_NOTED = "_From earlier sessions, approved by the user, and bearing on a recent call:_"


def matching(ledger: Ledger, call: Call) -> dict[int, Condition]:
    """By memory id, the strongest condition that the call matches."""
    found = {}
    for memory_id, trigger, origin in ledger.triggers():
        parsed = conditions.of_memory(trigger, origin)
        if strongest := conditions.strongest([condition for condition in parsed if condition.matches(call)]):
            found[memory_id] = strongest
        elif any(condition.is_satisfied_by(call) for condition in parsed):
            _use_up(ledger, _prerequisite_key(memory_id))
    return found


def refusal(ledger: Ledger, call: Call, matched: dict[int, Condition], room: int) -> str:
    """Why the call is refused, or "" if it may run."""
    blocks, holds = {}, {}
    for memory_id, condition in matched.items():
        if condition.prerequisites and _prerequisite_key(memory_id) in ledger.context.held:
            continue
        if condition.strength == BLOCK:
            blocks[memory_id] = str(condition)
        elif condition.strength == HOLD and _hold_key(memory_id, condition, call) not in ledger.context.held:
            holds[memory_id] = str(condition)
    if blocks:
        return listed(ledger, channels.BLOCK, blocks, _BLOCKED, room)[0]
    text, shown = listed(ledger, channels.HOLD, holds, _HELD, room)
    for memory_id in holds:  # also those that did not fit, or the agent's retry would be refused too
        _use_up(ledger, _hold_key(memory_id, matched[memory_id], call))
    ledger.context.noted += shown
    return text


def queue_notes(ledger: Ledger, matched: dict[int, Condition]) -> None:
    """A rule is noted once in a context, even if the pack had it. A lesson is not repeated, however it came.

    The reason names the condition and not the call, which may hold a secret.
    """
    context = ledger.context
    if not matched:
        return
    lessons = {memory_id for memory_id, _, origin in ledger.triggers() if origin == "learned"}
    skipped = {*context.noted, *(memory_id for memory_id, _ in context.waiting_notes)}
    skipped |= {memory_id for memory_id in lessons if memory_key(memory_id) in context.given}
    new = [(memory_id, str(condition)) for memory_id, condition in matched.items() if memory_id not in skipped]
    context.waiting_notes = [*new, *context.waiting_notes][:_MOST_NOTES]


def notes(ledger: Ledger, room: int) -> str:
    reasons, ledger.context.waiting_notes = dict(ledger.context.waiting_notes), []
    text, shown = listed(ledger, channels.NOTE, reasons, _NOTED, room)
    ledger.context.noted += shown
    return text


def _hold_key(memory_id: int, condition: Condition, call: Call) -> str:
    """`run * …` only guesses at the program, so each program is held once: a near miss must not use up the hold."""
    command = condition.matched_command(call) if (condition.verb, condition.words[0]) == ("run", "*") else None
    if command is None:
        return str(memory_id)
    return f"{memory_id} {locations.file_name_for(' '.join(_program_and_subcommand(command.views()[-1])))}"


def _program_and_subcommand(words: list[str]) -> list[str]:
    return words[:2] if words[1:] and words[1].isalpha() else words[:1]


def _prerequisite_key(memory_id: int) -> str:
    return f"{memory_id} done"


def _use_up(ledger: Ledger, key: str) -> None:
    if key not in ledger.context.held:
        ledger.context.held.append(key)
