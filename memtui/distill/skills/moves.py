"""What an agent did for one request, reduced to moves that can be compared from one run to the next."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from memtui.core import shell
from memtui.core.shell import Command
from memtui.distill.language import commands
from memtui.records import Action, Purpose, Role, Session, Turn

ANY_EDIT, ANY_READ = "edit", "read"  # the signatures of a move that stands for any file
UNKNOWN_FOLDER = "/<folder>"

_ASSENT = re.compile(
    r"(?:\W*\b(?:yes|yeah|yep|y|ok|okay|sure|please|approved?|proceed|continue|confirm(?:ed)?|lgtm|looks good|go|ahead"
    r"|on|do|it|that|this|let'?s|option|and|[a-d]|\d)\b)+\W*",
    re.IGNORECASE,
)
_LONGEST_ASSENT = 40
_FOLLOW_UPS = 3
_DELEGATING_TOOLS = ("task", "agent", "spawn_agent", "delegate_task")
_SKILL_NAME = re.compile(r"[\w:-]{1,64}")
_KEEPS_ITS_FOLDER = "claude-code"  # the others start each call in the session's folder
_CONTROL_FLOW = re.compile(r"(?:do|then|else|elif|if|while|until|!|\{)\s")
_REDIRECT = re.compile(r"\s*\d?(?:>>?|<(?!<))\s*(&\d|[^\s;&|()<]+)")
_RANGE = re.compile(r"(?:origin/)?(?:main|master|develop)$|.+?\.\.")
_RELEASE_TAG = re.compile(r"v?\d+\.\d+|\$\(git describe")
_QUERIES = re.compile(r"git (?:describe|tag|fetch|shortlog|merge-base)|(?!git |go ).+ .+")
_ANYWHERE = re.compile(r"gh .*|git (?!add|rm|mv|restore|apply).*")  # these work alike in every folder
_UNUSUAL_CHORE = re.compile(r"git (?:rebase|merge|worktree \w+|branch -d)")


class Verb(Enum):
    RUN = auto()
    QUERY = auto()  # a command that only fetches something, such as a pull request's comments
    EDIT = auto()
    READ = auto()
    CALL = auto()  # of an MCP tool
    DELEGATE = auto()
    SKILL = auto()  # the use of another Skill


@dataclass(frozen=True, slots=True)
class Move:
    verb: Verb
    signature: str  # the same in every run
    text: str  # the command, the file's path from the project's root, the tool's name, or a sub-agent's task
    turn_id: int
    approvals: int  # how often the user had said "go on" by then
    purpose: Purpose = Purpose.CHORE
    folder: str = ""  # where a command ran, from the project's root
    failed: bool = False

    @property
    def is_telling(self) -> bool:
        """Whether it sets a routine apart. Any task involves some editing, testing and committing."""
        if self.verb is Verb.RUN:
            return self.purpose is Purpose.WORK or bool(_UNUSUAL_CHORE.fullmatch(self.signature))
        return self.verb is Verb.QUERY or (self.verb is Verb.EDIT and self.signature != ANY_EDIT)


@dataclass(frozen=True, eq=False)
class Run:
    """A request and all that was done for it, up to the next request."""

    request: Turn | None  # None if the turns start without one
    session_id: int
    at: float
    moves: tuple[Move, ...]  # that worked
    failures: tuple[Move, ...]

    @property
    def asked(self) -> str:
        return self.request.text if self.request else ""

    def names(self, path: str) -> bool:
        """Whether the request speaks of this file, with or without its suffix."""
        name = os.path.basename(path).partition(".")[0].lower()
        return name in re.findall(r"\w+", self.asked[:300].lower())


def runs_in(session: Session, turns: Iterable[Turn], project_path: str) -> Iterator[Run]:
    """A new run starts at each message of the user's, except one that only says "yes, go on"."""
    stretches: list[list[Turn]] = []
    for turn in turns:
        if not stretches or (turn.role.is_typed and not _is_assent(turn.text)):
            stretches.append([])
        stretches[-1].append(turn)
    reader = MoveReader(session, project_path)
    runs = [reader.run(stretch) for stretch in stretches]
    for place, run in enumerate(runs):
        if run.moves:
            yield _with_named_edits(run, runs[place + 1 : place + 1 + _FOLLOW_UPS])


