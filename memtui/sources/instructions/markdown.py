"""Splitting a Markdown file into sections, and into statements that can each be read without their neighbours."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from memtui.core import marker
from memtui.sources.redaction import redact
from memtui.store.memory.instruction_records import Form, Section, Statement
from memtui.text import one_line

_PARSER = MarkdownIt("commonmark").enable("table").disable(["inline", "html_block"])
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"^([\w-]+):(.*(?:\n[ \t-].*)*)", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*<!--.*?(?:-->|\Z)|^§[ \t]*$", re.DOTALL | re.MULTILINE)  # § separates Hermes's entries
_FENCED = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)", re.DOTALL | re.MULTILINE)
_IMPORT = re.compile(r"(?<!\S)@([\w~./-]*\w)")
_SENTENCE_END = re.compile(r"[.!。！]$")
_UNFINISHED = re.compile(r"(?:[,:;(-]|\b(?:an?|the|and|or|of|to|in|on|for|with|by|from|is|are|use))$", re.IGNORECASE)
_CONTINUES = re.compile(r"[a-z(]")
_FORBIDS = re.compile(
    r"\b(never|don['’]?ts?|not|avoid|forbidden|prohibited|anti.?patterns?|bad|wrong)\b", re.IGNORECASE
)
_SAYS_NOTHING = re.compile(r"(?:@\S++|</?\w[^>]*+>|\W)*+")
_LONGEST_LEAD = 200
_NARROWEST_WRAP = 60  # columns


def split_front_matter(text: str) -> tuple[str, str]:
    """The YAML between the opening `---` lines, and the rest."""
    found = _FRONT_MATTER.match(text)
    return (found[1], text[found.end() :]) if found else ("", text)


def front_matter(text: str) -> dict[str, str]:
    """The top-level fields, unparsed: rule files are often not valid YAML (`globs: *.py`), and agents take them."""
    values = {name: one_line(redact(value)) for name, value in _FIELD.findall(split_front_matter(text)[0])}
    return {name: re.sub(r"^(?:[>|][+-]?|-) |^\[\]$", "", value).strip("\"'") for name, value in values.items()}


def globs(value: str) -> list[str]:
    """The patterns in a `front_matter` value, which may be a YAML list or separated by commas."""
    patterns = re.findall(r"(?:\{[^{}]*\}|[^\s,\"'{])+", re.sub(r"^\[|\]$", "", value))
    return [pattern for pattern in patterns if pattern != "-"]


def count_tokens(text: str) -> int:
    """The same estimate as for a pack: four bytes to a token."""
    return math.ceil(len(text.encode(errors="replace")) / 4)


def imports(text: str) -> list[str]:
    """The paths that follow an `@`, outside code and comments."""
    return _IMPORT.findall(re.sub(r"`[^`\n]*`", "", _FENCED.sub("", _COMMENT.sub("", text))))


def parse(text: str) -> tuple[list[Statement], list[Section]]:
    """Both are redacted, and in the order of their lines. The statements include labels."""
    lines = redact(text.replace("\0", "").replace("\xa0", " "), keep_lines=True).split("\n")
    ours = _marked(lines)
    body = _COMMENT.sub(_blank, _FRONT_MATTER.sub(_blank, "\n".join(lines)))
    body = re.sub(r"^([ \t]*)[•◦–](?= )", r"\1-", body, flags=re.MULTILINE)
    tree = SyntaxTreeNode(_PARSER.parse(body))
    statements = [
        replace(each, quote="\n".join(lines[each.line - 1 : each.last_line]).strip(), ours=each.line in ours)
        for each in _statements(tree, lines, "", "")
        if not _SAYS_NOTHING.fullmatch(each.text)
    ]
    return statements, _sections(tree, lines, ours)


def _sections(tree: SyntaxTreeNode, lines: list[str], ours: set[int]) -> list[Section]:
    """A section ends before the next heading of its level or above, or before memtui's block."""
    headings = {node.map[0] + 1: node for node in tree.children if node.type == "heading" and node.map}
    bytes_before = [0, *accumulate(len(line.encode(errors="replace")) + 1 for line in lines)]
    end = len(lines) if lines[-1] else len(lines) - 1
    ends, sections = dict.fromkeys(range(1, 7), end), []  # by level, where a section that starts here would end
    for number in sorted(headings.keys() | ours, reverse=True):
        level = 1
        if number not in ours:
            level = int(headings[number].tag[1])
            title = one_line(headings[number].children[0].content, _LONGEST_LEAD)
            tokens = math.ceil((bytes_before[ends[level]] - bytes_before[number - 1]) / 4)
            sections.append(Section(number, ends[level], level, title, tokens))
        ends |= dict.fromkeys(range(level, 7), number - 1)
    return sections[::-1]


