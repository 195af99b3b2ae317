"""What a drafted condition must let pass: the calls that do as the rule asks, and the files that it allows."""

import os
from collections.abc import Iterator, Sequence

from memtui.core.calls import Call
from memtui.core.conditions import Condition
from memtui.distill.triggers import jargon
from memtui.distill.triggers.rule_clauses import PRECONDITIONS, Clause, Stance
from memtui.distill.triggers.trigger_words import as_pattern, has, meanings


def add_exceptions(condition: Condition, rule: Sequence[Clause]) -> None:
    spared = _spared_commands(condition, rule) if condition.verb == "run" else _spared_files(condition, rule)
    for words in spared:
        if words not in condition.exceptions:
            condition.exceptions.append(words)
    if any(part.opener in PRECONDITIONS or has("first", part.prose) for part in rule):
        condition.prerequisites = _prerequisites(condition, rule)


def _prerequisites(condition: Condition, rule: Sequence[Clause]) -> list[list[str]]:
    """The commands that the rule wants run first. An agent that has run one needs no reminder."""
    found = []
    for part in _asking(rule):
        found += [command[:3] for command in part.commands if not _matches(condition, command)]
        if not part.commands and has(r"run\w*|pass\w*|^lint|^format|^build|^test", part.prose):
            found += [["*", words] for words in meanings(jargon.CHORES, part.prose)]
    return found


def _asking(rule: Sequence[Clause]) -> list[Clause]:
    return [part for part in rule if part.stance in (Stance.ASKS, Stance.EXCEPTS)]


def _matches(condition: Condition, command: list[str]) -> bool:
    call = Call("/", "/")
    call.run(" ".join(command))
    return condition.matches(call)


def _spared_files(condition: Condition, rule: Sequence[Clause]) -> Iterator[list[str]]:
    allowed = [part for part in rule if part.stance is Stance.EXCEPTS and part.opener not in PRECONDITIONS]
    if paths := [as_pattern(path) for part in allowed for path in part.paths]:
        yield paths
    if any(".env" in word for word in condition.words):
        yield ["*.example|*.sample|*.template"]


def _spared_commands(condition: Condition, rule: Sequence[Clause]) -> Iterator[list[str]]:
    asks = _asking(rule)
    own = "|".join(condition.words).split("|")
    yield from [[f"*{path.strip('./')}/*"] for part in asks for path in part.paths if "venv" in path]
    yield from [[flag] for part in asks for flag in part.flags if flag not in own][:1]
    for command in (command for part in asks for command in part.commands):
        telling = [word for word in command if word not in own]
        if _matches(condition, command) and telling:
            mark = next((word for word in telling if word.startswith("-")), telling[0])
            yield [f"*{os.path.basename(mark)}" if "/" in mark else mark]
        elif _matches(condition, command):
            if "|" in condition.words[0] or condition.words[0] == "*":
                yield command
        elif command in (["uv"], ["poetry"]):
            yield command[:3]
