"""Trains the spotter's word-and-phrase half on `turns/` and `sentences/`, and writes it into the package."""

from pathlib import Path

import numpy as np
from marked_turns import read, unmark
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from memtui.distill.classifiers.phrases import BUCKETS, phrases
from memtui.distill.language.clauses import prose

HERE = Path(__file__).parent
SUBTLE = 0.3  # the weight of the files of `turns/` that are subtler than real logs


def main():
    rows, labels, weights = [], [], []
    for path in sorted([*HERE.glob("turns/*.txt"), *HERE.glob("sentences/*.txt")]):
        for text, kind in map(unmark, read(path)):
            for span in prose(text):
                rows.append(phrases(text[slice(*span)]))
                labels.append(kind(*span) >= 0)
                weights.append(SUBTLE if path.parent.name == "turns" and not path.name.startswith("plain") else 1)
    starts, durable = np.cumsum([0, *map(len, rows)]), np.array(labels)
    seen = sparse.csr_matrix((np.ones(starts[-1]), np.concatenate(rows), starts), (len(rows), BUCKETS))

    # Scaling by how lopsided a phrase is lets telling phrases take large weights and keeps the rest small.
    rates = [(seen[side].sum(0).A1 + 1) / side.sum() for side in (durable, ~durable)]
    scale = np.abs(np.log(rates[0] / rates[1])) * (seen.sum(0).A1 > 1)
    scale[0] = 1
    model = LogisticRegression(C=0.1, solver="liblinear", fit_intercept=False, random_state=1)
    model.fit(seen @ sparse.diags(scale), durable, sample_weight=weights)
    np.save(HERE.parent / "memtui/distill/classifiers/weights/phrases.npy", (model.coef_[0] * scale).astype(np.float16))


if __name__ == "__main__":
    main()
