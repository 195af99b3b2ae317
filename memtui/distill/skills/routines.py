"""Finding routines: runs from different sessions that made the same telling moves.

Two kinds of group are tried: the runs that share a particular command, whatever was asked, and the runs that share a
word of the request and a telling move. A group's routine is the moves that most of its runs made.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from memtui.core.terms import STOP_WORDS
from memtui.distill.language.wording import stem
from memtui.distill.skills.moves import ANY_EDIT, ANY_READ, Move, Run, Verb
from memtui.records import Purpose

_REQUEST_WORDS = 12  # what follows them is detail, or pasted
_FEWEST_FOR_LOOKING = 3  # sessions; in fewer, the same look-up is a coincidence
_ANSWERED_ALIKE = 0.4  # of the requests with a word, the share that must lead to the move
_LIFT = 4  # how many times commoner a move must be in the group than elsewhere
_DENSITY = 0.5  # of the commands between a routine's first step and its last, the share that are its own
_FOLLOWS = 0.6  # of a routine's steps, the share that makes a run one of that routine
_MOST_STEPS = 20
_NOT_SUBJECTS = STOP_WORDS | set(
    "time let lets need needs want again now new ok okay make sure hey yes yeah look take like think up out all one "
    "more first go not no if got see great good once".split()
)

Key = tuple[str, int]  # a signature, and which of a run's different commands with it, counted from the last


@dataclass(frozen=True)
class Routine:
    runs: list[Run]  # the latest first
    steps: list[dict[Run, Move]]  # for each step, the move of each run that made it

    @property
    def signatures(self) -> tuple[str, ...]:
        return tuple(next(iter(step.values())).signature for step in self.steps)

    @property
    def telling(self) -> set[str]:
        return {move.signature for step in self.steps for move in step.values() if move.is_telling}

    @property
    def work(self) -> int:
        """How many different commands it has that are particular to some procedure."""
        return len({move.signature for step in self.steps for move in step.values() if move.purpose is Purpose.WORK})

    @property
    def turn_ids(self) -> set[int]:
        requests = {run.request.id for run in self.runs if run.request}
        return requests | {move.turn_id for step in self.steps for move in step.values()}


def find_routines(runs: Sequence[Run]) -> list[Routine]:
    """The best attested first. `runs` has the latest first."""
    keyed = {run: _keyed(run) for run in runs}
    everywhere = Counter(key for moves in keyed.values() for key in moves)
    found = []
    for group, by_request in _groups(runs):
        routine = _shared({run: keyed[run] for run in group}, everywhere, len(runs), by_request=by_request)
        if routine and _is_worth_a_skill(routine, by_request=by_request):
            found.append(routine)
    kept: list[Routine] = []
    for routine in sorted(found, key=lambda each: -len(each.telling) * len(each.steps) * _sessions(each.runs)):
        if not any(_repeats(routine, better) for better in kept):
            kept.append(routine)
    return kept


def routine_of(run: Run) -> Routine:
    """All that one run did, for a user who wants a Skill of it. Files that were only read are left out."""
    moves = [move for move in _keyed(run).values() if move.verb is not Verb.READ and move.signature != ANY_EDIT]
    return Routine([run], [{run: move} for move in moves])


def follows(run: Run, signatures: Collection[str]) -> bool:
    shared = [move for move in run.moves if move.signature in signatures]
    is_most = len({move.signature for move in shared}) >= _FOLLOWS * len(set(signatures))
    return is_most and any(move.is_telling for move in shared)


def request_words(request: str) -> list[str]:
    """The distinct words that say what a request is about, in order."""
    words = re.findall(r"(?<![\w/@.'’-])[^\W\d_]{2,20}(?![\w/'’-])", request[:300].lower())
    return list(dict.fromkeys(word for word in words if word not in _NOT_SUBJECTS))[:_REQUEST_WORDS]


def _groups(runs: Sequence[Run]) -> Iterator[tuple[tuple[Run, ...], bool]]:
    """Each group once, and whether its requests are alike."""
    by_command: dict[str, list[Run]] = defaultdict(list)
    by_word_and_move: dict[tuple[str, str], list[Run]] = defaultdict(list)
    asked, made = Counter[str](), Counter[str]()
    for run in runs:
        words = sorted({form for word in request_words(run.asked) for form in (word, f"{stem(word)}*")})
        telling = {move.signature: move for move in run.moves if move.is_telling}
        asked.update(words)
        made.update(telling.keys())
        for signature, move in telling.items():
            if move.purpose is Purpose.WORK:
                by_command[signature].append(run)
            for word in words:
                by_word_and_move[word, signature].append(run)
    groups = dict.fromkeys(map(tuple, by_command.values()), False)
    for (word, signature), group in by_word_and_move.items():
        share = len(group) / asked[word]
        share_elsewhere = (made[signature] - len(group)) / max(1, len(runs) - asked[word])
        if share >= _ANSWERED_ALIKE and share >= _LIFT * share_elsewhere:
            groups[tuple(group)] = True
    return ((group, alike) for group, alike in groups.items() if _sessions(group) > 1)


def _keyed(run: Run) -> dict[Key, Move]:
    """The run's moves in order, each once: a look or an edit where it first came, a command where it last worked."""
    places: dict[tuple[str, str], int] = {}
    for place, move in enumerate(run.moves):
        identity = move.signature, move.text if move.purpose is Purpose.WORK else ""
        if move.verb is Verb.RUN or identity not in places:
            places[identity] = place
    seen, keyed = Counter[str](), {}
    for place in sorted(places.values(), reverse=True):
        move = run.moves[place]
        keyed[move.signature, seen[move.signature]] = move
        seen[move.signature] += 1
    return dict(reversed(keyed.items()))


