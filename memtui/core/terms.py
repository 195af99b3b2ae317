"""Keyword search's one tokenizer, for the index and the query alike.

FTS5 indexes a text's plain words by itself. It cannot see the words inside `parseHttpHeader`, or inside scripts
written without spaces, so those are worked out here and indexed beside the text.
"""

import re

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uac00-\ud7af"
_HUMP = re.compile(r"[A-Z](?:(?<=[a-z0-9][A-Z])|(?<=[A-Z][A-Z])(?=[a-z]{2}))")
_MOST_QUERY_TERMS = 64

STOP_WORDS = frozenset(
    "a about after all also am an and any are as at be been but by can could d did do does for from had has have he "
    "her here him his how i if in into is it its just ll m me my of on or our please re s she should so some t than "
    "that the their them then there these they this those to us ve was we were what when where which who why will "
    "with would you your".split()
)


def hidden_terms(text: str) -> str:
    """The words in `text` that FTS5 would not find by itself."""
    terms = []
    if _HUMP.search(text):
        terms += [_HUMP.sub(r" \g<0>", word) for word in set(re.findall(r"[A-Za-z0-9]+", text)) if _HUMP.search(word)]
        terms.sort()
    if not text.isascii() and re.search(f"[{_UNSPACED}]", text):
        terms += re.findall(f"[^\\W_{_UNSPACED}]+", text)
        for run in re.findall(f"[{_UNSPACED}]+", text):
            terms += [run[start : start + 2] for start in range(len(run))]
    return " ".join(terms)


def words(text: str) -> list[str]:
    """The distinct telling words of `text`, in lower case; all of its words if none is telling."""
    spaced = text if text.isascii() else re.sub(f"[{_UNSPACED}]+", " ", text)
    found = dict.fromkeys(re.findall(r"[^\W_]+", f"{spaced} {hidden_terms(text)}".lower()))
    return [word for word in found if word not in STOP_WORDS] or list(found)


def match_any(text: str, *, typing: bool = False) -> str:
    """An FTS5 query for any word of `text`, or "" if it has none. While `typing`, a word may be unfinished."""
    terms = words(text)[:_MOST_QUERY_TERMS]
    if any(len(term) > 1 for term in terms):  # a lone ideograph would drown the pairs that it is part of
        terms = [term for term in terms if len(term) > 1 or term.isascii()]
    unfinished = text.lower()
    return " OR ".join(
        f'"{term}"*'
        if (typing and unfinished.endswith(term)) or (len(term) == 1 and not term.isascii())
        else f'"{term}"'
        for term in terms
    )
