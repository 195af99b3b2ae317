"""Finding what the user dictated with "Remember: …", which is proposed whatever the models make of it."""

import re
from collections.abc import Iterator

from memtui.distill.language.clauses import Span, sentences, without_pastes
from memtui.records import LONGEST_PROPOSAL

_REMEMBER = (
    r"remember(?: (?:this|that|these))?(?: (?:for (?:the )?(?:future|later|next time)|going forward|please))?"
    r"|memori[sz]e(?: this)?|add (?:this )?to (?:your )?memory"
    r"|recuerda(?: esto)?|recuérdalo|acuérdate|lembre(?:-se)?(?: disso)?|lembra(?: disso)?|ricorda(?:ti)?(?: questo)?"
    r"|retiens(?: (?:ça|ceci|bien))?|(?:souviens|rappelle)[- ]toi|merke? dir(?: (?:das|bitte))*|onthoud(?: dit)?"
    r"|kom ihåg|husk|zapamiętaj(?: (?:to|sobie))?|pamiętaj|zapamatuj si|unutma|hatırla|ingat(?:lah)?|(?:ghi |hãy )?nhớ"
    r"|запомни(?:те)?(?: (?:это|на будущее))?|запам['’ʼ]ятай(?:те)?|تذكّ?ر|זכור|याद रख(?:ो|ना|ें)|จำไว้"
)
# These scripts put no space before the word, and often a comma after it.
_REMEMBER_IN_CJK = (
    r"[记記]住(?:了|这[点个]|這[點個])?|[牢谨謹][记記]"
    r"|覚えて(?:おいて|て)?(?:ください|ね)?"
    r"|기억해\s?(?:줘|둬|두세요|주세요)?"
)
_CUE = re.compile(
    rf"(?<![\w`'\"])(?<!n't )(?<!not )(?<!\bI )(?:{_REMEMBER}) ?(?:[:：]|[-–—] )\s*"
    rf"|(?:{_REMEMBER_IN_CJK}) ?[:：，,、]\s*",
    re.IGNORECASE,
)
_LIST_ITEM = re.compile(r"[ \t]*(?:[-*•]|\d{1,2}[.)]) +(.+)\n?")
_MOST_IN_A_TURN = 12


def dictated(text: str) -> list[Span]:
    """What follows each cue: the rest of its line, or each item of the list below it."""
    own = without_pastes(text)
    spans: list[Span] = []
    for cue in _CUE.finditer(own):
        if len(spans) < _MOST_IN_A_TURN and not (spans and cue.start() < spans[-1][1]):
            spans += list(_items(own, cue.end())) or _line(own, cue.end())
    return spans[:_MOST_IN_A_TURN]


def _items(text: str, start: int) -> Iterator[Span]:
    while item := _LIST_ITEM.match(text, start):
        yield from _line(text, item.start(1))
        start = item.end()


def _line(text: str, start: int) -> list[Span]:
    """As many of the line's sentences as fit in a proposal, up to a question; or the start of the first."""
    line = text[start : start + 2 * LONGEST_PROPOSAL].partition("\n")[0].rstrip()
    end = 0
    for _, sentence_end in sentences(line):
        if end and (sentence_end >= LONGEST_PROPOSAL or line[sentence_end - 1] in "?？"):
            break
        end = sentence_end
    return [(start, start + end)] if any(map(str.isalnum, line[:end])) else []
