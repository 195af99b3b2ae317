"""Text that is written where an agent reads must not be able to act there."""

import re

from memtui.text import printable

_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060-\u2064\ufeff\U000e0000-\U000e007f]")
_IMPORT = re.compile(r"(?<!\w)@\S+")


def inert(line: str) -> str:
    """One line of Markdown in which `@path` imports nothing, and nothing opens a comment or a code fence."""
    line = printable(" ".join(_INVISIBLE.sub("", line).split()))
    if "--" in line or "~~~" in line:
        line = re.sub(r"(?<=<!-)(?=-)|(?<=-)(?=->)|(?<=~~)(?=~)", " ", line)
    bare = "".join(f"{prose} " for prose in line.split("`")[::2])
    if "``" in line or "\\`" in line or line.count("`") % 2 or ("@" in bare and _IMPORT.search(bare)):
        # Agents skip imports inside code spans. Have no spans but ours, so that none can be misjudged.
        return _IMPORT.sub(r"`\g<0>`", line.replace("\\", "/").replace("`", "'"))
    return line
