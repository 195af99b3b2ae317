"""Cutting a turn into sentences and clauses, and telling the user's own prose from what they pasted."""

import re

from memtui.core.terms import STOP_WORDS

Span = tuple[int, int]

_SENTENCE_END = re.compile(
    r"(?<!\s)\s*\n\s*|(?<=[。！？])"
    r"|(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\betc\.)(?<!^\d\.)(?<!^\d\d\.)[ \t]+",
    re.MULTILINE,
)
_CLAUSE_END = re.compile(
    r"`[^`\n]*`|\([^()\n]*\)|\"[^\"\n]*\""  # skipped whole
    r"|(?P<gap>(?<=[,;:]) +|(?<! ) ++(?=[-–—]+ )"
    r"|(?<! ) ++(?=(?:so|but|and (?:then|also|i|we|please|remember|never|always|don'?t))\b))",
    re.IGNORECASE,
)
_FENCED = re.compile(r"^ *(```|~~~).*?(?:^ *\1|\Z)", re.MULTILINE | re.DOTALL)
_PASTED_LINE = re.compile(
    r"""^(?:
        [ \t]*(?:[$>⎿│┃❯➜✓✗✖✘●⏺|]|//|/\*|@@|\+\+\+|at\ \S+\ \(|File\ "|Traceback|npm\ (?:ERR|WARN))
      | [ \t]*\[?(?:\d{4}-\d\d-\d\d[T\ ]\d|\d\d:\d\d:\d\d|(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FAIL(?:ED)?|PASS)[\]:\ ])
      | [ \t]*(?:[\w.]*(?:Error|Exception|Warning)|error|warning|fatal|hint)(?:\[\w+\]|\ \w+\d)?:
      | [ \t]*[\w./\\:-]{1,200}(?::\d+:|\(\d+,\d+\))
      | [ \t]*(?:\([\w.-]+\)\ )?[\w.-]+@[\w.-]+[:\ ]\S*\ ?[$\#%][ ]
      | [^\n]*(?:[{}]|\);|\ \\)[ \t]*$
    )[^\n]*""",
    re.MULTILINE | re.VERBOSE,
)
_FOREIGN = frozenset(
    "der die das und nicht ist ich wir mit ein eine bitte immer für auf el los las una que por para con siempre nunca "
    "les des est pas pour dans avec nous toujours jamais não uma sempre che della nie się jest że czy oraz zawsze "
    "het een niet och inte att ve bir için".split()
)


def sentences(text: str) -> list[Span]:
    edges = [0, *(edge for found in _SENTENCE_END.finditer(text) for edge in found.span()), len(text)]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if text[start:end].strip()]


def prose(text: str) -> list[Span]:
    """The sentences that are English and were typed: no code, no output, no quotation."""
    own = text
    for pasted in (_FENCED, _PASTED_LINE):
        own = pasted.sub(lambda found: "\n" * len(found[0]), own)
    return [(start, end) for start, end in sentences(own) if _is_english_prose(own[start:end])]


def clauses(text: str, sentence: Span) -> list[Span]:
    """The places at which a sentence may be trimmed. There is none before "because": a reason stays."""
    gaps = (found.span() for found in _CLAUSE_END.finditer(text, *sentence) if found["gap"])
    edges = [sentence[0], *(edge for gap in gaps for edge in gap), sentence[1]]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def _is_english_prose(sentence: str) -> bool:
    sentence = re.sub(r"`[^`]+`", "code", sentence)
    letters = [character for character in sentence if character.isalpha()]
    if len(letters) < 0.45 * len(sentence) or sum(not letter.isascii() for letter in letters) > 0.2 * len(letters):
        return False
    words = re.findall(r"[^\W\d_]+", sentence.lower())
    return sum(word in _FOREIGN for word in words) <= sum(word in STOP_WORDS for word in words if len(word) > 1)
