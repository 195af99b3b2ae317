"""A memory's trigger: the tool calls before which an agent is reminded of it."""

from dataclasses import dataclass

from memtui.core import conditions, repository
from memtui.core.calls import Call
from memtui.core.conditions import Condition
from memtui.distill.triggers.trigger_drafts import draft
from memtui.errors import MemtuiError
from memtui.records import Action, Role, Turn
from memtui.store import Store
from memtui.text import one_line

LONGEST = 1_000
SEARCHED_CALLS = 3_000

_LONGEST_RULE = 600
_SHOWN_CHOICES = 3
_DOING = {"run": "", "edit": "editing ", "read": "reading ", "prompt": "a prompt with ", "error": "the error "}


@dataclass(frozen=True)
class Preview:
    searched: int
    matched: list[Turn]  # the newest first

    def summary(self) -> str:
        if not self.searched:
            return "There are no past calls to try it on."
        return f"It matches {len(self.matched):,} of the last {self.searched:,} calls and prompts."


def suggest(text: str) -> str:
    """A trigger for a memory with this text, or "" if it bears on no call in particular."""
    try:
        drafted = draft(text[:_LONGEST_RULE])
    except ValueError:  # a word of the rule reads as the trigger's own syntax
        return ""
    while len(_text(drafted)) > LONGEST:
        drafted.pop()
    return _text(drafted)


def checked(trigger: str) -> str:
    """A trigger that the user wrote, in its usual form. Raises if it is not valid."""
    if len(trigger) > LONGEST:
        raise MemtuiError(f"A trigger has at most {LONGEST:,} characters. Shorten it, with * or | for what is alike.")
    try:
        return _text(conditions.parse(trigger))
    except ValueError as error:
        raise MemtuiError(
            f"That trigger is not valid: {error}. Write `run git push`, `edit src/gen/`, `read .env` or"
            " `prompt release`, with `;` between them."
        ) from error


def describe(trigger: str) -> str:
    """What follows "Reminds before", in one line; "" for no trigger."""
    try:
        return ", ".join(dict.fromkeys(map(_in_brief, conditions.parse(trigger))))
    except ValueError as error:
        return f"nothing: {error}"


def preview(store: Store, trigger: str, project_id: int | None) -> Preview:
    """Which of the latest calls and prompts the trigger would have met."""
    wanted = conditions.parse(checked(trigger))
    for condition in wanted:  # what an edit wrote is not kept, so every edit of the files counts
        condition.adding = []
    past = store.deliveries.occasions(project_id, SEARCHED_CALLS) if wanted else {}
    roots = {folder: repository.checkout_root(folder) or folder for folder in set(past.values())}
    calls = ((turn, _call(turn, past[turn.id], roots[past[turn.id]])) for turn in store.turns.many(list(past)))
    return Preview(len(past), [turn for turn, call in calls if any(each.holds(call) for each in wanted)])


def call_line(turn: Turn) -> str:
    """A matched turn, for a preview."""
    return f"{turn.action} {' '.join(turn.files)}" if turn.action in (Action.EDIT, Action.READ) else turn.text


def _call(turn: Turn, folder: str, root: str) -> Call:
    call = Call(folder, root)
    if turn.role is Role.HUMAN:
        call.prompt = turn.text
    elif turn.action is Action.SHELL:
        call.run(turn.text)
        call.output = turn.output
    for path in turn.files:
        (call.edit if turn.action is Action.EDIT else call.read)(path)
    return call


def _text(found: list[Condition]) -> str:
    return "; ".join(map(str, found))


def _in_brief(condition: Condition) -> str:
    def brief(words: list[str], most: int) -> str:
        choices = [word.split("|") for word in words]
        return " ".join("|".join(each[:most]) + ("|…" if len(each) > most > 1 else "") for each in choices)

    if condition.verb == "run":
        program, *rest = condition.words
        subject = f"{'…' if program == '*' else brief([program], _SHOWN_CHOICES)} {brief(rest, 1)}"
    elif condition.verb in ("prompt", "error"):
        subject = f"“{' '.join(condition.words)}”"
    else:
        subject = brief(["|".join(condition.words)], _SHOWN_CHOICES)
    if condition.adding:
        return one_line(f"adding {brief(condition.adding, _SHOWN_CHOICES)} to {subject}")
    return one_line(_DOING[condition.verb] + subject)
