"""Cutting an agent's Markdown message into statements, and choosing a passage that can be read without the rest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memtui.core.terms import STOP_WORDS, words
from memtui.distill.language.clauses import Span, blanked, sentences
from memtui.distill.lessons import clarity
from memtui.records import LONGEST_PROPOSAL

_LONGEST_MESSAGE = 6_000  # characters that are read; what follows is a report or a pasted document
_LONGEST_STATEMENT = 900
_FEWEST_CHARACTERS = 50
_FEWEST_ADDED = 25  # characters that a further statement must add, after any shortening
_MOST_STATEMENTS = 3
_COMPLETE = 170  # characters; a shorter passage usually gives a cause without its effect, or the reverse
_WORTH_ADDING = 0.3  # of the best statement's score
_PER_FLAW = 0.7  # what is left of a passage's score for each flaw
_REMEDY_WITHIN = 1_000  # characters after the passage

_CODE_BLOCK = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)", re.MULTILINE | re.DOTALL)
# Tables, headings, quotations, rules, and lines of JSON or XML.
_NOT_PROSE = re.compile(r"""^[ \t]*(?:[|#>{}<]|`?★|`?─{3}|-{3}|::\w|"[\w-]+":|\[[{"]|".*",?$).*""", re.MULTILINE)
_LIST_MARK = re.compile(r"^(?:[-*•✓✅❌⚠]\ufe0f?|\d{1,2}[.)])(?: |$)")
_LINK = re.compile(r"\[([^\]\n]{1,200})\]\([^)\n]{0,400}\)")
_BOLD_OUTSIDE_CODE = re.compile(r"(`[^`]*`)|\*\*")
_LINE_NUMBER = re.compile(
    r" ?\((?:at |on |see )?lines? ~?\d(?:`[^`]{0,60}`|[^()`]){0,40}\)|,? ?\b(?:at|on|around) lines? ~?\d+(?:[-–]\d+)?"
    r"|(?:(?<=\.[a-z]{2})|(?<=\.[jt]sx)|(?<=\.java)):\d+(?:-\d+)?\b",
    re.IGNORECASE,
)
_CAUSE = (
    r"(?:the |one |a )?(?:(?:root|real|actual|key|main|core|underlying|subtle|critical) )?"
    r"(?:issue|problem|bug|cause|culprit|reason|catch|gap|gotcha|insight|finding|scenario)"
)
_LEAD_IN = re.compile(
    rf"""^(?:
        [,:]\s*
      | (?:ah|aha|oh|ok(?:ay)?|so|but|and|however|also|actually|wait|now|right|yes|no|good\ catch|exactly|interesting
          | confirmed|you['’]re\ (?:absolutely\ )?right|i\ see|found\ it|note|important(?:ly)?|i\ was\ wrong)
        \s*(?:[,:!]|[—–-](?=\s))\s*
      | (?:so(?!\ that\b)|but|and|yet|now(?!\ that\b))\s
      | (?:(?:i\ )?(?:found|see)\ |(?:this|that|here)(?:['’]s|\ is)\ )?(?-x:{_CAUSE})
        (?:\ here|\ found)?(?:\ (?:is|was)(?:\ clear|\ confirmed)?)?\s*(?:[:.!]|[—–-](?=\s))\s*
      | (?-x:{_CAUSE})(?:\ here)?\ (?:is|was)\ that\s+
      | (?:it\ )?turns\ out,?\ (?:that\ )?
    )+""",
    re.IGNORECASE | re.VERBOSE,
)
# A statement that starts like this has its subject in the one before it.
_REFERS_BACK = re.compile(
    r"(?:(?:when|if|once|since|because|without|with|after) )?(?:it|its|they|their|this|that|these|those|both)\b"
    r"|(?:which|then|instead|otherwise|same|here|the (?:fix|solution|result|same|other|second|latter|difference))\b"
    r"|(?:fix|solution|result|effect|impact|before|after):|missing\b"
    r"|the (?:code|function|method|script|test|model|formula|file|page|rule|condition|check)s? (?!in\b|for\b|that\b|`)",
    re.IGNORECASE,
)
# What the agent is about to do, or asks, is true of that moment only.
_OF_THE_MOMENT = re.compile(
    r"^(?:now |first,? |so )?(?:let me|let['’]s|i['’]ll|i will|i need to|i['’]m going|want me|would you|should i)\b"
    r"|\?$|\b(?:we|i|you) just\b|^lines? \d|^[A-D]\) |\bas (?:shown )?(?:above|below)\b",
    re.IGNORECASE,
)
_TRAILING_PLAN = re.compile(
    r"(?:[,;]| [—–-]) (?:so )?(?:let me|let['’]s|i['’]ll|i need to|(?:which is )?exactly what)\b.*", re.IGNORECASE
)
_CLAUSE_BREAK = re.compile(r"; | [—–-] |, (?=so |which |but |and |causing |because )")
_REMEDY = re.compile(
    r"(?:the )?(?:\w+ )?(?:fix|solution|workaround)(?::| is to| is:| was to) \S.{20,}[^:]$", re.IGNORECASE
)
# Other first words may be names, such as npm or git, and keep their case.
_CAPITALISED = STOP_WORDS | {"since", "because", "each", "both", "every", "no", "only", "without"}


@dataclass(frozen=True)
class Statement:
    span: Span
    text: str  # without Markdown, line numbers or a lead-in such as "I found the issue:"
    follows_on: bool  # no code block, table or heading lies between it and the statement before


@dataclass(frozen=True)
class Passage:
    span: Span
    text: str
    score: float  # of its best statement


def prose_of(message: str) -> str:
    """The message with its code blocks, tables and headings blanked out, so that every offset stays the same."""
    return blanked(message[:_LONGEST_MESSAGE], _CODE_BLOCK, _NOT_PROSE)


def statements(message: str) -> list[Statement]:
    """The sentences and list items of a message."""
    prose = prose_of(message)
    found: list[Statement] = []
    for start, end in sentences(prose):
        is_cut_off = end == _LONGEST_MESSAGE
        if end - start <= _LONGEST_STATEMENT and not is_cut_off:
            follows_on = bool(found) and not message[found[-1].span[1] : start].strip()
            found.append(Statement((start, end), _plain(prose[start:end]), follows_on))
    return found


def best_passage(said: Sequence[Statement], scores: Sequence[float]) -> Passage | None:
    """Of the passages around the highest-scoring statements, the one that best stands alone."""
    found = []
    for best in sorted(range(len(said)), key=lambda number: -scores[number])[:_MOST_STATEMENTS]:
        first = _start_of_thought(said, best)
        if first is None:
            continue
        last = max(_continuations(said, scores, first, best), default=best)
        text = _shortened(_joined(said[first : last + 1]))
        if len(text.encode()) >= _FEWEST_CHARACTERS:  # in bytes, which is fair to Chinese and Japanese
            passage = Passage((said[first].span[0], said[last].span[1]), text, scores[best])
            found.append(_with_remedy(passage, said[last + 1 :]))
    return max(found, key=lambda each: each.score * _PER_FLAW ** clarity.flaws(each.text), default=None)


def _with_remedy(passage: Passage, later: Sequence[Statement]) -> Passage:
    """The fix is often stated a few lines after the cause, past a code block."""
    start, end = passage.span
    near = (each for each in later if each.span[1] - end <= _REMEDY_WITHIN)
    remedy = next((each for each in near if _REMEDY.match(each.text)), None)
    if remedy is None or not _is_lasting(remedy):
        return passage
    text = f"{passage.text} {_joined([remedy])}"
    # Further on, it may be the fix of another problem.
    is_related = remedy is later[0] or len({*words(passage.text)} & {*words(remedy.text)} - {"fix"}) >= 2
    if not is_related or len(text) > LONGEST_PROPOSAL:
        return passage
    return Passage((start, remedy.span[1]), text, passage.score)


def _start_of_thought(said: Sequence[Statement], best: int) -> int | None:
    """The statement that names what `best` speaks of, or None if that is out of reach."""
    for first in range(best, max(-1, best - _MOST_STATEMENTS), -1):
        if not _is_lasting(said[first]):
            return None
        if not _REFERS_BACK.match(said[first].text):
            fits = first == best or len(_joined(said[first : best + 1])) <= LONGEST_PROPOSAL
            if not fits or (first < best and len(said[first].text.split()) <= 3):
                return None
            return first - 1 if _needs_the_one_before(said, first, best) else first
        if not said[first].follows_on:
            return None
    return None


def _needs_the_one_before(said: Sequence[Statement], first: int, best: int) -> bool:
    """Whether `first` speaks of "them" or "this file", and the statement before, which names that, fits too."""
    if not (said[first].follows_on and clarity.points_back(said[first].text)):
        return False
    before = said[first - 1]
    is_an_opening = _is_lasting(before) and not _REFERS_BACK.match(before.text) and len(before.text.split()) > 3
    return is_an_opening and len(_joined(said[first - 1 : best + 1])) <= LONGEST_PROPOSAL


def _continuations(said: Sequence[Statement], scores: Sequence[float], first: int, best: int) -> Iterator[int]:
    """The statements after `best` that belong to it, for as long as they fit."""
    for number in range(best + 1, min(len(said), first + _MOST_STATEMENTS)):
        statement = said[number]
        if not statement.follows_on or not _is_lasting(statement) or statement.text.endswith(":"):
            return
        so_far = len(_joined(said[first:number]))
        if len(_shortened(_joined(said[first : number + 1]))) < so_far + _FEWEST_ADDED:
            return
        if (
            so_far >= _COMPLETE
            and scores[number] < _WORTH_ADDING * scores[best]
            and not _REFERS_BACK.match(statement.text)
        ):
            return
        yield number


def _is_lasting(statement: Statement) -> bool:
    return bool(statement.text) and not _OF_THE_MOMENT.search(statement.text)


def _plain(sentence: str) -> str:
    text = _LIST_MARK.sub("", " ".join(sentence.split()))
    text = _BOLD_OUTSIDE_CODE.sub(lambda found: found[1] or "", _LINK.sub(r"\1", text))
    text = _TRAILING_PLAN.sub("", _LEAD_IN.sub("", _LINE_NUMBER.sub("", text))).strip()
    if re.split("[ '’]", text)[0] in _CAPITALISED:
        return text[0].upper() + text[1:]
    return text


def _joined(said: Sequence[Statement]) -> str:
    text = " ".join(each.text if each.text.endswith(tuple(".!:。")) else f"{each.text}." for each in said)
    return f"{text[:-1]}." if text.endswith(":") else text


def _shortened(text: str) -> str:
    """Cut a long passage at the last break between clauses that fits. Empty if there is none."""
    if len(text) <= LONGEST_PROPOSAL:
        return text
    for found in reversed(list(_CLAUSE_BREAK.finditer(text, LONGEST_PROPOSAL // 2, LONGEST_PROPOSAL))):
        kept = text[: found.start()]
        if kept.count("`") % 2 == 0 and kept.count("(") == kept.count(")"):
            return f"{kept}."
    return ""
