"""Secrets are replaced before anything is stored."""

import re
import string
from functools import cache
from typing import NamedTuple


class _Rule(NamedTuple):
    kind: str
    pattern: str  # the secret is its last group that matched, or else the whole match
    hint: str = ""  # a quicker pattern that the text, in lower case, must match first


def _assigned(names: str) -> str:
    """`name=value` and its kin in shell, YAML, JSON and code. A bare value must not look like code or prose."""
    quoted = r"""\\?(["'])(?![$<{%\[])([^\s"'\\][^\n"'\\]{3,})\\?\1"""
    bare = r"""(?![$<{%\["'\\])(?=[^\s"',;&]*[\d!@#^+/])([^\s"',;&()\[\]\\]{6,}+)(?![(\[])"""
    return rf"""(?i:{names})(?:_[A-Z]+)?\\?["']?[ \t]*(?::=|=>|[:=])[ \t]*(?:{quoted}|{bare})"""


_START = r"(?<![A-Za-z0-9])"
_VALUE = r"""(?![$<{%\["'\\-])([^\s"'\\]+)"""
_PASSWORD = "pass(?:word|wd|phrase)|[_-]pass|[_-]pwd"
_KEY = "(?:api|access|secret|private|account|signing|encryption|master|service.role)[_-]?key"
_ASSIGNED = r"""(?:_[a-z]+)?\\?["']?[ \t]*[:=]"""

