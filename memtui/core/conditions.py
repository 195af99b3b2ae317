"""A trigger's text, read and matched. It is data: words with `*` and `|`, never a regular expression or code.

run git push --force|-f unless --force-with-lease; edit src/generated/; edit *.ts adding console.log
"""

import os

from memtui.core.calls import Call
from memtui.core.shell import Command, launched

VERBS = ("run", "edit", "read", "prompt", "error")
KEYWORDS = ("adding", "unless")
NAME = "NAME"  # stands for one more word that is not an option: `npm install NAME` is not a bare `npm install`

# What these are given is only mentioned, so "any program" leaves them out.
_ONLY_MENTION = (
    "cat less more head tail bat ls tree find fd grep rg ag echo printf which type man wc stat file diff cd git gh "
    "sed awk jq mkdir touch test [ vim nano code"
)
_HARMLESS = ("--help", "--version", "--dry-run")


class Condition:
    def __init__(self, verb: str) -> None:
        self.verb = verb
        self.words: list[str] = []
        self.adding: list[str] = []
        self.exceptions: list[list[str]] = []

    def __str__(self) -> str:
        parts = [(self.verb, self.words), ("adding", self.adding), *(("unless", words) for words in self.exceptions)]
        return " ".join(" ".join([keyword, *map(quoted, words)]) for keyword, words in parts if words)

    def holds(self, call: Call) -> bool:
        if self.verb == "run":
            return any(self._runs(call.commands, number) for number in range(len(call.commands)))
        if self.verb == "prompt":
            return _says(call.prompt, self.words) and not any(_says(call.prompt, each) for each in self.exceptions)
        if self.verb == "error":
            return any(self._shows_in(text) for text in (call.output, call.prompt))
        touched = call.edits if self.verb == "edit" else dict.fromkeys(call.reads, "")
        return any(
            _is_under(path, self.words)
            and all(_mentions(added, word) for word in self.adding)
            and not any(_is_under(path, words) for words in self.exceptions)
            for path, added in touched.items()
        )

    def _shows_in(self, text: str) -> bool:
        text = " ".join(text.lower().split())
        if not all(_contains(text, word) for word in self.words):
            return False
        return not any(all(_contains(text, word) for word in words) for words in self.exceptions)

    def _runs(self, commands: list[Command], number: int) -> bool:
        words = commands[number].words
        if any(word in _HARMLESS and word not in self.words for word in words):
            return False
        views = _views(words)
        if self.words[0] == "sudo" and "sudo" in commands[number].text.split()[: -len(words)]:  # not in `words`
            views.append(["sudo", *words])
        if not any(_is_command(self.words, view) for view in views):
            return False
        so_far = [[*command.words, *command.text.split()] for command in commands[: number + 1]]
        return not any(all(_is_among(w, given) for w in each) for each in self.exceptions for given in so_far)


def parse(trigger: str) -> list[Condition]:
    """Raises ValueError, with the cause."""
    conditions: list[Condition] = []
    filling: list[str] | None = None
    for word, literal in [*_words(trigger), (";", False)]:
        keyword = "" if literal else word
        if keyword in (";", *KEYWORDS) and filling == []:
            raise ValueError(f"a word is missing {'at the end' if keyword == ';' else f'before “{keyword}”'}")
        if keyword == ";":
            filling = None
        elif filling is None:
            if word.lower() not in VERBS:
                raise ValueError(f"it cannot start with “{word}”")
            conditions.append(Condition(word.lower()))
            filling = conditions[-1].words
        elif keyword == "adding":
            if conditions[-1].verb != "edit":
                raise ValueError("“adding” goes only with “edit”")
            filling = conditions[-1].adding
        elif keyword == "unless":
            conditions[-1].exceptions.append(filling := [])
        else:
            filling.append(word)
    return conditions


def met(trigger: str, call: Call) -> Condition | None:
    """The first of the trigger's conditions that matches the call. A trigger that cannot be parsed never matches."""
    try:
        return next((condition for condition in parse(trigger) if condition.holds(call)), None)
    except ValueError:
        return None


