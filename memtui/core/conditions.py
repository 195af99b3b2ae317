"""Parsing and matching a trigger. It is data: words with `*` and `|`, never a regular expression or code.

run git push --force|-f unless --force-with-lease; block edit src/generated/; note edit *.ts adding console.log
"""

import os

from memtui.core.calls import Call
from memtui.core.patterns import contains, fits, is_among, is_under, mentions
from memtui.core.shell import Command

NOTE, HOLD, BLOCK = STRENGTHS = ("note", "hold", "block")  # the weakest first
VERBS = ("run", "edit", "read", "prompt", "error")
KEYWORDS = ("adding", "unless", "unless-ran")
NAME = "NAME"  # stands for one more word that is not an option: `npm install NAME` is not a bare `npm install`

# These programs read or move their arguments and never run them, so "any program" leaves them out.
_ONLY_MENTION = (
    "cat less more head tail bat ls tree find fd grep rg ag echo printf which type man wc stat file diff cd git gh "
    "sed awk jq mkdir touch test [ vim nano code cp mv chmod"
).split()
_FORMATTERS = "gofmt gofumpt goimports golangci-lint prettier eslint biome black ruff isort mypy rustfmt".split()
_HARMLESS = ("--help", "--version", "--dry-run")


class Condition:
    def __init__(self, verb: str, stated_strength: str = "") -> None:
        self.verb = verb
        self.stated_strength = stated_strength  # "" if the trigger names none
        self.words: list[str] = []
        self.adding: list[str] = []
        self.exceptions: list[list[str]] = []
        self.prerequisites: list[list[str]] = []  # commands, any of which satisfies the rule by having been run

    def __str__(self) -> str:
        parts = [(self.verb, self.words), ("adding", self.adding)]
        parts += [("unless", words) for words in self.exceptions]
        parts += [("unless-ran", words) for words in self.prerequisites]
        text = " ".join(" ".join([keyword, *map(quoted, words)]) for keyword, words in parts if words)
        return f"{self.stated_strength} {text}".lstrip()

    @property
    def strength(self) -> str:
        if self.verb in ("prompt", "error"):  # there is no call to stop
            return NOTE
        return self.stated_strength or HOLD

    def matches(self, call: Call) -> bool:
        if self.verb == "run":
            return self.matched_command(call) is not None
        if self.verb == "prompt":
            return _says(call.prompt, self.words) and not any(_says(call.prompt, each) for each in self.exceptions)
        if self.verb == "error":
            return any(self._shows_in(text) for text in (call.output, call.prompt) if text)
        return any(
            is_under(path, self.words)
            and not any(is_under(path, words) for words in self.exceptions)
            and all(mentions(call.added_to(path), word) for word in self.adding)
            for path in (call.edits if self.verb == "edit" else call.reads)
        )

    def matched_command(self, call: Call) -> Command | None:
        """The first command that matches a `run` condition, unless it or an earlier one is an exception."""
        for command in call.commands:
            if _has_any(command, self.exceptions) or _runs_any(command, self.prerequisites):
                return None
            if self._is_about(command):
                return command
        return None

    def is_satisfied_by(self, call: Call) -> bool:
        """Whether the call runs what the rule asks for first."""
        return any(_runs_any(command, self.prerequisites) for command in call.commands)

    def _is_about(self, command: Command) -> bool:
        if any(word in _HARMLESS and word not in self.words for word in command.words):
            return False
        views = command.views()
        if self.words[0] == "*" and any(view[0] in _ONLY_MENTION + _FORMATTERS for view in views):
            return False
        if self.words[0] == "sudo" and "sudo" in command.text.split()[: -len(command.words)]:
            views = [*views, ["sudo", *command.words]]
        return any(_is_command(self.words, view) for view in views)

    def _shows_in(self, text: str) -> bool:
        text = " ".join(text.lower().split())
        if not all(contains(text, word) for word in self.words):
            return False
        return not any(all(contains(text, word) for word in words) for words in self.exceptions)


