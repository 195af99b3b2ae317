"""People decide by saying "yes, do that". The decision is then in the agent's words, and is labelled so."""

import re
from dataclasses import dataclass, replace

from memtui.distill.language.clauses import prose, sentences
from memtui.distill.language.wording import stances, tidy
from memtui.distill.proposals.filing import Candidate
from memtui.records import LONGEST_PROPOSAL, Kind, Memory, Origin, Role, Turn
from memtui.store import Store
from memtui.text import one_line


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_YES = _cue(
    r"\W*(?:y(?:es|eah|ep|up)?|ok(?:ay)?|sure|agreed?|i agree|(?:that )?(?:sounds (?:good|right)|makes sense|works)"
    r"|good (?:call|idea)|perfect|great|fine"
    r"|(?:let'?s |please )?(?:do (?:it|that|this)|go (?:ahead|for it|with (?:that|it|your \w+))))\b"
)
_BUT = _cue(r"\b(?:but|no|not|instead|actually|however|wait|though|don'?t|later)\b|\?")
_RECOMMENDS = _cue(
    r"\b(?:(?:i|we)(?:['’]d| would)? (?:strongly |still )?(?:recommend|suggest|propose|lean towards?)"
    r"|(?:my )?(?:recommendation|suggestion|pick)(?: is|:)|i(?:['’]d| would) (?:go with|choose|pick|use)"
    r"|the (?:best|better|right) (?:option|choice|approach|fit) (?:here )?is"
    r"|(?P<verb>i(?:['’]d| would)|i think we should))[*_ ]+(?:(?P<clause>that we|that you|we|to) )?"
)
_REASON = _cue(r"[,:]? (?:because|since|as it|so that|given that) |(?: [—–-] |: |; )")
_ALTERNATIVE = _cue(r"(?: over|,? rather than|,? instead of|, not) ([^,.;:—]+)")
_ROUTINE = _cue(
    r"\b(?:commit\w*|push\w*|rebas\w+|merg(?:e|ing) (?:it|this|the pr)|open(?:ing)? (?:a|the) pr|re-?run\w*"
    r"|run(?:ning)? the (?:full )?(?:test|suite)\w*|proceed|continue|go ahead|start(?:ing)? with|next|first"
    r"|restart\w*|for now|want me to|leave it|skip(?:ping)? (?:it|this))\b"
)
_OPTION = _cue(r"^[\s>#*_-]*(?:(?:option|approach) (\w)\b|([1-9a-e])[.)])[\s*_:.)—–-]*(.+)$")
_PICK = _cue(
    r"\W*(?:(?:yes|yeah|ok(?:ay)?)\W+)?(?:(?:let'?s |we'?ll |i'?ll )?(?:go with|do|use|take|pick) )?"
    r"(?:(?:option|approach) |#)?(?:([1-9a-e])|the (first|second|third))"
    r"(?: one| option| approach)?(?: please| it is)?\s*(?:[.,!]|$)"
)
_ORDINALS = ("first", "second", "third")
_OFFERS_A_CHOICE = _cue(r"\b(?:options?|approach(?:es)?|ways|alternatives|choices)\b")
_SHORT_REPLY = 200


@dataclass(frozen=True)
class _Choice:
    text: str
    quote: str
    rationale: str = ""
    alternative: str = ""
    context: str = ""


def decided(store: Store, turn: Turn, project_id: int) -> list[Candidate]:
    """The decision that the user made with this turn, if they made one."""
    if len(turn.text) > _SHORT_REPLY:
        return []
    earlier = store.turns.before(turn, 6, [Role.HUMAN, Role.AGENT, Role.QUESTION])
    if not earlier or earlier[-1].role is Role.HUMAN:
        return []
    offer = earlier[-1]
    if turn.role is Role.ANSWER:
        choice = _answered(offer.text, turn.text)
    else:
        choice = _picked(offer.text, turn.text) or _either_or(offer.text, turn.text) or _accepted(offer.text, turn.text)
    if choice is None or len(stances(choice.text)) < 2:
        return []
    asked = next((each.text for each in earlier[::-1] if each.role is Role.HUMAN), "")
    memory = Memory(
        one_line(choice.text, LONGEST_PROPOSAL),
        Kind.DECISION,
        project_id,
        Origin.ACCEPTED,
        turn.at,
        confidence=0.6,
        context=one_line(choice.context or asked, 200),
        rationale=one_line(choice.rationale, LONGEST_PROPOSAL),
        alternative=one_line(choice.alternative, 200),
    )
    return [Candidate(memory, {offer.id: choice.quote})]


