"""The trigger of a lesson: the files and the error that it is about."""

import itertools
import os
import re
from collections.abc import Iterator, Sequence

from memtui.core import conditions, terms
from memtui.distill.language.errors import error_lines, stable_part
from memtui.records import Action, Turn

_MOST_FILES = 2
_ERROR_WITHIN = 12  # turns before the message
_STUDIED_WITHIN = 3
_SHARED_WORDS = 0.4  # of an error's words, the share that the message must repeat to be about it

# A file in backticks, by a suffix that no method or field is likely to share.
_FILE_NAME = re.compile(
    r"`((?!\.\./)[\w.-]+(?:/[\w.-]+)*\.(?:py|[jt]sx?|go|rs|java|kt|rb|php|cs|cpp|sh|sql|toml|ya?ml|json))`"
)
# Files that change along with any work, and so say nothing about a lesson that does not name them.
_INCIDENTAL = re.compile(r"(?:\.mdx?|[.-]lock(?:\.\w+)?|\.sum|/package\.json)$")
_NEVER_TIED = re.compile(r"(?:^|/)(?:(?:dist|node_modules|\.venv)/|CHANGELOG\.md$)")
_WORKTREE = re.compile(r"^(?:\.\w+/worktrees|\.worktrees)/[^/]+/")
_QUOTED_ERROR = re.compile(r"(?:error|throws|fails? with)\W{1,4}[`\"“]([^`\"“”\n]{15,160})[`\"”]", re.IGNORECASE)


def trigger(passage: str, message: Turn, nearby: Sequence[Turn], folders: Sequence[str]) -> str:
    """`nearby` are the turns around the message. Files are named from the first of `folders` that holds them."""
    paths = list(dict.fromkeys(filter(None, (_relative(path, folders) for path in _files(passage, message, nearby)))))
    parts = [f"{verb} {conditions.quoted(path)}" for path in paths[:_MOST_FILES] for verb in ("edit", "read")]
    if error := next(filter(None, map(stable_part, _errors(passage, message, nearby))), ""):
        parts.append(f"error {conditions.quoted(error)}")
    return "; ".join(parts)


def edits_after(message: Turn, nearby: Sequence[Turn]) -> list[Turn]:
    """What the agent edited between this message and its next one: most likely the fix."""
    edits: list[Turn] = []
    for turn in nearby:
        if turn.id <= message.id:
            continue
        if turn.role.is_human or (edits and not turn.action):
            break
        if turn.action is Action.EDIT and not turn.failed:
            edits.append(turn)
    return edits


def _files(passage: str, message: Turn, nearby: Sequence[Turn]) -> list[str]:
    """The files that the lesson is about, by the best sign that there is."""
    closest_first = sorted(nearby, key=lambda turn: abs(turn.id - message.id))
    touched = [path for turn in closest_first for path in turn.files]
    fixed = [path for turn in edits_after(message, nearby) for path in turn.files]
    earlier = [turn for turn in closest_first if turn.id < message.id]
    same_request = list(itertools.takewhile(lambda turn: not turn.role.is_human, earlier))
    reported = [path for turn in same_request if turn.action is Action.EDIT for path in turn.files]
    studied = [path for turn in earlier[:_STUDIED_WITHIN] for path in turn.files]
    return (
        _named_in(passage, touched)
        or _named_in(message.text, fixed)
        or _telling(fixed)
        or _named_in(message.text, reported)
        or _telling(reported)
        or _FILE_NAME.findall(passage)  # as often an example as a file of the project
        or _named_in(message.text, touched)
        or _telling(studied)[:1]
    )


def _telling(paths: Sequence[str]) -> list[str]:
    return [path for path in paths if not _INCIDENTAL.search(path)]


def _named_in(text: str, paths: Sequence[str]) -> list[str]:
    """A name with a folder, such as `web/package.json`, is not any other `package.json`."""
    names = {word.rstrip(".").removeprefix("./") for word in re.findall(r"[\w./-]+", text)}
    return [path for path in paths if any(f"/{path}".endswith(f"/{name.lstrip('/')}") for name in names)]


def _relative(path: str, folders: Sequence[str]) -> str:
    """Empty for build output, a file outside the project, and a name that a trigger would read as a pattern."""
    if "*" in path or "|" in path or _NEVER_TIED.search(path):
        return ""
    inside = next((folder for folder in folders if folder and path.startswith(f"{folder}/")), None)
    relative = path.removeprefix(f"{inside}/") if inside else path
    return "" if os.path.isabs(relative) else _WORKTREE.sub("", relative)


def _errors(passage: str, message: Turn, nearby: Sequence[Turn]) -> Iterator[str]:
    """An error that the passage quotes, then those that came up just before and that the message speaks of."""
    yield from _QUOTED_ERROR.findall(passage)
    said = set(terms.words(message.text))
    earlier = [turn for turn in nearby if turn.id < message.id][-_ERROR_WITHIN:]
    for turn in reversed(earlier):
        if turn.action is Action.SHELL or turn.role.is_human:
            for line in error_lines(turn.output or turn.text):
                words = terms.words(stable_part(line))
                if words and len(said.intersection(words)) >= _SHARED_WORDS * len(words):
                    yield line
