"""A writer is used only for the duties at which it beats going without, so a weak model cannot make memory worse."""

import json
import tomllib
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from memtui.core import conditions
from memtui.core.calls import Call
from memtui.distill import writing
from memtui.distill.classifiers.durable import durable_passages
from memtui.distill.language.wording import tidy
from memtui.distill.skills.skill_drafts import plain_name
from memtui.distill.triggers import triggers
from memtui.distill.writing import Duty, Passage
from memtui.errors import MemtuiError
from memtui.inference.models import Models, Writer
from memtui.store import Store

_CASES = Path(__file__).with_name("probation.toml")
_PASS_MARK = 0.75
_MARGIN = 2  # cases; a lead of one may be luck
_LONGEST_QUERY = 6  # words

Case = dict[str, Any]


@dataclass(frozen=True)
class Result:
    cases: int
    with_writer: int
    without: int
    problem: str = ""  # the writer's last error

    @property
    def passed(self) -> bool:
        return self.with_writer >= max(self.without + _MARGIN, _PASS_MARK * self.cases)


def trusted(store: Store, models: Models, duty: Duty) -> Writer | None:
    """The writer, if it has passed for this duty. One that has not been tried is tried now."""
    if (name := models.writer_name()) is None:
        return None
    noted = store.notes.get(_note(name, duty))
    result = Result(**json.loads(noted)) if noted else examine(store, models, duty)
    return models.writer() if result.passed else None


def examine(store: Store, models: Models, duty: Duty) -> Result:
    writer, cases = models.writer(), cases_for(duty)
    is_right = _MARKERS[duty]
    problems = [""]

    def right_with_writer(case: Case) -> bool:
        try:
            return is_right(models, writer, case)
        except MemtuiError as error:
            problems.append(str(error))
            return False

    with_writer, without = sum(map(right_with_writer, cases)), sum(is_right(models, None, case) for case in cases)
    result = Result(len(cases), with_writer, without, problems[-1])
    store.notes.set(_note(str(models.writer_name()), duty), json.dumps(asdict(result)))
    return result


def cases_for(duty: Duty) -> list[Case]:
    return list(tomllib.loads(_CASES.read_text(encoding="utf-8"))[duty])


def _note(writer: str, duty: Duty) -> str:
    return f"probation {duty} {writer}"


def _passage(case: Case) -> Passage:
    return Passage(case["said"], case["said"], (f"Agent: {case['after']}",) if "after" in case else ())


def _judged(models: Models, writer: Writer | None, case: Case) -> bool:
    durable = writing.judge(writer, _passage(case)) if writer else bool(durable_passages(models, case["said"]))
    return bool(durable == case["durable"])


def _rewritten(_: Models, writer: Writer | None, case: Case) -> bool:
    sentence = writing.rewrite(writer, _passage(case)) if writer else tidy(case["said"])
    return all(word in sentence.lower() for word in case["needs"])


def _named(_: Models, writer: Writer | None, case: Case) -> bool:
    name = writing.name_skill(writer, case["requests"], case["steps"]) if writer else None
    return all(word in (name or plain_name(case["requests"], case["steps"])) for word in case["needs"])


def _triggered(_: Models, writer: Writer | None, case: Case) -> bool:
    trigger = writing.propose_trigger(writer, case["rule"]) if writer else triggers.suggest(case["rule"])

    def meets(command: str) -> bool:
        (call := Call("/project", "/project")).run(command)
        return conditions.met(trigger, call) is not None

    return meets(case["before"]) and not meets(case["not_before"])


def _predicted(_: Models, writer: Writer | None, case: Case) -> bool:
    """Without a writer, the queries are the task and topics as they stand. All topics are granted here."""
    plain = [case["task"], *case["topics"]]
    queries = writing.predict_queries(writer, case["task"], case["topics"]) if writer else plain
    return any(len(q.split()) <= _LONGEST_QUERY and all(word in q.lower() for word in case["needs"]) for q in queries)


_MARKERS: dict[Duty, Callable[[Models, Writer | None, Case], bool]] = {
    Duty.JUDGE: _judged,
    Duty.REWRITE: _rewritten,
    Duty.NAME: _named,
    Duty.TRIGGER: _triggered,
    Duty.PREDICT: _predicted,
}
