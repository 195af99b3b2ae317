"""Splitting a file into statements, each of which can be read without its neighbours."""

import re
from collections.abc import Iterator
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from memtui.core import marker
from memtui.sources.redaction import redact
from memtui.store.memory.instructions import Statement
from memtui.text import one_line

_PARSER = MarkdownIt("commonmark").enable("table").disable(["inline", "html_block"])
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"^([\w-]+):(.*(?:\n[ \t-].*)*)", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*<!--.*?(?:-->|\Z)|^§[ \t]*$", re.DOTALL | re.MULTILINE)  # Hermes parts entries with §
_FENCED = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)", re.DOTALL | re.MULTILINE)
_IMPORT = re.compile(r"(?<!\S)@([\w~./-]*\w)")
_NEXT_RULE = re.compile(r"(?<=[.!。])[ \t]*\n(?![ \t]*[a-z(])")
_FORBIDS = re.compile(
    r"\b(never|don['’]?ts?|not|avoid|forbidden|prohibited|anti.?patterns?|bad|wrong)\b", re.IGNORECASE
)
_SAYS_NOTHING = re.compile(r"(?:@\S++|</?\w[^>]*+>|\W)*+")
_LONGEST_LEAD = 200


def front_matter(text: str) -> dict[str, str]:
    """The top-level fields, unparsed: rule files are often not valid YAML (`globs: *.py`), and agents take them."""
    found = _FRONT_MATTER.match(text)
    values = {name: one_line(redact(value)) for name, value in _FIELD.findall(found[1] if found else "")}
    return {name: re.sub(r"^(?:[>|][+-]?|-) |^\[\]$", "", value).strip("\"'") for name, value in values.items()}


def imports(text: str) -> list[str]:
    """The paths that follow an `@`, outside code and comments."""
    return _IMPORT.findall(re.sub(r"`[^`\n]*`", "", _FENCED.sub("", _COMMENT.sub("", text))))


def statements(text: str) -> list[Statement]:
    """Redacted, in the order of their lines."""
    lines = redact(text.replace("\0", "").replace("\xa0", " "), keep_lines=True).split("\n")
    ours = _marked(lines)
    body = _COMMENT.sub(_blank, _FRONT_MATTER.sub(_blank, "\n".join(lines)))
    body = re.sub(r"^([ \t]*)[•◦–](?= )", r"\1-", body, flags=re.MULTILINE)
    return [
        replace(each, quote="\n".join(lines[each.line - 1 : each.last_line]).strip(), ours=each.line in ours)
        for each in _within(SyntaxTreeNode(_PARSER.parse(body)), "", "")
        if not _SAYS_NOTHING.fullmatch(each.text)
    ]


def _within(parent: SyntaxTreeNode, heading: str, outer_lead: str) -> Iterator[Statement]:
    """A list or code that follows "Never:", or stands under "## Don't", means nothing without those words."""
    lead, titles = outer_lead, dict[str, str]()
    for node in parent.children:
        first, last = node.map or (0, 0)
        if node.type == "heading":
            heading = one_line(node.children[0].content, _LONGEST_LEAD)
            titles = {tag: title for tag, title in titles.items() if tag < node.tag} | {node.tag: heading}
            lead = outer_lead = "".join(f"{t.rstrip(':')}: " for t in titles.values() if _FORBIDS.search(t))
        elif node.type == "paragraph":
            parts, lead = list(_rules(node.children[0].content, first + 1, heading)), outer_lead
            after = node.next_sibling.type if node.next_sibling else ""
            words = parts[-1].text.replace("**", "") if parts else ""
            is_label = words.endswith(":") or (len(words.split()) <= 3 and not words.endswith("."))
            if after.endswith(("_list", "fence")) and is_label and 0 < len(words) <= _LONGEST_LEAD:
                lead += f"{words.rstrip(':')}: "
                parts.pop()
            yield from (replace(part, text=outer_lead + part.text) for part in parts)
        elif node.type in ("fence", "code_block"):
            if code := node.content.strip("\n"):
                text = f"{lead.strip() or (heading and heading + ':')}\n{code}".strip()
                yield Statement(first + 1, last, text, "", heading, is_prose=False)
        elif node.type == "tr":
            cells = " · ".join(filter(None, (cell.children[0].content for cell in node.children)))
            yield Statement(first + 1, last, lead + cells, "", heading, is_prose=False)
        elif node.type != "thead":
            yield from _within(node, heading, lead)


def _rules(paragraph: str, line: int, heading: str) -> Iterator[Statement]:
    """People write one rule to a line without making a list of them."""
    for part in _NEXT_RULE.split(paragraph):
        last = line + part.count("\n")
        yield Statement(line, last, one_line(part), "", heading)
        line = last + 1


def _marked(lines: list[str]) -> set[int]:
    """The numbers of the lines in memtui's blocks. One that lost its last mark runs to the end."""
    numbers, inside = set(), False
    for number, line in enumerate(lines, 1):
        inside = line.strip() == marker.BEGIN or (inside and line.strip() != marker.END)
        if inside:
            numbers.add(number)
    return numbers


def _blank(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")
