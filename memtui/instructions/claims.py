"""Comparing statements by their words alone, with no model."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from memtui.distill.language.wording import stem
from memtui.store.tables import digest

_FILLERS = frozenset(
    "a an the always please we you i our your should must use using is are be it that do does to ever".split()
)
_HERE = re.compile(r"\b(?:in|for) this (?:repo(?:sitory)?|project|codebase)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!。])(?<!e\.g\.)(?<!i\.e\.)[*_]*\s+(?=[^a-z])|;\s")
_NEGATION = re.compile(r"\b(?:never|not|no|cannot|avoid|omit|\w+n['’]t|dont|forbidden|prohibited)\b", re.IGNORECASE)
_CONTRAST = re.compile(r"(?:[,(]| [-–—]| and) *(?:never|not)\b|\b(?:instead of|rather than)\b", re.IGNORECASE)
_OPENING_PHRASE = re.compile(r"(?:in|for|on|when|if|while|during|after|before)\b[^,]*", re.IGNORECASE)
_CONDITION = re.compile(r"\b(?:if|when|unless|except|only|until)\b", re.IGNORECASE)
_TOOL = re.compile(r"\b(?:use|using|with|via|run|prefer) +(?:\d )?[`*]*([\w+#-]+)(?![\w+#./:-]*\w)", re.IGNORECASE)
_NAME = re.compile(r"`[^`]+`|\d+(?:\.\d+)*")
_ASSIGNMENT = re.compile(r"`([\w.-]+(?:\(\))?) ?= ?([^`=]+)`")
# A project chooses one of each.
_RIVALS = ("npm pnpm yarn bun", "pip uv poetry pipenv", "tabs spaces", "single double", "jest vitest mocha")
_EVERYWHERE = re.compile(r" (?:(?:to|for|in|on) (?:all|every|each)\b.*|everywhere\b)", re.IGNORECASE)
_CACHED = 2**14  # each check sees mostly the same texts as the last
_LONGEST = 2_000
_SHORT_RULE = 6  # content words
_BARE_RULE = 3
_MOST_OPPONENTS = 5


class Claim(NamedTuple):
    words: frozenset[str]
    is_in_favour: bool


@lru_cache(maxsize=_CACHED)
def wording(text: str) -> int:
    """The same for two texts that differ only in case, spacing, emphasis, code fences and the last full stop."""
    bare = re.sub(r"(?m)^```+\w*$|\*\*|[`'’\"“”]", "", text)
    return digest(" ".join(bare.replace("\\", "/").casefold().split()).rstrip(".!。"))


def content_words(text: str) -> frozenset[str]:
    """Stems, without filler. Small words stay: "before" is not "after", and "only in web/" narrows a rule."""
    words = re.findall(r"[\w+#]+", _HERE.sub("", text).casefold())
    return frozenset(stem(word) for word in words if word not in _FILLERS)


def overlap(one: str, other: str) -> float:
    """The share of their content words that both have."""
    first, second = content_words(one), content_words(other)
    return len(first & second) / max(1, len(first | second))


def names(text: str) -> set[str]:
    """What stands in backticks, and the numbers."""
    return {name.strip("`()").casefold() for name in _NAME.findall(text)}


def assignments(text: str) -> list[tuple[str, str]]:
    """Each name with its value, from code such as `retries = 3`."""
    return [(name, value.strip("\"' ").casefold()) for name, value in _ASSIGNMENT.findall(text)]


def sentences(text: str) -> list[str]:
    """Of a long text, only the first few. None ends inside backticks."""
    text = text[:_LONGEST].replace("**", "")
    masked = re.sub(r"`[^`]*`", lambda code: "X" * len(code[0]), text)
    starts = [0, *(end.end() for end in _SENTENCE_END.finditer(masked)), len(text)]
    return [sentence for start, stop in pairwise(starts) if (sentence := text[start:stop].strip("; \n"))]


def opposites(texts: Iterable[tuple[int, str]]) -> set[tuple[int, int]]:
    """Of sentences with their keys, the pairs of keys of which one forbids what the other asks for."""
    claiming: dict[Claim, dict[int, None]] = defaultdict(dict)
    for key, sentence in texts:
        for claim in _claims(sentence):
            claiming[claim][key] = None
    pairs = set()
    for claim, keys in claiming.items():
        if claim.is_in_favour and claim.words:
            opponents = list(claiming.get(Claim(claim.words, is_in_favour=False), ()))[:_MOST_OPPONENTS]
            pairs |= {(min(key, other), max(key, other)) for key in keys for other in opponents if key != other}
    return pairs


@lru_cache(maxsize=_CACHED)
def _claims(sentence: str) -> list[Claim]:
    """For example, "Install with pnpm, never npm" is for "install with pnpm", for "pnpm", and against "npm"."""
    main, *contrasts = _CONTRAST.split(sentence)
    if _OPENING_PHRASE.fullmatch(main):  # "In production, never ..." is no contrast
        main, contrasts = sentence, []
    is_in_favour = not _NEGATION.search(main)
    words = content_words(_NEGATION.sub("", main))
    found = [Claim(words, is_in_favour)]
    if not is_in_favour or _CONDITION.search(sentence):
        return found
    found.append(Claim(content_words(_EVERYWHERE.sub("", main)), is_in_favour=True))
    if len(words) > _SHORT_RULE:
        return found
    found += [Claim(content_words(tool), is_in_favour=True) for tool in _TOOL.findall(main)]
    found += _between_rivals(main)
    if len(words) <= _BARE_RULE:  # in a longer sentence, the contrast holds only for the case that it describes
        named = [contrast for contrast in contrasts if len(contrast.split()) <= 2 and ":" not in contrast]
        found += [Claim(content_words(each), is_in_favour=False) for each in named]
    return found


def _between_rivals(rule: str) -> list[Claim]:
    """For example, "Use yarn for installs" is against "pnpm for installs". The width of an indent does not matter."""
    words = frozenset(word for word in content_words(rule) if not word.isdigit())
    chosen = content_words(" ".join(_TOOL.findall(rule)))
    for rivals in map(content_words, _RIVALS):
        if chosen & rivals and len(words & rivals) == 1:
            against = [Claim(words - rivals | {rival}, is_in_favour=False) for rival in rivals - words]
            return [Claim(words, is_in_favour=True), *against]
    return []
