"""Signs that a passage cannot be understood, or trusted, without the conversation around it."""

import re

_CODE = re.compile(r"`[^`]*`|\"[^\"]*\"")
_SENTENCE_END = re.compile(r"[.!] ")
_SUBJECT = 110  # characters; a pronoun further on probably means something in the same sentence

_POINTS_BACK = re.compile(
    r"\b(?:these|those|them|this|here|that (?:as|in|to|from|with)|(?:before|after|read) that|the same \w+ as)\b",
    re.IGNORECASE,
)
_NARRATES = re.compile(
    r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|[Yy]ou(?:r| ran))\b|^[A-Z][a-z]+ed\b|\b(?:caught|flagged|reviewers?|commenter)\b"
    r"|\b(?:secondary|minor|remaining|most \w+) (?:issue|concern|finding|problem)"
)
_HEDGES = re.compile(r"\b(?:likely|probably|possibly|perhaps|might|seems?|appears?|theoretical)\b", re.IGNORECASE)
# One run's particulars: a home folder, a pull request, "Session A", a walk through a trace.
_ONE_RUN = re.compile(r"/(?:Users|home)/|\b(?:PR|[Ii]ssue) #\d|\b[A-Z][a-z]+ [AB]\b|[←✓✗✅❌]|→.*→")
_NAMES = re.compile(r"`|\w[._/-]\w|[a-z][A-Z]|[A-Z]{2}|(?<=[a-z,] )[A-Z]")
_EXPLAINS = re.compile(
    r"n['’]t\b|\b(?:not|no|never|only|always|must|requires?|needs?|because|so|since|but|instead|caus\w+|fail\w*"
    r"|break\w*|throws?|ignor\w+|before|without|fix|means)\b",
    re.IGNORECASE,
)
_SHORT = 90  # characters; less gives a fact without its consequence


def points_back(sentence: str) -> bool:
    return bool(_POINTS_BACK.search(_CODE.sub("`", sentence)[:_SUBJECT]))


def flaws(passage: str) -> int:
    """How many of the signs the passage has. Most are read off its first sentence, which must set the scene."""
    opening = _SENTENCE_END.split(_CODE.sub("`", passage))[0]
    signs = [
        points_back(opening),
        _NARRATES.search(opening),
        _HEDGES.search(opening),
        _ONE_RUN.search(passage),
        passage.isascii() and not _NAMES.search(passage),
        passage.isascii() and not _EXPLAINS.search(passage),
        len(passage.encode()) < _SHORT,
    ]
    return sum(map(bool, signs))
