"""The mark on everything memtui hands to an agent, so that it is never learned again from that agent's log."""

import re

BEGIN = "<!-- memtui:begin -->"
END = "<!-- memtui:end -->"
PACK_TITLE = "# Memory: "  # followed by the project's name
NOT_RUN = "This call was not run."  # how a refusal opens, and all that is stored as a refused call's output

# Agents and editors escape the angle brackets in several ways.
_MARK = r"(?:\\?<|&(?:amp;)?lt;|\\u003[cC])\\?!--\s*memtui:(begin|end)\s*--(?:\\?>|&(?:amp;)?gt;|\\u003[eE])?"
_OUR_LINE = r"\s|[#>_`-]|\d+\. |$"


def wrap(text: str) -> str:
    """Mark `text`. Start each of its lines with Markdown syntax: that is how a cut-off block is recognised."""
    body = re.sub(r"memtui:(?=begin|end)", "memtui: ", text).strip("\n")
    return f"{BEGIN}\n{body}\n{END}\n"


def strip(text: str) -> str:
    """`text` without its marked blocks, including one that lost its first or last mark."""
    if "memtui:" not in text:
        return text
    pieces = re.split(_MARK, text)
    if len(pieces) == 1:
        return text
    marks = [None, *pieces[1::2], None]
    kept = []
    for before, piece, after in zip(marks, pieces[::2], marks[1:], strict=False):
        if before == "begin" and after == "end":
            continue
        lines = piece.split("\n")
        if before == "begin":
            lines = _past_our_lines(lines)
        elif after == "end":
            lines = _past_our_lines(lines[::-1])[::-1]
        kept.append("\n".join(lines).strip())
    return "\n".join(filter(None, kept))


def is_refusal(output: str) -> bool:
    """Whether a call's output says that memtui's hook refused it."""
    return NOT_RUN in output and re.search(rf"{_MARK}(?:\s|\\n)*_{NOT_RUN}", output) is not None


def _past_our_lines(lines: list[str]) -> list[str]:
    return next((lines[number:] for number, line in enumerate(lines) if not re.match(_OUR_LINE, line)), [])
