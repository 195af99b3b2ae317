"""Sphinx's roles and tables of contents, which are written in reStructuredText and in Markdown alike."""

import re
from collections.abc import Iterable, Iterator

from memtui.store.wiki.records import Form, Reference
from memtui.wiki.blocks import Block, Shape, Span, Style

_FORMS = {"doc": Form.DOCUMENT, "ref": Form.LABEL, "numref": Form.LABEL, "download": Form.INCLUDE}
_PROSE_ROLES = frozenset("abbr dfn emphasis guilabel menuselection strong sub sup term".split())
_BUILT_IN = frozenset({"self", "genindex", "modindex", "py-modindex", "search"})


def titled(text: str) -> tuple[str, str]:
    """The two halves of "title <target>". With no target, both are the text."""
    title, bracket, target = text.rpartition("<")
    if bracket and target.endswith(">"):
        return title.strip() or target[:-1], target[:-1]
    return text, text


def role(name: str, text: str) -> Span:
    shown, target = titled(" ".join(text.split()))
    kind = name.rpartition(":")[2]
    if name.startswith("external") or kind in _PROSE_ROLES or target in _BUILT_IN:
        return Span(shown, Style.EMPHASIS)
    if kind in _FORMS:
        return Span(shown, reference=Reference(_FORMS[kind], target))
    short = shown.rpartition(".")[2] if shown.startswith("~") else shown.lstrip(".!")
    return Span(short, Style.CODE, name=target.lstrip("~.!"))


def toctree(lines: Iterable[tuple[int, str]], depth: int) -> Iterator[Block]:
    for number, line in lines:
        if (entry := line.strip()) and not re.match(r":|---|\.\. |\w+: ", entry):
            yield Block(Shape.PARAGRAPH, number, (role("doc", entry),), depth + 1, "•")
