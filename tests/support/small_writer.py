"""Converts SmolLM2-135M-Instruct to GGUF: a real writer, small enough for tests, and too weak to trust."""

import json
import sys
import tempfile
from pathlib import Path

import gguf
from huggingface_hub import snapshot_download

from memtui.inference import convert
from memtui.inference.catalog import JUDGE


def make(target, folder):
    names = [*JUDGE.files, "tokenizer_config.json"]
    snapshot_download(JUDGE.repository, revision=JUDGE.revision, allow_patterns=names, local_dir=folder, token=False)
    layers = json.loads((folder / "config.json").read_text())["num_hidden_layers"]
    partial = target.with_suffix(".partial")
    writer = convert.llama_writer(folder, partial, gguf.MODEL_ARCH.LLAMA, layers, gguf.GGMLQuantizationType.Q8_0)
    writer.add_chat_template(json.loads((folder / "tokenizer_config.json").read_text())["chat_template"])
    convert.write(writer)
    partial.replace(target)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(sys.argv[1]), Path(scratch))
