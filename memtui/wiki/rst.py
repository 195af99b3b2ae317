"""reStructuredText, with Sphinx's additions. Nothing in a page is run or included: a directive is only read."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from memtui.store.wiki.records import Form, Reference
from memtui.wiki import sphinx
from memtui.wiki.blocks import DEEPEST, Block, Shape, Span, Style, address, anchor_key, literal, numbered, with_urls

Lines = list[tuple[int, str]]

_RULE = re.compile(r"""([=\-~^"'`#*+_:.<>])\1+""")
_ITEM = re.compile(r"([-*+•]|\(?(?:\d{1,3}|#)[.)]) +")
_TABLE = re.compile(r"\+[-=]{2}|=+ +=+[= ]*$|\| ")
_TARGET = re.compile(r"\.\. +_(`[^`]+`|[^`]+?):(?:\s+(.*))?", re.DOTALL)
_DEFINED = re.compile(r"^ *\.\. +_(`[^`\n]+`|[^`\n]+?): *(?:\n +)?(?<= )(\S.*)$", re.MULTILINE)
_EMBEDDED = re.compile(r"`([^`<>]{1,200})<([^`<>]{1,2000})>`_(?!_)")
_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|]+\| +)?([\w:+.-]+?) ?::(?: +(.*))?")
_OPTION = re.compile(r":[\w-]+:(?: |$)")
_INLINE = re.compile(
    r"""(?<![\w`*\\]) (?:
        ``(?P<code>.{1,500}?)``(?!`)
        | :(?P<role>[\w.+:-]{1,40}):`(?P<content>[^`]{1,500})`
        | `(?P<quoted>[^`\s][^`]{0,2000})`(?P<underscores>_{0,2})
        | \*\*(?P<strong>[^*\s][^*]{0,500})\*\*
        | \*(?P<emphasis>[^*\s][^*`]{0,500})\*
        | (?<![/.=-]) (?P<word>[^\W_][\w.-]{0,80}?)_(?![\w*/])
    )""",
    re.VERBOSE | re.DOTALL,
)
_CODE = frozenset("code code-block console doctest ipython math parsed-literal raw sourcecode testcode".split())
_FILES = frozenset({"include", "literalinclude", "image", "figure"})
_UNSEEN = frozenset("contents currentmodule highlight index meta replace role tabularcolumns testsetup unicode".split())
_OBJECTS = re.compile(r"(?:\w+:)?(?:auto)?(?:class|function|method|attribute|data|exception|module|property|decorator)")


def read(text: str) -> Iterator[Block]:
    return _Reader(text).blocks(numbered(line.rstrip() for line in text.expandtabs().split("\n")), 0)