_PRIVATE_KEY = _Rule(
    "private-key",
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----|\Z)"
    r"|(?m:^)(?:[A-Za-z0-9+/=]{1,80}\r?\n){1,200}+-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----",
)
# Secrets known by their shape: each is one word of 20 characters or more, so only such words are searched.
_SHAPES = (
    _Rule("private-key", r"AGE-SECRET-KEY-1[A-Z0-9]{20,}"),
    _Rule("github-token", r"(?:gh[pousr]|github_pat)_\w{20,}"),
    _Rule("api-key", rf"{_START}sk-(?=[\w-]{{0,200}}[A-Z\d])[\w-]{{20,}}"),
    _Rule("api-key", rf"{_START}(?:[sr]k_(?:live|test)|whsec)_\w{{16,}}"),
    _Rule("api-key", r"(?:AIza|ya29\.|GOCSPX-)[\w-]{24,}"),
    _Rule("api-key", rf"{_START}SG\.[\w-]{{16,}}\.[\w-]{{16,}}"),
    _Rule("aws-key", rf"{_START}(?:AKIA|ASIA)[A-Z0-9]{{16}}\b"),
    _Rule("slack-token", r"(?:xox[abeprs]|xapp)-[\w-]{15,}"),
    _Rule("token", rf"{_START}(?:npm|hf|gsk|sbp|dop_v1)_[A-Za-z0-9]{{30,}}"),
    _Rule("token", rf"{_START}(?:glpat-[\w-]{{20,}}|pypi-Ag[\w-]{{40,}}|xai-[A-Za-z0-9]{{40,}})"),
    _Rule("jwt", r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+(?:\.[\w-]*)?"),
)
_SHAPE_OPENING = re.compile(
    rb"AGE-|gh[pousr]_|github_pat|sk-|k_live|k_test|whsec|AIza|ya29|GOCSPX|SG\.|A[KS]IA|xox|xapp|npm_|hf_|gsk_|sbp_"
    rb"|dop_v1|glpat|pypi-|xai-|eyJ"
)
_WORD_MASK = bytes(ord("w" if re.match(rb"[\w.-]", bytes([code])) else " ") for code in range(256))
_LONG_WORD = re.compile(b"w" * 20 + b"w*")

# Secrets known by what stands before them, under a word that is looked for first, since a regex is far slower.
_URL = _Rule("password", r"://[^\s:/@]*+:(?![$<{\[])([^\s/]{1,300})@", "@")
_WEBHOOK = _Rule("webhook", r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{20,})")
_MYSQL = _Rule("password", rf"\b(?:mysql\w*|mariadb) [^\n|;]{{0,200}}?(?<= )-p{_VALUE}")
_NAMED = r"(?i:token|api.key|secret)(?: is)? (?=[\w-]*\d)(?=[\w-]*[A-Za-z])([\w-]{24,})"
_THEN_LONG_WORD = r"(?: is)? [\w-]{24}"
_CONTEXTS = {
    "://": (_URL,),
    "hooks": (_WEBHOOK,),
    "bearer ": (_Rule("token", r"(?i:bearer) (?=[\w.~+/-]*\d)([\w.~+/-]{12,}=*)"),),
    "authorization": (
        _Rule("token", r"""(?i:authorization["']?: *["']?(?:basic|bearer|token)) ([\w.~+/-]{8,}=*)"""),
    ),
    "pass": (
        _Rule("password", _assigned(_PASSWORD), rf"pass(?:word|wd|phrase)?{_ASSIGNED}"),
        _Rule("password", rf"(?:\b[A-Z_]{{0,40}}PASS(?:WORD|WD|PHRASE)?=|--password[= ]|sshpass -p ?){_VALUE}",
              r"pass(?:(?:word|wd|phrase)?=|word(?<=--password) | -p)"),
        _Rule("password", r"""(?i:pass(?:word|phrase)(?: for [^\n]{1,40}?)? is):? """
              r"""(?:(["'`])([^\n"'`]{4,})\1|(?!\[)((?=\S*[\d!@#^+_])\S{5,}[^\s.,]))""",
              r"pass(?:word|phrase) (?:is|for)"),
    ),
    "pwd": (_Rule("password", _assigned(_PASSWORD), f"pwd{_ASSIGNED}"),),
    "mysql": (_MYSQL,),
    "mariadb": (_MYSQL,),
    "curl ": (_Rule("password", rf"""\bcurl [^\n|;]{{0,200}}?(?<= )(?:-u|--user) ["']?[^\s:]+:{_VALUE}"""),),
    "key": (
        _Rule("api-key", _assigned(_KEY), rf"key(?<=[a-z_-]key){_ASSIGNED}"),
        _Rule("token", _NAMED, f"key{_THEN_LONG_WORD}"),
    ),
    "secret": (
        _Rule("secret", _assigned("secret"), f"secret{_ASSIGNED}"),
        _Rule("token", _NAMED, f"secret{_THEN_LONG_WORD}"),
    ),
    "token": (
        _Rule("token", _assigned("token"), f"token{_ASSIGNED}"),
        _Rule("token", _NAMED, f"token{_THEN_LONG_WORD}"),
    ),
}  # fmt: skip

_MARGIN = 200
_LONGEST_KEY = 20_000
_IN_TOKENS = string.ascii_letters + string.digits + "_-.+/=~"


def redact(text: str) -> str:
    if "PRIVATE KEY" in text:
        text = _apply(_PRIVATE_KEY, text)
    data = text.encode(errors="replace")
    for word in _LONG_WORD.finditer(data.translate(_WORD_MASK)):
        if _SHAPE_OPENING.search(data, *word.span()):
            for rule in _SHAPES:
                text = _apply(rule, text)
            break
    lowered = text.lower()
    for needle in _CONTEXTS:
        if needle in lowered:
            for rule in _CONTEXTS[needle]:
                if _compiled(rule.hint).search(lowered):
                    text = _apply(rule, text)
    return text


def redact_and_cap(text: str, longest: int) -> str:
    """The redacted head and tail of `text`. The middle is dropped unread, yet no secret is cut in two."""
    if len(text) <= longest + 2 * _MARGIN:
        return redact(text)
    length, window = len(text), longest // 2 + _MARGIN
    if "PRIVATE KEY" in text:  # far longer than the margin, so it goes first
        reach = window + _LONGEST_KEY
        text = _apply(_PRIVATE_KEY, text if length <= 2 * reach else f"{text[:reach]}\n{text[-reach:]}")
        if len(text) <= 2 * window:
            return redact(text)
    # Each cut falls in a margin that is then dropped, with whatever word reaches into it.
    head = redact(text[:window])[:-_MARGIN].rstrip(_IN_TOKENS).rstrip()
    tail = redact(text[-window:])[_MARGIN:].lstrip(_IN_TOKENS).lstrip()
    return f"{head}\n[… {max(1, length - len(head) - len(tail)):,} characters left out …]\n{tail}"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """On first use: most runs need few of them."""
    return re.compile(pattern)


def _apply(rule: _Rule, text: str) -> str:
    def hide(match: re.Match[str]) -> str:
        start, end = match.span(match.lastindex or 0)
        return f"{text[match.start() : start]}[redacted:{rule.kind}]{text[end : match.end()]}"

    return _compiled(rule.pattern).sub(hide, text)
