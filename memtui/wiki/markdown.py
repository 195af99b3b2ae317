"""Markdown: CommonMark with tables, front matter, [[wiki links]], and the common habits of MkDocs and MyST."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from memtui.store.wiki.records import Form, Reference
from memtui.wiki import sphinx
from memtui.wiki.blocks import DEEPEST, Block, Shape, Span, Style, address, literal, numbered, with_urls

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(r"---\n(?=[\w#])(.*?)\n(?:---|\.\.\.)(?=\n|$)|\+\+\+\n(.*?)\n\+\+\+(?=\n|$)", re.DOTALL)
_TITLE = re.compile(r"^title *[:=] *(.+)", re.MULTILINE)
_WIKI_LINK = re.compile(r"!?\[\[(?=[\w#])([^\[\]|\n]{1,200})(?:\|([^\[\]\n]{1,200}))?\]\]")
_ANCHOR = re.compile(r"\{:? ?#([\w.:-]+)[^{}\n]{0,80}\}|^\(([\w.:-]+)\)=$", re.MULTILINE)
_ROLE = re.compile(r"\{([\w:-]{1,30})\}$")
_ADMONITION = re.compile(r"!!! |\?\?\?\+? |=== ")
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<[^<>]*>", re.DOTALL)
_ATTRIBUTE = re.compile(r"""\s(href|src|id|name)=["']([^"'<>]+)["']""")
_STYLES = {"em": Style.EMPHASIS, "strong": Style.STRONG}


def read(text: str) -> Iterator[Block]:
    if front := _FRONT_MATTER.match(text):
        if title := _TITLE.search(front[0]):
            yield literal(Shape.TITLE, 1, title[1].strip().strip("\"'"))
        text = "\n" * front[0].count("\n") + text[front.end() :]
    yield from _blocks(text, 1, 0, {})


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # most runs find that no page has changed

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def _blocks(text: str, first: int, depth: int, definitions: dict[str, Any]) -> Iterator[Block]:
    line, level, marker, in_admonition = first, 0, "", False
    cells: list[Span] | None = None
    for token in _parser().parse(text, definitions):
        line = first + token.map[0] if token.map else line
        match token.type:
            case "bullet_list_open" | "ordered_list_open" | "blockquote_open":
                depth += 1
            case "bullet_list_close" | "ordered_list_close" | "blockquote_close":
                depth -= 1
            case "list_item_open":
                marker = f"{token.info}." if token.info else "•"
            case "heading_open":
                level = int(token.tag[1])
            case "tr_open":
                cells = []
            case "tr_close":
                yield Block(Shape.LINES, line, tuple(cells or ())[1:], depth)
                cells = None
            case "inline":
                spans, anchors = _inline(token.children or ())
                if cells is not None:
                    cells += [Span(" │ "), *spans]
                elif spans:
                    yield Block(Shape.HEADING if level else Shape.PARAGRAPH, line, spans, level or depth, marker)
                yield from (literal(Shape.ANCHOR, line, anchor) for anchor in anchors)
                level, marker, in_admonition = 0, "", bool(_ADMONITION.match(token.content))
            case "html_block":
                yield from _html_block(token.content, line, depth)
            case "code_block" if in_admonition and depth < DEEPEST:
                yield from _blocks(token.content, line, depth + 1, definitions)
            case "fence" if token.info.startswith("{toctree}"):
                yield from sphinx.toctree(numbered(token.content.split("\n"), line + 1), depth)
            case "fence" | "code_block":
                yield literal(Shape.CODE, line, token.content.rstrip("\n"), depth, token.info.partition(" ")[0])


def _inline(tokens: Sequence["Token"]) -> tuple[tuple[Span, ...], list[str]]:
    """The spans, and the anchors set among them."""
    spans: list[Span] = []
    anchors: list[str] = []
    style, link = Style.PLAIN, None
    for token in tokens:
        match token.type:
            case "em_open" | "strong_open" | "em_close" | "strong_close":
                style = _STYLES[token.tag] if token.nesting > 0 else Style.PLAIN
            case "link_open" | "link_close":
                link = Reference(Form.ADDRESS, str(href)) if (href := token.attrGet("href")) else None
            case "softbreak" | "hardbreak":
                spans.append(Span("\n"))
            case "code_inline" if spans and (role := _ROLE.search(spans[-1].text)):
                spans[-1:] = (
                    replace(spans[-1], text=spans[-1].text[: role.start()]),
                    sphinx.role(role[1], token.content),
                )
            case "code_inline":
                spans.append(Span(token.content, Style.CODE, link))
            case "image":
                spans += [address(f"[{token.content or 'image'}]", str(token.attrGet("src"))), Span("", style, link)]
            case "html_inline":
                spans += _attributes(token.content, anchors)
            case "text" if token.content:
                anchors += [found[1] or found[2] for found in _ANCHOR.finditer(token.content)]
                text = _ANCHOR.sub("", token.content)
                spans += [Span(text, style, link)] if link else _text(text, style)
    return tuple(spans), anchors


def _text(text: str, style: Style) -> Iterator[Span]:
    done = 0
    for found in _WIKI_LINK.finditer(text):
        yield from with_urls(text[done : found.start()], style)
        yield Span(found[2] or found[1], style, Reference(Form.TITLE, found[1].strip()))
        done = found.end()
    yield from with_urls(text[done:], style)


def _html_block(source: str, line: int, depth: int) -> Iterator[Block]:
    anchors: list[str] = []
    links = [span for tag in _TAG.findall(source) for span in _attributes(tag, anchors)]
    text = " ".join(html.unescape(_TAG.sub(" ", source)).split())
    if text and (heading := re.fullmatch(r"\s*<h([1-6])\b.*</h\1>\s*", source, re.DOTALL)):
        yield Block(Shape.HEADING, line, (Span(text), *links), int(heading[1]))
    elif text or links:
        yield Block(Shape.PARAGRAPH, line, (Span(text), *links), depth)
    yield from (literal(Shape.ANCHOR, line, anchor) for anchor in anchors)


def _attributes(tag: str, anchors: list[str]) -> list[Span]:
    """A tag's links, which show nothing. Its names are added to `anchors`."""
    found = [] if tag.startswith("<!--") else _ATTRIBUTE.findall(tag)
    anchors += [value for name, value in found if name in ("id", "name")]
    return [address("", html.unescape(value)) for name, value in found if name in ("href", "src")]
