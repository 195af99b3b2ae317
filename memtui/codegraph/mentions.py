"""The symbols, paths and targets that a piece of prose names. Whether they exist is for the index to say."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memtui.store.code.records import AnchorKind

_SENTENCE_END = re.compile(r"[.!?;:](?=\s|$)|[\n。；]|\s[—–-]\s")
_TOKEN = re.compile(
    r"""
    (?<![\w-]) (?:make|just|poe|(?:npm|pnpm|yarn|bun|uv|poetry)(?:\ run)?) \ (?P<target>\w(?:[\w:./-]*\w)?)
    | \w+://\S+
    | (?P<word>[./]*[\w$@](?:(?:[\w$./@-]|::|\#)*[\w$/])?) (?P<call>\()?
    """,
    re.VERBOSE,
)
_QUOTED = re.compile(r"`[^`\n]+`")
_OTHER_SCRIPTS = re.compile(r"[\u2e80-\u9fff\uac00-\ud7af]")  # written without spaces around a name
_DOTTED = re.compile(r"(?!\d)[\w$]+(?:(?:\.|::|#)[\w$]+)*")
_LOOKS_LIKE_CODE = re.compile(r"[\w$]_|_\w|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|\w\w(?:\.|::|#)\w\w")
_AGAINST = re.compile(
    r"\b(?:never|not(?! forget)|no|\w+n['’]t(?! forget)|dont|cannot|avoid|stop|instead of|rather than|"
    r"in place of|over|(?:away|migrat\w+|mov\w+|switch\w*) (?:from|off)|drop(?:ped)?|ban(?:ned)?|forbid\w*|"
    r"get rid of|(?:replac|remov|delet|deprecat|renam|retir)(?:e|ed|ing))\b|不要|禁止|别用",
    re.IGNORECASE,
)
# "Never use A, B or C" is against all three; "never use A, use B" is not against B.
_IN_FAVOUR = re.compile(
    r"(?:[,，(]|\b(?:and|so)\b)\s*(?:\w+ )?(?:use|prefer|call|run|go through|always)\b|"
    r"\b(?:but|without|except|unless)\b",
    re.IGNORECASE,
)
_SUCCESSOR = re.compile(r"\b(?:replac|renam|migrat|mov|switch)\w+\b.*\b(?:with|by|to)\b", re.IGNORECASE)
_DISOWNED = re.compile(
    r"(?:\(\))?`?\s+(?:\w+ )?(?:(?:is|are|was|were|has been|have been)\s+(?:now )?"
    r"(?:deprecated|banned|forbidden|obsolete|removed|deleted|gone|dead|legacy|off.limits|replaced|renamed)|"
    r"(?:must|should|may|is|are)(?: not| never|n['’]t| no longer)(?: to)?(?: be)? "
    r"(?:used|called|imported|run|allowed))",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Mention:
    kind: AnchorKind
    name: str
    against: bool  # the text tells not to use it, and so stays true when it is gone


def mentions(text: str) -> list[Mention]:
    """Each once. A word such as `money.py` is given both as a path and as a symbol."""
    against: dict[tuple[AnchorKind, str], bool] = {}
    for sentence in _SENTENCE_END.split(text):
        quoted = [range(*found.span()) for found in _QUOTED.finditer(sentence)]
        prose = _QUOTED.sub(lambda found: "`" * len(found[0]), sentence)
        for token in _TOKEN.finditer(_OTHER_SCRIPTS.sub(" ", sentence)):
            around = next((span for span in quoted if token.start() in span), None)
            start, end = (around.start, around.stop) if around else token.span()
            alone = bool(around) and " " not in sentence[start:end].partition("(")[0] and token.start() == start + 1
            disowned = _is_against(prose[:start]) or bool(_DISOWNED.match(sentence[end:].removeprefix(")")))
            for key in _readings(token, alone):
                against[key] = against.get(key, False) or disowned
    return [Mention(kind, name, disowned) for (kind, name), disowned in against.items()]


def _readings(token: re.Match[str], in_backticks: bool) -> Iterator[tuple[AnchorKind, str]]:
    if token["target"]:
        yield AnchorKind.TARGET, token["target"]
    if not (word := token["word"] or token["target"]):
        return
    if "/" in word or "." in word or in_backticks:
        yield AnchorKind.PATH, word.removeprefix("./")
    if _DOTTED.fullmatch(word) and (in_backticks or token["call"] or _LOOKS_LIKE_CODE.search(word)):
        yield AnchorKind.SYMBOL, word


def _is_against(before: str) -> bool:
    """Whether the start of a sentence leaves off in the middle of a prohibition."""
    *_, last = None, *_AGAINST.finditer(before)
    return bool(last and not _IN_FAVOUR.search(before, last.end()) and not _SUCCESSOR.search(before))