def parse(trigger: str) -> list[Condition]:
    """Raises ValueError, with the cause."""
    conditions: list[Condition] = []
    filling: list[str] | None = None
    strength = ""
    for word, literal in [*_words(trigger), (";", False)]:
        keyword = "" if literal else word
        if keyword in (";", *KEYWORDS) and (filling == [] or strength):
            raise ValueError(f"a word is missing {'at the end' if keyword == ';' else f'before “{keyword}”'}")
        if keyword == ";":
            filling = None
        elif filling is None and word.lower() in STRENGTHS and not strength:
            strength = word.lower()
        elif filling is None:
            if word.lower() not in VERBS:
                raise ValueError(f"it cannot start with “{word}”")
            conditions.append(Condition(word.lower(), strength))
            filling, strength = conditions[-1].words, ""
        elif keyword in KEYWORDS:
            filling = _part(conditions[-1], keyword)
        else:
            filling.append(word)
    return conditions


def of_memory(trigger: str, origin: str) -> list[Condition]:
    """A stored trigger's conditions, or none if it cannot be parsed. A lesson's are notes unless they say otherwise."""
    try:
        conditions = parse(trigger)
    except ValueError:
        return []
    if origin == "learned":
        for condition in conditions:
            condition.stated_strength = condition.stated_strength or NOTE
    return conditions


def met(trigger: str, call: Call) -> Condition | None:
    """The strongest of the trigger's conditions that matches the call."""
    return strongest([condition for condition in of_memory(trigger, "") if condition.matches(call)])


def strongest(conditions: list[Condition]) -> Condition | None:
    return max(conditions, key=lambda condition: STRENGTHS.index(condition.strength), default=None)


def quoted(word: str) -> str:
    plain = word not in KEYWORDS and not any(letter.isspace() or letter in ';"' for letter in word)
    return word if plain else '"' + word.replace('"', '""') + '"'


def _part(condition: Condition, keyword: str) -> list[str]:
    """The list that takes the words after this keyword."""
    if keyword == "adding":
        if condition.verb != "edit":
            raise ValueError("“adding” goes only with “edit”")
        return condition.adding
    parts = condition.exceptions if keyword == "unless" else condition.prerequisites
    parts.append([])
    return parts[-1]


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


def _has_any(command: Command, choices: list[list[str]]) -> bool:
    """Whether the command has all the words of one of the choices, its variables and wrappers included."""
    if not choices:
        return False
    given = [*command.words, *command.text.split()]
    return any(all(is_among(word, given) for word in words) for words in choices)


def _runs_any(command: Command, choices: list[list[str]]) -> bool:
    views = command.views() if choices else []
    return any(_is_command(words, view) for words in choices for view in views)


def _is_command(wanted: list[str], words: list[str]) -> bool:
    program, *rest = wanted
    if NAME in rest:
        named = [word for word in words[1:] if not word.startswith("-")]
        if len(named) < sum(not word.startswith("-") for word in rest):
            return False
        rest = [word for word in rest if word != NAME]
    if program == "*":
        return words[0] not in _ONLY_MENTION and all(is_among(word, words) for word in rest)
    if not fits("|".join(map(os.path.basename, program.split("|"))), words[0]):
        return False
    if rest and rest[0].partition("|")[0].replace("-", "").isalpha() and not rest[0].startswith("-"):
        # A subcommand: only options and their values may stand before it, so `git stash push` is no `git push`.
        for before, word in zip(words, words[1:], strict=False):  # noqa: RUF007
            if fits(rest[0], word):
                break
            if not word.startswith(("-", "+")) and not before.startswith("-"):
                return False
    return all(is_among(word, words[1:]) for word in rest)


def _says(prompt: str, words: list[str]) -> bool:
    return bool(prompt) and all(mentions(prompt.lower(), word.lower()) for word in words)
