"""What the lesson classifier sees of a message. Training and proposing share it."""

import itertools
import math
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence

from memtui.distill.lessons.passages import Statement, prose_of

BUCKETS = 2**16

_LEAD = 8  # words of the statement before, which often announces a cause
_CODE = re.compile(r"`[^`\n]*`")
_WORD = re.compile(r"[a-z]+|[0?:—→`]|[^\W\d_]")

_FINDING = re.compile(
    r"\broot cause|\b(?:issue|problem|bug|cause|culprit|reason) (?:is|was)\b|\bfound (?:it|the)\b|\bturns out\b"
    r"|\bgotcha\b|\bworkaround\b|\bthat['’]s why\b|\bthat explains\b|\bfail\w* because\b"
    r"|\b(?:issue|problem|bug)\W{0,3}:",
    re.IGNORECASE,
)
_TRAP = re.compile(
    r"\b(?:silently|(?:does|do|can|won|is)(?:n?['’]t| not|not) \w+|only|never|requires?|ignor\w+|instead of|must)\b",
    re.IGNORECASE,
)
_GUESS = re.compile(r"\b(?:likely|probably|might|may|could|would|perhaps|seems?|suggests?|possibl\w+)\b", re.IGNORECASE)
_NAME = re.compile(r"`[^`]+`|\w[._/]\w|[a-z][A-Z]|(?<=[a-z,] )[A-Z]\w")
_COMPLAINT = re.compile(
    r"\b(?:fail|error|why|still|wrong|broke|bug|crash|issue|problem)|n['’]?t work|not work", re.IGNORECASE
)


def message_phrases(message: str) -> list[int]:
    return _buckets(_phrases(_words(prose_of(message))))


def statement_phrases(message: str, said: Sequence[Statement]) -> Iterator[list[int]]:
    """For each statement: its phrases, how the one before began, and its place and length."""
    lead: list[str] = []
    for number, statement in enumerate(said):
        words = _words(message[slice(*statement.span)])
        shape = [f"place {min(number, 6)}", f"length {min(len(words) // 6, 8)}"]
        yield _buckets([*_phrases(words), *(f"after {word}" for word in lead), *shape])
        lead = words[:_LEAD]


def scale(buckets: Sequence[int]) -> float:
    """The value of each phrase that is present, so that a long text does not win by its length."""
    return 1 / math.sqrt(len(buckets) + 10)


def announces_finding(message: str) -> bool:
    return bool(_FINDING.search(message))


def signals(message: str, passage: str, prompt: str) -> list[float]:
    """General signs that are too rare, one phrase at a time, for the word models to learn well."""
    return [
        bool(_TRAP.search(passage)),
        bool(_GUESS.search(passage)),
        bool(_NAME.search(passage)),
        bool(_COMPLAINT.search(prompt[:600])),
        math.log(min(len(message), 800) / 800),
    ]


def _words(text: str) -> list[str]:
    plain = re.sub(r"\d+", "0", _CODE.sub("`", text.lower())).replace("'", "").replace("’", "")
    return ["^", *_WORD.findall(plain), "$"]


def _phrases(words: Sequence[str]) -> list[str]:
    return [*words, *map(" ".join, itertools.pairwise(words))]


def _buckets(phrases: Iterable[str]) -> list[int]:
    return list({zlib.crc32(phrase.encode()) % BUCKETS for phrase in set(phrases)})
