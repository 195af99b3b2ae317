"""Making text safe to put where an agent reads, with as little change as possible.

In an instruction file `@path` imports a file, unless it stands in code. `<!--` hides what follows, and a stray backtick
or fence changes what counts as code further down. Everything else arrives as it was approved.
"""

import re
from collections.abc import Iterator

from memtui.text import printable

_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060-\u2064\ufeff\ufffe\uffff\U000e0000-\U000e007f]")
_ACTIVE = re.compile(r"(?<!\\)\\*+(?:(?<!\w)@(?=\S)|<!--|(?<!\S)~~~)\S*")
_CODE_SPAN = re.compile(r"((?<![\\`])(?:`[^`]++`|``(?:[^`]|`(?!`))++``)(?!`))")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})\s*([\w+#.-]*)(?:\s[^`]*)?")


def inert(line: str) -> str:
    """One line of Markdown that imports nothing, and opens no comment, code span or fence that it does not close."""
    line = printable(" ".join(filter(None, map(str.strip, _INVISIBLE.sub("", line).splitlines()))))
    result = ""
    for number, piece in enumerate(_CODE_SPAN.split(line)):
        is_code = number % 2 == 1
        if not is_code:
            piece = _ACTIVE.sub(r"`\g<0>`", piece.replace("`", "'"))
        if result.endswith(("`", "@")) and piece.startswith("`"):
            result += " "
        result += piece
    return result


def inert_bullet(text: str) -> str:
    """A list item that keeps the text's lines, and its code blocks exactly."""
    if "\n" not in text:
        return f"- {inert(text)}"
    return "- " + "\n".join(f"  {line}" if line.strip() else "" for line in inert_lines(text)).lstrip()


def inert_lines(text: str) -> list[str]:
    """The text's lines with their indentation, and its code blocks exactly."""
    lines: list[str] = []
    rest = iter(_INVISIBLE.sub("", text).strip().splitlines())
    for line in rest:
        indent = " " * (len(line) - len(line.lstrip()))
        if fence := _FENCE.fullmatch(line):
            lines += _fenced(_up_to_fence(rest, fence[1]), fence[2], indent)
        else:
            lines.append(indent + inert(line))
    return lines


def _up_to_fence(lines: Iterator[str], opening: str) -> list[str]:
    code = []
    for line in lines:
        if line.strip().startswith(opening) and not line.strip().strip(opening[0]):
            break
        code.append(line)
    return code


def _fenced(code: list[str], language: str, indent: str) -> list[str]:
    """A fence stays indented, as in a list item, only where it cannot end early or turn into indented code."""
    if len(indent) > 3 or not all(line.startswith(indent) for line in code if line.strip()):
        indent = ""
    longest_run = max((len(run) for line in code for run in re.findall("`+", line)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return [indent + fence + language, *map(printable, code), indent + fence]
