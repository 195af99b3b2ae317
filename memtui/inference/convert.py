"""Converting the embedder and the judge from their publishers' safetensors to GGUF."""

import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy BF16)
import numpy as np
from safetensors.numpy import load_file

from memtui.inference.vectors import Vectors

_FULL_PRECISION = ("position_embd", "token_types")  # llama.cpp adds these to F32 activations


def best_weight_type() -> gguf.GGMLQuantizationType:
    """BF16 is half as fast again as F16 where the CPU has instructions for it, and slower where it has not."""
    try:
        native = "avx512_bf16" in Path("/proc/cpuinfo").read_text()
    except OSError:
        native = False
    return gguf.GGMLQuantizationType.BF16 if native else gguf.GGMLQuantizationType.F16


def bert_to_gguf(folder: Path, target: Path, weight_type: gguf.GGMLQuantizationType) -> None:
    config = json.loads((folder / "config.json").read_text())
    writer = gguf.GGUFWriter(target, "bert")
    _add_sizes(writer, config, config["num_hidden_layers"])
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    _add_vocabulary(writer, (folder / "vocab.txt").read_text(encoding="utf-8").rstrip("\n").split("\n"))
    writer.add_token_type_count(config["type_vocab_size"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
    for published, tensor in load_file(folder / "model.safetensors").items():
        name = names.get_name(published, try_suffixes=(".weight", ".bias"))
        if name is None or published.startswith("pooler"):
            continue
        if tensor.ndim == 1 or name.startswith(_FULL_PRECISION):
            writer.add_tensor(name, tensor.astype(np.float32))
        else:
            writer.add_tensor(name, gguf.quantize(tensor, weight_type), raw_dtype=weight_type)
    write(writer)


def llama_writer(
    folder: Path, target: Path, architecture: gguf.MODEL_ARCH, layers: int, weight_type: gguf.GGMLQuantizationType
) -> gguf.GGUFWriter:
    """The first `layers` of a SmolLM2 model, ready for `write`."""
    config, tokenizer = (json.loads((folder / name).read_bytes()) for name in ("config.json", "tokenizer.json"))
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    _add_sizes(writer, config, layers)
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

    names = gguf.get_tensor_name_map(architecture, layers)
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for published, stored in load_file(folder / "model.safetensors").items():
        if name := names.get_name(published, try_suffixes=(".weight",)):
            tensor = stored.astype(np.float32)
            if heads := rotated.get(published.split(".")[-2]):
                tensor = with_rotary_pairs(tensor, heads)
            stored_as = gguf.GGMLQuantizationType.F32 if tensor.ndim == 1 else weight_type
            writer.add_tensor(name, gguf.quantize(tensor, stored_as), raw_dtype=stored_as)
    return writer


def judge_to_gguf(folder: Path, target: Path, layers: int) -> None:
    """As an embedding model: llama.cpp then skips the scores for the next word, a quarter of its work."""
    weight_type = best_weight_type()
    if weight_type is not gguf.GGMLQuantizationType.BF16:  # 8 bits are then faster than F16, and half the size
        weight_type = gguf.GGMLQuantizationType.Q8_0
    write(llama_writer(folder, target, gguf.MODEL_ARCH.LLAMA_EMBED, layers, weight_type))


def with_rotary_pairs(weight: Vectors, heads: int) -> Vectors:
    """Reorder each head's rows: llama.cpp rotates neighbouring rows together, and the published model its halves."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def write(writer: gguf.GGUFWriter) -> None:
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_sizes(writer: gguf.GGUFWriter, config: dict[str, Any], layers: int) -> None:
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])


def _add_vocabulary(writer: gguf.GGUFWriter, pieces: list[str]) -> None:
    """WordPiece marks a word's continuation with ##; llama.cpp marks its start with ▁."""

    def special(piece: str) -> bool:
        return len(piece) > 2 and piece.startswith("[") and piece.endswith("]")

    writer.add_tokenizer_model("bert")
    writer.add_token_list([p if special(p) else p[2:] if p.startswith("##") else f"▁{p}" for p in pieces])
    writer.add_token_types([gguf.TokenType.CONTROL if special(p) else gguf.TokenType.NORMAL for p in pieces])
    writer.add_unk_token_id(pieces.index("[UNK]"))
    writer.add_pad_token_id(pieces.index("[PAD]"))
    writer.add_bos_token_id(pieces.index("[CLS]"))
    writer.add_sep_token_id(pieces.index("[SEP]"))
    writer.add_mask_token_id(pieces.index("[MASK]"))
