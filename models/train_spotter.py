"""Trains the spotter's adapter on real and model-written turns, and writes its weights into the package."""

import argparse
import itertools
import random
import re
from functools import cache
from pathlib import Path

import adapter
import numpy as np
import torch
from labelled_turns import marked_lines, real_turns, unmark
from sklearn.metrics import average_precision_score
from torch.nn import functional

from memtui.distill.classifiers.linear import WEIGHTS
from memtui.distill.classifiers.spotter import DURABLE, END, INSIDE, KINDS, START
from memtui.distill.classifiers.windows import windows
from memtui.distill.language.clauses import own_words
from memtui.records import Kind

UNKNOWN_TOKEN = 100
HIDDEN_SHARE = 0.06
WRITTEN_WEIGHT = 0.5  # written turns are cleaner than real ones, and far more of them are durable


def varied(marked, ordinary):
    """Real turns run on and are mistyped, so at random join this one to another, or damage it."""
    if random.random() < 0.3 and len(marked) < 250:
        parts = [marked, random.choice(ordinary)]
        random.shuffle(parts)
        marked = random.choice(["\n", "\n\n", ". ", ". also ", ". "]).join(part.rstrip(".") for part in parts)
    if random.random() < 0.3:
        marked = re.sub(r"\b[a-z]{5,}\b", lambda word: typo(word[0]) if random.random() < 0.07 else word[0], marked)
    return marked.replace("'", "") if random.random() < 0.2 else marked


def typo(word):
    at = random.randrange(1, len(word) - 1)
    return word[:at] + random.choice([word[at + 1] + word[at], word[at + 1]]) + word[at + 2 :]


def boundary_targets(window, turn):
    """For each word: whether it is inside a durable passage, starts one, and ends one."""
    targets = torch.zeros(len(window.words), 3)
    for first, last, _ in turn.passages:
        inside = [number for number, (start, end) in enumerate(window.words) if start < last and end > first]
        if inside:
            targets[inside, 0] = targets[inside[0], 1] = targets[inside[-1], 2] = 1
    return targets


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", type=Path, help="the folder with train.jsonl, and dev.jsonl to measure on")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    random.seed(args.seed)
    torch.manual_seed(args.seed)

    encoder, tokenize = adapter.load(rank=16)
    tokenize = cache(tokenize)
    head = torch.nn.Linear(encoder.config.hidden_size, KINDS + len(Kind))
    real, dev = (
        [turn for turn in real_turns(args.histories / name) if not turn.is_unsure]
        for name in ("train.jsonl", "dev.jsonl")
    )
    written = marked_lines("turns/*.txt")
    ordinary = [turn for turn in written if "«" not in turn and len(turn) < 250]

    def batches(turns, size):
        examples = [(window, turn) for turn in turns for window in windows(turn.text, own_words(turn.text), tokenize)]
        return adapter.batches(examples, lambda example: len(example[0].tokens), size)

    def word_outputs(batch, hidden_share):
        # Hiding some words keeps it from learning the topics of the examples in place of their form.
        sequences = [[UNKNOWN_TOKEN if random.random() < hidden_share else t for t in w.tokens] for w, _ in batch]
        for tokens, (window, _) in zip(head(adapter.states(encoder, sequences))[:, 1:], batch, strict=True):
            averaging = torch.zeros(len(window.words), len(tokens))
            for word, (start, end) in enumerate(itertools.pairwise([*window.first_tokens, len(window.tokens)])):
                averaging[word, start:end] = 1 / (end - start)
            yield averaging @ tokens

    def loss_of(batch):
        loss = 0
        for words, (window, turn) in zip(word_outputs(batch, HIDDEN_SHARE), batch, strict=True):
            clauses = torch.stack([words[clause.words].mean(0) for clause in window.clauses])
            spans = [window.words[clause.words] for clause in window.clauses]
            kinds = torch.tensor([turn.kind(span[0][0], span[-1][1]) for span in spans])
            durable = kinds >= 0
            own = functional.binary_cross_entropy_with_logits(
                clauses[:, DURABLE], durable * 0.96 + 0.005, reduction="sum"
            )
            if durable.any():
                own += 0.2 * functional.cross_entropy(clauses[durable, KINDS:], kinds[durable], reduction="sum")
                own += 0.12 * functional.binary_cross_entropy_with_logits(
                    words[:, [INSIDE, START, END]],
                    boundary_targets(window, turn),
                    weight=torch.tensor([0.5, 2, 2]),
                    reduction="sum",
                )
            loss += own if turn.is_real else WRITTEN_WEIGHT * own
        return loss / (2 * len(batch))

    def epoch(number):
        """The share of written turns falls from one epoch to the next, so that real ones have the last word."""
        share = 0.5 * (1 - number / (args.epochs + 0.5))
        turns = [unmark(varied(turn, ordinary)) for turn in written if random.random() < share]
        turns += [turn for turn in real if turn.passages] * 2
        turns += [turn for turn in real if not turn.passages and random.random() < 0.8 - share]
        return batches(turns, 24)

    adapter.fit([encoder, head], [epoch(number) for number in range(args.epochs)], loss_of, 1.2e-3, lambda: None)
    adapter.save(encoder, args.output / "spotter.gguf")
    np.save(args.output / "spotter.npy", torch.cat([head.weight.T, head.bias[None]]).detach().numpy())

    best = dict.fromkeys(dev, -99.0)
    with torch.no_grad():
        for batch in batches(dev, 32):
            for words, (window, turn) in zip(word_outputs(batch, 0), batch, strict=True):
                best[turn] = max(best[turn], *(float(words[c.words, DURABLE].mean()) for c in window.clauses))
    precision = average_precision_score([bool(turn.passages) for turn in best], list(best.values()))
    print(f"spotter: average precision {precision:.2f} on the {len(best):,} turns of dev.jsonl")


if __name__ == "__main__":
    main()