class MoveReader:
    """Reads one session's turns in order, following its shell from folder to folder."""

    def __init__(self, session: Session, project_path: str) -> None:
        self._session = session
        self._start = session.cwd or project_path
        is_inside = self._start.startswith(f"{project_path}/") and "worktree" not in self._start[len(project_path) :]
        self._root = project_path if is_inside else self._start
        self._folder = self._start

    def run(self, turns: Sequence[Turn]) -> Run:
        moves: list[Move] = []
        approvals = 0
        for turn in turns:
            if turn.role.is_human and moves and (turn.role is Role.ANSWER or _is_assent(turn.text)):
                approvals += 1
            elif turn.role is Role.TOOL and turn.failed is not None:
                moves += self._moves(turn, approvals)
        request = turns[0] if turns and turns[0].role.is_human else None
        worked = tuple(move for move in moves if not move.failed)
        failures = tuple(move for move in moves if move.failed)
        ended_at = max((turn.at for turn in turns if turn.role is Role.TOOL), default=0)
        return Run(request, self._session.id, ended_at, worked, failures)

    def _moves(self, turn: Turn, approvals: int) -> Iterator[Move]:
        if turn.action is Action.SHELL:
            yield from self._commands(turn, approvals)
        elif turn.failed:
            return
        elif turn.action in (Action.EDIT, Action.READ):
            verb, any_file = (Verb.EDIT, ANY_EDIT) if turn.action is Action.EDIT else (Verb.READ, ANY_READ)
            paths = [self._from_root(os.path.join(self._start, file)) for file in turn.files]
            inside = [path for path in paths if path and not os.path.isabs(path)]
            if inside:
                yield Move(verb, any_file, "", turn.id, approvals)
            for path in inside:
                yield Move(verb, f"{any_file} {path}", path, turn.id, approvals)
        elif turn.tool.startswith("mcp__"):
            name = turn.tool.rpartition("__")[2]
            yield Move(Verb.CALL, f"call {name}", name, turn.id, approvals)
        elif turn.tool.lower() in _DELEGATING_TOOLS:
            yield Move(Verb.DELEGATE, "delegate", turn.text, turn.id, approvals)
        elif turn.tool.lower() == "skill" and _SKILL_NAME.fullmatch(turn.text):
            yield Move(Verb.SKILL, f"skill {turn.text}", turn.text, turn.id, approvals)

    def _commands(self, turn: Turn, approvals: int) -> Iterator[Move]:
        chain = shell.commands(turn.text)
        failed = commands.has_failed(turn, chain)
        folder = self._folder
        for pipeline in _pipelines(chain):
            if pipeline[0].program in ("cd", "pushd") and len(pipeline[0].words) > 1:
                folder = _destination(pipeline[0], folder, turn.text)
            elif step := _step(pipeline, turn.text):
                signature, text, purpose = step
                where = self._from_root(folder)
                if _ANYWHERE.fullmatch(signature) and not _is_outside(where):
                    where = ""
                verb = Verb.QUERY if purpose is Purpose.LOOK else Verb.RUN
                text = text.replace(f"{self._root}/", "") if not where else text.replace(f"{folder}/", "")
                yield Move(verb, signature, text, turn.id, approvals, purpose, where, failed)
        if self._session.agent == _KEEPS_ITS_FOLDER and not failed and not re.search(r"\(\s*cd ", turn.text):
            self._folder = self._start if _is_outside(self._from_root(folder)) else folder

    def _from_root(self, path: str) -> str:
        """A path outside the project stays absolute."""
        path = os.path.normpath(path)
        return "" if path == self._root else path.removeprefix(f"{self._root}/")


def _with_named_edits(run: Run, follow_ups: Sequence[Run]) -> Run:
    """A request for "the changelog" is often discussed for a few messages before `CHANGELOG.md` is edited."""
    if any(move.verb is Verb.EDIT for move in run.moves):
        return run
    edits = (move for later in follow_ups for move in later.moves if move.verb is Verb.EDIT)
    named = [replace(move, approvals=run.moves[-1].approvals) for move in edits if run.names(move.text)]
    return replace(run, moves=(*run.moves, *named[:1]))


def _is_outside(folder: str) -> bool:
    return folder.startswith(("/", "~"))


def _is_assent(text: str) -> bool:
    return len(text) <= _LONGEST_ASSENT and bool(_ASSENT.fullmatch(text))


def _destination(cd: Command, folder: str, line: str) -> str:
    target = cd.words[1]
    if target == "-" or "$" in target or f"{cd.text}<" in line:  # a variable, or a placeholder such as <user>
        return UNKNOWN_FOLDER
    return os.path.normpath(target if target.startswith("~") else os.path.join(folder, target))


def _pipelines(chain: Sequence[Command]) -> Iterator[list[Command]]:
    pipeline: list[Command] = []
    for command in chain:
        pipeline.append(command)
        if command.joint not in ("|", "|&"):
            yield pipeline
            pipeline = []


def _step(pipeline: list[Command], line: str) -> tuple[str, str, Purpose] | None:
    """The signature, text and purpose of a pipeline, less any `| tail`. None if it only browses."""
    if _CONTROL_FLOW.match(pipeline[0].text):
        return None
    signatures = [commands.signature(command) for command in pipeline]
    purposes = [commands.purpose(*pair) for pair in zip(pipeline, signatures, strict=True)]
    active = [place for place, purpose in enumerate(purposes) if purpose is not Purpose.LOOK]
    if not active:
        query = _query(pipeline[0], signatures[0])
        return (query, pipeline[0].text, Purpose.LOOK) if query else None
    text = " | ".join(command.text + _redirects(command, line) for command in pipeline[: active[-1] + 1])
    return signatures[active[0]], text, purposes[active[0]]


def _query(command: Command, signature: str) -> str:
    """The signature of a command that fetches something particular, or "" for one like `grep` or `git status`."""
    arguments = [word for word in command.words[2:] if not word.startswith("-")]
    if signature in ("git log", "git diff"):
        since = next(filter(_RANGE.match, arguments), "")
        if not since:
            return ""
        if signature == "git diff" and not {"--stat", "--name-only", "--name-status"}.isdisjoint(command.words):
            signature = "git diff --stat"
        return f"{signature} since {'release' if _RELEASE_TAG.match(since) else 'branching'}"
    if signature.startswith("gh api") and arguments:
        names = re.findall(r"(?<![\w-])[a-z_]+(?![\w-])", arguments[0].partition("?")[0])
        return " ".join(["gh api", *names[-1:]])
    is_browsing = commands.is_browsing(signature) or not {"--help", "--version"}.isdisjoint(command.words)
    return signature if _QUERIES.fullmatch(signature) and not is_browsing else ""


def _redirects(command: Command, line: str) -> str:
    """The files that the command reads or writes through `<` and `>`, as written."""
    kept, start = "", line.find(command.text)
    end = start + len(command.text)
    while start >= 0 and (redirect := _REDIRECT.match(line, end)):
        if not redirect[1].startswith(("&", "/dev/")):
            kept += redirect[0]
        end = redirect.end()
    return kept