def _statements(parent: SyntaxTreeNode, lines: list[str], heading: str, outer_lead: str) -> Iterator[Statement]:
    """A list or code that follows "Never:", or stands under "## Don't", takes those words as its lead."""
    lead, titles = outer_lead, dict[str, str]()
    for index, node in enumerate(parent.children):
        first, last = node.map or (0, 0)
        if node.type == "heading":
            heading = one_line(node.children[0].content, _LONGEST_LEAD)
            titles = {tag: title for tag, title in titles.items() if tag < node.tag} | {node.tag: heading}
            lead = outer_lead = "".join(f"{t.rstrip(':')}: " for t in titles.values() if _FORBIDS.search(t))
        elif node.type == "paragraph":
            parts = _rules(node, lines, heading, outer_lead)
            lead = outer_lead
            following = parent.children[index + 1 : index + 2]
            if following and following[0].type.endswith(("_list", "fence")) and _is_label(parts[-1].own_text):
                lead += parts[-1].own_text.replace("**", "").rstrip(":") + ": "
                parts[-1] = replace(parts[-1], form=Form.LABEL, nested_until=_last_line(following[0], lines))
            if index == 0 and parent.type == "list_item" and len(parent.children) > 1:
                parts[0] = replace(parts[0], nested_until=_last_line(parent, lines))
            yield from parts
        elif node.type in ("fence", "code_block"):
            if code := node.content.strip("\n"):
                label = lead.strip() or (heading and f"{heading}:")
                label = label and f"{label}\n"
                language = node.info.strip().partition(" ")[0]
                yield Statement(first + 1, last, label + code, "", heading, Form.CODE, lead=label, language=language)
        elif node.type == "table":
            yield from _rows(node, heading, lead)
        else:
            yield from _statements(node, lines, heading, lead)


def _rules(paragraph: SyntaxTreeNode, lines: list[str], heading: str, lead: str) -> list[Statement]:
    """People write one rule to a line without making a list. An indented line always continues the one above."""
    start = (paragraph.map or (0, 0))[0]
    rules: list[tuple[int, list[str]]] = []
    for number, line in enumerate(paragraph.children[0].content.split("\n"), start + 1):
        is_continued = _CONTINUES.match(line.lstrip()) or lines[number - 1][:1].isspace()
        if not rules or (_ends_a_rule(rules[-1][1][-1].rstrip(), line) and not is_continued):
            rules.append((number, []))
        rules[-1][1].append(line)
    return [
        Statement(number, number + len(own) - 1, lead + one_line(" ".join(own)), "", heading, lead=lead)
        for number, own in rules
    ]


def _ends_a_rule(line: str, following: str) -> bool:
    """It has a full stop, or it was not wrapped: the next line starts with a capital, and its first word would fit."""
    if _SENTENCE_END.search(line):
        return True
    has_room = len(line) + len(following.partition(" ")[0]) < _NARROWEST_WRAP
    return has_room and following[:1].isupper() and not _UNFINISHED.search(line.rstrip("*"))


def _is_label(text: str) -> bool:
    words = text.replace("**", "")
    is_short = len(words.split()) <= 3 and not words.endswith(".")
    return 0 < len(words) <= _LONGEST_LEAD and (words.endswith(":") or is_short)


def _last_line(node: SyntaxTreeNode, lines: list[str]) -> int:
    """The parser counts the blank lines after a list as part of it."""
    first, last = node.map or (0, 0)
    return next((number for number in range(last, first, -1) if lines[number - 1].strip()), last)


def _rows(table: SyntaxTreeNode, heading: str, lead: str) -> Iterator[Statement]:
    """Each cell follows its column's name."""
    header, *rows = (row for part in table.children for row in part.children)
    names = [one_line(cell.children[0].content, 40) for cell in header.children]
    for row in rows:
        cells = zip(names, (cell.children[0].content for cell in row.children), strict=False)
        text = " · ".join(f"{name}: {cell}" if name else cell for name, cell in cells if cell)
        first, last = row.map or (0, 0)
        yield Statement(first + 1, last, lead + text, "", heading, Form.TABLE_ROW, lead=lead)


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
