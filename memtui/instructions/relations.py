"""Which statements repeat or contradict each other, or a memory. Each new text is judged once."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from memtui.distill.classifiers import contrast
from memtui.distill.classifiers.relations import compare
from memtui.inference.models import Models
from memtui.instructions import claims
from memtui.instructions.audit import Entry
from memtui.recall.wordings import vectors_of
from memtui.records import LONGEST_PROPOSAL, Memory, Relation
from memtui.store import Store
from memtui.store.memory.instruction_records import Checks, Form
from memtui.store.memory.instructions import Verdicts

MOST_COMPARED = 2_000
VERSION = 1  # raise it when the model or the rules here change, so that stored verdicts are made anew

_NEAREST = 3
_CLOSE = 0.55
_SURE = 0.85
_OVERLAP = 0.55

Sentences = list[tuple[int, str]]  # each with the `wording` of the text that it is from


def judge_all(
    store: Store, models: Models, entries: Sequence[Entry], memories: Sequence[Memory], known: Verdicts, checks: Checks
) -> Verdicts:
    """Updates `checks.compared`. Without the embedder, it finds only the contradictions that the words show."""
    prose = [entry for entry in entries if entry.statement.form is Form.PROSE and not entry.file.skill]
    remembered = {claims.wording(memory.text): memory.text for memory in memories} if prose else {}
    keys = {entry.wording for entry in prose} | remembered.keys()
    verdicts = {pair: relation for pair, relation in known.items() if keys.issuperset(pair)}
    if models.has_embedder:
        done = set(checks.compared) if checks.compared_by == VERSION else set()
        loaded = sorted((entry for entry in prose if entry.file.loads), key=lambda each: not each.file.session_tokens)
        loaded = loaded[:MOST_COMPARED]
        whole = {entry.wording: entry.text for entry in loaded if _is_a_sentence(entry.text)}
        for pair, one, other in _neighbours(store, models, list(whole.items()), list(whole.items()), done):
            if pair not in verdicts:
                verdicts[pair] = _judge_statements(store, models, one, other)
        sentences = [(key, text) for key, text in _sentences(loaded) if _is_a_sentence(text)]
        for pair, memory, sentence in _neighbours(store, models, list(remembered.items()), sentences, done):
            if verdicts.get(pair) is None and not (pair[0] in whole and pair[1] in whole):
                verdicts[pair] = _judge_memory(store, models, memory, sentence)
        checks.compared, checks.compared_by = [*(entry.wording for entry in loaded), *remembered], VERSION
    said = [(key, sentence) for key, text in remembered.items() for sentence in claims.sentences(text)]
    opposed = claims.opposites([*_sentences(prose), *said]) | _differing_values(prose)
    return verdicts | dict.fromkeys(opposed, Relation.REPLACES)


def _differing_values(entries: Sequence[Entry]) -> set[tuple[int, int]]:
    """Two files give one name different values under the same heading. A file that gives several lists choices."""
    values: dict[tuple[str, str, str], dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    for entry in entries:
        for name, value in claims.assignments(entry.statement.own_text):
            values[entry.statement.heading, entry.statement.lead, name][entry.file.path][value] = entry.wording
    pairs = set()
    for by_file in values.values():
        settled = {value: key for given in by_file.values() if len(given) == 1 for value, key in given.items()}
        pairs |= set(combinations(sorted(settled.values())[:_NEAREST], 2))
    return pairs


def _sentences(entries: Sequence[Entry]) -> Sentences:
    return [
        (entry.wording, entry.statement.lead + sentence)
        for entry in entries
        for sentence in claims.sentences(entry.statement.own_text)
    ]


def _is_a_sentence(text: str) -> bool:
    return " " in text and len(text) <= LONGEST_PROPOSAL


def _neighbours(
    store: Store, models: Models, texts: Sentences, among: Sentences, done: set[int]
) -> list[tuple[tuple[int, int], str, str]]:
    """Each text with its nearest few among the others, leaving out pairs of which both keys are `done`."""
    if all(key in done for key, _ in among):
        texts = [(key, text) for key, text in texts if key not in done]
    if not texts or not among:
        return []
    others, found = vectors_of(store, models, [text for _, text in among]), []
    for (key, text), vector in zip(texts, vectors_of(store, models, [text for _, text in texts]), strict=True):
        cosines = others @ vector
        close = np.flatnonzero(cosines >= _CLOSE)
        for index in close[np.argsort(-cosines[close])][: _NEAREST + 1]:
            other_key, other = among[index]
            if key != other_key and not (key in done and other_key in done):
                found.append(((min(key, other_key), max(key, other_key)), text, other))
    return found


def _judge_statements(store: Store, models: Models, one: str, other: str) -> Relation | None:
    """Files are full of parallel lines on different subjects, so the words must agree with the model."""
    if contrast.is_reversed(one, other) or contrast.is_swapped(one, other):
        wanted = Relation.REPLACES
    elif claims.names(one) == claims.names(other) and claims.overlap(one, other) >= _OVERLAP:
        wanted = Relation.SAME
    else:
        return None
    for new, old in ((one, other), (other, one)):  # neither of two lines is the newer, so both orders must agree
        found = compare(store, models, new, [old])
        if not found or found[0].relation is not wanted or found[0].probability < _SURE:
            return None
    return wanted


def _judge_memory(store: Store, models: Models, memory: str, sentence: str) -> Relation | None:
    """A user's words are further from a file's than two of its lines are from each other, so a repeat needs less."""
    found = compare(store, models, memory, [sentence])
    if found and found[0].relation is Relation.SAME:
        return Relation.SAME
    return _judge_statements(store, models, memory, sentence) if found else None
