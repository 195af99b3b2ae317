"""Trains the adapter that finds the memory a prompt needs on `needs/`, and writes it into the package.

A tenth of the projects are held out, to score on.
"""

import argparse
import random
from functools import cache
from pathlib import Path

import adapter
import torch
from torch.nn import functional

HERE = Path(__file__).parent
SILENCE = 0.3  # the cosine that a needed memory learns to pass, and any other to stay under
SCALE = 20


def projects():
    """For each: its memories, each with the prompts that need it, and the prompts that need none."""
    for path in sorted(HERE.glob("needs/*.txt")):
        for block in path.read_text(encoding="utf-8").split("\n\n"):
            memories, unrelated = [], []
            for sort, _, text in (line.partition(" ") for line in block.splitlines()):
                if sort == "M":
                    memories.append((text, []))
                elif sort in ("P", "N"):
                    (memories[-1][1] if sort == "P" else unrelated).append(text)
            if memories:
                yield memories, unrelated


def rounds(project):
    """Batches of (memories, prompts, the index of each prompt's memory), with one prompt for each memory."""
    memories, unrelated = project
    for turn in range(3):
        asked = [(prompts[turn], number) for number, (_, prompts) in enumerate(memories) if turn < len(prompts)]
        asked += [(prompt, len(memories)) for prompt in unrelated[turn::3]]
        yield [text for text, _ in memories], *zip(*asked, strict=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--output", type=Path, default=HERE.parent / "memtui/recall/weights")
    args = parser.parse_args()
    random.seed(1)
    torch.manual_seed(1)
    encoder, tokenize = adapter.load(rank=8)
    tokenize = cache(tokenize)
    everything = list(projects())
    held, trained = everything[::10], [project for number, project in enumerate(everything) if number % 10]

    def embed(texts):
        sequences = [tokenize(text) for text in texts]
        rows = zip(adapter.states(encoder, sequences), sequences, strict=True)
        return functional.normalize(torch.stack([row[: len(tokens) + 2].mean(0) for row, tokens in rows]))

    def cosines(batch):
        memories, prompts, _ = batch
        return functional.pad(embed(prompts) @ embed(memories).T, (0, 1), value=SILENCE)

    def loss_of(batch):
        return functional.cross_entropy(SCALE * cosines(batch), torch.tensor(batch[2]))

    def after_epoch():
        adapter.save(encoder, args.output / "relevance.gguf")
        served, silent = [], []
        for batch in (batch for project in held for batch in rounds(project)):
            for row, wanted in zip(cosines(batch)[:, :-1], batch[2], strict=True):
                given = [number for number in row.topk(5).indices.tolist() if row[number] >= SILENCE]
                (silent if wanted == len(row) else served).append(not given if wanted == len(row) else wanted in given)
        print(f"held out: served {sum(served) / len(served):.3f}, silent {sum(silent) / len(silent):.3f}", flush=True)

    batches = [batch for project in trained for batch in rounds(project)]
    adapter.fit(
        [encoder], [random.sample(batches, len(batches)) for _ in range(args.epochs)], loss_of, 1.5e-3, after_epoch
    )


if __name__ == "__main__":
    main()
