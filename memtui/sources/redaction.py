"""Secrets are replaced before anything is stored."""

import re
from typing import NamedTuple


class _Rule(NamedTuple):
    kind: str
    needles: tuple[str, ...]  # looked for first, in lower case: one big regex doubles the time of a whole sync
    pattern: re.Pattern[str]  # the secret is its last group that matched, or else the whole match


def _rule(kind: str, needles: str, pattern: str) -> _Rule:
    return _Rule(kind, tuple(needles.split("|")), re.compile(pattern))


def _assigned(names: str) -> str:
    """`name=value` and its kin in shell, YAML, JSON and code. A bare value must not look like code or prose."""
    quoted = r"""\\?(["'])(?![$<{%\[])([^\s"'\\][^\n"'\\]{3,})\\?\1"""
    bare = r"""(?![$<{%\["'\\])(?=[^\s"',;&]*[\d!@#^+/])([^\s"',;&()\[\]\\]{6,}+)(?![(\[])"""
    return rf"""(?i:{names})(?:_[A-Z]+)?\\?["']?[ \t]*(?::=|=>|[:=])[ \t]*(?:{quoted}|{bare})"""


_START = r"(?<![A-Za-z0-9])"
_VALUE = r"""(?![$<{%\["'\\-])([^\s"'\\]+)"""
_PASSWORD = "pass(?:word|wd|phrase)|[_-]pass|[_-]pwd"
_KEY = "(?:api|access|secret|private|account|signing|encryption|master|service.role)[_-]?key"

_PRIVATE_KEY = _rule(
    "private-key",
    "private key",
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----|\Z)"
    r"|(?m:^)(?:[A-Za-z0-9+/=]{1,80}\r?\n){1,200}+-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----",
)
_RULES = (
    _PRIVATE_KEY,
    _rule("private-key", "age-secret-key-", r"AGE-SECRET-KEY-1[A-Z0-9]{20,}"),
    _rule("github-token", "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_", r"(?:gh[pousr]|github_pat)_\w{20,}"),
    _rule("api-key", "sk-", rf"{_START}sk-(?=[\w-]*[A-Z\d])[\w-]{{20,}}"),
    _rule("api-key", "k_live_|k_test_|whsec_", rf"{_START}(?:[sr]k_(?:live|test)|whsec)_\w{{16,}}"),
    _rule("api-key", "aiza|ya29.|gocspx-", r"(?:AIza|ya29\.|GOCSPX-)[\w-]{24,}"),
    _rule("api-key", "sg.", rf"{_START}SG\.[\w-]{{16,}}\.[\w-]{{16,}}"),
    _rule("aws-key", "akia|asia", rf"{_START}(?:AKIA|ASIA)[A-Z0-9]{{16}}\b"),
    _rule("slack-token", "xox|xapp-", r"(?:xox[abeprs]|xapp)-[\w-]{10,}"),
    _rule("webhook", "hooks.slack|/api/webhooks",
          r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{20,})"),
    _rule("token", "npm_|hf_|gsk_|sbp_|dop_v1_", rf"{_START}(?:npm|hf|gsk|sbp|dop_v1)_[A-Za-z0-9]{{30,}}"),
    _rule("token", "glpat-|pypi-|xai-", rf"{_START}(?:glpat-[\w-]{{20,}}|pypi-Ag[\w-]{{40,}}|xai-[A-Za-z0-9]{{40,}})"),
    _rule("jwt", "eyj", r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+(?:\.[\w-]*)?"),
    _rule("password", "://", r"://[^\s:/@]*+:(?![$<{\[])([^\s/]+)@"),
    _rule("token", "bearer ", r"(?i:bearer) (?=[\w.~+/-]*\d)([\w.~+/-]{12,}=*)"),
    _rule("token", "authorization", r"""(?i:authorization["']?: *["']?(?:basic|bearer|token)) ([\w.~+/-]{8,}=*)"""),
    _rule("password", "pass|pwd", _assigned(_PASSWORD)),
    _rule("password", "pass", rf"(?:\b[A-Z_]{{0,40}}PASS(?:WORD|WD|PHRASE)?=|--password[= ]|sshpass -p ?){_VALUE}"),
    _rule("password", "pass", r"""(?i:pass(?:word|phrase)(?: for [^\n]{1,40}?)? is):? """
          r"""(?:(["'`])([^\n"'`]{4,})\1|(?!\[)((?=\S*[\d!@#^+_])\S{5,}[^\s.,]))"""),
    _rule("password", "mysql|mariadb", rf"\b(?:mysql\w*|mariadb) [^\n|;]{{0,200}}?(?<= )-p{_VALUE}"),
    _rule("password", "curl ", rf"""\bcurl [^\n|;]{{0,200}}?(?<= )(?:-u|--user) ["']?[^\s:]+:{_VALUE}"""),
    _rule("api-key", "key", _assigned(_KEY)),
    _rule("secret", "secret", _assigned("secret")),
    _rule("token", "token", _assigned("token")),
    _rule("token", "token|key|secret", r"(?i:token|api.key|secret)(?: is)? (?=[\w-]*\d)(?=[\w-]*[A-Za-z])([\w-]{24,})"),
)  # fmt: skip

_MARGIN = 200


def redact(text: str) -> str:
    lowered = text.lower()
    for rule in _RULES:
        for needle in rule.needles:
            if needle in lowered:
                text = _apply(rule, text)
                break
    return text


def redact_and_cap(text: str, longest: int) -> str:
    """The redacted head and tail of `text`. The middle is dropped unread, yet no secret is cut in two."""
    if len(text) <= longest + 2 * _MARGIN:
        return redact(text)
    if "PRIVATE KEY" in text:
        return redact_and_cap(_apply(_PRIVATE_KEY, text).replace("PRIVATE KEY", "private key"), longest)
    window = longest // 2 + _MARGIN
    # Each cut falls in a margin that is then dropped, with whatever word reaches into it.
    head = "".join(redact(text[:window])[:-_MARGIN].rsplit(maxsplit=1)[:-1])
    tail = "".join(redact(text[-window:])[_MARGIN:].split(maxsplit=1)[1:])
    return f"{head}\n[… {max(1, len(text) - len(head) - len(tail)):,} characters left out …]\n{tail}"


def _apply(rule: _Rule, text: str) -> str:
    def hide(match: re.Match[str]) -> str:
        start, end = match.span(match.lastindex or 0)
        return f"{text[match.start() : start]}[redacted:{rule.kind}]{text[end : match.end()]}"

    return rule.pattern.sub(hide, text)
