"""Whether a statement repeats another, replaces it, or leaves it alone. Cosine alone cannot tell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from memtui.distill.classifiers.pairs import joined, measures
from memtui.distill.classifiers.spotter import WEIGHTS
from memtui.distill.language.wording import stances
from memtui.inference.models import Models
from memtui.recall.wordings import vectors_of
from memtui.records import Link, Memory, Origin, Relation, Status, Task
from memtui.store import Store

_NEAREST = 4
_UNRELATED = 0.15  # no cosine below this is looked at
_LIKELY = 0.5
_ORDERED = re.compile(r"\b(?:before|after|then|to|from|into|for|in|on|and|is|are)\b", re.IGNORECASE)
_CLASSES = (None, Relation.SAME, Relation.REPLACES)


@dataclass(frozen=True)
class Verdict:
    index: int  # of the other statement
    relation: Relation
    probability: float
    cosine: float


def compare(store: Store, models: Models, new: str, others: Sequence[str]) -> list[Verdict]:
    """Those of `others` that `new` repeats or replaces, the nearest first."""
    if not others:
        return []
    vectors = vectors_of(store, models, [new, *others])
    cosines = vectors[1:] @ vectors[0]
    nearest = [int(index) for index in np.argsort(-cosines)[:_NEAREST] if cosines[index] >= _UNRELATED]
    if not nearest:
        return []
    encoder, verdicts = models.embedder(WEIGHTS / "relations.gguf"), []
    with np.load(WEIGHTS / "relations.npz") as layers:
        hidden, output = layers["hidden"], layers["output"]
    inputs = [joined(others[index], new, encoder.tokens) for index in nearest]
    for index, (_, first, second), states in zip(nearest, inputs, encoder.states([i[0] for i in inputs]), strict=True):
        cosine, u, v = float(cosines[index]), states[first].mean(axis=0), states[second].mean(axis=0)
        features = np.concatenate([u + v, np.abs(u - v), measures(others[index], new, cosine)])
        odds = np.exp(np.maximum(features @ hidden[:-1] + hidden[-1], 0) @ output[:-1] + output[-1])
        if says_the_same(others[index], new):
            verdicts.append(Verdict(index, Relation.SAME, 1.0, cosine))
        elif relation := _CLASSES[int(odds.argmax())]:
            relation = Relation.SAME if _take_one_side(others[index], new) else relation
            verdicts.append(Verdict(index, relation, float(odds.max() / odds.sum()), cosine))
    return verdicts


def says_the_same(one: str, other: str) -> bool:
    """The same telling words in the same sense, and in the same order where order matters."""
    first, second = stances(one), stances(other)
    if _ORDERED.search(f"{one} {other}"):
        return list(first.items()) == list(second.items()) and (bool(first) or one == other)
    return first == second and (bool(first) or one == other)


def _take_one_side(one: str, other: str) -> bool:
    """Both are for and against the same, and one only says more: "pnpm, never npm", "we want pnpm instead of npm"."""
    fewer, more = sorted((stances(one), stances(other)), key=len)
    return len(set(fewer.values())) == 2 and fewer.items() <= more.items()


def relate(store: Store, models: Models, tasks: list[Task]) -> None:
    """Suggest, for new or reworded memories, what each repeats or replaces."""
    for task in tasks:
        found = store.memories.many([task.subject])
        if found and found[0].origin is Origin.SHARED:  # it stays linked to the projects' copies that it replaces
            store.tasks.finish(task, found=False)
            continue
        links = _links(store, models, found[0]) if found and found[0].status.is_living else []
        with store.transaction():
            if store.tasks.finish(task, found=bool(links)):
                store.memories.relink(task.subject, links)


def _links(store: Store, models: Models, memory: Memory) -> list[Link]:
    living = store.memories.of(memory.project_id, [Status.PENDING, Status.APPROVED])
    # What tool calls show is worded by memtui, and must never retire what the user said.
    observed = memory.origin is Origin.OBSERVED
    others = [other for other in living if other.id != memory.id and (other.origin is Origin.OBSERVED) == observed]
    if observed:
        lead, is_command, _ = memory.text.partition("`")
        related = [(other, Relation.REPLACES) for other in others if is_command and other.text.startswith(f"{lead}`")]
    else:
        verdicts = compare(store, models, memory.text, [other.text for other in others])
        related = [(others[verdict.index], verdict.relation) for verdict in verdicts if verdict.probability >= _LIKELY]
    links = []
    for other, relation in related:
        older, newer = sorted([memory, other], key=lambda each: (each.said_at, each.id))
        links.append(Link(newer.id, older.id, relation))
    return links
