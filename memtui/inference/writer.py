"""Any instruct GGUF, asked for JSON under a grammar."""

import json
import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import llama_cpp
from llama_cpp.llama_chat_format import Jinja2ChatFormatter
from llama_cpp.llama_grammar import LlamaGrammar

from memtui.errors import MemtuiError

_CONTEXT_TOKENS = 4096
_REPLY_TOKENS = 120


def has_system_role(formatter: Jinja2ChatFormatter) -> bool:
    """Some chat templates, such as Gemma 2's, refuse a system message, and others drop it."""
    chat: Any = [{"role": "system", "content": "PROBE"}, {"role": "user", "content": "Hello"}]
    try:
        return "PROBE" in formatter(messages=chat).prompt
    except ValueError:
        return False


class LlamaWriter:
    """Safe to share between threads."""

    def __init__(self, path: Path, threads: int, *, use_gpu: bool = False) -> None:
        try:
            self._llama = llama = llama_cpp.Llama(
                str(path), n_ctx=_CONTEXT_TOKENS, n_threads=threads, n_threads_batch=threads,
                flash_attn=True, n_gpu_layers=-1 if use_gpu else 0, verbose=False,
            )  # fmt: skip
        except (ValueError, RuntimeError) as error:
            raise MemtuiError(
                f"The writer {path} cannot be loaded. Name a whole GGUF file in `models.writer`."
            ) from error
        self._lock = threading.Lock()
        template = llama.metadata.get("tokenizer.chat_template")
        if template is None:
            raise MemtuiError(f"{path} has no chat template. Name an instruct model in `models.writer`.")
        first, last = (
            llama.detokenize([token], special=True).decode() if token >= 0 else ""
            for token in (llama.token_bos(), llama.token_eos())
        )
        quiet = "{%- set enable_thinking = false -%}" + template
        formatter = Jinja2ChatFormatter(quiet, eos_token=last, bos_token=first)
        llama.chat_handler = formatter.to_chat_handler()
        self._has_system_role = has_system_role(formatter)

    def reply(self, messages: Sequence[tuple[str, str]], schema: dict[str, Any]) -> dict[str, Any]:
        if not self._has_system_role and messages[0][0] == "system":
            messages = [("user", f"{messages[0][1]}\n\n{messages[1][1]}"), *messages[2:]]
        # Text from a log must not be able to end its own message with a control token.
        chat: Any = [{"role": role, "content": content.replace("<|", "< |")} for role, content in messages]
        # A long "maxLength" becomes a grammar that llama.cpp cannot parse and then crashes on. Callers check lengths.
        grammar = LlamaGrammar.from_json_schema(re.sub(r', "maxLength": \d+', "", json.dumps(schema)), verbose=False)
        try:
            with self._lock:
                answer: Any = self._llama.create_chat_completion(
                    chat, grammar=grammar, temperature=0, max_tokens=_REPLY_TOKENS
                )
        except (ValueError, RuntimeError) as error:
            raise MemtuiError(f"The writer failed ({error}). Try another with `models.writer`.") from error
        for ending in ("", '"}', '"]}'):  # it may have rambled past the limit, as at temperature 0 a retry would too
            with suppress(ValueError):
                return dict(json.loads(answer["choices"][0]["message"]["content"] + ending, strict=False))
        return {}