def _shared(
    group: dict[Run, dict[Key, Move]], everywhere: Counter[Key], total: int, *, by_request: bool
) -> Routine | None:
    """The moves that most runs made, in the order of the most typical run: an order that is known to work."""
    counts = Counter(key for moves in group.values() for key in moves)
    is_well_attested = _sessions(group) >= _FEWEST_FOR_LOOKING

    def belongs(key: Key, move: Move) -> bool:
        share = counts[key] / len(group)
        if move.verb is Verb.QUERY and not (by_request or is_well_attested):
            return False
        if move.verb in (Verb.EDIT, Verb.READ) and move.text:
            if not is_well_attested:  # two sessions on one feature touch the same files
                return share > 0.5 and any(run.names(move.text) for run in group)
            return share > 0.5 and share >= _LIFT * (everywhere[key] - counts[key]) / max(1, total - len(group))
        return share > 0.5

    common = {run: [key for key, move in moves.items() if belongs(key, move)] for run, moves in group.items()}
    orders = Counter(pair for keys in common.values() for pair in _ordered_pairs(keys))
    order = max(common.values(), key=lambda keys: (len(keys), sum(orders[pair] for pair in _ordered_pairs(keys))))
    order = _without_redundant_files(order)
    runs = [run for run, moves in group.items() if _is_faithful(moves, order)]
    if _sessions(runs) < 2 or len(order) > _MOST_STEPS:
        return None
    steps = [{run: group[run][key] for run in runs if key in group[run]} for key in order]
    return Routine(runs, [step for step in steps if step])


def _ordered_pairs(keys: Sequence[Key]) -> Iterator[tuple[Key, Key]]:
    keys = keys[: 2 * _MOST_STEPS]
    return ((earlier, later) for place, earlier in enumerate(keys) for later in keys[place + 1 :])


def _without_redundant_files(order: list[Key]) -> list[Key]:
    """Editing a file implies reading it, and a named file says more than "some file"."""
    signatures = [signature for signature, _ in order]
    edited = [each.removeprefix(ANY_EDIT) for each in signatures if each.startswith(f"{ANY_EDIT} ")]
    redundant = {ANY_READ + path for path in edited}
    if edited:
        redundant |= {ANY_EDIT, ANY_READ}
    if any(each.startswith(f"{ANY_READ} ") for each in signatures):
        redundant.add(ANY_READ)
    return [key for key in order if key[0] not in redundant]


def _is_faithful(moves: dict[Key, Move], order: Sequence[Key]) -> bool:
    """Whether the run made most of these moves, and not just in passing among other commands."""
    places = [place for place, key in enumerate(moves) if key in order]
    if not places or len(places) < _FOLLOWS * len(order):
        return False
    between = list(moves.items())[places[0] : places[-1] + 1]
    others = {move.signature for key, move in between if move.verb is Verb.RUN and key not in order}
    return len(places) >= _DENSITY * (len(places) + len(others))


def _is_worth_a_skill(routine: Routine, *, by_request: bool) -> bool:
    moves = [next(iter(step.values())) for step in routine.steps]
    commands = {move.signature for move in moves if move.verb is Verb.RUN}
    if routine.work >= 2 or (routine.work and len(commands) >= 3):
        return True
    if not by_request or len(routine.telling) < 2:
        return False
    verbs = {move.verb for move in moves if move.is_telling}
    if verbs == {Verb.EDIT}:  # a feature that took several sessions
        return False
    return _sessions(routine.runs) >= _FEWEST_FOR_LOOKING or {Verb.QUERY, Verb.EDIT} <= verbs


def _repeats(routine: Routine, better: Routine) -> bool:
    """Whether it is a part or an earlier form of the better one. Different routines may share look-ups."""
    shared = routine.telling & better.telling
    if 2 * len(shared) < len(routine.telling):
        return False
    queries = {move.signature for step in routine.steps for move in step.values() if move.verb is Verb.QUERY}
    has_same_runs = 2 * len(set(routine.runs) & set(better.runs)) >= len(routine.runs)
    is_mostly_shared = 2 * len(shared) > len(routine.telling)
    is_distinctive = bool(shared - queries) or len(shared) >= min(3, len(better.telling))
    return has_same_runs or (is_mostly_shared and is_distinctive)


def _sessions(runs: Collection[Run]) -> int:
    return len({run.session_id for run in runs})
