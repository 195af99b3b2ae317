"""Writing a Skill from a routine, without a writer."""

import os
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import mean, mode

from memtui.core.terms import STOP_WORDS
from memtui.distill.language.wording import stem
from memtui.distill.skills.moves import UNKNOWN_FOLDER, Move, Run, Verb
from memtui.distill.skills.parameters import Parameters
from memtui.distill.skills.routines import Routine, request_words
from memtui.records import Procedure, Purpose
from memtui.text import one_line

_OUTWARD = re.compile(r"\b(?:push|publish|deploy|apply|rollout|release|upload|destroy|delete|drop|upgrade|migrate)\b")
_CHECK = re.compile(r"\b(?:check|verify|smoke|health\w*|validate|curl)\b")
_RESOURCE = re.compile(r"[\w./-]+\.(?:sh|bash|py|js|mjs|ts|rb|ps1|sql)")
_WAIT = "Show the user what you have so far, and wait for their approval."
_REPORT = "Report what you found. Change nothing unless the user asks."
_TASK_WORD = re.compile(r"\b[^\W\d][\w-]*")
_ASSENT = re.compile(r"^(?:(?:yes|yeah|yep|ok|okay|sure|good|great)\b\W*)+(?=[\w/])", re.IGNORECASE)
_MOST_TASKS = 6
_TELLING_REQUEST = 4  # words; a shorter one is an answer, such as "patch"
_NAME_WORDS = 3
_EXAMPLES = 3
_MOST_PITFALLS = 3


def draft(routine: Routine) -> Procedure:
    parameters = Parameters()
    moves = [next(iter(step.values())) for step in routine.steps]
    written = [
        _delegation(routine.runs) if move.verb is Verb.DELEGATE else step_text(list(step.values()), parameters)
        for move, step in zip(moves, routine.steps, strict=True)
    ]
    requests = [run.asked for run in routine.runs if run.asked]
    work = [move.signature for move in moves if move.purpose is Purpose.WORK]
    is_asked_alike = len(requests) <= 2 or len(_shared_words(requests)) >= 2 or not work
    return Procedure(
        name=plain_name(requests if is_asked_alike else [], work or [m.signature for m in moves if m.is_telling]),
        when=_when(requests, work),
        when_not=_when_not(moves),
        steps=tuple(_with_pauses(routine, written)),
        validation=_validation(moves, written),
        pitfalls=_pitfalls(routine),
        resources=tuple(dict.fromkeys(_scripts(moves))),
        signatures=routine.signatures,
    )


def step_text(moves: Sequence[Move], parameters: Parameters) -> str:
    """A sentence, or a command that works from the project's root."""
    move = moves[0]
    if move.verb is Verb.EDIT:
        return f"Update `{move.text}`." if move.text else "Make the changes that are needed."
    if move.verb is Verb.READ:
        return f"Read `{move.text}`." if move.text else "Read the code concerned."
    if move.verb is Verb.CALL:
        return f"Call the MCP tool `{move.text}`."
    if move.verb is Verb.SKILL:
        return f"Use the `{move.text}` skill."
    folder, count = Counter(each.folder for each in moves).most_common(1)[0]
    is_agreed = count > 1 or len(moves) == 1
    texts = [each.text for each in moves if each.folder == folder or not is_agreed]
    command = parameters.template(texts, keeps_flags=move.verb is Verb.QUERY)
    if folder.startswith(UNKNOWN_FOLDER) or (not is_agreed and all(each.folder for each in moves)):
        return f"(cd <folder> && {command})"
    if not folder or not is_agreed:
        return command
    return f"(cd {folder if folder.startswith('~') else shlex.quote(folder)} && {command})"


def _delegation(runs: Sequence[Run]) -> str:
    """Names the sub-agents' tasks by the opening words that several runs share, in their usual order."""
    places: dict[tuple[str, ...], dict[Run, int]] = defaultdict(dict)
    for run in runs:
        for place, move in enumerate(move for move in run.moves if move.verb is Verb.DELEGATE):
            words = tuple(_TASK_WORD.findall(move.text[:100]))
            for length in range(1, len(words) + 1):
                places[words[:length]].setdefault(run, place)
    usual = [opening for opening in places if len(places[opening]) >= max(min(2, len(runs)), len(runs) / 4)]
    by_first_word = {
        opening[0]: opening
        for opening in sorted(usual, key=len)
        if opening[-1] not in STOP_WORDS and len(places[opening]) > len(places[opening[:1]]) / 2
    }
    longest = sorted(by_first_word.values(), key=lambda opening: mean(places[opening].values()))
    named = "; ".join(" ".join(opening) for opening in longest[:_MOST_TASKS])
    return "Hand the work to sub-agents, and wait for their results" + (f". Their tasks: {named}." if named else ".")


def plain_name(requests: Sequence[str], steps: Sequence[str]) -> str:
    """The words that the requests share, filled up from the first request, or else from the commands."""
    chosen = _shared_words(requests)[:_NAME_WORDS]
    if len(chosen) < 2 and len(requests) <= 2:
        first = request_words(requests[-1]) if requests else []
        chosen = list(dict.fromkeys([*first[:1], *chosen] if chosen else first))[:_NAME_WORDS]
    if len(chosen) < 2:
        subjects = [word for step in steps for word in _subject(step)]
        chosen = list(dict.fromkeys([*chosen, *subjects]))[:_NAME_WORDS]
    return "-".join(word for word in chosen if word.isascii()) or "procedure"


