"""Naming a group of memories: by the phrase, or the usual subject of software work, that most of them are about."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from memtui.distill.language.wording import stances, stem

Closeness = Callable[[list[str]], Iterable[float]]  # how near the texts' meaning each of these names is

_SUBJECTS = {
    "Testing": "test mock fixture coverage flaky pytest jest vitest rspec playwright e2e",
    "Git": "git commit push rebase merge branch squash stash",
    "Pull requests": "pr prs reviewer",
    "Packages": "package dependency dependencies deps lockfile npm pnpm yarn bun pip uv poetry cargo",
    "Database": "database db sql table column query queries migration migrate postgres mysql sqlite",
    "Deployment": "deploy deployment release staging production prod rollout rollback",
    "Infrastructure": "docker compose container kubernetes kubectl helm terraform cluster",
    "CI": "ci workflow pipeline",
    "Code style": "lint linter format formatter indent tabs naming comment docstring prettier eslint ruff",
    "Logging": "log logger print tracing",
    "Errors": "error exception panic unwrap",
    "Security": "secret credential password token auth permission encrypt",
    "Documentation": "docs documentation readme changelog",
    "Frontend": "css component button layout stylesheet tailwind ui",
    "Replies": "answer reply replies explain summary emoji concise",
    "Money": "money price currency cents payment invoice",
}
_SUBJECT_OF = {stem(cue): subject for subject, cues in _SUBJECTS.items() for cue in cues.split()}
# What a rule says to do, and words that every rule could have.
_NOT_SUBJECTS = frozenset(
    stances(
        "add ask call change check create delete edit get give go keep leave live look make mean move need pass pick "
        "prefer put read remove run see set show start stay store take tell touch try update verify want work write "
        "code file folder thing stuff way time new old first last one two good bad small big hand already back"
    )
)
_WORD = re.compile(r"[^\W\d_][\w+#]*|[^\w\s]")
_MOST = 0.6  # of the memories, the share that lets one name stand alone


@dataclass
class _Name:
    text: str
    holders: set[int] = field(default_factory=set)


def name_topic(texts: Sequence[str], closeness: Closeness) -> str:
    """Empty if no two of the texts share anything."""
    names: dict[str, _Name] = {}
    for number, text in enumerate(texts):
        for key, spelling in _candidates(text):
            name = names.setdefault(key, _Name(spelling))
            name.text = max(name.text, spelling, key=_as_a_title)
            name.holders.add(number)
    everyone = set(range(len(texts)))
    if (first := _best(names.values(), everyone, closeness)) is None:
        return ""
    is_enough = len(first.holders) >= _MOST * len(texts)
    second = None if is_enough else _best(names.values(), everyone - first.holders, closeness)
    return f"{_capitalised(first.text)} and {_within_a_title(second.text)}" if second else _capitalised(first.text)


def _best(names: Iterable[_Name], among: set[int], closeness: Closeness) -> _Name | None:
    """The one that fits most of these texts, two at least. A phrase beats a subject, and that a single word."""

    def fit(name: _Name) -> tuple[int, bool, bool]:
        return len(name.holders & among), " " in name.text, name.text in _SUBJECTS

    if not (shared := [name for name in names if len(name.holders & among) > 1]):
        return None
    most = max(map(fit, shared))
    tied = [name for name in shared if fit(name) == most]
    scores = list(closeness([name.text for name in tied]))
    return tied[scores.index(max(scores))]


def _candidates(text: str) -> Iterator[tuple[str, str]]:
    """Each name that the text bears out: a key that its spellings share, and this spelling."""
    words = _WORD.findall(re.sub("['’]", "", text))
    if words and words[0].istitle():
        words[0] = words[0].lower()
    keys = [_key(word) for word in words]
    for key, word in zip(keys, words, strict=True):
        if subject := _SUBJECT_OF.get(key):
            yield subject, subject
        elif key:
            yield key, word
    for (key, word), (next_key, next_word) in itertools.pairwise(zip(keys, words, strict=True)):
        if key and next_key:
            yield f"{key} {next_key}", f"{word} {next_word}"


def _key(word: str) -> str:
    """Its stem, or nothing if it cannot name a topic."""
    key = next(iter(stances(word)), "")
    return key if key in _SUBJECT_OF or (len(word) > 2 and key not in _NOT_SUBJECTS) else ""


def _as_a_title(spelling: str) -> tuple[bool, int]:
    """Of two spellings, "GraphQL" is better than "graphql", and "webhooks" than "webhook"."""
    return spelling.endswith("s"), sum(map(str.isupper, spelling))


def _capitalised(name: str) -> str:
    return name[0].upper() + name[1:] if name.split()[0].islower() else name


def _within_a_title(name: str) -> str:
    return name.lower() if name in _SUBJECTS and name not in ("Git", "CI") else name
