"""Rewriting valid code that a grammar rejects into a form that it accepts. Every line keeps its number.

One such construct can cost a whole class: the parser's recovery often misplaces all that follows it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from memtui.codegraph.languages import C_FAMILY, Language
from memtui.codegraph.parse.grammars import grammar

_FORMAT_MACRO = rb"\b(?:PRI|SCN)[diouxX](?:8|16|32|64|MAX|PTR)\b", b'""'
_REWRITES: dict[Language, list[tuple[bytes, bytes | Callable[[re.Match[bytes]], bytes]]]] = {
    Language.C: [_FORMAT_MACRO],
    Language.CPP: [_FORMAT_MACRO, (rb"(\bnew [\w:]{1,80})\*+\[", rb"\1[")],
    Language.CSHARP: [  # C# 12
        (rb"((?:[=(,>?]|\breturn) )\[\]|(\()\[\]", rb"\1\2default"),  # an empty collection
        (rb"((?:=>?|\?\?|\breturn) )\[([^\[\]]*)\]", rb"\1new[] {\2}"),
        (rb"\b(?:class|struct)( \w+(?:<[\w, ]*>)?\s*[(;])", rb"record\1"),  # a primary constructor, or no body
    ],
    Language.KOTLIN: [
        (  # a primary constructor on a line of its own
            rb"(\bclass \w+(?:<[^\n]{0,200}>)?)"
            rb"((?:\s++(?:@\w+(?:\([^()]*\))?|private|protected|internal|public)){0,8}\s++)constructor\(",
            lambda found: found[1] + b"(" + b"\n" * found[2].count(b"\n"),
        ),
        (rb'(?<!\$)\$\$++"', b'"'),  # multi-dollar interpolation
    ],
}
_DIRECTIVE = re.compile(rb"[ \t]*#[ \t]*(if|el|endif)?")
_END_OF_STATEMENT = (b"", b";", b"{", b"}")


class Tree(NamedTuple):
    source: bytes  # the text that was parsed
    root: Node
    is_whole: bool  # no code was dropped or misunderstood


@dataclass
class _Conditional:
    directives: list[int]  # the lines of its `#if`, of each `#elif` and `#else`, and of its `#endif`
    splits_a_statement: bool
    open_braces: int  # at its `#if`


def parse(language: Language, source: bytes) -> Tree:
    """If the source has syntax errors, its rewritten form is parsed too, and is used unless it has more."""
    root = grammar(language).parse(source)
    original = Tree(source, root, not root.has_error)
    if original.is_whole or language not in _REWRITES:
        return original
    rewritten, lost_code = source, False
    if language in C_FAMILY or language is Language.CSHARP:
        rewritten, lost_code = _first_branches(source)
    for pattern, replacement in _REWRITES[language]:
        rewritten = re.sub(pattern, replacement, rewritten)
    if rewritten == source:
        return original
    repaired = grammar(language).parse(rewritten)
    if _count_errors(repaired) > _count_errors(root):
        return original
    return Tree(rewritten, repaired, not (repaired.has_error or lost_code))


def _first_branches(source: bytes) -> tuple[bytes, bool]:
    """Keep only the first branch of each `#if` that cuts through a statement. Also says whether a call may be lost."""
    lines = source.split(b"\n")
    lost_code = False
    for first, second, *later in _splitting_conditionals(lines):
        for number in (first, *range(second, max([second, *later]) + 1)):
            lost_code |= b"(" in lines[number] and not _DIRECTIVE.match(lines[number])
            lines[number] = b""
    return b"\n".join(lines), lost_code


def _splitting_conditionals(lines: list[bytes]) -> list[list[int]]:
    """The directives of each conditional that starts or ends inside a statement, or whose braces do not balance."""
    found: list[list[int]] = []
    enclosing: list[_Conditional] = []
    last_character, open_braces, is_continued = b"", 0, False
    for number, line in enumerate(lines):
        directive = _DIRECTIVE.match(line)
        if is_continued or directive:
            is_continued = line.rstrip().endswith(b"\\")
        else:
            code = line.partition(b"//")[0].strip()
            if code and not code.startswith((b"/*", b"* ", b"*/")) and code != b"*":
                last_character = code.partition(b"/*")[0].rstrip()[-1:]
                open_braces += code.count(b"{") - code.count(b"}")
        if not directive or not directive[1]:
            continue
        is_inside_statement = last_character not in _END_OF_STATEMENT
        if directive[1] == b"if":
            enclosing.append(_Conditional([number], is_inside_statement, open_braces))
        elif enclosing:
            conditional = enclosing[-1]
            conditional.directives.append(number)
            conditional.splits_a_statement |= is_inside_statement or open_braces != conditional.open_braces
            if directive[1] == b"endif" and enclosing.pop().splits_a_statement:
                found.append(conditional.directives)
    return found


def _count_errors(root: Node) -> int:
    count, waiting = 0, [root]
    while waiting:
        node = waiting.pop()
        count += node.type == "ERROR" or node.is_missing
        waiting += [part for part in node.children if part.has_error]
    return count
