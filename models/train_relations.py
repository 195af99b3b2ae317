"""Trains the relation model on `pairs/`, and writes its weights into the package.

A fifth of the old statements are held out, to score on.
"""

import argparse
import random
import zlib
from functools import cache
from pathlib import Path

import adapter
import numpy as np
import torch
from torch.nn import functional

from memtui.distill.classifiers.pairs import joined, measures

HERE = Path(__file__).parent
CLASSES = ("independent", "same", "replaces")
HIDDEN = 48


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--output", type=Path, default=HERE.parent / "memtui/distill/classifiers/weights")
    args = parser.parse_args()
    random.seed(1)
    torch.manual_seed(1)

    pairs = [line.split("\t") for path in sorted(HERE.glob("pairs/*.tsv")) for line in path.read_text().splitlines()]
    held = [pair for pair in pairs if zlib.crc32(pair[1].encode()) % 5 == 0]
    pairs = [pair for pair in pairs if pair not in held]
    encoder, tokenize = adapter.load(rank=8)
    tokenize = cache(tokenize)

    texts = sorted({text for _, *both in pairs + held for text in both})
    with torch.no_grad():  # the adapter starts as nothing, so these are the plain embedder's vectors
        means = [adapter.states(encoder, [tokenize(text)])[0].mean(0) for text in texts]
    vectors = dict(zip(texts, functional.normalize(torch.stack(means)), strict=True))

    width = 2 * encoder.config.hidden_size + len(measures("", "", 0))
    hidden, output = torch.nn.Linear(width, HIDDEN), torch.nn.Linear(HIDDEN, len(CLASSES))

    def logits(batch):
        inputs = [joined(old, new, tokenize) for _, old, new in batch]
        rows = []
        for states, (_, first, second), (_, old, new) in zip(
            adapter.states(encoder, [i[0] for i in inputs]), inputs, batch, strict=True
        ):
            u, v = states[first].mean(0), states[second].mean(0)
            measured = torch.from_numpy(measures(old, new, float(vectors[old] @ vectors[new])))
            rows.append(
                torch.cat([functional.dropout(torch.cat([u + v, (u - v).abs()]), 0.2, encoder.training), measured])
            )
        return output(hidden(torch.stack(rows)).relu())

    def wanted(batch):
        return torch.tensor([CLASSES.index(relation) for relation, *_ in batch])

    def after_epoch():
        adapter.save(encoder, args.output / "relations.gguf")
        layers = {
            name: torch.cat([layer.weight.T, layer.bias[None]]).numpy()
            for name, layer in (("hidden", hidden), ("output", output))
        }
        np.savez(args.output / "relations.npz", **layers)
        print(f"held out: {(logits(held).argmax(1) == wanted(held)).float().mean():.3f} of {len(held)}", flush=True)

    def epoch():
        """Each pair either way round, and strangers, which are most of what a real store compares."""
        shown = [
            (relation, *random.sample(both, 2)) if random.random() < 0.6 else (relation, *both)
            for relation, *both in pairs
        ]
        shown += [("independent", random.choice(pairs)[1], random.choice(pairs)[2]) for _ in range(len(pairs) // 10)]
        return adapter.batches(shown, lambda pair: len(pair[1] + pair[2]), 24)

    def loss_of(batch):
        return functional.cross_entropy(logits(batch), wanted(batch), label_smoothing=0.05)

    adapter.fit([encoder, hidden, output], [epoch() for _ in range(args.epochs)], loss_of, 3e-3, after_epoch)


if __name__ == "__main__":
    main()
