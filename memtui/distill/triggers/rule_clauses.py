"""A rule's clauses: what each forbids, asks for or names as the occasion, and the commands and files in it."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from memtui.core import shell
from memtui.distill.triggers import jargon


class Stance(Enum):
    FORBIDS = auto()
    OCCASION = auto()  # "before ...", "when ..."
    ASKS = auto()
    EXCEPTS = auto()  # "without ...", "unless ..."
    EXPLAINS = auto()


PRECONDITIONS = ("before", "prior to", "without", "until")  # the openers of what must come first

_OPENERS = {
    Stance.FORBIDS: r"never|not|no|nor|\w+n['’]t|dont|cannot|avoid|stop|let me"
    r"|nobody|nothing|instead of|rather than|away from|(?:stay|keep) out of",
    Stance.OCCASION: r"before|prior to|when(?:ever)?|after|if|(?:every|any|each) time",
    Stance.EXCEPTS: r"without|unless|except|until|other than|outside(?: of)?",
    Stance.EXPLAINS: r"because|since|otherwise|or else|so that|which|it|it['’]s|they|they['’]re",
    Stance.ASKS: r"but|so|always|then",
}
_VERDICT = (
    r"(?:is|are|was|were|gets?) (?:\w+ )?(?:forbidden|banned|prohibited|disallowed|off[- ]limits|read[- ]only|frozen"
    r"|deprecated|(?:auto-?)?generated|vendored|immutable|broken|append-only|(?:build )?output|managed(?= by)"
    r"|(?:written|maintained|owned|produced|updated)(?= by)|synced(?= from)|too slow)|alone|untouched"
    r"|(?:is|are)(?: not|n['’]t| never) (?:allowed|permitted|used|to be|\w+ed)"
    r"|(?:must|should|may|can)(?: not|n['’]t|not| never) (?:be|get)"
)
# The verdicts that only describe, and ban nothing.
_DESCRIBES = r"^(?:was|were|get)|broken|deprecated|too slow|(?:not|n['’]t|never) (?!allowed|permitted)\w+ed$"
_HEADING_OF_BANS = re.compile(
    r"(?i)^(?:don['’]?ts|forbidden|banned|prohibited|not allowed|never do(?: this| these)?|what not to do"
    r"|(?:things |what )?to avoid|(?:never|do not|don['’]t|avoid)) ?: *"
)
_BEFORE_AN_ORDER = "do please just also ever you we i".split()
_MORE_OF_A_LIST = r", (?!use |run |we |i |always |just )(?:(?:\S+ ){1,2}, )*(?:[^\s,;.]\S* ){0,2}(?:or|nor|and) "
_TOKEN = re.compile(r"`[^`]+`|(?<!\w)'[^'\n]+'(?!\w)|\"[^\"\n]+\"|[^\s`]+")
_EXTENSIONS = (
    "py pyi ts tsx js jsx mjs cjs json jsonl yaml yml toml lock md mdx rst txt go mod sum rs java kt kts rb php c h cc "
    "cpp hpp cs swift sql sh css scss html vue svelte proto graphql prisma tf tfvars tfstate ini cfg conf xml csv env "
    "pem key ipynb gradle pbxproj plist snap db sqlite dart ex exs lua po svg png"
).split()
_BARE_FILES = ("Dockerfile", "Makefile", "Gemfile", "Jenkinsfile", "Procfile", "LICENSE", "CODEOWNERS", "node_modules")
_NOT_PATHS = (
    "w/ w/o n/a and/or ci/cd i/o node.js next.js vue.js async/await try/catch try/except .net linux/amd64".split()
)
_GOES_ON = "the a an to for on in at and or with first directly against from here instead is sure again".split()
_ITS_THINGS = "history hook hooks config file files changes code wrapper volumes images".split()  # "git history"
_PARTS = ("module", "package", "code", "service", "layer", "crate", "library", "script")
_VAGUE = "same whole entire existing new old generated source test production standard main shell other right".split()
_LIBRARY_NAME = r"[a-z][a-z\d_-]{2,}(?<![^j]s)(?<!ing)"
_AROUND_A_LIBRARY = "the library package crate gem here anymore anywhere again".split()
_NO_LIBRARIES = "any var eval print them that this emoji jargon markdown inheritance recursion reflection".split()
_SHORT_FOR = {"ripgrep": "rg", "maven": "mvn", "opentofu": "tofu"}


@dataclass
class Clause:
    stance: Stance
    opener: str = ""
    is_ban: bool = False  # it forbids as an order ("never push"), and not as a description ("it never pushes")
    tokens: list[str] = field(default_factory=list)
    commands: list[list[str]] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # and variables, that stand apart from any command
    paths: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)
    prose: str = ""  # the rest, in lower case


def read_rule(sentence: str) -> list[Clause]:
    found = [Clause(Stance.ASKS)]
    tokens = _tokens(_HEADING_OF_BANS.sub("never ", sentence))
    openers = dict(_OPENERS)
    if "prefer" in sentence.lower():
        openers[Stance.FORBIDS] += "|over"
    while tokens:
        ahead, current = " ".join(tokens[:5]).lower(), found[-1]
        taken = 1
        if verdict := re.match(rf"(?:{_VERDICT})(?= |$)", ahead):  # on what went before it
            current.stance = Stance.FORBIDS
            current.is_ban = current.is_ban or not re.search(_DESCRIBES, verdict[0])
            taken += verdict[0].count(" ")
            current.tokens += tokens[:taken]
            source_follows = tokens[taken : taken + 1] in (["by"], ["from"])
            if source_follows or re.search("generated|output", verdict[0]):
                found.append(Clause(Stance.EXPLAINS))
        elif reminder := re.match(r"(?:don['’]t|never|do not) forget", ahead):
            taken += reminder[0].count(" ")
        elif opened := _opened(openers, ahead, current):
            opened.is_ban = opened.stance is Stance.FORBIDS and _is_an_order(opened.opener, found)
            found.append(opened)
            taken += opened.opener.count(" ")
        elif current.stance is Stance.FORBIDS and re.match(_MORE_OF_A_LIST, " ".join(tokens[:16])):
            current.tokens.append(",")
        elif tokens[0] in (",", ";", ":", ".", "(", ")"):
            found.append(Clause(Stance.ASKS))
        else:
            current.tokens.append(tokens[0])
        del tokens[:taken]
    return [_read(clause) for clause in found if clause.tokens]


def head(clause: Clause, length: int) -> Clause:
    """The clause's first words, read by themselves: what it is about, without what it mentions in passing."""
    return _read(Clause(clause.stance, clause.opener, clause.is_ban, clause.tokens[:length]))


