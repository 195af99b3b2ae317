"""A low-rank adapter on a model: trained in torch, saved in the form that llama.cpp loads."""

import math
import os
import random
import tempfile

import gguf
import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from memtui.inference import catalog, convert

DOWNLOADS = os.path.join(tempfile.gettempdir(), "memtui-training")
ADAPTED = ("query", "key", "value", "dense")


class LowRank(torch.nn.Module):
    def __init__(self, frozen, rank):
        super().__init__()
        self.frozen = frozen
        self.down = torch.nn.Parameter(torch.randn(rank, frozen.in_features) / math.sqrt(3 * frozen.in_features))
        self.up = torch.nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, inputs):
        return self.frozen(inputs) + inputs @ self.down.T @ self.up.T


def attach(model, names, rank):
    """Give an untrained adapter to each linear layer with one of these names."""
    for parent in list(model.modules()):
        for name, child in list(parent.named_children()):
            if name in names:
                setattr(parent, name, LowRank(child, rank))


def fastest_type():
    return torch.bfloat16 if convert.best_weight_type() is gguf.GGMLQuantizationType.BF16 else torch.float32


def load(rank):
    """The embedder with an untrained adapter, and a function from text to tokens."""
    source = {"revision": catalog.EMBEDDER.revision, "cache_dir": DOWNLOADS}
    tokenizer = AutoTokenizer.from_pretrained(catalog.EMBEDDER.repository, **source)
    encoder = AutoModel.from_pretrained(catalog.EMBEDDER.repository, add_pooling_layer=False, **source)
    encoder.requires_grad_(False)
    attach(encoder, ADAPTED, rank)
    return encoder, lambda text: tokenizer.encode(text, add_special_tokens=False)


def states(encoder, sequences):
    """Each token's vector, with BERT's opening and closing marks around each sequence."""
    marked = [torch.tensor([101, *tokens, 102]) for tokens in sequences]
    padded = torch.nn.utils.rnn.pad_sequence(marked, batch_first=True)
    padded = torch.nn.functional.pad(padded, (0, -padded.shape[1] % 8))  # torch compiles kernels for each new shape
    with torch.autocast("cpu", enabled=fastest_type() is torch.bfloat16):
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


def save(model, path, architecture=gguf.MODEL_ARCH.BERT):
    writer = gguf.GGUFWriter(path, gguf.MODEL_ARCH_NAMES[architecture])
    writer.add_type(gguf.GGUFType.ADAPTER)
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, 0.0)  # no scaling
    names = gguf.get_tensor_name_map(architecture, model.config.num_hidden_layers)
    for name, module in model.named_modules():
        if isinstance(module, LowRank):
            down, up = (weight.detach().numpy().astype(np.float16) for weight in (module.down, module.up))
            stored = names.get_name(name) or names.get_name(f"model.{name}")
            if name.endswith("q_proj"):
                up = convert.with_rotary_pairs(up, model.config.num_attention_heads)
            writer.add_tensor(f"{stored}.weight.lora_a", down)
            writer.add_tensor(f"{stored}.weight.lora_b", up)
    convert.write(writer)
