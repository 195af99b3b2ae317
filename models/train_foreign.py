"""Trains the model that finds candidates in other languages than English, and writes its weights into the package.

Real turns in those languages are too few to set any aside, so it is measured with each author left out in turn. That
runs the judge in llama.cpp, so train it first, and run `memtui models pull`.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np
from labelled_turns import Labelled, marked_lines, real_turns, unmark
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from memtui.config import ModelSettings
from memtui.distill.classifiers import durable, foreign, judge
from memtui.distill.classifiers.linear import WEIGHTS, sigmoid
from memtui.distill.language.clauses import own_words
from memtui.inference.models import Models

REAL_NEGATIVE_WEIGHT = 0.2  # they outnumber all the rest


class Sentence(NamedTuple):
    text: str
    is_durable: bool
    turn: Labelled


def foreign_sentences(models, turns):
    return [
        Sentence(turn.text[slice(*span)], turn.kind(*span) >= 0, turn)
        for turn in turns
        if not turn.is_unsure
        for span in own_words(turn.text)
        if foreign.is_foreign(models, turn.text[slice(*span)])
    ]


def inputs_of(sentences):
    return sparse.vstack([sparse.csr_matrix(foreign.runs_of_letters(each.text)) for each in sentences])


def fit(sentences):
    weights = [REAL_NEGATIVE_WEIGHT if each.turn.is_real and not each.is_durable else 1 for each in sentences]
    targets = [each.is_durable for each in sentences]
    return LogisticRegression(C=10, max_iter=500).fit(inputs_of(sentences), targets, sample_weight=weights)


def odds_by_others(training, measured):
    """For each measured sentence, the log odds from a model that has seen nothing by its author."""
    odds = {}
    for author in {each.turn.author for each in measured}:
        own = [each for each in measured if each.turn.author == author]
        model = fit([each for each in training if each.turn.author != author])
        odds |= zip(own, model.decision_function(inputs_of(own)), strict=True)
    return odds


def report(models, training, measured):
    odds = odds_by_others(training, measured)
    candidates = [each for each in odds if odds[each] >= foreign.WORTH_JUDGING and foreign.could_be_proposed(each.text)]
    judged = judge.odds(models, [each.text for each in candidates])
    proposed = [
        each
        for each, own in zip(candidates, judged, strict=True)
        if sigmoid(durable.in_other_languages(odds[each], own)) >= durable.LIKELY
    ]
    right = [each for each in proposed if each.is_durable]
    wanted = {each.turn for each in measured if each.is_durable}
    precision, recall = len(right) / len(proposed), len({each.turn for each in right}) / len(wanted)
    print(
        f"foreign: F1 {2 * precision * recall / (precision + recall):.2f}, precision {precision:.2f},"
        f" recall {recall:.2f} on {len({each.turn for each in measured}):,} turns, {len(wanted)} of them durable"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", type=Path, help="the folder with train.jsonl, and dev.jsonl to measure on too")
    args = parser.parse_args()

    models = Models(ModelSettings())
    written = [Sentence(turn.text, bool(turn.passages), turn) for turn in map(unmark, marked_lines("languages/*.txt"))]
    real = foreign_sentences(models, real_turns(args.histories / "train.jsonl"))
    model = fit(written + real)
    np.save(WEIGHTS / "foreign.npy", np.append(model.coef_[0], model.intercept_).astype(np.float16))
    report(models, written + real, real + foreign_sentences(models, real_turns(args.histories / "dev.jsonl")))


if __name__ == "__main__":
    main()