def _answered(asked: str, answer: str) -> _Choice | None:
    """A question with options, put through the agent's own dialog."""
    question, *lines = asked.split("\n")
    if _ROUTINE.search(question) or re.fullmatch(r"\W*(?:yes|no|skip|cancel|done|other)\W*", answer, re.IGNORECASE):
        return None
    line = next((line for line in lines if line.startswith(f"- {answer}:")), "")
    others = [_label(other[2:].partition(": ")[0].rstrip(":")) for other in lines if other != line]
    reason = line.removeprefix(f"- {answer}:")
    return _Choice(f"{question} {tidy(_label(answer))}", line or question, reason, "; ".join(others), question)


def _picked(message: str, reply: str) -> _Choice | None:
    """As in "Option 2", after a list of them."""
    pick = _PICK.match(reply)
    if pick is None or not _OFFERS_A_CHOICE.search(message):
        return None
    return _option(message, pick[1] or str(_ORDINALS.index(pick[2].lower()) + 1))


def _option(message: str, name: str) -> _Choice | None:
    listed = [found for line in message.split("\n") if (found := _OPTION.match(line))]
    listed = [found for found in listed if found[1]] or listed
    names = [(found[1] or found[2]).lower() for found in listed]
    if name.isdigit() and names[:1] == ["a"]:
        name = chr(ord("a") + int(name) - 1)
    if len(listed) < 2 or len(set(names)) < len(names) or name.lower() not in names:
        return None
    chosen = listed[names.index(name.lower())]
    what, why = _split_reason(_plain(chosen[3]))
    others = "; ".join(_split_reason(_plain(found[3]))[0] for found in listed if found is not chosen)
    return None if _ROUTINE.search(what) else _Choice(f"Chose: {tidy(_plain(chosen[3]))}", chosen[3], why, others)


def _either_or(message: str, reply: str) -> _Choice | None:
    """The reply names one side of a question such as "Postgres or SQLite?"."""
    last = next((message[slice(*span)] for span in sentences(message)[::-1]), "")
    if not last.rstrip("*_ ").endswith("?") or last.count(" or ") != 1 or _ROUTINE.search(last) or "?" in reply:
        return None
    sides = [stances(side).keys() for side in last.split(" or ")]
    said = {word for word, in_favour in stances(_split_reason(reply)[0]).items() if in_favour}
    named = [bool(said & (side - other)) for side, other in zip(sides, sides[::-1], strict=True)]
    if named.count(True) != 1 or len(said - sides[0] - sides[1]) > 2:
        return None
    first, second = _plain(last).rstrip("?").split(" or ")
    lost = second if named[0] else " ".join(first.rstrip(",").split()[-len(second.split()) :])
    return _Choice(f"{_plain(last)} {tidy(reply)}", last, _split_reason(reply)[1], lost, _plain(last))


def _accepted(message: str, reply: str) -> _Choice | None:
    """A recommendation counts only if it was a choice: it has a reason, or something else lost."""
    if not _YES.match(reply) or _BUT.search(reply):
        return None
    spans = prose(message)
    for number in reversed(range(len(spans))):
        sentence = message[slice(*spans[number])]
        if not (cue := _RECOMMENDS.search(sentence)) or sentence.endswith("?"):
            continue
        advice = _plain(sentence[cue.end() :])
        what, why = _split_reason(advice)
        following = _plain(message[slice(*spans[number + 1])]) if number + 1 < len(spans) else ""
        why = why or (following if re.match(r"(?:It|That|This|They)\b.*[^?]$", following) else "")
        if named := re.match(r"(?:going with )?(?:option |approach |#)(\w)\b", what, re.IGNORECASE):
            option = _option(message, named[1])
            return option and replace(option, rationale=why or option.rationale)
        lost = _ALTERNATIVE.search(what)
        weighed = lost or (why and (_OFFERS_A_CHOICE.search(message) or not cue["verb"]))
        if weighed and not _ROUTINE.search(what):
            text = tidy(advice if cue["verb"] or cue["clause"] else f"Chose {advice}")
            return _Choice(text, sentence, why, lost[1] if lost else "")
    return None


def _split_reason(text: str) -> tuple[str, str]:
    what, *why = _REASON.split(text, maxsplit=1)
    return what.rstrip("."), "".join(why).rstrip(".")


def _label(option: str) -> str:
    return re.sub(r"^Option \w\W+|\s*\(Recommended\)", "", option, flags=re.IGNORECASE)


def _plain(markdown: str) -> str:
    return markdown.replace("**", "").strip()
