"""From the requests that share a topic to a habit, if they mean the same and span three sessions."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from memtui.distill.habits import topics
from memtui.distill.habits.catalogue import catalogue
from memtui.distill.habits.requests import Request
from memtui.distill.language.wording import tidy
from memtui.inference.vectors import Vectors
from memtui.records import Turn

FEWEST_SESSIONS = 3

_NEAR_AN_EXAMPLE = 0.36
_BELOW_THE_REST = 0.12  # where most requests are clear, a vague one is about something else
_CLEAR = 0.5  # two requests at least must be this near
_ALIKE = 0.6
_ROUTINE = 0.65
_LONGEST_RULE = 140
# The chance that the user approves a habit seen in three sessions, and what each doubling of the sessions adds.
_CONFIDENCE = {topics.COMMON: 0.5, topics.MANNER: 0.5, topics.MEANS: 0.4, topics.ORDER: 0.35}
_PER_DOUBLING = 0.12
_SUREST = 0.9

_PARTICULAR = re.compile(
    r"\w[./#]\w|\d|\b(?:it|that|this|them|they|these|those|here|again|now|too|as well)\b", re.IGNORECASE
)

Embed = Callable[[Sequence[str]], Vectors]


@dataclass(frozen=True)
class Asked:
    turn: Turn
    request: Request

    @property
    def quote(self) -> str:
        return self.turn.text[slice(*self.request.span)]


@dataclass(frozen=True)
class Habit:
    topic: str
    rule: str
    asked: list[Asked]  # the clearest request of each session

    @property
    def quotes(self) -> dict[int, str]:
        return {each.turn.id: each.quote for each in self.asked}

    @property
    def confidence(self) -> float:
        return confidence(self.topic, len(self.asked))


def confidence(topic: str, sessions: int) -> float:
    doublings = math.log2(max(sessions, FEWEST_SESSIONS) / FEWEST_SESSIONS)
    return round(min(_SUREST, _CONFIDENCE[topics.kind_of(topic)] + _PER_DOUBLING * doublings), 2)


def habit_among(topic: str, asked: Sequence[Asked], embed: Embed) -> Habit | None:
    if _sessions(asked) < FEWEST_SESSIONS:
        return None
    kind, _, name = topic.partition(":")
    if kind == topics.COMMON:
        habit = _common_habit(topic, name, asked, embed)
    elif kind == topics.ORDER:
        habit = _repeated_order(topic, asked, embed)
    elif kind == topics.MEANS:
        rule = f"Consult the {name} on work in its field." if topics.agent_of(topic) else f"Use the {name}."
        habit = Habit(topic, rule, one_for_each_session(asked))
    else:  # a manner is telling enough by itself
        habit = _in_own_words(topic, asked, embed)
    return habit if habit and len(habit.asked) >= FEWEST_SESSIONS else None


def consulting_all(habits: Sequence[Habit]) -> Habit:
    """One habit in place of one for each agent. `habits` has the commonest first."""
    *others, last = (topics.agent_of(habit.topic) for habit in habits)
    rule = f"Consult the {', '.join(others)} and {last} agents, each on work in its field."
    # The rarest first, so that each agent keeps some quotes.
    return Habit(habits[0].topic, rule, one_for_each_session([each for one in habits[::-1] for each in one.asked]))


def _common_habit(topic: str, name: str, asked: Sequence[Asked], embed: Embed) -> Habit | None:
    if (common := catalogue().habits.get(name)) is None:  # stored by a version with another catalogue
        return None
    gists = embed([common.gist(each.request) for each in asked])
    nearness = (gists @ embed([common.rule, *common.examples]).T).max(axis=1)
    if (nearness >= _CLEAR).sum() < FEWEST_SESSIONS - 1:
        return None
    floor = np.clip(np.median(nearness) - _BELOW_THE_REST, _NEAR_AN_EXAMPLE, _CLEAR)
    clearest_first = [asked[number] for number in np.argsort(-nearness) if nearness[number] >= floor]
    return Habit(topic, common.rule, one_for_each_session(clearest_first))


def _repeated_order(topic: str, asked: Sequence[Asked], embed: Embed) -> Habit | None:
    """The largest group of requests that are alike, and are not ordinary commands."""
    vectors = _vectors(asked, embed)
    is_own = (vectors @ embed(catalogue().routine).T).max(axis=1) < _ROUTINE
    alike = (vectors[is_own] @ vectors.T >= _ALIKE) & is_own
    groups = [[asked[number] for number in np.flatnonzero(row).tolist()] for row in alike]
    return _in_own_words(topic, max(groups, key=_sessions), embed) if groups else None


def _in_own_words(topic: str, asked: Sequence[Asked], embed: Embed) -> Habit | None:
    """Worded as the request that is most like the others, with the fewest file names, numbers and pronouns."""
    vectors = _vectors(asked, embed)
    typicality = vectors @ vectors.mean(axis=0)
    rules = [tidy(each.request.text) for each in asked]
    flaws = [0.1 * len(_PARTICULAR.findall(rule)) + 0.001 * len(rule) for rule in rules]
    order = np.argsort(flaws - typicality, kind="stable")
    if len(rules[order[0]]) > _LONGEST_RULE:
        return None
    return Habit(topic, rules[order[0]], one_for_each_session([asked[number] for number in order]))


def _vectors(asked: Sequence[Asked], embed: Embed) -> Vectors:
    return embed([each.request.text for each in asked])


def _sessions(asked: Sequence[Asked]) -> int:
    return len({each.turn.session_id for each in asked})


def one_for_each_session(asked: Sequence[Asked]) -> list[Asked]:
    first: dict[int, Asked] = {}
    for each in asked:
        first.setdefault(each.turn.session_id, each)
    return list(first.values())
