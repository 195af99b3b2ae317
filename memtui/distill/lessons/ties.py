"""The trigger of a lesson: the files and the error that it is about."""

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
    just_before = [turn for turn in nearby if turn.id < message.id][-_STUDIED_WITHIN:]
    return (
        _named_in(passage, touched)
        or _FILE_NAME.findall(passage)
        or _named_in(message.text, fixed)
        or fixed
        or _named_in(message.text, touched)
        or [path for turn in reversed(just_before) for path in turn.files][:1]
    )


def _named_in(text: str, paths: Sequence[str]) -> list[str]:
    """A name with a folder, such as `web/package.json`, is not any other `package.json`."""
    names = {word.rstrip(".").removeprefix("./") for word in re.findall(r"[\w./-]+", text)}
    return [path for path in paths if any(f"/{path}".endswith(f"/{name.lstrip('/')}") for name in names)]


def _relative(path: str, folders: Sequence[str]) -> str:
    """Empty for a file outside the project, and for a name that a trigger would read as a pattern."""
    if "*" in path or "|" in path:
        return ""
    inside = next((folder for folder in folders if folder and path.startswith(f"{folder}/")), None)
    if inside is None:
        return "" if os.path.isabs(path) else path
    return path.removeprefix(f"{inside}/")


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
