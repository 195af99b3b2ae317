"""Finding a secret again where nothing around it says what it is, as in a memory that quotes only part of a turn."""

import re
from collections.abc import Iterable, Iterator

from memtui.sources.redaction import joined, secrets_in
from memtui.sources.redaction.rule import Secret

_DISTINCTIVE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[!-~]{8,300}")  # "postgres" as a password is a word elsewhere


class KnownSecrets:
    def __init__(self, texts: Iterable[str]) -> None:
        import re2

        found = {text[start:end].lower(): kind for text in texts for start, end, kind in secrets_in(text)}
        self.any_found = bool(found)
        self._kinds = {value: kind for value, kind in found.items() if _DISTINCTIVE.fullmatch(value)}
        options = re2.Options()
        options.case_sensitive, options.longest_match, options.max_mem = False, True, 256 * 2**20
        self._pattern = re2.compile("|".join(map(re2.escape, self._kinds)), options) if self._kinds else None

    def secrets_in(self, text: str) -> Iterator[Secret]:
        """Those that the rules find, and every copy of one that they found in any of the texts."""
        copies = self._pattern.finditer(text.encode(errors="replace").decode()) if self._pattern else ()
        known = [Secret(copy.start(), copy.end(), self._kinds.get(copy[0].lower(), "secret")) for copy in copies]
        return joined([*secrets_in(text), *known])
