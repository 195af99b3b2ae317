"""Making what a reader found fit to store: plain, capped and redacted."""

import re

from memtui.core import marker
from memtui.log_records import Outcome
from memtui.records import Action, Role
from memtui.sources.protocol import Page
from memtui.sources.redaction import redact_and_cap

LONGEST_MESSAGE = 40_000
LONGEST_CALL = 4_000
LONGEST_OUTPUT = 1_200
LONGEST_READ = 200  # the repository has the rest
_LONGEST_NAME = 1_024

_ESCAPE_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")


def clean(page: Page) -> None:
    """Also gives each call the outcome that came with it."""
    talk = page.conversation
    talk.id, talk.cwd, talk.branch = _name(talk.id), _name(talk.cwd), _name(talk.branch)
    talk.title = _plain(talk.title, LONGEST_OUTPUT)
    outcomes = {outcome.key: outcome for outcome in page.outcomes}
    for turn in page.turns:
        if turn.role is not Role.TOOL:
            turn.text = _plain(turn.text, LONGEST_MESSAGE)
            continue
        if outcome := outcomes.pop(turn.key, None):
            turn.output, turn.failed = outcome.output, outcome.failed
        if marker.is_refusal(turn.output):
            turn.output, turn.failed = marker.NOT_RUN, None
        is_read = turn.action is Action.READ and not turn.failed
        turn.output = _plain(turn.output, LONGEST_READ if is_read else LONGEST_OUTPUT)
        raw, turn.text, turn.tool = turn.text, _plain(turn.text, LONGEST_CALL), turn.tool[:_LONGEST_NAME]
        turn.files = tuple([turn.text if file == raw else _plain(file, _LONGEST_NAME) for file in turn.files])
    page.turns = [turn for turn in page.turns if turn.text or turn.role is Role.TOOL]
    page.outcomes = [_cleaned(outcome) for outcome in outcomes.values()]


def _cleaned(outcome: Outcome) -> Outcome:
    if marker.is_refusal(outcome.output):  # the agent logs it as a failure, but the call never ran
        return Outcome(outcome.key, marker.NOT_RUN, None)
    return Outcome(outcome.key, _plain(outcome.output, LONGEST_OUTPUT), outcome.failed)


def _plain(text: str, longest: int) -> str:
    if not text:
        return text
    if "\x1b" in text:  # a colour code inside a secret would hide it from redaction
        text = _ESCAPE_CODE.sub("", text)
    if "\r" in text or "\0" in text:
        text = text.replace("\r\n", "\n").replace("\0", "")
    return redact_and_cap(marker.strip(text), longest).strip()


def _name(text: str) -> str:
    """A file's name may be in no encoding at all."""
    return text[:_LONGEST_NAME].replace("\0", "").encode(errors="replace").decode()
