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
# A short first or last paragraph that presents the rest of the message as somebody else's words.
_PRESENTS_A_PASTE = re.compile(
    r"""\b(?:got|received|here(?:['’]?s|\ is|\ are)|below\ is|pasting|pasted|forwarding|address|fix|check|verify)\b
        [^.\n]{0,40}\b(?:reviews?|comments?|feedback|findings?|remarks?|output|logs?|report|response|reply)\b
      | \b(?:got|received|getting)\ (?:this|these|the\ following)\b
      | \b(?:review(?:ers?)?|colleague|teammate|\w*bot|copilot|coderabbit|codex|gemini|chatgpt|ci|linter|they|s?he)
        \ (?:\w+\ )?(?:says?|said|wrote|left|comment(?:s|ed)?|feedback|suggest(?:s|ed)?|found|flagged|printed)\b
      | \b(?:from|on|in)\ (?:the|a|my|our)\ (?:\w+\ )?(?:review(?:er)?|pr|pull\ request)\s*:
      | \b(?:is|are)\ (?:this|that|it|they|these|s?he|the\ \w+)\ (?:\w+\ )?(?:right|valid|true|fair|correct|legit)\s*\?
      | \b(?:do\ you\ agree|wdyt\ (?:of|about)\ this)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_LONGEST_PRESENTATION = 160
_FOREIGN = frozenset(
    "der die das und nicht ist ich wir mit ein eine bitte immer für auf el los las una que por para con siempre nunca "
    "les des est pas pour dans avec nous toujours jamais não uma sempre che della nie się jest że czy oraz zawsze "
    "het een niet och inte att ve bir için".split()
)


def sentences(text: str) -> list[Span]:
    edges = [0, *(edge for found in _SENTENCE_END.finditer(text) for edge in found.span()), len(text)]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if text[start:end].strip()]


def typed(text: str) -> list[Span]:
    """The sentences that the writer typed, in any language: no code, no output, no quotation."""
    return _prose_sentences(blanked(text, _FENCED, _PASTED_LINE))


def prose(text: str) -> list[Span]:
    """The typed sentences that are English."""
    return [(start, end) for start, end in typed(text) if is_english(text[start:end])]


def own_words(text: str) -> list[Span]:
    """The typed sentences of a user's message, without a review or a report that it only passes on."""
    return _prose_sentences(without_pastes(text))


def without_pastes(text: str) -> str:
    """A user's message with newlines in place of all that was pasted, so that positions stay the same."""
    first, *rest = re.split(r"\n[ \t]*\n|(?<=[:?])[ \t]*\n", text.strip(), maxsplit=1)
    last = re.split(r"\n[ \t]*\n", text.strip()[-4 * _LONGEST_PRESENTATION :])[-1]
    own = blanked(text, _FENCED, _PASTED_LINE)
    for paragraph, start in ((first, text.find(first)), (last, text.rfind(last))) if rest else ():
        if len(paragraph) <= _LONGEST_PRESENTATION and _PRESENTS_A_PASTE.search(paragraph):
            return "\n" * start + own[start : start + len(paragraph)]
    return own


def clauses(text: str, sentence: Span) -> list[Span]:
    """The places at which a sentence may be trimmed. There is none before "because": a reason stays."""
    return split_at_gaps(_CLAUSE_END, text, sentence)


def split_at_gaps(pattern: re.Pattern[str], text: str, sentence: Span) -> list[Span]:
    """The parts between the matches of the pattern's group `gap`. Its other matches are skipped whole."""
    gaps = (found.span() for found in pattern.finditer(text, *sentence) if found["gap"])
    edges = [sentence[0], *(edge for gap in gaps for edge in gap), sentence[1]]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def is_english(sentence: str) -> bool:
    sentence = _without_code(sentence)
    letters = [character for character in sentence if character.isalpha()]
    if sum(not letter.isascii() for letter in letters) > 0.2 * len(letters):
        return False
    words = re.findall(r"[^\W\d_]+", sentence.lower())
    foreign = sum(word in _FOREIGN or not word.isascii() for word in words)
    return foreign <= sum(word in STOP_WORDS for word in words if len(word) > 2)


def blanked(text: str, *patterns: re.Pattern[str]) -> str:
    """The text with newlines in place of each match, so that positions stay the same."""
    for pattern in patterns:
        text = pattern.sub(lambda found: "\n" * len(found[0]), text)
    return text


def _prose_sentences(text: str) -> list[Span]:
    return [(start, end) for start, end in sentences(text) if _is_prose(text[start:end])]


def _is_prose(sentence: str) -> bool:
    sentence = _without_code(sentence)
    return sum(map(str.isalpha, sentence)) >= 0.45 * len(sentence)


def _without_code(sentence: str) -> str:
    return re.sub(r"`[^`]+`", "code", sentence)
