"""PEM private keys, whole or in part. A header that no key follows is only being talked about, and stays."""

import re
from collections.abc import Iterator

from memtui.sources.redaction.rule import Match, Rule, Secret

LONGEST = 20_000

_LABEL = "[A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----"
_FOOTER = "-----END [A-Z0-9 ]{0,40}-----"
_BASE64 = "[A-Za-z0-9+/=]"
_BREAK = r"(?:\s|\\[nr])"
# Between two lines of a key can stand line numbers, a diff's signs, string quotes or PEM's own fields.
_GAP = r"(?:(?!-----)[\s\S]){0,120}?"
_LINE = rf"(?<!{_BASE64})(?={_BASE64}{{0,39}}[a-z])(?={_BASE64}{{0,39}}[A-Z]){_BASE64}{{40,}}+"
_BODY = re.compile(
    rf"(?:{_GAP}{_LINE})++(?:{_GAP}{_FOOTER}|\r?\n{_BASE64}++(?=[\r\n]|\Z))?"
    rf"|(?:{_BREAK}++{_BASE64}{{8,}}+)++(?:{_BREAK}*+{_FOOTER}|(?=\s*\Z))"
)


def _from_header(text: str, header: Match) -> Iterator[Secret]:
    if body := _BODY.match(text, header.end()):
        yield Secret(header.start(), body.end(), "private-key")


def _whole_match(_: str, match: Match) -> Iterator[Secret]:
    yield Secret(*match.span(), "private-key")


RULES = (
    Rule(f"-----BEGIN {_LABEL}", _from_header),
    Rule(rf"(?m)^{_BASE64}{{16,}}\r?\n(?:{_BASE64}+\r?\n)*-----END {_LABEL}", _whole_match),  # as `tail` prints it
)
