"""Converts SmolLM2-135M-Instruct to GGUF: a real writer, small enough for tests, and too weak to trust."""

import json
import sys
import tempfile
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy BF16)
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from memtui.inference import convert

REPOSITORY, REVISION = "HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac"


def make(target, scratch):
    def fetched(name):
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=scratch, token=False))

    config, tokenizer, chat = (
        json.loads(fetched(f"{n}.json").read_text()) for n in ("config", "tokenizer", "tokenizer_config")
    )
    writer = gguf.GGUFWriter(target.with_suffix(".partial"), "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for published, stored in load_file(fetched("model.safetensors")).items():
        name, tensor = names.get_name(published, try_suffixes=(".weight",)), stored.astype(np.float32)
        if heads := rotated.get(published.split(".")[-2]):  # llama.cpp rotates neighbouring rows, not halves
            tensor = tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        weight_type = gguf.GGMLQuantizationType.F32 if tensor.ndim == 1 else gguf.GGMLQuantizationType.Q8_0
        writer.add_tensor(name, gguf.quantize(tensor, weight_type), raw_dtype=weight_type)
    convert.write(writer)
    target.with_suffix(".partial").replace(target)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        make(Path(sys.argv[1]), folder)
