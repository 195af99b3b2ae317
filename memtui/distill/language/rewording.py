"""Turning what a user typed into a rule that an agent can follow. Only its frame changes, never what it asks."""

import re

from memtui.core.terms import STOP_WORDS
from memtui.distill.language.clauses import is_english
from memtui.distill.language.wording import tidy

# Not "I'm": "im" is a common German word, in sentences too short to tell from English.
_CONTRACTIONS = "don't doesn't didn't isn't aren't can't won't shouldn't wouldn't I've you're that's there's"
_APOSTROPHES = {word.replace("'", "").lower(): word for word in _CONTRACTIONS.split()}
_WITHOUT_APOSTROPHE = re.compile(rf"(?<![\w./`-])(?:{'|'.join(_APOSTROPHES)})(?![\w/`-]|\.\w)", re.IGNORECASE)

_BUT_NOT_A_STATE = r"(?!(?:\w+ )?(?:be|have|been)\b)"  # "we should be careful" has no imperative
_WISH = r"I(?: (?:\w+ly |just |also )?(?:want|need|expect|would like|would prefer|prefer)|'d (?:also )?(?:like|prefer))"
# Openings, each with what takes its place. They are tried in turn until none is left.
_FRAMES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"(?:I think|I guess|I believe|I mean|basically|honestly|ideally|generally|then|now|just),? (?:that )?", ""),
        (r"(?:can|could|would|will) (?:you|we) (?:please |also |just )*(.+?)\??\.?$", r"\1"),
        (r"I (?:don't|do not) (?:want|need) (?:you|us) to ", "don't "),
        (r"I never want (?:you|us) to ", "never "),
        (rf"{_WISH} (?:you|us) to ", ""),
        (rf"(?:(?:you|we) (?:shouldn't|(?:should|must) not)|we don't want to) {_BUT_NOT_A_STATE}", "don't "),
        (rf"(?:you|we) (?:also )?(?:should|must|need to|have to) (?:also |just )?{_BUT_NOT_A_STATE}", ""),
        (rf"we (?:want|would like) to {_BUT_NOT_A_STATE}", ""),
        (r"(?:you|we) (always|never) (?:need|want|have) to ", r"\1 "),
        (r"let'?s not ", "don't "),
        (r"let'?s ", ""),
        (r"(?:make|be) sure (?:to|(?:that )?(?:you|we)(?= (?:always|never|don't|do|use|run|keep|write|add)\b)) ", ""),
        (r"(?:remember|try) to ", ""),
    )
]
_ASKS_TO_RECORD = re.compile(
    r"[.,;:!-]+ +(?:and |so |please )*(?:(?:remember|note|memori[sz]e) (?:this|that|it)|keep (?:this|that) in mind"
    r"|(?:add|put|record|save|store|write) (?:this|that|it) (?:down|(?:to|in|as|into)\b[^.]{0,40}"
    r"(?:rules?|memor(?:y|ies)|\.md)))\b[^.]{0,40}\.?$",
    re.IGNORECASE,
)
# The ticket at hand is no part of a rule, and would make each repeat look like a change of mind.
_TICKET = (
    r"(?:(?:see|re|ref|for|in|from|fixes):? )?(?:(?:ticket|issue|bug|pr|mr|story|task|case|build|run|job|attempt):? "
    r"#?(?:[a-z]+-)?\d+|#\d+|(?-i:(?!UTF|SHA|ISO|RFC|AES|PEP|CVE|GPT)[A-Z]{2,10}-\d+))"
)
_TICKET_ASIDE = re.compile(rf" ?[(\[]{_TICKET}[)\]]|^{_TICKET} ?[:,-] |(?:,| [-–—]) {_TICKET}\.?$", re.IGNORECASE)
_TRAILING_OFF = re.compile(r"(?<=[a-z]{3})\.{2,}(?=\s|$)")
_COMMON_OPENINGS = STOP_WORDS | {"always", "never", "no", "don't", "use", "run", "keep", "prefer", "every"}
_FULL_STOPS = ("。.", "！.", "？.")


def as_rule(quote: str) -> str:
    """The rule in an imperative: "can you please avoid mocks?" becomes "Avoid mocks."."""
    text = quote.replace("’", "'")
    if is_english(text):
        text = _WITHOUT_APOSTROPHE.sub(lambda word: _APOSTROPHES[word[0].lower()], text)
    text = _TRAILING_OFF.sub(".", _TICKET_ASIDE.sub("", text) or text)
    text = tidy(_ASKS_TO_RECORD.sub("", tidy(text)))
    for _ in _FRAMES:
        shorter = _without_frame(text)
        if shorter == text or len(shorter.split()) < 2:
            break
        text = tidy(shorter)
    return text[:-1] if text.endswith(_FULL_STOPS) else text


def as_dictated(quote: str) -> str:
    """Like `as_rule`, but an unusual first word keeps its small letter: it may be the name of a host or a tool."""
    rule, first = as_rule(quote), quote.partition(" ")[0]
    if first not in _COMMON_OPENINGS and rule.startswith(f"{first.capitalize()} "):
        return first + rule[len(first) :]
    return rule


def _without_frame(text: str) -> str:
    for frame, replacement in _FRAMES:
        if found := frame.match(text):
            return found.expand(replacement) + text[found.end() :]
    return text
