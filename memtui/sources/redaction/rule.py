"""What a redaction rule is."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple, TypeAlias

Match: TypeAlias = re.Match[str]  # RE2's matches have the same methods


class Secret(NamedTuple):
    start: int
    end: int
    kind: str


class Rule(NamedTuple):
    pattern: str  # for RE2, so without lookaround
    read: Callable[[str, Match], Iterable[Secret]]  # the secrets at a match in the text, if there are any

    @property
    def hint(self) -> str:
        """Matches wherever `pattern` does. It counts to 4 at most, since each count multiplies the scanner's states."""
        return re.sub(r"\{(\d+),?\d*\}", lambda count: f"{{{min(int(count[1]), 4)},}}", self.pattern)

    def find(self, text: str) -> Iterator[Secret]:
        hidden_to = 0
        for match in _compiled(self.pattern).finditer(text):
            if match.end() > hidden_to:
                for secret in self.read(text, match):
                    hidden_to = secret.end
                    yield secret


@cache
def _compiled(pattern: str) -> Any:
    import re2

    return re2.compile(pattern)
