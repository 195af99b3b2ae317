"""Evidence in the words that a new statement overturns an old one.

On real text the relation model's "replaces" means little more than "has the same subject", so it needs this too.
"""

import re

from memtui.distill.language.wording import stances

_CHANGE = re.compile(
    r"""\b(?:
        (?<!for\ )(?<!right\ )now(?!\ on\b)(?!\ that\b) | no\ (?:longer|more) | any\ ?more | these\ days | nowadays
        | from\ here\ on | after\ all | changed\ my\ mind | back\ to
        | (?:switched|moved|migrated|upgraded|downgraded|bumped|raised|lowered|renamed|changed)\b[^.;]{0,40}\bto
        | (?:we|i)(?:\ have|['’]ve)?\ (?:dropped|removed|replaced|stopped|ditched)
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_PERMISSION = re.compile(r"\b(?:(?:is|are|it['’]s) (?:fine|ok|okay|allowed)|go ahead|feel free)\b", re.IGNORECASE)
_WORD_START = 5  # letters that are compared: "migrate" and "migration" have different stems
_MOST_UNSHARED = 4


def announces_change(old: str, new: str) -> bool:
    """Whether only `new` speaks of a change or lifts a ban. "From now on" is no cue: it opens any new rule."""
    if _CHANGE.search(new) and not _CHANGE.search(old):
        return True
    is_ban = not all(stances(old).values())
    return is_ban and bool(_PERMISSION.search(new)) and not _PERMISSION.search(old)


def is_reversed(old: str, new: str) -> bool:
    """One is for most of what the other is against, and they say little else."""
    before, after = _stances(old), _stances(new)
    shared = before.keys() & after.keys()
    flipped = sum(before[word] != after[word] for word in shared)
    both_ban = any(not before[word] and not after[word] for word in shared)
    unshared = len(before.keys() ^ after.keys())
    return flipped > 0 and 2 * flipped >= len(shared) and not both_ban and unshared <= min(2 + flipped, _MOST_UNSHARED)


def is_swapped(old: str, new: str) -> bool:
    """The same statement with one name or its numbers exchanged."""
    before, after = _stances(old), _stances(new)
    lost, gained = before.keys() - after.keys(), after.keys() - before.keys()
    lost_names = [word for word in lost if not word[0].isdigit()]
    gained_names = [word for word in gained if not word[0].isdigit()]
    if len(lost_names) < len(lost) and len(gained_names) < len(gained):
        return len(lost_names) <= 1 and len(gained_names) <= 1
    return len(lost) == 1 and len(gained) == 1


def _stances(text: str) -> dict[str, bool]:
    return {word if word[0].isdigit() else word[:_WORD_START]: stance for word, stance in stances(text).items()}