def _is_an_order(opener: str, earlier: list[Clause]) -> bool:
    """Whether a negation that follows these clauses tells the agent what not to do."""
    before = [token.lower() for token in earlier[-1].tokens]
    if re.match("must|should", opener) or before[-1:] in (["must"], ["should"], ["may"]):
        return True
    if opener in ("instead of", "rather than", "not", "no") and before[-1:] != ["do"]:
        choice = next((clause.tokens for clause in reversed(earlier) if clause.tokens), None)
        if choice is None:
            return opener == "no"  # "No force pushes"
        if opener == "no" and earlier[-1].opener == "so":
            return True
        is_contrast = opener not in ("not", "no") or not before
        return is_contrast and any(token.lower() in ("use", "run", "install", "through", "thru") for token in choice)
    if opener.endswith(("away from", "out of")):
        return True
    while before and before[-1] in _BEFORE_AN_ORDER:
        before.pop()
    has_no_subject = not before or before[-1] in ("and", "or")
    return has_no_subject and bool(re.fullmatch(r"never|not|nor|don['’]?t|avoid|stop|let me|nobody", opener))


def _opened(openers: dict[Stance, str], ahead: str, current: Clause) -> Clause | None:
    for stance, words in openers.items():
        if opener := re.match(rf"(?:{words})(?= |$)", ahead):
            if re.match("it|they", opener[0]) and current.tokens[-1:] not in ([], [","]):
                return None  # an object: "never edit it"
            if stance is Stance.FORBIDS and current.stance in (Stance.EXPLAINS, Stance.EXCEPTS):
                return None  # "because CI doesn't run it" forbids nothing
            return Clause(stance, opener[0])
    return None


def _tokens(sentence: str) -> list[str]:
    """Words and punctuation. What was quoted in any way is one token, in backticks."""
    tokens: list[str] = []
    for token in _TOKEN.findall(sentence.replace("“", '"').replace("”", '"')):
        if token[0] in "`'\"" and token[-1] == token[0] and len(token) > 2:
            tokens.append(f"`{token[1:-1].strip()}`")
        elif token in ("-", "--", "—", "–"):
            tokens.append(";")
        elif token == "." and tokens[-1:] == ["add"]:
            tokens.append("`.`")
        elif token == "./...":
            tokens.append(token)
        else:
            word = token.lstrip("(").rstrip(".,;:!?")
            word = word.rstrip(")") if "(" not in word else word
            before, _, after = token.partition(word) if word else ("", "", token)
            tokens += filter(None, [before[:1], word, after[:1].replace("!", ".").replace("?", ".")])
    return tokens


