"""The topics, people, services, libraries and errors that one session names."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from memtui.core.terms import STOP_WORDS
from memtui.distill.language import errors
from memtui.distill.language.clauses import prose
from memtui.records import Action, EntityKind, Mention, Step, Turn
from memtui.text import one_line

_NAME = r"[A-Z][a-z]{2,15}"
_IN_PROSE = {
    EntityKind.PERSON: re.compile(
        rf"\b(?:[Aa]sk(?:ed)?|[Pp]ing|[Tt]ell|told|cc|[Cc]heck with|(?:talked|spoke) (?:to|with)"
        rf"|(?:review|approv|own)ed by) ({_NAME})\b"
        rf"|\b({_NAME}) (?:said|asked|thinks|owns|reviews|reviewed|prefers|suggested|approved"
        rf"|is on (?:leave|holiday|vacation|call))\b"
    ),
    EntityKind.SERVICE: re.compile(
        r"\b([a-z][\w-]*-(?:service|api|worker|svc))\b|\b[Tt]he ([\w-]{3,} (?:service|worker|queue|gateway|daemon))\b"
    ),
    EntityKind.TERM: re.compile(
        r"`([A-Za-z_][\w.-]{3,40})(?:\(\))?`"
        r"|(?<![\w./@`-])([A-Za-z][a-z]+(?:[A-Z][a-z]+)+|[a-z]+(?:_[a-z]+)+)(?![\w/`-]|\.\w)"
    ),
}
_NOT_NAMES = STOP_WORDS | set(
    "claude codex cursor copilot gemini someone somebody nobody everyone user customer github true false null none "
    "main master".split()
)
_NOT_SERVICES = re.compile(r"(?:new|old|same|other|whole|first|second|current|existing) ")
_INSTALLS = re.compile(
    r"(?:npm|pnpm|yarn|bun|pip3?|uv pip|uv|poetry|cargo|bundle|gem|composer|go) (?:add|install|i|get|require)"
)
_PACKAGE = re.compile(r"(?<= )(@?[A-Za-z][\w./-]*)(?:[@=<>~^\[]\S*)?(?= |$)")
FIX_WITHIN = 40  # turns

# Two words after an article are a noun phrase more often than not: "the shadow branch".
_NOUN_PHRASE = re.compile(r"\b(?:the|an?|our|each|every) (?=([a-z]{3,20}) ([a-z]{3,20})\b(?![./_-]\w))", re.IGNORECASE)
# A capital inside a sentence, or a hyphen, marks a name: "Stripe", "go-git".
_PROPER_NAME = re.compile(
    r"(?<=[a-z,] )([A-Z][a-z]{2,15}(?: [A-Z][a-z]{2,15})?|[A-Z]+[a-z]+[A-Z]\w{1,15})\b(?![./_-]\w)"
    r"|(?<![\w./@`-])(?!(?:pre|non|re)-)([a-z]{2,15}-[a-z]{2,15}\d?)(?<!ed)(?![\w/`-]|\.\w)"
)
_NOT_IN_TOPICS = STOP_WORDS | set(
    "new old same other whole first second last next current existing latest previous right wrong good bad best full "
    "real actual different single few lot bit way thing things one two not only still again now before more".split()
)


def mentions(turns: Sequence[Turn], steps: Sequence[Step]) -> Iterator[Mention]:
    for place, turn in enumerate(turns):
        if turn.role.is_typed:
            yield from _named(turn)
        elif turn.action is Action.SHELL and turn.failed and (lines := errors.error_lines(turn.output)):
            line, fix = lines[-1], _fix(turn, turns[place + 1 : place + FIX_WITHIN], steps)
            yield Mention(turn.id, turn.session_id, EntityKind.ERROR, errors.signature(line), turn.at, line, fix)
    for step in steps:
        if not step.failed and _INSTALLS.fullmatch(step.signature) and not re.search(r" -[rec] ", step.text):
            for package in _PACKAGE.findall(step.text.partition(f" {step.signature.split()[-1]}")[2]):
                name = re.sub(r"/v\d+$", "", package).rpartition("/")[2] if "." in package else package
                yield Mention(step.turn_id, step.session_id, EntityKind.LIBRARY, name, step.at, step.text)


def _named(turn: Turn) -> Iterator[Mention]:
    for span in prose(turn.text[:6000]):
        sentence = turn.text[slice(*span)]
        for kind, pattern in _IN_PROSE.items():
            for found in pattern.finditer(sentence):
                name = found[1] or found[2]
                if name.lower() not in _NOT_NAMES and not _NOT_SERVICES.match(name):
                    yield Mention(turn.id, turn.session_id, kind, name, turn.at, sentence[:300])
        for name in _topics(sentence):
            yield Mention(turn.id, turn.session_id, EntityKind.TOPIC, name, turn.at, sentence[:300])


def _topics(sentence: str) -> Iterator[str]:
    """Candidates only: most never recur, and a dossier also needs memories that name it."""
    for words in _NOUN_PHRASE.findall(sentence):
        if _NOT_IN_TOPICS.isdisjoint(map(str.lower, words)):
            yield _singular(" ".join(words))
    yield from proper_names(sentence)


@lru_cache(maxsize=2**14)
def proper_names(text: str) -> tuple[str, ...]:
    names = (capitalised or hyphenated for capitalised, hyphenated in _PROPER_NAME.findall(text))
    return tuple(name for name in dict.fromkeys(names) if name.lower() not in _NOT_IN_TOPICS)


def _singular(phrase: str) -> str:
    return re.sub(r"(?<=ch|sh|ss)es$|(?<![siu])(?<!ie)s$", "", phrase)


def _fix(failure: Turn, later: Sequence[Turn], steps: Sequence[Step]) -> str:
    """What happened between the failure and the next time that the same command worked."""
    failed = next((step for step in steps[::-1] if step.turn_id == failure.id), None)
    after = [step for step in steps if later and failure.id < step.turn_id <= later[-1].id and not step.failed]
    success = next((step for step in after if failed and step.signature == failed.signature), None)
    if failed is None or success is None:
        return ""
    edited = [path for turn in later if turn.id < success.turn_id and turn.action is Action.EDIT for path in turn.files]
    ran = after[: after.index(success)]
    if success.text != failed.text:
        ran.append(success)
    done = [f"edited {', '.join(dict.fromkeys(map(os.path.basename, edited)))}"] if edited else []
    return "; ".join(done + [f"ran `{one_line(step.text, 100)}`" for step in ran[-3:]])
