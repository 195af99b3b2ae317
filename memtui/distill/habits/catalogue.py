"""Habits that many developers share. Matching one gives a clean rule for requests that are worded in many ways."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from memtui.distill.habits.requests import Request

_PARTICULARS = re.compile(r" (?:for|that|which|so|to|with|about|in|of|and|if|when|because)\b|[,:(]", re.IGNORECASE)
_IDENTIFIER = re.compile(r"`[^`]+`|(?<!\S)[\w.]*(?:[a-z][A-Z]|_)[\w.()]*")


@dataclass(frozen=True)
class CommonHabit:
    rule: str
    examples: list[str]
    asks: list[re.Pattern[str]]
    bans: list[re.Pattern[str]]

    def may_be_meant_by(self, request: Request) -> bool:
        """By its words alone. "Don't add tests" has the words of "add tests", so a ban has patterns of its own."""
        patterns = self._patterns_for(request)
        return bool(patterns) and all(pattern.search(request.text) for pattern in patterns)

    def gist(self, request: Request) -> str:
        """The request without its particulars, which would drown it in an embedding: "add a test", not "for what"."""
        matches = (pattern.search(request.text) for pattern in self._patterns_for(request))
        particulars = _PARTICULARS.search(request.text, max((found.end() for found in matches if found), default=0))
        return _IDENTIFIER.sub("this", request.text[: particulars.start()] if particulars else request.text)

    def _patterns_for(self, request: Request) -> list[re.Pattern[str]]:
        return self.bans if request.is_ban else self.asks


@dataclass(frozen=True)
class Catalogue:
    habits: dict[str, CommonHabit]
    routine: list[str]


@cache
def catalogue() -> Catalogue:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    routine = entries.pop("routine")
    habits = {
        name: CommonHabit(entry["rule"], entry["examples"], _patterns(entry.get("asks")), _patterns(entry.get("bans")))
        for name, entry in entries.items()
    }
    return Catalogue(habits, routine)


def _patterns(joined: str | None) -> list[re.Pattern[str]]:
    return [re.compile(rf"\b(?:{part})", re.IGNORECASE) for part in joined.split(" & ")] if joined else []
