"""The words of a statement: which ones tell, and which it speaks against."""

import re

from memtui.core.terms import STOP_WORDS
from memtui.distill.language.clauses import is_english

_NEGATIONS = frozenset(
    "no not never dont doesnt didnt isnt arent cant cannot wont shouldnt mustnt without avoid stop quit hate "
    "instead rather over than nor nothing nobody forbidden banned skip drop dropped".split()
)
_FILLERS = frozenset(
    "always use using used please again now here repo project codebase make sure must only every ever told said "
    "remember want need really ok okay yes im ive youre thats lets going forward".split()
)
_LONGEST = 600  # twice what a proposal may hold; trimming a long run of punctuation takes quadratic time
_CLAUSE_BREAK = re.compile(r"[,;:.!?]+(?:\s|$)|\s(?:-|but|just|so|because)\s")
_OPENING = re.compile(
    r"""^(?:[\s\-*•–—>#.,:;!]|\d{1,2}[.)]\s
    | (?:and|also|but|so|oh|ok(?:ay)?|btw|fyi|ps|plus|well|hey|ugh|actually|again|please|pls|by\ the\ way
        | from\ now\ on|going\ forward|in\ (?:the\ )?future|for\ (?:future\ reference|the\ record|context)
        | as\ a\ (?:general\ )?rule|in\ general|one\ more\ thing|(?:like|as)\ i\ (?:said|told\ you)
        | (?:just\ )?(?:remember|note|keep\ in\ mind)(?:\ that\b|(?=[,:]|\ (?:we|i|the)\b)))(?![\w'/.-]*\w)
    | (?:no+|nope|yes|yeah|yep|wait|stop)\s*[,.!]
    | (?:can\ you\ |let'?s\ )?(?:add|create|make|write|update|put|record|save)\b[^.:\n]{0,30}?
        \b(?:rules?|memory|(?:claude|agents)\.md)\b[^.:\n]{0,20}?
        (?::|\b(?:that|to)\ (?:says?|specif(?:y|ies)|states?)(?:\ that|\ to)?\b
          | \bthat\b(?!\ (?:prevents|stops|ensures|requires|forces|tells|makes)\b) | \bsaying\b)
    )+""",
    re.IGNORECASE | re.VERBOSE,
)


def stem(word: str) -> str:
    return re.sub(r"(?<=\w\w)([b-z])\1$", r"\1", re.sub(r"(?<=\w{3})(?:ing|ed|es|s|e|ly)$", "", word))


def stances(text: str) -> dict[str, bool]:
    """Each telling word's stem, in order, and whether the statement is for it (True) or against it."""
    found: dict[str, bool] = {}
    for clause in _CLAUSE_BREAK.split(re.sub("['’]", "", text.lower())):
        in_favour = True
        for word in re.findall(r"\d+(?:\.\d+)*|[^\W_]+[+#]*", clause):
            if word in _NEGATIONS:
                in_favour = False
            elif word not in STOP_WORDS and word not in _FILLERS:
                found.setdefault(stem(word), in_favour)
    return found


def tidy(quote: str) -> str:
    """The user's clause as a sentence that stands alone: less its lead-in, and otherwise in their words."""
    text = " ".join(quote[:_LONGEST].split())
    body = _OPENING.sub("", text)
    text = re.sub(r"(?:[\s,;:!\-–—]|\bplease\b|\bpls\b|\bbtw\b)+$", "", body if " " in body else text) or text
    if is_english(text):  # "i" is "and" in Polish, and "the" in Italian
        text = re.sub(r"(?<![\w./`-])i(?=[ '’])", "I", text)
    first = text.partition(" ")[0].rstrip(",")
    if re.fullmatch(r"[a-z'’]+", first) and re.search("[aeiouy]", first) and first != "uv":  # not a name like pnpm
        text = text[0].upper() + text[1:]
    return text if text.endswith((".", "?", "…")) else f"{text}."
