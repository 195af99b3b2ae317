"""What tool calls show: how a project is really built, tested and linted."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from memtui.core import shell
from memtui.distill.proposals.filing import Candidate
from memtui.records import LONGEST_PROPOSAL, Kind, Memory, Origin, Project, Purpose, Step
from memtui.store import Store

_SENTENCES = {
    Purpose.TEST: "Run the tests with",
    Purpose.LINT: "Lint with",
    Purpose.BUILD: "Build with",
}
_LONGEST_COMMAND = 120
# One test, one file or one machine's path is not how the project is tested.
_NARROW = re.compile(
    r"::|\s(?:-k|-t|-run|--run=|--grep|--filter)\b|\w\.[a-z]{1,4}(?:\s|$)|[\s=]['\"]?[/~]|\[redacted|[$`\n]|\./\w+/\w"
)
_NOISE = re.compile(r"(?:\s+(?:-[qvxs]+|--(?:quiet|silent|verbose|no-color)|-count=1|--tb=\w+))+$")
_FEWEST_SESSIONS = 2
_RUNS_LOOKED_AT = 20


def project_commands(store: Store, project: Project, steps: Sequence[Step]) -> Iterator[Candidate]:
    """For each purpose, the command that worked in the most sessions. It quotes one run from each of them."""
    for purpose, sentence in _SENTENCES.items():
        runs: dict[str, dict[int, Step]] = defaultdict(dict)  # by command and session
        for step in steps:
            if step.purpose is purpose and not step.failed:
                command = _NOISE.sub("", step.text)
                if len(command) <= _LONGEST_COMMAND and not _NARROW.search(command):
                    runs[command][step.session_id] = step
        command = max(runs, key=lambda command: len(runs[command]), default="")
        worked = list(runs[command].values())
        if len(worked) >= _FEWEST_SESSIONS:
            folder = _usual_folder(store, project, worked[-_RUNS_LOOKED_AT:])
            text = f"{sentence} `{command}` in `{folder}`." if folder else f"{sentence} `{command}`."
            confidence = min(0.6, 0.25 + 0.02 * len(worked))
            memory = Memory(text, Kind.FACT, project.id, Origin.OBSERVED, worked[-1].at, confidence=confidence)
            if len(text) <= LONGEST_PROPOSAL:
                yield Candidate(memory, {step.turn_id: step.text for step in worked})


def _usual_folder(store: Store, project: Project, runs: Sequence[Step]) -> str:
    """The subfolder that most of these runs changed to first, or "" if most ran at the top."""
    lines = {turn.id: turn.text for turn in store.turns.many([run.turn_id for run in runs])}
    folders: Counter[str] = Counter()
    for run in runs:
        folder = project.path
        for command in shell.commands(lines[run.turn_id].partition(run.text)[0]):
            if command.program == "cd" and len(command.words) == 2:
                folder = os.path.join(folder, command.words[1])
        below = os.path.relpath(folder, project.path) if os.path.isabs(folder) else "."
        folders["" if below == "." or re.search(r"\.\.|[$~`]|worktrees", below) else below] += 1
    return folders.most_common(1)[0][0]
