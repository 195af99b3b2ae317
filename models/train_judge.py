"""Trains the judge's adapter on the sentences that the spotter finds hardest, and writes its weights into the package.

It runs the spotter in llama.cpp, so train that first, and run `memtui models pull`.
"""

import argparse
import random
from functools import cache
from pathlib import Path

import adapter
import gguf
import numpy as np
import torch
from labelled_turns import marked_lines, real_turns, unmark
from sklearn.metrics import average_precision_score
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from memtui.config import ModelSettings
from memtui.distill.classifiers import spotter
from memtui.distill.classifiers.judge import framed
from memtui.distill.classifiers.linear import WEIGHTS
from memtui.distill.language.clauses import is_english, own_words
from memtui.inference import catalog
from memtui.inference.models import Models

ADAPTED = ("q_proj", "v_proj", "o_proj", "up_proj", "down_proj")
ADAPTED_LAYERS = 16
HARD_NEGATIVES, FOREIGN_NEGATIVES, WRITTEN = 2000, 300, 700  # in each epoch
UNSURE_TARGET = 0.45


def spotted(models, turns):
    """For each turn, the spotter's find in each of its sentences, the best first."""
    finds = (spotter.spot(models, turn.text, own_words(turn.text), -np.inf) for turn in turns)
    return [(turn, sorted(found, key=lambda find: -find.odds)) for turn, found in zip(turns, finds, strict=True)]


def real_examples(turns_with_finds):
    """Texts that are durable, the same in other words, unsure ones, hard negatives, and foreign negatives."""
    durable, restated, unsure, negatives, foreign = [], [], [], [], []
    for turn, finds in turns_with_finds:
        read = [(find, turn.text[slice(*find.judged)]) for find in finds]
        for first, last, _ in turn.passages:
            durable += [text for find, text in read if find.sentence[0] < last and find.sentence[1] > first][:1]
        restated += [*turn.statements, *(turn.text[first:last] for first, last, _ in turn.passages)]
        if turn.is_unsure:
            unsure += [text for _, text in read[:1]]
        elif not turn.passages:
            negatives += [(find.odds, text) for find, text in read if is_english(text)]
            foreign += [text for _, text in read if not is_english(text)]
    hardest = list(dict.fromkeys(text for _, text in sorted(negatives, reverse=True)))
    # Durable sentences in other languages are too few to learn from, so they are kept for measuring.
    return list(filter(is_english, durable)), list(filter(is_english, restated)), unsure, hardest, foreign


def written_examples(pattern):
    for turn in map(unmark, marked_lines(pattern)):
        yield turn.text, float(bool(turn.passages))


def load(rank):
    source = {"revision": catalog.JUDGE.revision, "cache_dir": adapter.DOWNLOADS}
    tokenizer = AutoTokenizer.from_pretrained(catalog.JUDGE.repository, **source)
    model = AutoModel.from_pretrained(
        catalog.JUDGE.repository, dtype=adapter.fastest_type(), attn_implementation="eager", **source
    )
    model.layers = model.layers[: catalog.JUDGE_LAYERS]
    model.requires_grad_(False)
    adapter.attach(model.layers[-ADAPTED_LAYERS:], ADAPTED, rank)
    return model, cache(lambda text: tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", type=Path, help="the folder with train.jsonl, and dev.jsonl to measure on")
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    random.seed(args.seed)
    torch.manual_seed(args.seed)

    models = Models(ModelSettings())
    train = spotted(models, real_turns(args.histories / "train.jsonl"))
    durable, restated, unsure, hardest, foreign = real_examples(train)
    written, languages = list(written_examples("sentences/*.txt")), list(written_examples("languages/*.txt"))
    model, tokenize = load(rank=8)
    head = torch.nn.Linear(2 * model.config.hidden_size, 1)
    torch.nn.init.zeros_(head.weight)

    def logits(batch):
        inputs = [framed(text, tokenize) for text, _ in batch]
        padded = torch.nn.utils.rnn.pad_sequence([torch.tensor(tokens) for tokens, _, _ in inputs], batch_first=True)
        with torch.autocast("cpu", enabled=adapter.fastest_type() is torch.bfloat16):
            states = model(input_ids=padded, use_cache=False).last_hidden_state.float()
        states = functional.rms_norm(states, states.shape[-1:])
        rows = [
            torch.cat([row[said].mean(0), row[: len(tokens)][question].mean(0)])
            for row, (tokens, said, question) in zip(states, inputs, strict=True)
        ]
        return head(torch.stack(rows))[:, 0]

    def loss_of(batch):
        return functional.binary_cross_entropy_with_logits(logits(batch), torch.tensor([target for _, target in batch]))

    def batches(examples):
        return adapter.batches(examples, lambda example: len(framed(example[0], tokenize)[0]), 24)

    def epoch(number):
        """Half of the hard negatives are the same each time. Written sentences give way to real ones."""
        negatives = hardest[: HARD_NEGATIVES // 2]
        negatives += random.sample(hardest[HARD_NEGATIVES // 2 : 4 * HARD_NEGATIVES], HARD_NEGATIVES // 2)
        negatives += random.sample(foreign, FOREIGN_NEGATIVES)
        examples = [(text, 1.0) for text in durable] + [(text, 0.0) for text in negatives] + languages
        examples += [(text, 1.0) for text in random.sample(restated, len(restated) // 3)]
        examples += [(text, UNSURE_TARGET) for text in random.sample(unsure, len(unsure) // 2)]
        return batches(examples + random.sample(written, 2 * WRITTEN * (args.epochs - number) // (args.epochs + 1)))

    dev = [turn for turn in real_turns(args.histories / "dev.jsonl") if not turn.is_unsure]
    candidates = [
        (turn.text[slice(*find.judged)], turn)
        for turn, finds in spotted(models, dev)
        for find in finds
        if find.odds >= spotter.WORTH_JUDGING
    ]

    def after_epoch():
        best = dict.fromkeys(dev, -99.0)
        for batch in batches(candidates):
            for (_, turn), odds in zip(batch, logits(batch).tolist(), strict=True):
                best[turn] = max(best[turn], odds)
        precision = average_precision_score([bool(turn.passages) for turn in best], list(best.values()))
        print(f"judge: average precision {precision:.2f} on the {len(best):,} turns of dev.jsonl", flush=True)
        adapter.save(model, args.output / "judge.gguf", gguf.MODEL_ARCH.LLAMA_EMBED)
        np.save(args.output / "judge.npy", torch.cat([head.weight[0], head.bias]).detach().numpy())

    adapter.fit([model, head], [epoch(number) for number in range(args.epochs)], loss_of, 6e-4, after_epoch)


if __name__ == "__main__":
    main()