def _subject(signature: str) -> list[str]:
    """`gh release create` is about a release, and `load_rates.py` about loading rates."""
    program, *rest = signature.split() or [""]
    return request_words(rest[0] if rest else re.sub(r"\.\w+$|[_-]", " ", program))


def _shared_words(requests: Sequence[str]) -> list[str]:
    """The commonest words, if they are in two requests and two fifths of all, in the order that people say them."""
    places: dict[str, list[int]] = {}
    spellings: dict[str, list[str]] = {}
    for request in requests:
        for place, (root, word) in enumerate({stem(word): word for word in request_words(request)}.items()):
            places.setdefault(root, []).append(place)
            spellings.setdefault(root, []).append(word)
    shared = [root for root in places if len(places[root]) >= max(2, 0.4 * len(requests))]
    commonest = sorted(shared, key=lambda root: -len(places[root]))[:_NAME_WORDS]
    return [mode(spellings[root]) for root in sorted(commonest, key=lambda root: mean(places[root]))]


def _when(requests: Sequence[str], work: Sequence[str]) -> str:
    """Quotes the requests that have the most of the shared words and the least else."""
    shared = {stem(word) for word in _shared_words(requests)}

    def typicality(request: str) -> tuple[int, bool, int]:
        is_telling = len(request.split()) >= _TELLING_REQUEST
        return len(shared.intersection(map(stem, request_words(request)))), is_telling, -len(request)

    requests = [_ASSENT.sub("", request) for request in requests]
    if len(requests) > 2:
        requests = [request for request in requests if typicality(request)[0]]
    examples: list[str] = []
    for request in sorted(requests, key=typicality, reverse=True):
        if not any(request.startswith(example.rstrip("?.…")) for example in examples):
            examples.append(one_line(request, 100))
    quoted = " or ".join(f"“{example}”" for example in examples[:_EXAMPLES])
    if work and len(shared) < 2:
        commands = " and ".join(f"`{signature}`" for signature in list(dict.fromkeys(work))[-2:])
        return f"Use when the task calls for {commands}" + (f", as in {quoted}." if quoted else ".")
    return f"Use for requests like {quoted}." if quoted else "Use when asked for it by name."


def _when_not(moves: Sequence[Move]) -> str:
    for move in moves:
        if move.verb is Verb.RUN and _OUTWARD.search(move.signature):
            return f"Not in other projects, and not unless asked: `{move.signature}` has effects beyond the work tree."
    return "Not in other projects."


def _with_pauses(routine: Routine, written: Sequence[str]) -> Iterator[str]:
    """Where most runs waited for the user between two steps, so does the Skill."""
    previous: dict[Run, Move] = {}
    for step, text in zip(routine.steps, written, strict=True):
        waited = sum(move.approvals > previous[run].approvals for run, move in step.items() if run in previous)
        if 2 * waited > len(step):
            yield _WAIT
        yield text
        previous |= step
    if all(move.verb in (Verb.QUERY, Verb.READ, Verb.DELEGATE) for step in routine.steps for move in step.values()):
        yield _REPORT


def _validation(moves: Sequence[Move], written: Sequence[str]) -> str:
    """The closing check, or else the last command."""
    commands = [(move, text) for move, text in zip(moves, written, strict=True) if move.verb is Verb.RUN]
    for move, text in reversed(commands):
        if move.purpose in (Purpose.TEST, Purpose.LINT) or _CHECK.search(text):
            return f"`{text}` passes."
    return f"`{commands[-1][1]}` ends without an error." if commands else ""


def _pitfalls(routine: Routine) -> tuple[str, ...]:
    """A step that failed in one form and worked in another, and a false start that half of the runs made."""
    pitfalls = []
    false_starts = Counter[str]()
    for run in routine.runs:
        ever_worked = {move.signature for move in run.moves}
        false_starts.update(
            {f.text for f in run.failures if f.purpose is Purpose.WORK and f.signature not in ever_worked}
        )
        worked = [step[run] for step in routine.steps if run in step and step[run].purpose is Purpose.WORK]
        for failure in run.failures:
            later = [move for move in worked if move.signature == failure.signature and move.turn_id > failure.turn_id]
            if later and later[0].text != failure.text:
                pitfalls.append(f"`{one_line(failure.text, 120)}` failed; `{one_line(later[0].text, 120)}` worked.")
            elif later and later[0].folder != failure.folder:
                pitfalls.append(f"`{failure.signature}` failed in `{failure.folder or '.'}`.")
    usual = sorted(text for text, count in false_starts.items() if 2 * count >= len(routine.runs))
    pitfalls += [f"`{one_line(text, 120)}` failed." for text in usual]
    return tuple(dict.fromkeys(pitfalls))[:_MOST_PITFALLS]


def _scripts(moves: Sequence[Move]) -> Iterator[str]:
    for move in moves:
        for word in move.text.split() if move.purpose is Purpose.WORK else ():
            path = os.path.normpath(os.path.join(move.folder, word))
            if _RESOURCE.fullmatch(word) and not path.startswith(("/", "..", "~", "$")):
                yield path
