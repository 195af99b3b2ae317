"""Writing a Skill from runs of it, without a writer. What differs between the runs becomes a parameter."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from memtui.core import shell
from memtui.core.terms import STOP_WORDS
from memtui.records import Procedure, Purpose, Step
from memtui.text import one_line

_VERSION = re.compile(r"v?\d+\.\d+[\w.+-]*")
_OUTWARD = re.compile(r"\b(?:push|publish|deploy|apply|rollout|release|upload|destroy|delete|drop|upgrade|migrate)\b")
_CHECK = re.compile(r"\b(?:check|verify|smoke|health\w*|validate|curl)\b")
_RESOURCE = re.compile(r"[\w./-]+\.(?:sh|bash|py|js|mjs|ts|rb|ps1|sql)")
_NOT_NAMES = STOP_WORDS | set("time let lets need needs want again now new ok okay make sure hey".split())
_FLAG_NAMES = {"-m": "message", "-b": "branch", "-t": "tag", "-f": "file", "-n": "name", "-o": "output"}


@dataclass(frozen=True)
class Run:
    request: str
    steps: tuple[Step, ...]  # that worked
    failures: tuple[Step, ...]

    @property
    def session_id(self) -> int:
        return self.steps[0].session_id

    @property
    def signatures(self) -> tuple[str, ...]:
        return tuple(step.signature for step in self.steps)

    def narrowed(self, signatures: Sequence[str]) -> "Run":
        """Only the steps with these signatures, in this order, taking the last try at each."""
        backwards = reversed(self.steps)  # each search goes on from where the last one stopped
        found = [next((step for step in backwards if step.signature == wanted), None) for wanted in signatures[::-1]]
        return replace(self, steps=tuple(step for step in reversed(found) if step))


def draft(runs: Sequence[Run], root: str) -> Procedure:
    """The runs have the same signatures, and the latest is first."""
    latest, names = runs[0], _Parameters()
    requests = list(dict.fromkeys(one_line(run.request, 100) for run in runs if run.request))
    tries = zip(*(run.steps for run in runs), strict=True)
    steps = tuple(names.template([step.text.replace(f"{root}/", "") for step in same]) for same in tries)
    examples = " or ".join(f"“{request}”" for request in requests[:3])
    scripts = (word for step in steps for word in step.split() if _RESOURCE.fullmatch(word) and ".." not in word)
    return Procedure(
        name=plain_name(requests, latest.signatures),
        when=f"Use for requests like {examples}." if requests else "Use when asked for it by name.",
        when_not=_when_not(latest),
        steps=steps,
        validation=_validation(latest, steps),
        pitfalls=_pitfalls(runs),
        resources=tuple(dict.fromkeys(os.path.normpath(script) for script in scripts if not script.startswith("/"))),
        signatures=latest.signatures,
    )


def revised_steps(known: Procedure, run: Run) -> tuple[str, ...]:
    """The run's steps, in the Skill's own wording wherever it has them."""
    worded: dict[str, list[str]] = {}
    for signature in dict.fromkeys(known.signatures):
        worded[signature] = [step for step in known.steps if all(word in step for word in signature.split())]
    names = _Parameters()
    return tuple(worded[s.signature].pop(0) if worded.get(s.signature) else names.template([s.text]) for s in run.steps)


def plain_name(requests: Sequence[str], steps: Sequence[str]) -> str:
    """The words that the requests share, filled up from the first of them, or else from the commands."""

    def words(text: str) -> list[str]:
        found = re.findall(r"(?<![\w./-])[a-z]{2,20}(?![\w/-]|\.\w)", text.lower())
        return list(dict.fromkeys(word for word in found if word not in _NOT_NAMES))

    counts = Counter(word for request in requests for word in words(request))
    first = words(requests[-1]) if requests else []
    shared = [word for word in counts if counts[word] > 1]
    chosen = list(dict.fromkeys([*first[:1], *shared])) if shared else first
    if len(chosen) < 2:
        chosen = list(dict.fromkeys([*chosen, *first, *words(" ".join(steps))]))[:2]
    return "-".join(chosen[:3]) or "procedure"


def _when_not(run: Run) -> str:
    if outward := next((signature for signature in run.signatures if _OUTWARD.search(signature)), None):
        return f"Not in other projects, and not unless asked: `{outward}` has effects beyond the work tree."
    return "Not in other projects, and not when the request is only a question."


def _validation(run: Run, steps: Sequence[str]) -> str:
    """The run's closing check."""
    for step, text in zip(run.steps[::-1], steps[::-1], strict=True):
        if step.purpose in (Purpose.TEST, Purpose.LINT) or _CHECK.search(text):
            return f"`{text}` passes."
    return f"`{steps[-1]}` ends without an error."


