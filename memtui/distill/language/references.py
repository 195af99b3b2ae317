"""Making a statement stand alone: what "it" and "those" mean, and which day "next Friday" is."""

import re
from datetime import date, timedelta

from memtui.distill.language.clauses import prose
from memtui.distill.language.wording import stances, stem

_AFTER_A_PHRASE = (
    r"to|in|into|on|for|from|with|without|at|as|so|and|or|but|because|unless|until|if|when|while|before|after|again"
    r"|anymore|here|there|anywhere|everywhere|please|yourself|instead|first|too|that|which|across|throughout|under"
)
_OBJECT_PRONOUN = re.compile(
    rf"\b(?P<verb>[a-z]+) (?P<pronoun>it|them|those|these|that|this)(?=\s*(?:[.,;!]|$)| (?:{_AFTER_A_PHRASE})\b)",
    re.IGNORECASE,
)
_SUBJECT_PRONOUN = re.compile(
    r"(?:it|they|(?:that|this|those|these)(?=['’]s|s? (?:is|are|should|must|needs?|has|have|will)\b))\b", re.IGNORECASE
)
_WORD = r"(?:`[^`\n]+`|[\w./@-]*\w)"
_NOUN_PHRASE = rf"(?:(?:a|an|some) )?({_WORD}(?: (?!(?:{_AFTER_A_PHRASE})\b){_WORD}){{0,3}})"
_VERB_AND_OBJECT = re.compile(rf"\b(?=([a-z]+) {_NOUN_PHRASE})", re.IGNORECASE)
_OWN_ACT = re.compile(rf"\bI(?:['’]ve| have)?(?: (?:also|just|then|now))? (?!am\b|will\b|can\b)[a-z-]+ {_NOUN_PHRASE}")

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_AWAY = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_RELATIVE_DAY = re.compile(
    rf"`[^`]*`|\b(?P<named>{'|'.join(_DAYS_AWAY)})\b(?!['’]s|[.(]\w|\()"
    rf"|\b(?:(?P<which>next|this|last) |(?<=until )|(?<=till )|(?<=by ))(?P<weekday>{'|'.join(_WEEKDAYS)})\b"
    r"(?! of\b|,? \d)",
    re.IGNORECASE,
)
_RELATIVE_PERIOD = re.compile(
    r"\b(?:(?:next|this|last|coming)(?: \w+)? (?:days|week(?:end)?s?|months?|quarter|year|sprint)"
    r"|end of (?:the )?(?:week|month|quarter|year|sprint)|in \w+ (?:day|week|month)s?|(?:day|week|month)s? ago"
    r"|mañana|amanhã|demain|morgen|завтра|próxima semana|semaine prochaine|nächste woche|следующей недел\w)\b"
    r"|[今明昨][天日]|[下本这這上](?:周|週|个月|個月)|[来今先][週月]|내일|다음 ?주",
    re.IGNORECASE,
)


def leans_on_context(statement: str) -> bool:
    """Whether it has a pronoun before any word that the pronoun could stand for."""
    return bool(_SUBJECT_PRONOUN.match(statement) or _dangling_object(statement))


def with_pronoun_resolved(statement: str, said_before: str, agent_said: str) -> str:
    """Replace a dangling object with what the same verb last took, or else with what the agent last said it made."""
    pronoun = _dangling_object(statement)
    if pronoun is None or pronoun["verb"].lower() in ("do", "doing", "like"):  # these stand for an act, not a thing
        return statement
    earlier = _last_sentences(agent_said) + _last_sentences(said_before)
    verb = stem(pronoun["verb"].lower())
    objects = [m[2] for text in earlier for m in _VERB_AND_OBJECT.finditer(text) if stem(m[1].lower()) == verb]
    if not said_before.strip(" ,.!") or len(stances(said_before)) < 2:  # or the user may mean their own words
        objects = [m[1] for text in earlier for m in _OWN_ACT.finditer(text)] + objects
    meant = next((phrase for phrase in reversed(objects) if stances(phrase)), None)
    if meant is None:
        return statement
    return statement[: pronoun.start("pronoun")] + meant + statement[pronoun.end("pronoun") :]


def with_absolute_dates(statement: str, today: date) -> str:
    """A day becomes its date. A vaguer time, such as "next sprint", gets the date on which it was said."""

    def absolute(found: re.Match[str]) -> str:
        if found["named"]:
            return str(today + timedelta(_DAYS_AWAY[found["named"].lower()]))
        if not found["weekday"]:
            return found[0]  # code
        ahead = (_WEEKDAYS.index(found["weekday"].lower()) - today.weekday()) % 7
        days = {"last": ahead - 7, "next": ahead or 7}.get((found["which"] or "").lower(), ahead)
        return f"{found['weekday'].capitalize()} {today + timedelta(days)}"

    statement = _RELATIVE_DAY.sub(absolute, statement)
    return f"{statement} (Said on {today}.)" if _RELATIVE_PERIOD.search(statement) else statement


def _dangling_object(statement: str) -> re.Match[str] | None:
    found = _OBJECT_PRONOUN.search(statement)
    return found if found and not stances(statement[: found.start()]) else None


def _last_sentences(text: str) -> list[str]:
    end = text[-600:].replace("**", "")
    return [end[slice(*span)] for span in prose(end)][-3:]