class _Reader:
    def __init__(self, text: str) -> None:
        self._adornments: list[str] = []  # a heading's level is the order in which its adornment first appears
        defined = [*_EMBEDDED.findall(text), *_DEFINED.findall(text)]
        self._targets = {anchor_key(name): "".join(target.split()) for name, target in defined}

    def blocks(self, lines: Lines, depth: int) -> Iterator[Block]:
        at, code_follows = 0, False
        while at < len(lines):
            number, line = lines[at]
            if not line:
                at += 1
                continue
            end = _end_of_indented(lines, at + 1)
            if depth > DEEPEST or (line[0] == " " and code_follows):
                yield _code(lines[at:end], depth)
            elif line[0] == " " and not _is_overlined(lines, at):
                yield from self.blocks(_dedented(lines[at:end]), depth + 1)
            elif heading := self._heading(lines, at):
                yield heading[0]
                end = heading[1]
            elif line.startswith((".. ", "__ ")) or line == "..":
                yield from self._explicit(number, line, _dedented(lines[at + 1 : end]), depth)
            elif item := _ITEM.match(line):
                body = _dedented([(number, " " * item.end() + line[item.end() :]), *lines[at + 1 : end]])
                marker = "•" if len(item[1]) == 1 or "#" in item[1] else item[1]
                for place, block in enumerate(self.blocks(body, depth + 1)):
                    yield replace(block, marker=marker) if not place and block.shape is Shape.PARAGRAPH else block
            else:
                end = _end_of_paragraph(lines, at)
                yield from self._paragraph(lines[at:end], depth)
            at, code_follows = end, lines[end - 1][1].endswith("::") and not line.startswith("..")

    def _heading(self, lines: Lines, at: int) -> tuple[Block, int] | None:
        """The heading that starts here, and the place after it."""
        start = at + _is_overlined(lines, at + 1)
        if start + 1 >= len(lines):
            return None
        (_, title), (_, rule) = lines[start : start + 2]
        if not _RULE.fullmatch(rule) or len(rule) < min(len(title.strip()), 4) or _RULE.fullmatch(title):
            return None
        if (adornment := rule[0] * (1 + start - at)) not in self._adornments:
            self._adornments.append(adornment)
        level = self._adornments.index(adornment) + 1
        return Block(Shape.HEADING, lines[at][0], self._spans(title.strip()), level), start + 2

    def _paragraph(self, lines: Lines, depth: int) -> Iterator[Block]:
        number, text = lines[0][0], "\n".join(line for _, line in lines)
        if text.startswith(">>>"):
            yield _code(lines, depth, "pycon")
        elif _TABLE.match(lines[0][1]):
            rows = (row for row in lines if row[1].strip("+-=| "))
            yield from (Block(Shape.LINES, place, self._spans(row), depth) for place, row in rows)
        elif text == ":orphan:":
            yield literal(Shape.ANCHOR, number, text)
        elif not _RULE.fullmatch(text):
            yield Block(Shape.PARAGRAPH, number, self._spans(re.sub(r"\s::$|(?<=:):$", "", text)), depth)

    def _explicit(self, number: int, line: str, body: Lines, depth: int) -> Iterator[Block]:
        """A target, a directive or a footnote. Anything else that starts so is a comment."""
        if directive := _DIRECTIVE.fullmatch(line):
            yield from self._directive(number, directive[1].lower(), directive[2] or "", body, depth)
        elif target := _TARGET.fullmatch(line):
            if target[1] != "_" and not target[2] and not (body and body[0][1]):
                yield literal(Shape.ANCHOR, number, target[1].strip("`"))
        elif line.startswith(".. ["):
            yield from self.blocks([(number, line[3:]), *body], depth + 1)

    def _directive(self, number: int, name: str, argument: str, body: Lines, depth: int) -> Iterator[Block]:
        options = list(takewhile(lambda row: row[1], body)) if body and _OPTION.match(body[0][1]) else []
        content = body[len(options) :]
        yield from (literal(Shape.ANCHOR, number, row[6:].strip()) for _, row in options if row.startswith(":name:"))
        if name == "toctree":
            yield from sphinx.toctree(content, depth)
        elif name in _CODE:
            yield _code(content or [(number, argument)], depth, argument)
        elif name not in _UNSEEN:
            label: tuple[Span, ...]
            if name in _FILES:
                link = Reference(Form.INCLUDE, argument) if argument and argument[0] != "<" else None
                label = Span(f"{name} ", Style.EMPHASIS), Span(argument, reference=link)
            elif _OBJECTS.fullmatch(name):
                label = (Span(argument, Style.CODE, name=argument.partition("(")[0]),)
            else:
                label = Span(name.capitalize(), Style.STRONG), *self._spans(f" {argument}".rstrip())
            yield Block(Shape.PARAGRAPH, number, label, depth)
            yield from self.blocks(content, depth + 1)

    def _spans(self, text: str) -> tuple[Span, ...]:
        spans: list[Span] = []
        done = 0
        for found in _INLINE.finditer(text):
            spans += [*with_urls(text[done : found.start()]), self._span(found)]
            done = found.end()
        return *spans, *with_urls(text[done:])

    def _span(self, found: re.Match[str]) -> Span:
        if found["role"]:
            return sphinx.role(found["role"], found["content"])
        if found["underscores"]:
            shown, target = sphinx.titled(found["quoted"])
            if found["quoted"].endswith(">") and not target.endswith("_"):
                return address(shown, "".join(target.split()))
            is_anonymous = found["underscores"] == "__"
            return Span(shown, Style.EMPHASIS) if is_anonymous else address(shown, self._address_of(target))
        if word := found["word"]:
            return address(word, self._address_of(word)) if anchor_key(word) in self._targets else Span(found[0])
        if code := found["code"] or found["quoted"]:
            return Span(code, Style.CODE)
        return Span(found["strong"], Style.STRONG) if found["strong"] else Span(found["emphasis"], Style.EMPHASIS)

    def _address_of(self, name: str) -> str:
        """The target of a named reference. An undefined name means a section or a label in this page."""
        target = self._targets.get(anchor_key(name), f"{name}_")
        if target.endswith("_") and "/" not in target:
            return self._targets.get(anchor_key(target), f"#{' '.join(target.strip('`_').split())}")
        return target


def _is_overlined(lines: Lines, at: int) -> bool:
    if not 0 < at < len(lines) - 1:
        return False
    return bool(lines[at][1] and lines[at - 1][1] == lines[at + 1][1] and _RULE.fullmatch(lines[at - 1][1]))


def _end_of_indented(lines: Lines, at: int) -> int:
    return next((place for place in range(at, len(lines)) if lines[place][1][:1] not in ("", " ")), len(lines))


def _end_of_paragraph(lines: Lines, at: int) -> int:
    """A table or a doctest goes on to a blank line; prose stops where a definition is indented below it."""
    stops = ("",) if _TABLE.match(lines[at][1]) or lines[at][1].startswith(">>>") else ("", " ")
    return next((place for place in range(at + 1, len(lines)) if lines[place][1][:1] in stops), len(lines))


def _dedented(lines: Lines) -> Lines:
    margin = min((len(line) - len(line.lstrip(" ")) for _, line in lines if line), default=0)
    return [(number, line[margin:]) for number, line in lines]


def _code(lines: Lines, depth: int, language: str = "") -> Block:
    text = "\n".join(line for _, line in _dedented(lines)).strip("\n")
    return literal(Shape.CODE, lines[0][0], text, depth, language)
