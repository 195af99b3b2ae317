"""What a request is about, by its words. Requests that share a topic are then compared by meaning.

A topic is a catalogue entry, or for habits of the user's own one of these:

    manner:read in full     how a thing is to be done
    means:db-review agent   an agent, skill or tool to do it with
    order:follow checklist  a verb of working method, and its object
"""

import re
from collections.abc import Iterator

from memtui.core.terms import STOP_WORDS
from memtui.distill.habits.catalogue import catalogue
from memtui.distill.habits.requests import Request
from memtui.distill.language.wording import stem

COMMON, MANNER, MEANS, ORDER = "common", "manner", "means", "order"

_OBJECT_WORDS = 3
_LONGEST_HINT = 110  # characters; a longer question discusses a design, and has a habit's words by chance

_MANNER = re.compile(
    r"\b(?:in full|in (?:its|their) entirety|yourself|verbatim|in place|from scratch|in english"
    r"|(?:before|after|without) (?:\w+ing|you \w+))\b",
    re.IGNORECASE,
)
_DELEGATES = re.compile(r"(?:ask|consult|delegate|get|involve|launch|let|run|seek|spawn|use)\b", re.IGNORECASE)
_AGENT_MENTION = re.compile(r'@"([\w:-]+) \(agent\)"|@agent-([\w:-]+)|agents/([\w-]+)\.md')
# Only a name that cannot be an ordinary adjective, as "new" is in "a new tool".
_NAMED_MEANS = re.compile(
    r"(?<![\w/.-])`?([A-Za-z]+(?:[-_][A-Za-z]+|\d+|(?<=[a-z])[A-Z][a-z]+)++)`? (?:sub-?)?(agent|skill|tool|mcp|MCP)\b"
)
# Verbs that say how to work. Others, such as add, fix and create, name the task itself.
_METHOD = {
    **dict.fromkeys(["use", "follow", "prefer", "stick", "adhere"], "use"),
    **dict.fromkeys(["update", "sync"], "update"),
    **dict.fromkeys(["read", "consult", "refer"], "read"),
    **dict.fromkeys(["verify", "validate", "ensure"], "verify"),
    **{verb: verb for verb in ("ask", "keep", "avoid", "always", "be", "reply", "respond", "answer", "restart")},
}
_VAGUE = frozenset(
    map(
        stem,
        "again anything both change code else everything file first instead issue it's last latest more need new not "
        "now one only other same something stuff sure test thing think try use want way work worry yet".split(),
    )
)


def topics_of(request: Request) -> list[str]:
    if not request.is_order and len(request.text) > _LONGEST_HINT:
        return []
    common = [f"{COMMON}:{name}" for name, habit in catalogue().habits.items() if habit.may_be_meant_by(request)]
    if not request.is_order:
        return common
    return [*common, *_manners(request), *_means(request)] or list(_orders(request))


def kind_of(topic: str) -> str:
    return topic.partition(":")[0]


def agent_of(topic: str) -> str:
    """The name of the agent that the topic calls on, or "" for any other topic."""
    kind, _, name = topic.partition(":")
    return name.removesuffix(" agent") if kind == MEANS and name.endswith(" agent") else ""


def _manners(request: Request) -> Iterator[str]:
    verb = "not" if request.is_ban else request.text.split()[0].lower()
    for manner in _MANNER.findall(request.text.lower()):
        first, *rest = manner.split()
        if manner.endswith("entirety"):
            manner = "in full"
        elif first in ("before", "after", "without"):  # so that "before you commit" is "before committing"
            manner = f"{first} {stem(rest[-1])}"
        yield f"{MANNER}:{verb} {manner}"


def _means(request: Request) -> Iterator[str]:
    if _DELEGATES.match(request.text):
        for found in _AGENT_MENTION.finditer(request.text):
            yield f"{MEANS}:{found[found.lastindex or 0]} agent"
        for name, what in _NAMED_MEANS.findall(request.text):
            yield f"{MEANS}:{name} {what.replace('mcp', 'MCP')}"


def _orders(request: Request) -> Iterator[str]:
    verb, *rest = re.findall(r"[^\W\d][\w'-]*", request.text.lower().replace("’", "'"))
    method = "not" if request.is_ban else _METHOD.get(verb)
    if method:
        objects = [stem(word) for word in rest if word not in STOP_WORDS][:_OBJECT_WORDS]
        yield from (f"{ORDER}:{method} {word}" for word in objects if word not in _VAGUE and len(word) > 2)
