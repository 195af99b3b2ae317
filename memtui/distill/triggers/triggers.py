"""A memory's trigger: suggesting one, checking one, and saying what it will do."""

from dataclasses import replace

from memtui.core import conditions
from memtui.core.conditions import BLOCK, HOLD, NOTE, Condition
from memtui.distill.triggers import past_calls
from memtui.distill.triggers.trigger_drafts import draft
from memtui.errors import MemtuiError
from memtui.inference.models import Models
from memtui.records import Memory, Origin, Task
from memtui.store import Store
from memtui.store.memory.scores import SOFTENED
from memtui.text import one_line

LONGEST = 1_000

_LONGEST_RULE = 600
_SHOWN_CHOICES = 3
_SHOWN_CONDITIONS = 4
_DOING = {"run": "", "edit": "editing ", "read": "reading ", "prompt": "a prompt with ", "error": "the error "}
_OUTCOMES = {
    BLOCK: "Blocks {}, every time.",
    HOLD: "Stops the agent once before {}. It may then go on.",
    NOTE: "Shown to the agent on {}. Nothing is stopped.",
}


def suggest(text: str) -> str:
    """A trigger for a memory with this text, or "" if it bears on no call in particular."""
    try:
        drafted = draft(text[:_LONGEST_RULE])
    except ValueError:  # a word of the rule reads as the trigger's own syntax
        return ""
    while len(_text(drafted)) > LONGEST:
        drafted.pop()
    return _text(drafted)


def suggest_for(store: Store, memory: Memory) -> str:
    """`suggest`, checked against the project's past calls: a hold that would stop everyday calls becomes a note."""
    drafted = conditions.parse(suggest(memory.text))
    for condition in drafted:
        if condition.strength == HOLD and past_calls.is_everyday(store, condition, memory.project_id):
            condition.stated_strength = NOTE
    return _text(drafted) if len(_text(drafted)) <= LONGEST else ""


def is_as_suggested(memory: Memory) -> bool:
    """Whether the user has left the trigger alone, so that it should follow the memory's text."""
    if any(each.stated_strength in (HOLD, BLOCK) for each in conditions.of_memory(memory.trigger, "")):
        return False
    return with_strength(memory.trigger, "") == with_strength(suggest(memory.text), "")


def with_strength(trigger: str, strength: str) -> str:
    found = conditions.of_memory(trigger, "")
    for condition in found:
        condition.stated_strength = strength
    return _text(found)


def as_strong_as_suggested(trigger: str, text: str) -> str:
    """For a trigger that a model wrote: it holds calls only if the rule's wording calls for that, and never blocks."""
    holds = any(condition.strength == HOLD for condition in conditions.parse(suggest(text)))
    return with_strength(trigger, "" if holds else NOTE)


def soften_old_suggestions(store: Store, _: Models, tasks: list[Task]) -> None:
    """The job for triggers that were suggested when every trigger held its call. Only their strength changes."""
    for task in tasks:
        memories = store.memories.many([task.subject])
        softened = {memory: _softened(store, memory) for memory in memories}
        with store.transaction():
            if store.tasks.finish(task) and memories == store.memories.many([task.subject]):
                for memory, trigger in softened.items():
                    if trigger != memory.trigger:
                        change = store.changes.begin(SOFTENED, undoable=False)
                        store.memories.save(replace(memory, trigger=trigger), change)


def checked(trigger: str) -> str:
    """A trigger that the user wrote, in its usual form. Raises if it is not valid."""
    if len(trigger) > LONGEST:
        raise MemtuiError(f"A trigger has at most {LONGEST:,} characters. Shorten it, with * or | for what is alike.")
    try:
        return _text(conditions.parse(trigger))
    except ValueError as error:
        raise MemtuiError(
            f"That trigger is not valid: {error}. Write `run git push`, `note edit src/gen/`, `block read .env`,"
            ' `error "disk full"` or `prompt release`, with `;` between them.'
        ) from error


def describe(trigger: str) -> str:
    """The calls that the trigger matches, in one line; "" for no trigger."""
    try:
        return ", ".join(dict.fromkeys(map(_in_brief, conditions.parse(trigger))))
    except ValueError as error:
        return f"nothing: {error}"


def explain(trigger: str, origin: Origin) -> list[str]:
    """What will happen in the agent: one sentence for each strength that the trigger has, the strongest first."""
    found = conditions.of_memory(trigger, origin)
    sentences = []
    for strength, outcome in _OUTCOMES.items():
        calls = list(dict.fromkeys(_in_brief(each, quote="`") for each in found if each.strength == strength))
        if len(calls) > _SHOWN_CONDITIONS:
            calls[_SHOWN_CONDITIONS - 1 :] = [f"{len(calls) - _SHOWN_CONDITIONS + 1} more"]
        if calls:
            sentences.append(outcome.format(" or ".join(filter(None, [", ".join(calls[:-1]), calls[-1]]))))
    return sentences


def _softened(store: Store, memory: Memory) -> str:
    today = conditions.parse(suggest_for(store, memory))
    holds = [(each.verb, each.words) for each in today if each.strength == HOLD]
    found = conditions.of_memory(memory.trigger, "")
    for condition in found:
        if condition.strength == HOLD and not condition.stated_strength:
            condition.stated_strength = "" if (condition.verb, condition.words) in holds else NOTE
    return _text(found) if found and len(_text(found)) <= LONGEST else memory.trigger


def _text(found: list[Condition]) -> str:
    return "; ".join(map(str, found))


def _in_brief(condition: Condition, quote: str = "") -> str:
    if condition.verb == "run":
        program, *rest = condition.words
        arguments = _first_choices(["…" if word == conditions.NAME else word for word in rest], 1)
        if program == "*":
            subject = f"any command with {arguments.replace('*', '')}"
        else:
            subject = quote + f"{_first_choices([program], _SHOWN_CHOICES)} {arguments}".rstrip() + quote
    elif condition.verb in ("prompt", "error"):
        subject = f"“{' '.join(condition.words)}”"
    else:
        subject = _first_choices(["|".join(condition.words)], _SHOWN_CHOICES)
    if condition.adding:
        return one_line(f"adding {_first_choices(condition.adding, _SHOWN_CHOICES)} to {subject}")
    if condition.prerequisites:
        first = [word for word in condition.prerequisites[0] if word != "*"]
        subject += f" (unless it has run {quote}{_first_choices(first, 1)}{quote})"
    return one_line(_DOING[condition.verb] + subject)


def _first_choices(words: list[str], most: int) -> str:
    """The words, each cut to its first few alternatives."""
    shown = []
    for word in words:
        choices = word.split("|")
        if len(choices) > most > 1:
            choices[most:] = ["…"]
        shown.append("|".join(choices) if most > 1 else choices[0])
    return " ".join(shown)