def _read(clause: Clause) -> Clause:
    prose: list[str] = []
    growing: list[str] | None = None
    lowered = ["", *(token.lower() for token in clause.tokens), ""]
    for token, before, after in zip(clause.tokens, lowered, lowered[2:], strict=False):
        word, marked = token.strip("`"), token.startswith("`")
        name = _SHORT_FOR.get(word.lower(), word.lower())
        is_flag = bool(re.match(r"--?[A-Za-z\d]", word))
        if growing and (is_flag or word in (".", "./...") or _continues(growing, word)):
            growing += word.split()
            continue
        growing = None
        is_run = bool(re.fullmatch(r"run|runs|running|via|through", before))
        is_folder = after in ("folder", "directory", "dir") and before in ("the", "in", "under")
        if is_flag or re.fullmatch(r"[A-Z][A-Z\d_]+=\S+", word):
            clause.flags += word.split()
        elif marked and _is_command(word, is_run):
            clause.commands += [command.text.split() for command in shell.commands(word)]
        elif after == "wrapper" and name in ("gradle", "mvn"):
            clause.commands.append([f"./{name}w"])
        elif not marked and _is_program(name, before, after):
            clause.commands.append(growing := [name])
        elif _is_script(word) and (is_run or word.startswith("./") or before in ("use", "with")):
            clause.commands.append(growing := [word])
        elif name in jargon.LIBRARIES and before in ("", "use", "add", "install", "import", "or", ",", "using"):
            clause.libraries.append(name.removesuffix(".js"))
        elif _is_path(word, marked) or is_folder:
            clause.paths.append(word.rstrip("/") + "/" if is_folder else word)
        elif before in ("the", "our") and after in _PARTS and re.fullmatch(r"[a-z_-]+", name) and name not in _VAGUE:
            clause.paths.append(f"*{name}*" if after == "script" else f"{{{name},{name}.*}}")
            prose.append(name)
        elif _is_code(word, marked):
            clause.code.append(word)
        else:
            prose.append(token.lower() if word == "any" else word.lower())
    clause.prose = " ".join(prose)
    if clause.is_ban and not (clause.commands or clause.paths):
        clause.libraries += [name for name in _banned_names(clause) if name not in clause.libraries]
    return clause


def _banned_names(clause: Clause) -> list[str]:
    """The names in "Don't use ramda or `immer`". Plurals and words in -ing are ordinary English: "Don't use mocks"."""
    words = [token.strip("`").lower() for token in clause.tokens]
    if words and words[0] in ("use", "using", "add", "install", "import", "introduce"):
        words = words[1:]
    elif clause.opener != "avoid":
        return []
    words = [word for word in words if word not in _AROUND_A_LIBRARY]
    names, joints = words[::2], words[1::2]
    if not all(joint in ("or", "and", "nor", ",") for joint in joints):
        return []
    return [name for name in names if re.fullmatch(_LIBRARY_NAME, name) and name not in _NO_LIBRARIES]


def _continues(command: list[str], word: str) -> bool:
    if len(command) == 1 and (command[0] in ("make", "just") or command[0] not in jargon.PROGRAMS):
        return bool(re.fullmatch(r"[a-z][\w:-]*", word)) and word not in _GOES_ON
    if command[-1] in ("run", "exec", "-m", "npx", "sudo"):
        return word in jargon.PROGRAMS or word in jargon.PROGRAMS.get(command[0], ()) or ":" in word
    return word in jargon.PROGRAMS.get(command[0], ()) or word.isdigit()


def _is_program(name: str, before: str, after: str) -> bool:
    if name not in jargon.PROGRAMS:
        return bool(re.fullmatch(r"[a-z]+(?:ctl|-cli|gen)", name)) and before in ("run", "running", "use")
    if name not in jargon.ALSO_WORDS:
        return after not in _ITS_THINGS
    return (
        after in jargon.PROGRAMS[name]
        or after.startswith("-")
        or before in ("bare", "plain", "system")
        or before == after == ""
        or (name in ("make", "just") and before in ("run", "running", "with", "via", "use") and after not in _GOES_ON)
        or (name in ("black", "cat", "find") and before in ("use", "with", "run", "or"))
    )


def _is_command(span: str, is_run: bool) -> bool:
    first, *rest = span.split() or [""]
    if first in jargon.PROGRAMS or first in jargon.SUCCESSORS or re.match(r"[A-Z_]+=\S+ \w", span):
        return True
    if first in ("import", "from", "export", "as", "new", "use", "async", "type", "except", "select", "set"):
        return False
    is_name = bool(re.fullmatch(r"[a-z][a-z\d_-]*", first))
    if not rest:
        return is_run and is_name
    return _is_script(first) or (is_name and not re.search(r"[(){}]| = ", span))


def _is_code(word: str, marked: bool) -> bool:
    if word.lower() in ("", "main", "master", "any", *_NOT_PATHS):
        return False
    return marked or bool(re.fullmatch(r"\w{2,}(?:\.\w{2,})+|[\w.]+!?\(\)|@\w\S+|[a-z]{2,}(?:[A-Z]|_)[a-z]\w+", word))


def _is_script(word: str) -> bool:
    return bool(re.fullmatch(r"(?:\./|bin/|scripts?/)[\w./-]*\w|[\w./-]+\.sh|manage\.py", word))


def _is_path(word: str, marked: bool) -> bool:
    if word.lower() in _NOT_PATHS or not re.fullmatch(r"[\w.*~/{},-]+", word) or not re.search(r"\w", word):
        return False
    if word in _BARE_FILES or re.fullmatch(r"\.[a-z][\w.*-]+", word):
        return True
    if "." in word and word.rpartition(".")[2] in _EXTENSIONS:
        return word not in ("process.env", "res.json")
    return "/" in word and (marked or not all(part in jargon.PROGRAMS or part.isdigit() for part in word.split("/")))
