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
from memtui.core.tool_names import kind_of
from memtui.instructions.claims import sentences
from memtui.instructions.trees import drawn_paths


class Kind(Enum):
    PATH = auto()
    LINK = auto()  # a Markdown link or an import, whose path starts at the file's own folder
    PATTERN = auto()  # a path with wildcards
    DRAWN = auto()  # a path in a drawing of a folder tree
    SYMBOL = auto()
    SCRIPT = auto()


class Reference(NamedTuple):
    kind: Kind
    name: str
    runner: str = ""  # for a script: the words before it, such as "npm run"
    drawing: tuple[str, ...] = ()  # for a drawn path: all the paths of its tree


_LONGEST_COMMAND = 500
_SHELLS = ("", "sh", "bash", "zsh", "shell", "console")
_FENCED = re.compile(r"^```+(\w*)\n(.*?)^```+$", re.DOTALL | re.MULTILINE)
_QUOTED_MARKDOWN = re.compile(r"``[^`\n].{0,200}?``|` ```[^`\n]{0,200}`")  # its backticks would pair up wrongly
_URL = re.compile(r"\b\w{2,10}://[^\s`)]*")
_LINK = re.compile(r"\[[^\[\]]*\]\((mdc:)?([\w./-]+)(?:#[^)\s]*)?\)|(?<!\S)@([\w./-]+\.md)\b")
_SPAN = re.compile(r"`([^`]+)`|([^\s`]+)")
_PATH = re.compile(r"[\w.@-]+(?:/[\w.@()\[\]-]+)*/?")
_PATTERN = re.compile(r"[\w.-]+(?:/[\w.*-]+)+/?")
_WINDOWS_PATH = re.compile(r"[\w.-]+(?:\\[\w.-]{2,})+(?:\\|\.\w+)")
_VALUE = re.compile(r" *(?:=|->|→) .*|:\d+(?:-\d+)?$")  # what may follow a name: its value, type or line
_EXTENSION = re.compile(r"\w\.[a-z][a-z0-9]{0,5}$")
_SYMBOL = re.compile(r"@?([A-Za-z_]\w*(?:(?:\.|::|#)[A-Za-z_]\w*)*)(\(.*\))?")
_LOOKS_LIKE_CODE = re.compile(r"[^\W_]_[^\W_]|[a-z\d][A-Z]")
_SCRIPT = re.compile(
    r"(?:^|&& |; )(?:\$ )?(?:[A-Z_]+=\S+ )*(make|just|poe|mise run|(?:npm|pnpm|yarn|bun) run|pnpm|yarn)"
    r" (\w(?:[\w:.-]*\w)?)(?=$|\s(?!.*(?:-C|--prefix|--filter)\b))"
)
_PROGRAM = re.compile(
    r"(?:\$ )?(?:(?:\w+ run |python3? -m )?(?:python3?|node|bash|sh|tsx|pytest) |(?=\./))([\w./-]+)(?:\s|::|$)"
)
# Without `run`, these tools also take their own commands and any installed program.
_SURELY_A_SCRIPT = re.compile(r"dev|build|lint|test|typecheck|format|start|[\w-]+:[\w:-]+")
_PLACEHOLDER = re.compile(
    r"(?i:(?<![a-z])(?:foo|bar|baz|xxx|xyz|yyyy|your|my|some|path/to)|(?:snake|camel|pascal|kebab).?case)(?![a-z])"
    r"|[a-z](?:Here\b|_here\b|(?:Your|My)[A-Z])|X[.-]Y\b"
)
_AGENTS_TOOLS = frozenset(
    "AskUserQuestion EnterPlanMode ExitPlanMode TodoWrite WebFetch WebSearch save_memory update_plan view_image".split()
)
_FORBIDDEN = re.compile(r"❌|🚫|(?i:\b(?:never|not|don['’]?t|avoid|deprecated|removed)\b(?: \w+)?: )")
_HEDGE_BEFORE = re.compile(
    r"\b(?:e\.g|i\.e|such as|like|(?:for|an?) example|examples?(?=:)|create|generate[sd]?|nam(?:ed|es|ing)|called|will|"
    r"prefix\w*|planned|proposed|future|former\w*|previous\w*|was|used to|upstream|external)\b|\bif\b[^,]*$|"
    r"\b(?:branch(?:es)?|tools?|variables?|creates?|optional\w*):?(?: \w+)? *$",
    re.IGNORECASE,
)
_HEDGE_AFTER = re.compile(
    r"\b(?:(?:if|when|where) (?:\w+ ){0,3}(?:present|exists?|available|missing|needed)|(?:is|are|be) (?:\w+ )?"
    r"(?:created|generated|added|optional)|used to|was|upstream)\b|\((?:optional|planned|deleted|removed|generated)|"
    r"^[`*]* (?:\w+ )?(?:branch(?:es)?|tools?|env(?:ironment)?)\b",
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
        drawing = tuple(drawn_paths(code)) if language in (*_SHELLS, "text", "txt", "plaintext", "tree") else ()
        found += (Reference(Kind.DRAWN, path, drawing=drawing) for path in drawing)
    for sentence in sentences(_QUOTED_MARKDOWN.sub("", _FENCED.sub("", text))):
        found += _links(_without_code(sentence))
        named = list(_in_prose(_URL.sub("", _LINK.sub(" ", sentence))))
        forbidden = {each.name.rstrip("/") for each in mentions(sentence) if each.against} if named else set()
        found += (each for each in named if each.name.partition("*")[0].rstrip("/") not in forbidden)
    return tuple(each for each in dict.fromkeys(found) if not _PLACEHOLDER.search(each.name))


def _without_code(sentence: str) -> str:
    return re.sub(r"`[^`]*`", "", sentence)


def _links(sentence: str) -> Iterator[Reference]:
    """Cursor's `mdc:` links start at the project's top."""
    for found in _LINK.finditer(sentence):
        from_the_top, path = found[1], found[2] or found[3]
        is_an_example = re.search(r"(?i)\bexample: *$", sentence[: found.start()])
        if not is_an_example and ("/" in path or "." in path or path.isupper()):
            yield Reference(Kind.LINK, f"/{path}" if from_the_top else path)


def _in_prose(sentence: str) -> Iterator[Reference]:
    for span in _SPAN.finditer(sentence):
        found = list(_in_backticks(span[1]) if span[1] else _in_word(span[2]))
        if not found:
            continue
        before, after = _without_code(sentence[: span.start()]), _without_code(sentence[span.end() :])
        if not (_FORBIDDEN.search(before) or _HEDGE_BEFORE.search(before) or _HEDGE_AFTER.search(after)):
            yield from found


def _in_backticks(code: str) -> Iterator[Reference]:
    name = _VALUE.sub("", code)
    if " " in name.partition("(")[0]:
        yield from _in_command(code)
    elif _WINDOWS_PATH.fullmatch(name):
        yield from _named(name.replace("\\", "/"))
    else:
        yield from _named(name)


def _in_word(word: str) -> Iterator[Reference]:
    """Outside backticks, "TypeScript", "Node.js" and "and/or" are ordinary words."""
    word = word.lstrip("([\"'").rstrip(".,;:!?]\"'")
    word = word if word.endswith("()") else word.rstrip(")")
    is_path = "/" in word and (word.endswith("/") or _EXTENSION.search(word))
    if is_path or word.endswith("()") or ("_" in word.strip("_") and "/" not in word):
        yield from _named(word)


def _named(name: str) -> Iterator[Reference]:
    """A name such as `money.py` reads both ways. It is given as a path, and the repository's files decide."""
    path = name.removeprefix("./")
    if "*" in path and _PATTERN.fullmatch(path):
        yield Reference(Kind.PATTERN, path)
    elif _PATH.fullmatch(path) and ("/" in name or _EXTENSION.search(path)):
        yield Reference(Kind.PATH, path)
    elif (symbol := _SYMBOL.fullmatch(name)) and not _is_an_agents_tool(symbol[1]):
        last = re.split(r"[.:#]", symbol[1])[-1]
        if (symbol[2] or _LOOKS_LIKE_CODE.search(last)) and not last.isupper():  # capitals may be any tool's variable
            yield Reference(Kind.SYMBOL, symbol[1])


def _is_an_agents_tool(name: str) -> bool:
    return name.startswith("mcp_") or name in _AGENTS_TOOLS or kind_of(name) != kind_of("")


def _in_command(command: str) -> Iterator[Reference]:
    """The script that it runs, and the file that it runs. Other arguments may be anything, such as its output."""
    for runner, script in _SCRIPT.findall(command):
        if runner not in ("pnpm", "yarn") or _SURELY_A_SCRIPT.fullmatch(script):
            yield Reference(Kind.SCRIPT, script, runner)
    program = _PROGRAM.match(command)
    if program and "/" in program[1] and _EXTENSION.search(program[1]):
        yield from _named(program[1])
