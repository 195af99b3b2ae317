"""Reading the value that follows a name, and telling a secret from code, prose and placeholders."""

import re
from enum import IntEnum
from typing import NamedTuple


class Certainty(IntEnum):
    """How strongly its surroundings say that a value is a secret."""

    LOW = 1  # `key: …`: it must look generated
    MEDIUM = 2  # `token = …`: it must have a digit or a symbol
    HIGH = 3  # `password = …`: in quotes, letters alone will do
    FULL = 4  # `--password …`: nothing else can stand there


class Value(NamedTuple):
    start: int
    end: int
    quoted: bool


_LONGEST_JUDGED = 300  # a longer word is a secret unread, which keeps the time linear

_QUOTED = re.compile(
    r"""(?:(?:SecretStr|Secret|String::from|\[\]byte|Some|Field|crypt|PASSWORD)\((?:default=)?)?[brufEN@$]?(?:"""
    r"""\\["'](?P<escaped>[^\n]{0,2000}?)\\["']|"{3}(?P<triple>[^"\n]{1,2000}+)"{3}"""
    r"""|"(?P<double>(?:[^"\\\n]|\\.){0,2000}+)"|'(?P<single>(?:[^'\n]|''){0,2000}+)'|`(?P<code>[^`\s]{1,2000}+)`"""
    r"""|[“‘「«](?P<typographic>[^”’」»\n]{1,200}+)[”’」»]|<!\[CDATA\[(?P<cdata>[^\]\n]{1,2000}+)\]\]>)"""
)
_BARE = re.compile(r"""["']?+((?:(?!</|\\[nr"'])[!#-&(-_a-~¡-ԯ])++)""")
_IN_A_LIST = re.compile(r"[&;,](?:[\w.-]{1,40}[=:]|&|$)")  # the next item of a query or a connection string

_PLACEHOLDER = re.compile(
    r"\[redacted|\$[{(]|\$(?:env:)?(?:[A-Z_][A-Z0-9_]*|[a-z_][A-Za-z_]*|\d)(?![\w$!@#])|[#$]?\{|<[^>]*(?:>|$)|%[(\w]\w*[%)]"
    r"|%[sdvq]\b|\\\(|.*(?:\.\.\.|…|\*\*\*|\$\{|\{\{)|(?i:.*\byour[-_ ]|[\w-]{0,12}x{4,}$)|\W+$|\[[A-Za-z _-]+\]$"
)
_LOCATION = re.compile(r"[a-z][a-z0-9+]*://|arn:|vault:|(?:~|\.\.?|\$\w+)/|[A-Za-z]:\\")
_FILE = re.compile(
    r"/[\w.@-]+(?:/[\w.@-]*)*|[\w./-]+\.(?:pem|key|json|txt|ya?ml|env|crt|p12|py|go|[jt]sx?|md)(?::\d+)*"
)
_NOT_A_VALUE = re.compile(
    r"(?i:true|false|null|none|nil|undefined|empty|unset|required|optional|missing|hidden|masked|redacted|include|omit"
    r"|same-origin|inherit|string|number|boolean|object|bytes|text|varchar|bearer|basic|flag|option|argument|prompt"
    r"|the|and|for|with|from|that|then|when|instead|u?int\d+|float\d+|utf-?\d+|sha-?\d+|base\d+|v?\d+(?:\.\d+)+"
    r"|(?:required|nullable|sometimes)\|.*|(?:[a-z]+\d+|1password)-[a-z]{3,}ed)"
)
_NAMES_ITSELF = re.compile(r"(?i:[a-z_ -]*(?:password|token|api.?key))|[A-Z]+(?:_[A-Z0-9]+)+")
_SENTENCE = re.compile(r"[A-Z][^\s\d]* \S+ |.*(?i:\bpassword\b).* |.* .*(?i:\bpassword\b)|[\s,)+]")
_EXPRESSION = re.compile(
    r"[(\[]|[-&*!@:]*([A-Za-z_$][\w$]*+)(?:[(\[]|\{[A-Za-z]*(?:[:}]|$)|<[A-Za-z]|(?:[?!]?\.|::|->)[A-Za-z_(]|!\()"
)
_IDENTIFIER = re.compile(r"[-&*!@:]*[A-Za-z_]+(?:[-_/][A-Za-z_]+)*[?!:*]*")
_MIXED = re.compile(r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[A-Za-z\d!@#$%^&*+]{10,100}")
_ENCODED = re.compile(r"(?:base64:)?[\w.~+/=%-]{14,}", re.ASCII)
_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])")
_UNPRONOUNCEABLE = re.compile(r"(?i)^[^aeiouy]+$|[^aeiouy]{5}|q[^ul]|.{16}")


