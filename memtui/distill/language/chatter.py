"""Telling a prompt that asks for work from one that only keeps the conversation going."""

import re

from memtui.distill.language.clauses import prose
from memtui.distill.language.wording import stances, stem

_WORDS_OF_SMALL_TALK = (
    "thanks thank thx great good nice cool perfect awesome fine sure yeah yep yup nope alright hi hello hey bye lgtm "
    "go ahead continue proceed keep carry try retry apply sounds looks works done next first one both everything "
    "commit push pull pr open create branch ship merge rebase stash checkout check out main master latest changes "
    "ls status clear exit undo revert run tests test sorry wait hmm well still same make up let get implement plan"
)
_SMALL_TALK = frozenset(map(stem, _WORDS_OF_SMALL_TALK.split()))


def substance(prompt: str) -> int:
    """How many telling words the user typed, beyond small talk and git chores."""
    typed = " ".join(prompt[start:end] for start, end in prose(prompt[:4000]))
    if not typed and not prompt.isascii():  # another language: judge by its length
        return len(prompt) // 6
    return len(stances(re.sub(r"^\[\S+\].*", "", typed)).keys() - _SMALL_TALK)


def is_chatter(prompt: str) -> bool:
    return substance(prompt) < 2
