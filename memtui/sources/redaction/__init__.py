"""Replacing secrets with `[redacted:KIND]` before anything is stored.

One pass of RE2 over a text tells which rules could apply, and for most texts none does. RE2 never backtracks, and
each rule reads a bounded stretch or skips what it has read, so the time is linear in the text.
"""

import string
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from memtui.sources.redaction import names, private_keys, shapes, syntax, values
from memtui.sources.redaction.rule import Secret

VERSION = 2  # raise it when the rules find more: what is already stored is then redacted again
VERSION_NOTE = "redaction version"  # the store's note of the rules that its text has been through

_RULES = (*private_keys.RULES, *shapes.RULES, *syntax.RULES)
_MARGIN = 200
_IN_TOKENS = string.ascii_letters + string.digits + "_-.+/=~"


def redact(text: str, *, keep_lines: bool = False) -> str:
    """With `keep_lines`, a secret of several lines leaves them blank, so that line numbers stay true."""
    parts, position = [], 0
    for secret in secrets_in(text):
        parts += [text[position : secret.start], placeholder(secret.kind)]
        if keep_lines:
            parts.append("\n" * text.count("\n", secret.start, secret.end))
        position = secret.end
    return "".join([*parts, text[position:]]) if parts else text


def redact_and_cap(text: str, longest: int) -> str:
    """The redacted head and tail of `text`. The middle is dropped unread, yet no secret is cut in two."""
    if len(text) <= longest + 2 * _MARGIN:
        return redact(text)
    length, window = len(text), longest // 2 + _MARGIN
    if "PRIVATE KEY" in text:  # far longer than the margin, so it goes first
        reach = window + private_keys.LONGEST
        text = redact(text if length <= 2 * reach else f"{text[:reach]}\n{text[-reach:]}")
        if len(text) <= 2 * window:
            return text
    # Each cut falls in a margin that is then dropped, with whatever word reaches into it.
    head = redact(text[:window])[:-_MARGIN].rstrip(_IN_TOKENS).rstrip()
    tail = redact(text[-window:])[_MARGIN:].lstrip(_IN_TOKENS).lstrip()
    return f"{head}\n[… {max(1, length - len(head) - len(tail)):,} characters left out …]\n{tail}"


def argument_values(arguments: Mapping[str, object]) -> list[str]:
    """A tool call's text arguments. Their names are not stored, so those that a name marks as secret are hidden now."""
    texts = {name: value for name, value in arguments.items() if isinstance(value, str)}
    shown = []
    for name, value in texts.items():
        meaning = names.meaning_of_argument(name, texts)
        is_secret = meaning and values.is_secret(value, meaning.certainty, quoted=True)
        shown.append(placeholder(meaning.kind) if meaning and is_secret else value)
    return shown


def placeholder(kind: str) -> str:
    return f"[redacted:{kind}]"


def secrets_in(text: str) -> Iterator[Secret]:
    """In order, and without overlaps."""
    data = text.encode(errors="replace")
    numbers = _scanner().Match(data)
    if not numbers:
        return iter(())
    text = data.decode()  # of the same length, but without lone surrogates, which RE2 refuses
    found = [secret for number in sorted(numbers) for secret in _RULES[number].find(text)]
    return joined([secret for secret in found if not text.endswith("[redacted:", 0, secret.start)])


def joined(found: list[Secret]) -> Iterator[Secret]:
    """Overlapping secrets become one, of the kind of the first."""
    current = None
    for secret in sorted(found, key=lambda secret: secret.start):
        if current and secret.start < current.end:
            current = current._replace(end=max(current.end, secret.end))
            continue
        if current:
            yield current
        current = secret
    if current:
        yield current


@cache
def _scanner() -> Any:
    import re2

    options = re2.Options()
    options.max_mem = 32 * 2**20  # for the automaton's states, which are built as they are first needed
    scanner = re2.Set.SearchSet(options)
    for rule in _RULES:
        scanner.Add(rule.hint)
    scanner.Compile()
    return scanner