def read_value(text: str, start: int, *, whole_word: bool = False) -> Value | None:
    """The quoted string or the word at `start`. Unless `whole_word`, punctuation that ends the word is left out."""
    if quoted := _QUOTED.match(text, start):
        return Value(*quoted.span(quoted.lastgroup or 0), quoted=True)
    bare = _BARE.match(text, start, start + _LONGEST_JUDGED + 2)
    if not bare:
        return None
    word = bare[1]
    if not whole_word and (next_item := _IN_A_LIST.search(word)):
        word = word[: next_item.start()]
    if len(word) > _LONGEST_JUDGED and (whole := _BARE.match(text, start)):
        return Value(*whole.span(1), quoted=False)
    return Value(bare.start(1), bare.start(1) + len(word.rstrip(".,;:)]}>")), quoted=False)


def is_secret(value: str, certainty: Certainty, *, quoted: bool) -> bool:
    has_spaces = " " in value
    if len(value) > _LONGEST_JUDGED and not has_spaces:
        return True
    if len(value) < 4 or len(value) > _LONGEST_JUDGED or _is_harmless(value):
        return False
    if not quoted and certainty < Certainty.FULL and _is_code(value):
        return False
    if certainty is Certainty.FULL or (certainty is Certainty.HIGH and quoted):
        return not (has_spaces and _SENTENCE.match(value))
    if has_spaces:
        return False
    if certainty is Certainty.LOW:
        is_encoded = bool(_ENCODED.fullmatch(value)) and not value.isdigit() and looks_random(value)
        return is_encoded or looks_like_a_password(value)
    if value.isdigit():
        return certainty is Certainty.HIGH or len(value) >= 12
    if _IDENTIFIER.fullmatch(value):
        return len(value) >= 12 and looks_random(value)
    return len(value) >= 6 and bool(re.search(r"[\d!@#$%^&*+]", value)) and any(map(str.isalpha, value))


def looks_like_a_password(word: str) -> bool:
    """Whether it would stand out as one anywhere: it mixes both cases with digits, and spells nothing."""
    return bool(_MIXED.fullmatch(word)) and looks_random(word)


def looks_random(text: str) -> bool:
    """Whether digits keep interrupting its letters, or less than two thirds of it is in something like a word."""
    if len(re.findall(r"[A-Za-z]\d+(?=[A-Za-z])", text)) >= 2:
        return True
    in_words = sum(len(word) for word in _WORD.findall(text) if not _UNPRONOUNCEABLE.search(word))
    return 3 * in_words < 2 * sum(map(str.isalnum, text))


def _is_harmless(value: str) -> bool:
    if _PLACEHOLDER.match(value) or _LOCATION.match(value):
        return True
    if _NOT_A_VALUE.fullmatch(value) or (_NAMES_ITSELF.fullmatch(value) and not looks_random(value)):
        return True
    return bool(_FILE.fullmatch(value)) and not any(len(part) >= 12 and looks_random(part) for part in value.split("/"))


def _is_code(value: str) -> bool:
    """A call, an index or an attribute, unless it starts with what no programmer would name a thing."""
    expression = _EXPRESSION.match(value)
    if not expression:
        return False
    if len(value) >= 16 and looks_random(value) and not re.search(r"[(\[]$|\.\w+\(", value):
        return False
    start = expression[1] or ""
    return not (re.search(r"\d[A-Za-z]", start) and looks_random(start) and len(start) > 5)
