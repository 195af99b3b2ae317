"""A BERT model, from its publisher's safetensors to GGUF."""

import json
from pathlib import Path

import gguf
import numpy as np
from safetensors.numpy import load_file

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
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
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


def write(writer: gguf.GGUFWriter) -> None:
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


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