def quoted(word: str) -> str:
    plain = word not in KEYWORDS and not any(letter.isspace() or letter in ';"' for letter in word)
    return word if plain else '"' + word.replace('"', '""') + '"'


def _words(trigger: str) -> list[tuple[str, bool]]:
    """The trigger's words, each with whether it was quoted. `""` in quotes is a quote, and a newline is a `;`."""
    pieces = trigger.split('"')
    if len(pieces) % 2 == 0:
        raise ValueError("a quote is not closed")
    found: list[tuple[str, bool]] = []
    for number, piece in enumerate(pieces):
        if number % 2 == 0:
            found += [(word, False) for word in piece.replace("\n", ";").replace(";", " ; ").split()]
        elif number > 1 and not pieces[number - 1]:
            found[-1] = (f'{found[-1][0]}"{piece}', True)
        else:
            found.append((piece, True))
    return [each for each in found if each[0]]


def _fits(pattern: str, text: str) -> bool:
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


def _views(words: list[str]) -> list[list[str]]:
    """The command, then what it runs in turn: `uv run python -m pytest` is also `python ...` and `pytest`."""
    views: list[list[str]] = []
    while words and len(views) < 4:
        name = os.path.basename(words[0])
        family = name.rstrip("0123456789.")
        program = family if family in ("python", "pip") else name
        views += [[each, *words[1:]] for each in dict.fromkeys([name, program])]
        if program in ("docker-compose", "podman-compose"):
            views.append([*program.split("-"), *words[1:]])
        if program in ("npm", "pnpm", "yarn", "bun") and words[1:2] == ["run"]:
            views.append([program, *words[2:]])
        words = launched(words)
    return views


def _is_command(wanted: list[str], words: list[str]) -> bool:
    program, *rest = wanted
    if NAME in rest:
        named = [word for word in words[1:] if not word.startswith("-")]
        if len(named) < sum(not word.startswith("-") for word in rest):
            return False
        rest = [word for word in rest if word != NAME]
    if program == "*":
        return words[0] not in _ONLY_MENTION.split() and all(_is_among(word, words) for word in rest)
    if not _fits("|".join(map(os.path.basename, program.split("|"))), words[0]):
        return False
    if rest and rest[0].partition("|")[0].replace("-", "").isalpha() and not rest[0].startswith("-"):
        # A subcommand: only options and their values may stand before it, so `git stash push` is no `git push`.
        for before, word in zip(words, words[1:], strict=False):  # noqa: RUF007
            if _fits(rest[0], word):
                break
            if not word.startswith(("-", "+")) and not before.startswith("-"):
                return False
    return all(_is_among(word, words[1:]) for word in rest)


def _is_among(pattern: str, words: list[str]) -> bool:
    letters = "".join(word[1:] for word in words if word[:1] == "-" and word[1:].isalpha() and len(word) <= 5)
    for choice in pattern.split("|"):
        if choice[:1] == "-" and choice[1:].isalpha() and len(choice) <= 5 and set(choice[1:]) <= set(letters):
            return True
    forms = (form for word in words for form in (word, word.removeprefix("./").rstrip("/"), *word.split("=", 1)))
    return any(_fits(pattern, form) or (" " in pattern and _fits(pattern.lower(), form.lower())) for form in forms)


def _is_under(path: str, patterns: list[str]) -> bool:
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
            reached = {at + 1 for at in reached if at < len(parts) and _fits(step, parts[at])}
    return bool(reached)


def _contains(text: str, pattern: str) -> bool:
    """Whether lower-case `text` has any of the pattern's choices, anywhere and however it is spaced."""
    choices = (" ".join(choice.lower().split()) for choice in pattern.split("|"))
    return any(_fits(f"*{choice}*", text) for choice in choices if choice.strip("* "))


def _says(prompt: str, words: list[str]) -> bool:
    return bool(prompt) and all(_mentions(prompt.lower(), word.lower()) for word in words)


def _mentions(text: str, pattern: str) -> bool:
    """As whole words, so that `print(` is not in `pprint(`; a `*` at either end lifts that."""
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
