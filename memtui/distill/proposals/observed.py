"""What tool calls show: how a project is really built, tested and linted, and what the user works with."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from memtui.distill.proposals.filing import Candidate
from memtui.records import Kind, Memory, Origin, Purpose, Scope, Step
from memtui.store import Store

_SENTENCES = {
    Purpose.TEST: "Run the tests with `{}`.",
    Purpose.LINT: "Lint with `{}`.",
    Purpose.BUILD: "Build with `{}`.",
}
_QUOTED_SESSIONS = 5
_LONGEST_COMMAND = 120
# One test, one file or one machine's path is not how the project is tested.
_NARROW = re.compile(
    r"::|\s(?:-k|-t|-run|--run=|--grep|--filter)\b|\w\.[a-z]{1,4}(?:\s|$)|[\s=]['\"]?[/~]|\[redacted|[$`\n]|\./\w+/\w"
)
_NOISE = re.compile(r"(?:\s+(?:-[qvxs]+|--(?:quiet|silent|verbose|no-color)|-count=1|--tb=\w+))+$")
_LANGUAGES = {
    ".py": "Python", ".ts": "TypeScript", ".tsx": "TypeScript", ".js": "JavaScript", ".jsx": "JavaScript", ".go": "Go",
    ".rs": "Rust", ".java": "Java", ".kt": "Kotlin", ".swift": "Swift", ".cs": "C#", ".rb": "Ruby", ".php": "PHP",
    ".c": "C", ".cpp": "C++", ".ex": "Elixir", ".scala": "Scala", ".dart": "Dart", ".zig": "Zig",
}  # fmt: skip
_PACKAGE_MANAGERS = "pnpm npm yarn bun uv poetry pip composer".split()
_TEST_RUNNERS = "pytest jest vitest rspec phpunit mocha playwright".split()
_TOOLS = {
    **{tool: f"Often manages packages with {tool}." for tool in _PACKAGE_MANAGERS},
    **{tool: f"Often tests with {tool}." for tool in _TEST_RUNNERS},
}
_STACK_SESSIONS = 4
_STACK_SHARE = 0.2
_RECENT = 5_000


def project_commands(project_id: int, steps: Sequence[Step]) -> Iterator[Candidate]:
    """For each purpose, the command that worked in the most sessions: two at least, or three times in one."""
    for purpose, sentence in _SENTENCES.items():
        runs: dict[str, list[Step]] = defaultdict(list)
        for step in steps:
            if step.purpose is purpose and not step.failed:
                command = _NOISE.sub("", step.text)
                if len(command) <= _LONGEST_COMMAND and not _NARROW.search(command):
                    runs[command].append(step)
        if runs:
            command, worked = max(runs.items(), key=lambda item: (len({s.session_id for s in item[1]}), len(item[1])))
            latest = list({step.session_id: step for step in worked}.values())[-_QUOTED_SESSIONS:]
            if len(latest) >= 2 or len(worked) >= 3:
                text, at = sentence.format(command), worked[-1].at
                memory = Memory(text, Kind.FACT, project_id, Origin.OBSERVED, at, confidence=0.3)
                yield Candidate(memory, {step.turn_id: step.text for step in latest})


def stack(store: Store) -> Iterator[Candidate]:
    """The languages and tools of a fair share of all recent sessions, proposed for the persona."""
    seen: dict[str, dict[int, tuple[int, str]]] = defaultdict(dict)  # sentence ▶ session ▶ turn and quote
    for turn_id, session_id, path in store.habits.latest_edits(_RECENT):
        if language := _LANGUAGES.get(os.path.splitext(path)[1]):
            seen[f"Often works in {language}."].setdefault(session_id, (turn_id, path))
    for step in store.habits.steps(None, _RECENT)[::-1]:
        if not step.failed:
            for tool in _TOOLS.keys() & {step.text.partition(" ")[0], step.signature.partition(" ")[0]}:
                seen[_TOOLS[tool]].setdefault(step.session_id, (step.turn_id, step.text))
    everyone = len({session for sessions in seen.values() for session in sessions})
    for sentence, sessions in seen.items():
        if len(sessions) >= max(_STACK_SESSIONS, _STACK_SHARE * everyone):
            quotes = dict(list(sessions.values())[:_STACK_SESSIONS])
            turns = [turn for turn in store.turns.many(list(quotes)) if quotes[turn.id] in turn.text]
            if turns:
                at, project_id = turns[0].at, store.sessions.get(turns[0].session_id).project_id
                memory = Memory(sentence, Kind.FACT, project_id, Origin.OBSERVED, at, scope=Scope.GLOBAL, confidence=0)
                yield Candidate(memory, {turn.id: quotes[turn.id] for turn in turns})
