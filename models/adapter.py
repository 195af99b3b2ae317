"""A low-rank adapter on the embedder: trained in torch, saved in the form that llama.cpp loads."""

import math
import os
import random
import tempfile

import gguf
import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from memtui.inference import catalog, convert

ADAPTED = ("query", "key", "value", "dense")


class LowRank(torch.nn.Module):
    def __init__(self, frozen, rank):
        super().__init__()
        self.frozen = frozen
        self.down = torch.nn.Parameter(torch.randn(rank, frozen.in_features) / math.sqrt(3 * frozen.in_features))
        self.up = torch.nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, inputs):
        return self.frozen(inputs) + inputs @ self.down.T @ self.up.T


def load(rank):
    """The embedder with an untrained adapter, and a function from text to tokens."""
    source = {
        "revision": catalog.EMBEDDER.revision,
        "cache_dir": os.path.join(tempfile.gettempdir(), "memtui-training"),
    }
    tokenizer = AutoTokenizer.from_pretrained(catalog.EMBEDDER.repository, **source)
    encoder = AutoModel.from_pretrained(catalog.EMBEDDER.repository, add_pooling_layer=False, **source)
    encoder.requires_grad_(False)
    for parent in list(encoder.modules()):
        for name, child in list(parent.named_children()):
            if name in ADAPTED:
                setattr(parent, name, LowRank(child, rank))
    return encoder, lambda text: tokenizer.encode(text, add_special_tokens=False)


def states(encoder, sequences):
    """Each token's vector, with BERT's opening and closing marks around each sequence."""
    marked = [torch.tensor([101, *tokens, 102]) for tokens in sequences]
    padded = torch.nn.utils.rnn.pad_sequence(marked, batch_first=True)
    with torch.autocast("cpu", enabled=convert.best_weight_type() is gguf.GGMLQuantizationType.BF16):
        return encoder(input_ids=padded, attention_mask=padded != 0).last_hidden_state.float()


def batches(examples, length, size):
    """Shuffled batches of examples of about one length, so that little is spent on padding."""
    ordered = sorted(examples, key=lambda example: length(example) * random.uniform(0.9, 1.1))
    groups = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    random.shuffle(groups)
    return groups


def fit(modules, epochs, loss_of, rate, after_epoch):
    """`epochs` is a list of lists of batches."""
    trained = [weight for module in modules for weight in module.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(trained, lr=rate, weight_decay=0.05)
    steps = sum(map(len, epochs))
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min(step / (0.06 * steps), 1 - step / steps))
    for epoch in epochs:
        for module in modules:
            module.train()
        for batch in epoch:
            loss_of(batch).backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        for module in modules:
            module.eval()
        with torch.no_grad():
            after_epoch()


def save(encoder, path):
    writer = gguf.GGUFWriter(path, "bert")
    writer.add_type(gguf.GGUFType.ADAPTER)
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, 0.0)  # no scaling
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, encoder.config.num_hidden_layers)
    for name, module in encoder.named_modules():
        if isinstance(module, LowRank):
            for suffix, weight in (("lora_a", module.down), ("lora_b", module.up)):
                writer.add_tensor(f"{names.get_name(name)}.weight.{suffix}", weight.detach().numpy().astype(np.float16))
    convert.write(writer)
