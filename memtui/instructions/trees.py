"""Reading a folder tree as instruction files draw it: with `tree`'s lines, in ASCII, or by indentation alone."""

import re

_ROW = re.compile(r"(?P<indent>[\s│├└─|`+\\-]*)(?P<name>\S+)")
_BRANCH = re.compile(r"[├└]|[|`+\\]--")
_NAME = re.compile(r"[\w.@()\[\]/-]*\w[\w.@()\[\]/-]*")
_TOPS = (".", "./")
_FEWEST_PATHS = 3


def drawn_paths(drawing: str) -> list[str]:
    """Each row's path from the top of the drawing; none if it is no tree. Placeholders hide what is under them."""
    rows = [row for row in map(_ROW.match, drawing.split("\n")) if row and row["name"].strip("│|#")]
    starts_at_a_folder = bool(rows) and re.search(r"[\w.]/$", rows[0]["name"])
    if not (starts_at_a_folder or _BRANCH.search(drawing)):
        return []
    paths: list[str] = []
    parents: list[tuple[int, str]] = []  # each with its indentation
    for row in rows:
        indent = len(row["indent"])
        parents = [parent for parent in parents if parent[0] < indent]
        if row["name"] in _TOPS:
            continue
        parents.append((indent, row["name"]))
        names = [name for _, name in parents]
        if all(_NAME.fullmatch(name) and "..." not in name for name in names):
            paths.append("/".join(name.removeprefix("./").strip("/") for name in names))
    return paths if len(paths) >= _FEWEST_PATHS else []
