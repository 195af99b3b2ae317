"""The paths, symbols and scripts that a text says the repository has.

A false alarm costs more than a miss. So a name is left out if the text forbids it, offers it as an example, asks for
it to be created, or says that it belongs to something else.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from memtui.codegraph.mentions import mentions
from memtui.instructions.claims import sentences


class Kind(Enum):
    PATH = auto()
    LINK = auto()  # a Markdown link or an import, whose path starts at the file's own folder
    SYMBOL = auto()
    SCRIPT = auto()


class Reference(NamedTuple):
    kind: Kind
    name: str
    runner: str = ""  # for a script: the words before it, such as "npm run"


_LONGEST_COMMAND = 500
_SHELLS = ("", "sh", "bash", "zsh", "shell", "console")
_FENCED = re.compile(r"^```+(\w*)\n(.*?)^```+$", re.DOTALL | re.MULTILINE)
_URL = re.compile(r"\b\w{2,10}://[^\s`)]*")
_LINK = re.compile(r"\]\(([\w./-]+)(?:#[^)\s]*)?\)|(?<!\S)@([\w./-]+\.md)\b")
_SPAN = re.compile(r"`([^`]+)`|([^\s`]+)")
_PATH = re.compile(r"[\w.@-]+(?:/[\w.@()\[\]-]+)*/?")
_EXTENSION = re.compile(r"\w\.[a-z][a-z0-9]{0,5}$")
_SYMBOL = re.compile(r"@?([A-Za-z_]\w*(?:(?:\.|::|#)[A-Za-z_]\w*)*)(\(.*\))?")
_LOOKS_LIKE_CODE = re.compile(r"[^\W_]_[^\W_]|[a-z\d][A-Z]")
_SCRIPT = re.compile(
    r"(?:^|&& |; )(?:\$ )?(?:[A-Z_]+=\S+ )*(make|just|poe|mise run|(?:npm|pnpm|yarn|bun) run|pnpm|yarn)"
    r" (\w(?:[\w:.-]*\w)?)(?=$|\s(?!.*(?:-C|--prefix|--filter)\b))"
)
# Without `run`, these tools also take their own commands and any installed program.
_SURELY_A_SCRIPT = re.compile(r"dev|build|lint|test|typecheck|format|start|[\w-]+:[\w:-]+")
_PLACEHOLDER = re.compile(
    r"(?i:(?<![a-z])(?:foo|bar|baz|xxx|xyz|yyyy|your|my|some|path/to)|(?:snake|camel|pascal|kebab).?case)(?![a-z])"
    r"|[a-z](?:Here|_here)\b"
)
_NOT_OURS = re.compile(
    r"\b(?:e\.g|i\.e|such as|like|examples?|creat\w+|generat\w+|named|naming|if|optional\w*|will|when present|"
    r"planned|proposed|future|"
    r"former\w*|previous\w*|was|used to|branch(?:es)?|env(?:ironment)?|mcp|tools?|upstream|external)\b",
    re.IGNORECASE,
)


@lru_cache(maxsize=2**14)  # the sidecar checks the same statements again after each change of the code
def references(text: str) -> tuple[Reference, ...]:
    """Each once. The text is Markdown, with any code in fences."""
    found: list[Reference] = []
    for language, code in _FENCED.findall(text):
        if language in _SHELLS:
            for line in code.split("\n"):
                found += _in_command(line[:_LONGEST_COMMAND].partition(" #")[0].strip())
    for sentence in sentences(_FENCED.sub("", text)):
        found += (Reference(Kind.LINK, link or imported) for link, imported in _LINK.findall(_without_code(sentence)))
        if not _NOT_OURS.search(_without_code(sentence)):
            named = list(_in_prose(_URL.sub("", _LINK.sub("] ", sentence))))
            forbidden = {each.name.rstrip("/") for each in mentions(sentence) if each.against} if named else set()
            found += (each for each in named if each.name.rstrip("/") not in forbidden)
    return tuple(each for each in dict.fromkeys(found) if not _PLACEHOLDER.search(each.name))


def _without_code(sentence: str) -> str:
    return re.sub(r"`[^`]*`", "", sentence)


def _in_prose(sentence: str) -> Iterator[Reference]:
    for quoted, word in _SPAN.findall(sentence):
        if " " in quoted.partition("(")[0]:
            yield from _in_command(quoted)
        elif quoted:
            yield from _named(re.sub(r":\d+(?:-\d+)?$", "", quoted))
        else:  # outside backticks, "TypeScript", "Node.js" and "and/or" are ordinary words
            word = word.lstrip("([\"'").rstrip(".,;:!?]\"'")
            word = word if word.endswith("()") else word.rstrip(")")
            is_path = "/" in word and (word.endswith("/") or _EXTENSION.search(word))
            if is_path or word.endswith("()") or ("_" in word.strip("_") and "/" not in word):
                yield from _named(word)


def _named(name: str) -> Iterator[Reference]:
    """A name such as `money.py` reads both ways. It is given as a path, and the repository's files decide."""
    path = name.removeprefix("./")
    if _PATH.fullmatch(path) and ("/" in name or _EXTENSION.search(path)):
        yield Reference(Kind.PATH, path)
    elif symbol := _SYMBOL.fullmatch(name):
        last = re.split(r"[.:#]", symbol[1])[-1]
        if (symbol[2] or _LOOKS_LIKE_CODE.search(last)) and not last.isupper():  # capitals may be any tool's variable
            yield Reference(Kind.SYMBOL, symbol[1])


def _in_command(command: str) -> Iterator[Reference]:
    """The script that it runs, and the file that it runs. Other arguments may be anything, such as its output."""
    for runner, script in _SCRIPT.findall(command):
        if runner not in ("pnpm", "yarn") or _SURELY_A_SCRIPT.fullmatch(script):
            yield Reference(Kind.SCRIPT, script, runner)
    program = re.match(
        r"(?:\$ )?(?:(?:\w+ run )?(?:python3?|node|bash|sh|tsx|pytest) |(?=\./))([\w./-]+)(?:\s|$)", command
    )
    if program and "/" in program[1] and _EXTENSION.search(program[1]):
        yield from _named(program[1])
