"""The XML-like elements that agents wrap around text. They are not well-formed, so no XML parser can read them."""

import re


def inside(text: str, tag: str) -> str:
    """The text inside the first `<tag>`, or "" if there is none."""
    opening = re.search(rf"<{tag}(?:\s[^<>]{{0,500}})?>", text)
    return text[opening.end() :].partition(f"</{tag}>")[0].strip() if opening else ""


def without(text: str, tags: tuple[str, ...]) -> str:
    """Remove these elements. An unclosed one runs to the end if it starts a line; mid-line it is only a mention."""
    if "<" not in text:
        return text.strip()
    kept, position, unclosed = [], 0, set()
    for opening in re.finditer(rf"<({'|'.join(tags)})(?:\s[^<>]{{0,500}})?>", text):
        if opening.start() < position:
            continue
        closing = f"</{opening[1]}>"
        end = -1 if closing in unclosed else text.find(closing, opening.end())
        if end < 0:
            unclosed.add(closing)
            if opening.start() and text[opening.start() - 1] != "\n":
                continue
        kept.append(text[position : opening.start()])
        position = end + len(closing) if end >= 0 else len(text)
    return "".join([*kept, text[position:]]).strip()
