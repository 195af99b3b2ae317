"""What a drafted condition must let pass: the calls that do as the rule asks, and the files that it allows."""

import os
from collections.abc import Iterator, Sequence

from memtui.core.calls import Call
from memtui.core.conditions import Condition
from memtui.distill.triggers.rule_clauses import PRECONDITIONS, Clause, Stance
from memtui.distill.triggers.trigger_words import as_pattern, has


def spared(condition: Condition, rule: Sequence[Clause]) -> list[list[str]]:
    return list(_spared_commands(condition, rule) if condition.verb == "run" else _spared_files(condition, rule))


def _spared_files(condition: Condition, rule: Sequence[Clause]) -> Iterator[list[str]]:
    allowed = [part for part in rule if part.stance is Stance.EXCEPTS and part.opener not in PRECONDITIONS]
    if paths := [as_pattern(path) for part in allowed for path in part.paths]:
        yield paths
    if any(".env" in word for word in condition.words):
        yield ["*.example|*.sample|*.template"]


def _spared_commands(condition: Condition, rule: Sequence[Clause]) -> Iterator[list[str]]:
    asks = [part for part in rule if part.stance in (Stance.ASKS, Stance.EXCEPTS)]
    own = "|".join(condition.words).split("|")
    comes_first = any(part.opener in PRECONDITIONS or has("first", part.prose) for part in rule)
    yield from [[f"*{path.strip('./')}/*"] for part in asks for path in part.paths if "venv" in path]
    yield from [[flag] for part in asks for flag in part.flags if flag not in own][:1]
    for command in (command for part in asks for command in part.commands):
        call = Call("/", "/")
        call.run(" ".join(command))
        telling = [word for word in command if word not in own]
        if condition.holds(call) and telling:
            mark = next((word for word in telling if word.startswith("-")), telling[0])
            yield [f"*{os.path.basename(mark)}" if "/" in mark else mark]
        elif condition.holds(call):
            if "|" in condition.words[0] or condition.words[0] == "*":
                yield command
        elif comes_first or command in (["uv"], ["poetry"]):
            yield command[:3]
