"""Matching a trigger's words, with their `*` and `|`, against arguments, paths and text."""

import os


def fits(pattern: str, text: str) -> bool:
    """Match `*` and `|` by hand: `fnmatch` would compile a regular expression for every word on every call."""
    for choice in pattern.split("|"):
        first, *parts = choice.split("*")
        if not parts:
            if text == first:
                return True
        elif text.startswith(first):
            at = len(first)
            for part in parts[:-1]:
                found = text.find(part, at)
                at = found + len(part) if found >= 0 else len(text) + 1
            if at + len(parts[-1]) <= len(text) and text.endswith(parts[-1]):
                return True
    return False


def is_among(pattern: str, words: list[str]) -> bool:
    """Whether one of a command's words fits. Short options may be grouped in any way: `-rf` is also `-f -r`."""
    letters = "".join(word[1:] for word in words if word[:1] == "-" and word[1:].isalpha() and len(word) <= 5)
    for choice in pattern.split("|"):
        if choice[:1] == "-" and choice[1:].isalpha() and len(choice) <= 5 and set(choice[1:]) <= set(letters):
            return True
    forms = (form for word in words for form in (word, word.removeprefix("./").rstrip("/"), *word.split("=", 1)))
    return any(fits(pattern, form) or (" " in pattern and fits(pattern.lower(), form.lower())) for form in forms)


def is_under(path: str, patterns: list[str]) -> bool:
    """As in .gitignore: a pattern names a file or a folder at any depth, or with a leading slash from the top."""
    parts = path.lower().strip("/").split("/")
    for pattern in "|".join(patterns).lower().split("|"):
        pattern = os.path.expanduser(pattern.replace("\0", "")).lower()
        steps = pattern.removeprefix("./").strip("/").split("/")
        starts = [0] if pattern.startswith("/") else range(len(parts))
        if any(_leads(steps, parts[start:]) for start in starts):
            return True
    return False


def _leads(steps: list[str], parts: list[str]) -> bool:
    reached = {0}
    for step in steps:
        if step == "**":
            reached = set(range(min(reached, default=len(parts) + 1), len(parts) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(parts) and fits(step, parts[at])}
    return bool(reached)


def contains(text: str, pattern: str) -> bool:
    """Whether lower-case `text` has any of the pattern's choices, anywhere and however it is spaced."""
    choices = (" ".join(choice.lower().split()) for choice in pattern.split("|"))
    return any(fits(f"*{choice}*", text) for choice in choices if choice.strip("* "))


def mentions(text: str, pattern: str) -> bool:
    """Match whole words, so that `print(` is not found in `pprint(`. A `*` at either end matches part of a word."""
    for choice in pattern.split("|"):
        core = choice.strip("*")
        at = text.find(core) if core else -1
        while at >= 0:
            sides = (
                (choice[0], text[at - 1 : at] if at else ""),
                (choice[-1], text[at + len(core) : at + len(core) + 1]),
            )
            if not any(_is_in_word(edge) and _is_in_word(beside) for edge, beside in sides):
                return True
            at = text.find(core, at + 1)
    return False


def _is_in_word(letter: str) -> bool:
    return letter == "_" or (letter.isalnum() and letter < "\u0e00")  # later scripts are written without spaces
