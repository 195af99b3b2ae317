"""The clauses in which a prompt asks for something: orders, polite questions and reproaches."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memtui.distill.language.clauses import Span, prose, split_at_gaps

_LONGEST_PROMPT = 2_000  # characters; a longer one is a pasted plan or review, and only its ends were typed
_TYPED_END = 300
_LONGEST_CLAUSE = 220

_VERB = (
    r"(?:add|address|adhere|analy[sz]e|answer|apply|ask|audit|avoid|be|branch|build|bump|call|capture|check(?:out)?|cite"
    r"|clean(?:up)?|commit|compare|confirm|consult|create|debug|delegate|delete|deploy|document|double.check|ensure"
    r"|explain|extract|fetch|find|fix|follow|format|get|give|include|investigate|involve|keep|launch|leave|let|lint|list"
    r"|log|look|make|mark|merge|move|open|plan|post|prefer|propose|pull|push|put|read|rebase|rebuild|record|refactor"
    r"|refer|remove|rename|reply|reproduce|rerun|re-run|research|resolve|respond|restart|reuse|review|run|save|search"
    r"|seek|show|simplify|spawn|split|squash|start|stay|stick|suggest|summari[sz]e|sync|take|tell|test|think|translate"
    r"|trigger|update|use|validate|verify|wait|work|write)"
)
_SPLIT = re.compile(
    r"`[^`]*`|\"[^\"]*\"|\([^()]*\)"  # skipped whole
    rf"|(?P<gap>\.{{2,}} *|; +|(?:, +| +[-–—] +| +(?=and |then |but ))(?=(?:(?:and|then|but|also|please) )*"
    rf"(?:{_VERB}|don['’]?t|do not|can (?:you|we))\b))",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"(?:[\s\d,.:;!)*•–—-]*+(?:ok(?:ay)?|yes|yeah|yep|no+(?=[,.!])|nope|and|then|but|also|so|now|first|next"
    r"|finally|again|please|pls|just|maybe|great|good|cool|thanks|hm+|well|actually|wait(?=[,.!])|go ahead)"
    r"\b(?![-/]))*[\s\d,.:;!)*•–—-]*",
    re.IGNORECASE,
)
_ASKING = re.compile(
    r"(?:(?:can|could|would|will|should|shall|shouldn['’]t) (?:you|u|we)|let['’]?s"
    r"|(?:you|we) (?:should|must|need to|have to)"
    r"|i(?: want| need|['’]d like| would like)(?: you| us)? to|(?:make sure|be sure|remember|don['’]?t forget) to)"
    r"(?: (?:please|also|just|now|first|maybe|then|quickly|go ahead and))* +",
    re.IGNORECASE,
)
_ORDER = re.compile(
    rf"(?:always |only )?{_VERB}\b(?![-/:]|\.\w| (?:is|was|are|has|failed|fails|looks)\b)", re.IGNORECASE
)
_BAN = re.compile(r"(?:do not|don['’]?t(?! (?:we|you|forget)\b)|never|stop|avoid|skip|no)\b", re.IGNORECASE)
_HINT = re.compile(
    r"(?:did|have|do|does|is|are|any|what about|how about|why (?:did|do|are|is|not))\b"
    r"|(?:we|this|that|it) (?:also |still )?needs?\b"
    r"|you (?:forgot|missed|didn['’]?t|did not|haven['’]?t|keep)|i (?:said|told you|asked|want|don['’]?t want|prefer)"
    r"|(?:this|that|it)(?: is|['’]s) (?:way |much |still )?too\b",
    re.IGNORECASE,
)
_LOG_TAG = re.compile(r"\[[\w:./-]{3,40}\] ")  # advice in a pasted log line is not the user's request


@dataclass(frozen=True)
class Request:
    span: Span
    text: str  # without "ok, can you please"
    is_order: bool  # it reads as an instruction, not as a question or a complaint
    is_ban: bool


def requests(prompt: str) -> Iterator[Request]:
    for sentence in _typed_sentences(prompt):
        for start, end in split_at_gaps(_SPLIT, prompt, sentence):
            is_logged = _LOG_TAG.search(prompt, prompt.rfind("\n", 0, start) + 1, start + 1)
            if not is_logged and (request := request_at(prompt, (start, end))):
                yield request


def request_at(prompt: str, span: Span) -> Request | None:
    start, end = span
    if end - start > _LONGEST_CLAUSE:
        return None
    start = _skip(_FILLER, prompt, start, end)
    body = _skip(_ASKING, prompt, start, end)
    text = prompt[body:end].rstrip(" ,.!?")
    is_ban = bool(_BAN.match(text))
    is_order = bool(_ORDER.match(text)) or (is_ban and not text.lower().startswith("no "))
    if " " in text and (is_order or body > start or _HINT.match(text) or prompt[end - 1] == "?"):
        return Request((start, end), text, is_order, is_ban)
    return None


def _typed_sentences(prompt: str) -> list[Span]:
    if len(prompt) <= _LONGEST_PROMPT:
        return prose(prompt)
    opening = prose(prompt[:_TYPED_END])[:-1]
    offset = len(prompt) - _TYPED_END
    return [*opening, *((offset + start, offset + end) for start, end in prose(prompt[offset:])[1:])]


def _skip(pattern: re.Pattern[str], text: str, start: int, end: int) -> int:
    found = pattern.match(text, start, end)
    return found.end() if found else start
