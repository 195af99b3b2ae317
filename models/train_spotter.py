"""Trains the spotter's adapter on `turns/`, and writes its weights into the package."""

import argparse
import random
import re
from functools import cache
from pathlib import Path

import adapter
import numpy as np
import torch
from marked_turns import read, unmark
from torch.nn import functional

from memtui.distill.classifiers.windows import windows
from memtui.records import Kind

HERE = Path(__file__).parent
UNKNOWN_TOKEN = 100
HIDDEN_SHARE = 0.05


def examples(marked, tokenize):
    """Each window, with each clause's kind, or -1 where it is not durable."""
    text, kind = unmark(marked)
    return [(window, [kind(*clause.span) for clause in window.clauses]) for window in windows(text, tokenize)]


def varied(marked, ordinary):
    """Real turns run on and are mistyped, so at random join this one to another, or damage it."""
    chance = random.random()
    if chance < 0.3 and len(marked) < 250:
        parts = [marked, random.choice(ordinary)]
        random.shuffle(parts)
        marked = random.choice(["\n", "\n\n", ". ", ". also ", ". "]).join(part.rstrip(".") for part in parts)
    if random.random() < 0.3:
        marked = re.sub(r"\b[a-z]{5,}\b", lambda word: typo(word[0]) if random.random() < 0.07 else word[0], marked)
    return marked.replace("'", "") if random.random() < 0.2 else marked


def typo(word):
    at = random.randrange(1, len(word) - 1)
    return word[:at] + random.choice([word[at + 1] + word[at], word[at + 1]]) + word[at + 2 :]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=HERE.parent / "memtui/distill/classifiers/weights")
    args = parser.parse_args()
    random.seed(args.seed)
    torch.manual_seed(args.seed)

    encoder, tokenize = adapter.load(rank=16)
    tokenize = cache(tokenize)
    head = torch.nn.Linear(encoder.config.hidden_size, 1 + len(Kind))
    files = {path.name: read(path) for path in sorted(HERE.glob("turns/*.txt"))}
    turns = [turn for lines in files.values() for turn in lines]
    ordinary = [turn for turn in turns if "«" not in turn and len(turn) < 250]

    def logits(batch):
        # Hiding some words keeps it from learning the topics of the examples in place of their form.
        sequences = [
            [UNKNOWN_TOKEN if random.random() < HIDDEN_SHARE else t for t in window.tokens] for window, _ in batch
        ]
        rows = zip(head(adapter.states(encoder, sequences)), batch, strict=True)
        return torch.stack([row[clause.tokens].mean(0) for row, (window, _) in rows for clause in window.clauses])

    def loss_of(batch):
        kinds = torch.tensor([kind for _, labels in batch for kind in labels])
        output, durable = logits(batch), kinds >= 0
        loss = functional.binary_cross_entropy_with_logits(output[:, 0], durable * 0.97 + 0.01, reduction="sum")
        loss += 0.3 * functional.cross_entropy(output[durable, 1:], kinds[durable], reduction="sum")
        return loss / (2 * len(batch))

    def after_epoch():
        adapter.save(encoder, args.output / "spotter.gguf")
        np.save(args.output / "spotter.npy", torch.cat([head.weight.T, head.bias[None]]).numpy())

    def epoch():
        # The plain files are nearest to real logs. The others are subtler than life, so each epoch sees half of them.
        drawn = [t for name, lines in files.items() for t in lines if name.startswith("plain") or random.random() < 0.5]
        shown = [example for turn in drawn for example in examples(varied(turn, ordinary), tokenize)]
        return adapter.batches(shown, lambda example: len(example[0].tokens), 24)

    adapter.fit([encoder, head], [epoch() for _ in range(args.epochs)], loss_of, 1.2e-3, after_epoch)


if __name__ == "__main__":
    main()
