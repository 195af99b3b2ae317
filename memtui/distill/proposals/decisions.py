"""People decide by saying "yes, do that". The decision is then in the agent's words, and is labelled so.

Nearly all choices in a conversation are about the task in hand. Only two kinds have proved to outlast it: a
recommendation of one named thing over another, and the choice of a technology in the agent's question dialog.
"""

import re
from dataclasses import dataclass

from memtui.distill.language.clauses import prose
from memtui.distill.language.wording import stances, tidy
from memtui.distill.proposals.filing import Candidate
from memtui.records import LONGEST_PROPOSAL, Kind, Memory, Origin, Role, Turn
from memtui.store import Store
from memtui.text import one_line

_YES = re.compile(
    r"\W*(?:y(?:es|eah|ep|up)?|ok(?:ay)?|sure|agreed?|i agree|(?:that )?(?:sounds (?:good|right)|makes sense|works)"
    r"|good (?:call|idea)|perfect|great|fine"
    r"|(?:let'?s |please )?(?:do (?:it|that|this)|go (?:ahead|for it|with (?:that|it|your \w+))))\b",
    re.IGNORECASE,
)
_BUT = re.compile(r"\b(?:but|no|not|instead|actually|however|wait|though|don'?t|later)\b|\?", re.IGNORECASE)
_RECOMMENDS = re.compile(
    r"\b(?:(?:i|we)(?:['’]d| would)? (?:strongly |still )?(?:recommend|suggest|propose|lean towards?)"
    r"|i(?:['’]d| would) (?:go with|choose|pick|use)|(?:my )?(?:recommendation|pick)(?: is|:))"
    r" (?:(?:that )?(?:we |to )?(?:use|using|go(?:ing)? with) )?"
    r"(?P<advice>(?P<chosen>[^,;:—]{2,60}?)(?: over|,? rather than|,? instead of|, not) (?P<lost>[^,;:—]{2,60}?)"
    r"(?:(?:[,:]? (?:because|since|as it|so that|given that)| [—–-]|[:;]) (?P<why>.+?))?)\.?$",
    re.IGNORECASE,
)
_PASSING = re.compile(r"\b(?:(?:option|approach) \w|for now|first|this (?:pr|time|one))\b|^\w+ing\b", re.IGNORECASE)
_TECHNOLOGY = re.compile(
    r"(?:which|what) (?P<subject>(?:[\w/-]+ ){0,2}(?:framework|library|database|language|runtime|provider|platform"
    r"|licen[cs]e|package manager|bundler|linter|formatter|runner|orm|stack))\b",
    re.IGNORECASE,
)
_SHORT_REPLY = 200
_CONFIDENCE = 0.4


@dataclass(frozen=True)
class _Choice:
    text: str
    quote: str
    rationale: str
    alternative: str
    context: str = ""


def decided(store: Store, turn: Turn, project_id: int) -> list[Candidate]:
    """The decision that the user made with this turn, if they made one."""
    if len(turn.text) > _SHORT_REPLY:
        return []
    earlier = store.turns.before(turn, 6, [Role.HUMAN, Role.AGENT, Role.QUESTION])
    if not earlier or earlier[-1].role is Role.HUMAN:
        return []
    offer = earlier[-1]
    choice = _answered(offer.text, turn.text) if turn.role is Role.ANSWER else _accepted(offer.text, turn.text)
    if choice is None:
        return []
    asked = next((each.text for each in reversed(earlier) if each.role is Role.HUMAN), "")
    memory = Memory(
        one_line(choice.text, LONGEST_PROPOSAL),
        Kind.DECISION,
        project_id,
        Origin.ACCEPTED,
        turn.at,
        confidence=_CONFIDENCE,
        context=one_line(choice.context or asked, 200),
        rationale=one_line(choice.rationale, 200).rstrip("."),
        alternative=one_line(choice.alternative, 200),
    )
    return [Candidate(memory, {offer.id: choice.quote})]


def _answered(asked: str, answer: str) -> _Choice | None:
    """The user picked one of the options of a question such as "Which database?"."""
    question, *lines = asked.split("\n")
    subject = _TECHNOLOGY.search(question)
    line = next((line for line in lines if line.startswith(f"- {answer}:")), None)
    if subject is None or line is None:
        return None
    others = [_label(other.removeprefix("- ").partition(":")[0]) for other in lines if other != line]
    text = f"Use {_label(answer)} as the {subject['subject']}."
    return _Choice(text, line, line.removeprefix(f"- {answer}:"), " or ".join(others), question)


def _accepted(message: str, reply: str) -> _Choice | None:
    """The user said a plain yes to "I recommend X over Y"."""
    if not _YES.match(reply) or _BUT.search(reply):
        return None
    for span in reversed(prose(message)):
        sentence = message[slice(*span)]
        found = _RECOMMENDS.search(sentence[:LONGEST_PROPOSAL].replace("**", ""))
        if found and not sentence.endswith("?") and stances(found["chosen"]) and not _PASSING.search(found["chosen"]):
            return _Choice(tidy(f"Chose {found['advice']}"), sentence, found["why"] or "", found["lost"])
    return None


def _label(option: str) -> str:
    return re.sub(r"^Option \w\W+|\s*\(Recommended\)", "", option, flags=re.IGNORECASE)
