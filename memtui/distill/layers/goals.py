"""What a session was for: the user's requests without what they pasted, and the latest one that set a new task."""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from memtui.distill.habits.requests import requests
from memtui.distill.language.chatter import is_chatter, substance
from memtui.distill.language.clauses import prose
from memtui.distill.language.wording import stances
from memtui.records import Action, Role, Turn

_READ = 4_000  # characters of a prompt
_COMPARED = 12_000
_TASK_WORDS = 4  # telling words that it takes to state a task
_OLD_WORDS = 0.34  # the share of its words that a new task may have in common with the talk before it

_PERSONAL = re.compile(r"\b(?:[Ii]|[Ww]e|[Yy]ou|me|[Mm]y|[Oo]ur|[Ll]et['’]?s|[Pp]lease)\b|\?$")
_LIST_ITEM = re.compile(r"(?:[-*•]|\d+[.)]) ")
_FOLLOW_UP = re.compile(
    r"(?:ok,? )?(?:yes|yeah|yep|no|nope|but|and|or|also|then|hm+|why|wait|when|if)\b|[\W\d]"
    r"|(?:\S+ ){0,8}(?:it|this|that|these|those|them|also|again|same|option)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Asked:
    turn: Turn
    text: str  # what the user typed


def asked_in(turns: Sequence[Turn]) -> list[Asked]:
    """The prompts that ask for work. If there is none, those that say anything at all."""
    prompts = [turn for turn in turns if turn.role.is_typed]
    asked = [Asked(turn, typed(turn.text)) for turn in prompts]
    found = [each for each in asked if not is_chatter(each.text)] or [each for each in asked if substance(each.text)]
    return found or [Asked(turn, turn.text.strip().partition("\n")[0]) for turn in prompts if substance(turn.text)]


def latest_goal(asked: Sequence[Asked], turns: Sequence[Turn]) -> int:
    """The place of the last request that changed the subject and led to edits, or else of the first request."""
    for place in range(len(asked) - 1, 0, -1):
        request = asked[place]
        until = asked[place + 1].turn.id if place + 1 < len(asked) else math.inf
        if _states_a_task(request) and any(t.action is Action.EDIT and request.turn.id < t.id < until for t in turns):
            replies = [turn.text for turn in turns if turn.role is Role.AGENT and turn.id < request.turn.id]
            earlier = stances(" ".join([asked[0].text, asked[place - 1].text, *replies[-2:]])[:_COMPARED])
            words = stances(request.text)
            if len(words.keys() & earlier.keys()) <= _OLD_WORDS * len(words):
                return place
    return 0


def follow_ups(asked: Sequence[Asked], turns: Sequence[Turn], most: int) -> list[Asked]:
    """The last request, and before it those that led to edits rather than to talk."""
    edits = [turn.id for turn in turns if turn.action is Action.EDIT]
    pairs = itertools.pairwise(asked)
    worked = [one for one, after in pairs if any(one.turn.id < edit < after.turn.id for edit in edits)]
    return [*(worked or asked[:-1])[-most:], *asked[-1:]]


def typed(prompt: str) -> str:
    """The lines that the user wrote before and after whatever they pasted."""
    prompt = prompt[:_READ].strip()
    spans = prose(prompt)
    if "\n" not in prompt:
        return prompt if spans or not prompt.isascii() else ""
    if not spans and not prompt.isascii():  # another language
        return prompt.partition("\n")[0]
    lines, start = [], 0
    for line in prompt.split("\n"):
        if line.strip():
            lines.append(
                " ".join(prompt[first:last].strip() for first, last in spans if 0 <= first - start < len(line))
            )
        start += len(line) + 1
    opening = lines[:1] if lines[0].endswith(":") or _speaks(lines[0]) else []
    if opening:
        opening += itertools.takewhile(lambda line: _speaks(line) or _LIST_ITEM.match(line), lines[1:])
    closing = [line for line in lines[len(opening) :][-1:] if _speaks(line) and not _LIST_ITEM.match(line)]
    return " ".join([*opening, *closing])


def _states_a_task(asked: Asked) -> bool:
    if substance(asked.text) < _TASK_WORDS or _FOLLOW_UP.match(asked.text):
        return False
    return any(request.is_order for request in requests(asked.text))


def _speaks(line: str) -> bool:
    """Output often reads like prose too, but it neither asks for anything nor says "I" or "you"."""
    return bool(_PERSONAL.search(line)) or any(request.is_order for request in requests(line))
