"""Trains the lesson classifier, prints its figures cross-validated by author, and writes it into the package.

Usage: train_lessons.py FOLDER, where FOLDER holds findings.jsonl and train.jsonl. It needs `memtui models pull`.
"""

import json
import sys
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import GroupKFold

from memtui.config import ModelSettings
from memtui.distill.classifiers.linear import logit
from memtui.distill.lessons import classifier, features
from memtui.distill.lessons.classifier import Weights
from memtui.distill.lessons.passages import statements
from memtui.inference.models import Models

TARGETS = {"lesson": 1.0, "unsure": 0.5, "none": 0.0}
FOLDS = 5
ORDINARY = 0.3  # the weight of an unlabelled reply: about 1 in 30 of them does hold a lesson
EMBEDDER = Models(ModelSettings()).embedder()


def read(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def ordinary_replies(turns):
    """Most labelled messages were picked for a cue phrase. These show what reports, plans and answers look like."""
    replies = {turn["before"]: turn["author"] for turn in turns if len(turn["before"]) > 200}
    plain = [(text, author) for text, author in replies.items() if not features.announces_finding(text)]
    return [{"text": text, "author": author, "label": "none", "weight": ORDINARY} for text, author in plain[::2]]


def with_phrases(row):
    """Add the row's features, and for each statement whether it is part of the labelled quote."""
    said = statements(row["text"])
    start = row["text"].find(row["quote"]) if "quote" in row else len(row["text"])
    end = start + len(row.get("quote", ""))
    quoted = [
        min(end, last) - max(start, first) >= min(30, (last - first) / 2) for first, last in (s.span for s in said)
    ]
    return row | {
        "target": TARGETS[row["label"]],
        "weight": row.get("weight", 1.0),
        "phrases": features.message_phrases(row["text"]),
        "statements": list(zip(features.statement_phrases(row["text"], said), quoted, strict=True)),
    }


def matrix(rows):
    values = np.concatenate([np.full(len(row), features.scale(row)) for row in rows])
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_matrix((values, np.concatenate(rows), starts), (len(rows), features.BUCKETS))


def fit(inputs, targets, strength, weights=1.0):
    """Logistic regression with soft targets: each row counts once as a lesson and once as none."""
    inputs, targets = sparse.csr_matrix(inputs), np.array(targets, float)
    shares = np.concatenate([weights * targets, weights * (1 - targets)])
    labels, kept = np.repeat([1, 0], len(targets)), shares > 0
    model = LogisticRegression(C=strength, solver="liblinear", intercept_scaling=5, random_state=1)
    model.fit(sparse.vstack([inputs, inputs]).tocsr()[kept], labels[kept], sample_weight=shares[kept])
    return np.append(model.coef_[0], model.intercept_)


def column(rows, name):
    return np.array([row[name] for row in rows])


def fit_words(rows):
    message = fit(matrix([row["phrases"] for row in rows]), column(rows, "target"), 10, column(rows, "weight"))
    parts = [(*each, row["weight"]) for row in rows if row["label"] != "unsure" for each in row["statements"]]
    phrases, quoted, weights = zip(*parts, strict=True)
    return Weights(message, fit(matrix(phrases), quoted, 10, np.array(weights)), np.zeros(0), np.zeros(0))


@cache
def embed(text):
    return EMBEDDER.embed([text])[0]


def main(folder):
    findings = [with_phrases(row) for row in read(folder / "findings.jsonl")]
    ordinary = [with_phrases(row) for row in ordinary_replies(read(folder / "train.jsonl"))]
    authors = column(findings, "author")
    folds = [set(authors[held]) for _, held in GroupKFold(FOLDS).split(authors, groups=authors)]

    # Each later model learns from scores that the earlier ones gave to authors whom they had not seen.
    for held in folds:
        words = fit_words([row for row in findings + ordinary if row["author"] not in held])
        for row in findings:
            if row["author"] in held:
                row["suspect"] = classifier.suspect(words, row["text"], row["asked"])
    rows = [row for row in findings if row["suspect"]]
    targets, vectors = column(rows, "target"), np.array([embed(row["suspect"].passage.text) for row in rows])
    masks = [np.array([row["author"] in held for row in rows]) for held in folds]
    meaning = cross_validated(vectors, targets, masks)
    votes = np.array([row["suspect"].votes(score) for row, score in zip(rows, meaning, strict=True)])
    report(findings, rows, votes, cross_validated(votes, targets, masks))

    weights = replace(fit_words(findings + ordinary), meaning=fit(vectors, targets, 1), vote=fit(votes, targets, 1))
    print("vote:", weights.vote.round(2))
    np.savez_compressed(classifier.WEIGHTS, **{name: each.astype(np.float16) for name, each in asdict(weights).items()})


def cross_validated(inputs, targets, masks):
    scores = np.zeros(len(targets))
    for held in masks:
        coefficients = fit(inputs[~held], targets[~held], 1)
        scores[held] = inputs[held] @ coefficients[:-1] + coefficients[-1]
    return scores


def report(findings, rows, votes, odds):
    """Unsure messages are left out. A lesson for which no passage was found counts as missed."""
    labels = column(rows, "label")
    is_lesson, sure, total = labels == "lesson", labels != "unsure", sum(column(findings, "label") == "lesson")
    print(f"{len(findings)} messages by {len({row['author'] for row in findings})} authors, {total} with a lesson")
    for name, scores in {"message": votes[:, 0], "statement": votes[:, 1], "meaning": votes[:, 2], "all": odds}.items():
        print(f"average precision, {name}: {average_precision_score(is_lesson[sure], scores[sure]):.2f}")
    for chance in (0.4, 0.5, 0.6):
        chosen = odds >= logit(chance)
        right = sum(chosen & is_lesson)
        print(f"at {chance}: precision {right / sum(chosen & sure):.2f}, recall {right / total:.2f}")
    lessons = [row for row in rows if row["label"] == "lesson"]
    named = [any(word in row["suspect"].passage.text.lower() for word in row["needs"]) for row in lessons]
    print(f"passages that name the lesson's subject: {np.mean(named):.2f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
