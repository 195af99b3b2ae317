"""Which files are documents, and what one holds: its title, sections, links and the code that it names."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from memtui.codegraph.mentions import mentions
from memtui.core import marker
from memtui.sources.redaction import redact
from memtui.store.wiki.records import Contents, Format, Name, Section
from memtui.text import one_line
from memtui.wiki import markdown, rst
from memtui.wiki.blocks import Block, Shape, Style, anchor_key, literal, with_urls

SUFFIXES = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), Format.MARKDOWN),
    **dict.fromkeys((".rst", ".rest"), Format.RST),
    **dict.fromkeys((".txt", ".text"), Format.TEXT),
}

_BARE_NAMES = frozenset("README INSTALL CHANGES CHANGELOG NEWS HISTORY CONTRIBUTING HACKING FAQ NOTES".split())
_NOT_DOCUMENTS = re.compile(
    r"(?:^|/)(?:testdata|fixtures|__snapshots__|vendor|third_party|[^/]+\.(?:egg|dist)-info)/"
    r"|(?:^|/)(?:tests?|requirements)/(?:.*/)?(?!readme)[^/]*$"
    r"|(?:^|/)(?:cmakelists|robots|licen[sc]e[^/]*|copying)\.txt$"
    r"|(?:^|/)\.aider\."
    r"|(?:^|/)\.\w+/skills/",  # these are Skills, which a loadout may withhold
    re.IGNORECASE,
)
_FOR_PROGRAMS = re.compile(r"(?:requirements|constraints)[^/]*$|(?:^|/)(?:templates|jinja2)/")
_LOOKS_LIKE_RST = re.compile(r"^\.\. [\w_].*:|^\S.*\n(?:={3,}|-{3,}|~{3,})$", re.MULTILINE)
_NOT_OF_PROSE = re.compile(r"[!-@\[-`{-~]")  # digits and signs
_CHANGELOG = re.compile(r"change(?:s|log)|history|news", re.IGNORECASE)  # its first heading is often a version
_OUR_BLOCK = re.compile(f"{marker.BEGIN}(?:(?!{marker.BEGIN}).)*?{marker.END}", re.DOTALL)
_MAY_BE_CODE = re.compile(r"\w[_/.(]\w|[a-z][A-Z]|\w\(\)")
_LONGEST_TITLE = 200
_LONGEST_NAME = 200


def is_document(path: str) -> bool:
    name = os.path.basename(path)
    return (os.path.splitext(name)[1].lower() in SUFFIXES or name in _BARE_NAMES) and not _NOT_DOCUMENTS.search(path)


def cleaned(text: str) -> str:
    """Without secrets, and without what memtui wrote there, which leaves its lines blank."""
    if marker.END in text:
        text = _OUR_BLOCK.sub(lambda found: "\n" * found[0].count("\n"), text)
    return redact(marker.strip(text))


def format_of(path: str, text: str) -> Format:
    """Many projects keep reStructuredText in .txt files, and many keep data there."""
    if (named := SUFFIXES.get(os.path.splitext(path)[1].lower(), Format.TEXT)) is not Format.TEXT:
        return named
    if _LOOKS_LIKE_RST.search(opening := text[:5000]):
        return Format.RST
    words = opening.split()
    is_a_list = opening.isascii() and len(words) < 1.5 * opening.count("\n") - 5
    is_prose = 3 * len(_NOT_OF_PROSE.findall(opening)) < sum(map(len, words))
    return Format.TEXT if is_prose and not is_a_list and not _FOR_PROGRAMS.search(path) else Format.DATA


def blocks_of(text: str, form: Format) -> list[Block]:
    return list({Format.MARKDOWN: markdown.read, Format.RST: rst.read}.get(form, _plain)(text))


def read(path: str, text: str, form: Format) -> tuple[str, Contents]:
    """A page's title, and its contents."""
    blocks = blocks_of(text, form)
    title = _title(path, blocks)
    contents = Contents(text, [], [], [])
    above: list[Section] = []
    repeats = Counter[str]()
    for part in _parts(blocks):
        heading = next((block for block in part if block.shape is Shape.HEADING), None)
        level, name = (heading.depth, one_line(heading.text, _LONGEST_TITLE)) if heading else (0, title)
        key = anchor_key(name)
        anchors = f"{key}{repeats[key] or ''}", *(block.text for block in part if block.shape is Shape.ANCHOR)
        repeats[key] += bool(heading)
        above = [section for section in above if section.level < level]
        trail = " › ".join(dict.fromkeys([title, *(section.title for section in above), name]))
        above.append(section := Section(level, name, heading.line if heading else 1, anchors, trail))
        said = (block for block in part if block.shape in (Shape.PARAGRAPH, Shape.LINES, Shape.CODE))
        contents.sections.append((section, "\n".join(filter(None, (one_line(block.text) for block in said)))))
        contents.names.extend(Name(section.line, found.kind, found.name) for found in mentions(_code_words(part)))
    for block in blocks:
        line = block.line
        for span in block.spans:
            if span.reference and (line, span.reference) not in contents.references[-1:]:
                contents.references.append((line, span.reference))
            line += span.text.count("\n")
    return title, contents


def _plain(text: str) -> Iterator[Block]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield Block(Shape.LINES, number, tuple(with_urls(line.rstrip())))


def _title(path: str, blocks: Sequence[Block]) -> str:
    """The page's title: its first heading, if that is level 1 or the only one of its level."""
    titles = [block for block in blocks if block.shape in (Shape.TITLE, Shape.HEADING) and block.text.strip()]
    name = os.path.splitext(os.path.basename(path))[0]
    is_above_all = all(other.depth > titles[0].depth for other in titles[1:])
    if titles and (is_above_all or (titles[0].depth <= 1 and not _CHANGELOG.fullmatch(name))):
        return one_line(titles[0].text, _LONGEST_TITLE)
    return name


def _parts(blocks: Sequence[Block]) -> list[list[Block]]:
    """The blocks of each section. Anchors that stand just above a heading are that heading's."""
    parts: list[list[Block]] = [[]]
    for block in blocks:
        if block.shape is Shape.HEADING and block.text.strip():
            last, labels = parts[-1], []
            while last and last[-1].shape is Shape.ANCHOR and (len(last) == 1 or _stands_alone(last)):
                labels.append(last.pop())
            parts.append(labels)
        if block.shape is not Shape.TITLE:
            parts[-1].append(block)
    return [part for part in parts if part] or [[literal(Shape.PARAGRAPH, 1, "")]]


def _stands_alone(blocks: Sequence[Block]) -> bool:
    return blocks[-2].shape is Shape.ANCHOR or blocks[-2].line != blocks[-1].line


def _code_words(blocks: Sequence[Block]) -> str:
    """One a line: inline code, and the words of prose that look like code. Examples mention too much to count."""
    words: list[str] = []
    for span in (span for block in blocks if block.shape not in (Shape.CODE, Shape.ANCHOR) for span in block.spans):
        if span.style is Style.CODE:
            words.append(f"`{span.name or span.text}`")
        elif not span.reference:
            words += filter(_MAY_BE_CODE.search, span.text.split())
    return "\n".join(word for word in dict.fromkeys(words) if len(word) <= _LONGEST_NAME)
