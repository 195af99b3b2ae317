"""Trains the spotter on `turns/`, and writes its weights into the package."""

import argparse
import random
import re
from functools import cache
from pathlib import Path

import adapter
import numpy as np
import torch
from torch.nn import functional

from memtui.distill.windows import windows
from memtui.records import Kind

HERE = Path(__file__).parent
KINDS = dict(zip("pcndf", range(len(Kind)), strict=True))  # in the order of Kind
MARK = re.compile(r"«(\w)\|(.*?)»", re.DOTALL)
UNKNOWN_TOKEN = 100


def read(path):
    return [line.replace("\\n", "\n") for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]


def unmark(marked):
    """The plain turn, and the (start, end, kind) of each durable passage."""
    text, passages = "", []
    pieces = MARK.split(marked)
    for plain, kind, passage in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
        text += plain
        passages.append((len(text), len(text) + len(passage), KINDS[kind]))
        text += passage
    return text + pieces[-1], passages


def examples(marked, tokenize):
    """Each window, with each clause's kind, or -1 where it is not durable."""
    text, passages = unmark(marked)

    def kind(start, end):
        return next((k for a, b, k in passages if min(b, end) - max(a, start) > min(end - start, b - a) / 2), -1)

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
    parser.add_argument("--hold-out", help="a file of turns/ to score on and not train on")
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=HERE.parent / "memtui/distill/weights")
    args = parser.parse_args()
    random.seed(args.seed)
    torch.manual_seed(args.seed)

    encoder, tokenize = adapter.load(rank=16)
    tokenize = cache(tokenize)
    head = torch.nn.Linear(encoder.config.hidden_size, 1 + len(Kind))
    files = {path.name: read(path) for path in sorted(HERE.glob("turns/*.txt")) if path.name != args.hold_out}
    turns = [turn for lines in files.values() for turn in lines]
    ordinary = [turn for turn in turns if "«" not in turn and len(turn) < 250]

    def logits(batch, hide=0.0):
        # Hiding some words keeps it from learning the topics of the examples in place of their form.
        sequences = [[UNKNOWN_TOKEN if random.random() < hide else t for t in window.tokens] for window, _ in batch]
        rows = zip(head(adapter.states(encoder, sequences)), batch, strict=True)
        return torch.stack([row[clause.tokens].mean(0) for row, (window, _) in rows for clause in window.clauses])

    def loss_of(batch):
        kinds = torch.tensor([kind for _, labels in batch for kind in labels])
        output, durable = logits(batch, hide=0.05), kinds >= 0
        loss = functional.binary_cross_entropy_with_logits(output[:, 0], durable * 0.97 + 0.01, reduction="sum")
        loss += 0.3 * functional.cross_entropy(output[durable, 1:], kinds[durable], reduction="sum")
        return loss / (2 * len(batch))

    def after_epoch():
        adapter.save(encoder, args.output / "spotter.gguf")
        np.save(args.output / "spotter.npy", torch.cat([head.weight.T, head.bias[None]]).numpy())
        if args.hold_out:
            held = [
                (e, "«" in turn) for turn in read(HERE / "turns" / args.hold_out) if (e := examples(turn, tokenize))
            ]
            found = np.array([logits(example)[:, 0].max().item() > 0 for example, _ in held])
            wanted = np.array([durable for _, durable in held])
            print(f"held out: precision {wanted[found].mean():.3f}, recall {found[wanted].mean():.3f}", flush=True)

    def epoch():
        # The plain files are nearest to real logs. The others are subtler than life, so each epoch sees half of them.
        drawn = [t for name, lines in files.items() for t in lines if name.startswith("plain") or random.random() < 0.5]
        shown = [example for turn in drawn for example in examples(varied(turn, ordinary), tokenize)]
        return adapter.batches(shown, lambda example: len(example[0].tokens), 24)

    adapter.fit([encoder, head], [epoch() for _ in range(args.epochs)], loss_of, 1.2e-3, after_epoch)


if __name__ == "__main__":
    main()
