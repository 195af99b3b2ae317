"""One command from several runs of it. What differs between the runs becomes a `<parameter>`."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

_WORD = re.compile(r"""(?:\$\((?:[^()]|\([^()]*\))*+\)|"(?:[^"\\]|\\.)*+"|'[^']*'|\\.|\S)++""")
_VERSION = re.compile(r"v?\d+\.\d+[\w.+-]*")
_PLACEHOLDER = re.compile(r"<[a-z][\w-]*>")
# Values that are new each time, even if every run so far shared them.
_ALWAYS_VALUES = (
    (re.compile(r"(?<![\w.])(v?)\d+\.\d+\.\d+(?=\.\.)"), r"\1<previous-version>"),
    (re.compile(r"(?<= )(v?)\d+\.\d+\.\d+(?:-[\w.]+)?(?= |$)"), r"\1<version>"),
    (re.compile(r"^((?:gh|glab) (?:\w+ \w+ |api .*?/))\d+\b"), r"\1<number>"),
    (re.compile(r"^(git .*?) (?=[a-f]*\d)[0-9a-f]{7,40}\b"), r"\1 <commit>"),
)
_FLAG_NAMES = {"-m": "message", "-b": "branch", "-t": "tag", "-f": "file", "-n": "name", "-o": "output"}
_PROSE_FLAGS = ("-m", "--message", "--title", "--body", "--notes")
_FORMAT_FLAGS = ("--jq", "-q", "--json", "--format", "--pretty", "--template")  # any run's value will do
_BRANCH_COMMANDS = re.compile(r"git (?:branch|checkout|switch|push|pull|rebase|merge)\b")


class Parameters:
    """Gives the same value the same name in every step of a Skill."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def template(self, texts: Sequence[str], *, keeps_flags: bool = False) -> str:
        """The most typical of these commands, with the words that most of them share. The latest is first."""
        commands = [_words(text) for text in texts]
        usual = Counter(word for words in commands for word in set(words))
        typical = max(commands, key=lambda words: sum(2 * usual[word] - len(commands) for word in set(words)))
        kept: list[str] = []
        dropped_flag = False
        for place, alternatives in enumerate(_aligned(typical, commands)):
            word, before = typical[place], typical[place - 1] if place else ""
            is_flag = word.startswith("-") and "=" not in word
            is_shared = not place or 2 * alternatives.count(word) > len(commands)
            is_spare_flag = keeps_flags and word.startswith("-") and not _takes_value(typical, place)
            if dropped_flag and not is_flag and not is_shared:
                continue  # that flag's value
            dropped_flag = False
            if "<<" in word or (before in _PROSE_FLAGS and word[0] in "\"'"):
                kept.append(self._parameter(word, before, [], texts[0]))
            elif is_shared or is_spare_flag or _PLACEHOLDER.search(word) or _is_format(word, before):
                kept.append(word)
            elif is_flag or 2 * len(alternatives) <= len(commands):
                dropped_flag = is_flag
            else:
                parameter = self._parameter(word, before, alternatives, texts[0])
                if parameter not in kept[-1:]:
                    kept.append(parameter)
        return " ".join(kept)

    def _parameter(self, word: str, before: str, alternatives: Sequence[str], command: str) -> str:
        """`api:a1f` and `api:b2e` give `api:<tag>`."""
        quote = word[0] if word[0] in "\"'" else ""
        starts = [] if quote else [word[: cut.end()] for cut in re.finditer("[=:/]", word)]
        prefix = next((start for start in starts[::-1] if all(each.startswith(start) for each in alternatives)), "")
        values = [each.removeprefix(prefix) for each in (word, *alternatives)]
        name = next((self._names[value] for value in values if value in self._names), "")
        if not name:
            name = _name(values[0], prefix if prefix.endswith("=") else before, command)
            if name == "value" and prefix.endswith("/"):
                name = "name"
            taken = {each for each in self._names.values() if re.fullmatch(rf"{name}\d*", each)}
            if taken and name != "path":
                name = f"{name}{len(taken) + 1}"
        if "<<" not in word:  # the text of a here-document is not kept, so all of them look the same
            self._names |= dict.fromkeys(values, name)
        return f"{prefix}{quote}<{name}>{quote}"


def _words(command: str) -> list[str]:
    command = re.sub(r"\s*\\\n\s*", " ", command)
    for pattern, replacement in _ALWAYS_VALUES:
        command = pattern.sub(replacement, command)
    return _WORD.findall(command)


def _aligned(typical: list[str], commands: Sequence[list[str]]) -> list[list[str]]:
    """For each word of the typical command, the words that the commands have in its place."""
    found: list[list[str]] = [[] for _ in typical]
    for words in commands:
        for change, start, end, first, last in SequenceMatcher(None, typical, words, autojunk=False).get_opcodes():
            if change in ("equal", "replace"):
                for place, word in zip(range(start, end), words[first:last], strict=False):
                    found[place].append(word)
    return found


def _takes_value(words: list[str], place: int) -> bool:
    following = words[place + 1 : place + 2]
    return bool(following) and not following[0].startswith("-")


def _is_format(word: str, before: str) -> bool:
    return before in _FORMAT_FLAGS or ("=" in word and word.partition("=")[0] in _FORMAT_FLAGS)


def _name(value: str, flag: str, command: str) -> str:
    if _VERSION.fullmatch(value):
        return "version"
    if named := re.fullmatch(r"--([a-z][\w-]*)=?|(\w+)=", flag):
        return (named[1] or named[2]).lower()
    if _BRANCH_COMMANDS.match(command):
        return "branch"
    if flag in _FLAG_NAMES:
        return _FLAG_NAMES[flag]
    if value.isdigit():
        return "number"
    return "path" if re.search(r"/|\.\w+$", value) else "value"