def _pitfalls(runs: Sequence[Run]) -> tuple[str, ...]:
    """An attempt that failed and was not simply run again."""
    pitfalls = []
    for run in runs:
        worked = {step.text for step in run.steps}
        for failure in run.failures:
            if failure.text not in worked and failure.purpose is not Purpose.CHORE:
                later = (s for s in run.steps if s.turn_id > failure.turn_id and s.signature == failure.signature)
                remedy = f"; `{one_line(instead.text, 120)}` worked" if (instead := next(later, None)) else ""
                pitfalls.append(f"`{one_line(failure.text, 120)}` failed{remedy}.")
    return tuple(dict.fromkeys(pitfalls))[:5]


class _Parameters:
    """Gives the same value the same name in every step."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def template(self, texts: Sequence[str]) -> str:
        latest, *others = (_words(text) for text in texts)
        varying: set[int] = set()
        optional: set[int] = set()
        for other in others:
            for change, start, end, _, _ in SequenceMatcher(None, latest, other, autojunk=False).get_opcodes():
                if change == "delete":
                    optional.update(range(start, end))
                elif change == "replace":
                    varying.update(range(start, end))
        words = []
        for place, word in enumerate(latest):
            before = latest[place - 1] if place else ""
            is_flag = word.startswith("-") and "=" not in word
            if place in optional or (place in varying and is_flag):
                continue
            # A version or a message is a value even when every run so far happened to share it.
            is_value = place in varying or _VERSION.fullmatch(word) or (before == "-m" and word[0] in "\"'")
            alternatives = [other[place] for other in others if len(other) == len(latest)]
            words.append(self._parameter(word, before, alternatives) if is_value and place else word)
        return " ".join(words)

    def _parameter(self, word: str, before: str, others: Sequence[str]) -> str:
        shared = [word[: cut.end()] for cut in re.finditer("[=:/]" if others else "=", word)]
        prefix = next((start for start in shared[::-1] if all(other.startswith(start) for other in others)), "")
        prefix = "" if word[0] in "\"'" else prefix
        value = word[len(prefix) :]
        quote = value[0] if value[:1] in ("'", '"') else ""
        if _VERSION.fullmatch(value) and value.startswith("v"):
            prefix, value = f"{prefix}v", value[1:]
        if value not in self._names:
            name = _name(value, prefix if prefix.endswith("=") else before)
            taken = sum(re.fullmatch(rf"{name}\d*", other) is not None for other in self._names.values())
            self._names[value] = f"{name}{taken + 1}" if taken else name
        return f"{prefix}{quote}<{self._names[value]}>{quote}"


def _words(text: str) -> list[str]:
    parsed = shell.commands(text)
    if not parsed:
        return text.split()
    return [*text[: max(0, text.find(parsed[0].written[0]))].split(), *parsed[0].written]


def _name(value: str, flag: str) -> str:
    if _VERSION.fullmatch(value):
        return "version"
    if named := re.fullmatch(r"--([a-z][\w-]*)=?|(\w+)=", flag):
        return (named[1] or named[2]).lower()
    if flag in _FLAG_NAMES:
        return _FLAG_NAMES[flag]
    if value.isdigit():
        return "number"
    return "path" if re.search(r"/|\.\w+$", value) else "value"
