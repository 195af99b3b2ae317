"""JSON with comments, or JSON5, edited in place: every character outside the change stays as it is."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

_TOKEN = re.compile(
    r"""\s+|//[^\r\n]*|/\*.*?\*/|(?P<token>"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|[\w$+.-]+|.)""", re.DOTALL
)
_PLAIN = json.JSONDecoder(parse_constant=str)
_JSON5_ONLY = re.compile(r"""[+-]?(?:0[xX][\da-fA-F]+|\d+\.?\d*|\.\d+|Infinity|NaN)|'.*'|".*\"""", re.DOTALL)


@dataclass(slots=True)
class _Node:
    start: int  # of its key, if it has one
    key: str | int
    end: int = 0
    comma: int | None = None  # where the one after it is
    value: Any = None
    children: list["_Node"] = field(default_factory=list)


class _Tokens:
    def __init__(self, text: str) -> None:
        self._text, self._position = text, 0
        self._is_plain = True  # so far

    def next(self) -> re.Match[str]:
        if token := self.next_if_any():
            return token
        raise ValueError("it ends too early")

    def next_if_any(self) -> re.Match[str] | None:
        while token := _TOKEN.match(self._text, self._position):
            self._position = token.end()
            if token.lastgroup:
                return token
        return None

    def skip_plain_json(self, opening: re.Match[str], node: _Node) -> bool:
        """Read a whole value with the much faster standard parser, until that has once met a comment or the like."""
        if self._is_plain:
            try:
                node.value, node.end = _PLAIN.raw_decode(self._text, opening.start())
                self._position = node.end
            except ValueError:
                self._is_plain = False
        return self._is_plain


class JsonText:
    def __init__(self, *, json5: bool = False) -> None:
        self._json5 = json5

    def load(self, text: str) -> Any:
        return self._find(text, ()).value if text.strip() else {}

    def insert(self, text: str, keys: Sequence[str | int], key: str | None, value: object) -> str:
        """Add a last member to the object at `keys`, or with no `key` a last item to the array."""
        newline = "\r\n" if "\r\n" in text else "\n"
        text = text if text.strip() else "{}" + newline
        node = self._find(text, keys)
        last = node.children[-1] if node.children else None
        label = "" if key is None else f"{json.dumps(key)}: "
        if last and text[text.rfind("\n", 0, last.start) + 1 : last.start].strip():  # they share a line
            return f"{text[: last.end]}, {label}{json.dumps(value, ensure_ascii=False)}{text[last.end :]}"
        first_indent = re.search(r"^([ \t]+)\S", text, re.MULTILINE)
        step = first_indent[1] if first_indent else "  "
        indent = _indent(text, last.start) if last else _indent(text, node.start) + step
        entry = f"\n{label}{json.dumps(value, indent=step, ensure_ascii=False)}".replace("\n", newline + indent)
        at = len(text[: node.end - 1].rstrip())
        if last is None:
            closing = "" if "\n" in text[at : node.end] else newline + _indent(text, node.start)
            return text[:at] + entry + closing + text[at:]
        if last.comma is not None:
            return f"{text[:at]}{entry},{text[at:]}"
        return f"{text[: last.end]},{text[last.end : at]}{entry}{text[at:]}"

    def remove(self, text: str, keys: Sequence[str | int]) -> str:
        parent, node = self._find(text, keys[:-1]), self._find(text, keys)
        spans = [(len(text[: node.start].rstrip()), node.end)]
        comma = node.comma if node.comma is not None or len(parent.children) == 1 else parent.children[-2].comma
        if comma is not None:
            spans.append((comma, comma + 1))
        elif text[spans[0][0] - 1] in "{[" and not text[node.end : parent.end - 1].strip():
            spans = [(spans[0][0], parent.end - 1)]
        for start, end in sorted(spans, reverse=True):
            text = text[:start] + text[end:]
        return text

    def _find(self, text: str, keys: Sequence[str | int]) -> _Node:
        tokens = _Tokens(text)
        first = tokens.next()
        node = self._parse(first, tokens, _Node(first.start(), ""), keys)
        if extra := tokens.next_if_any():
            raise _unexpected(extra)
        for key in keys:
            node = next(child for child in reversed(node.children) if child.key == key)
        return node

    def _parse(self, token: re.Match[str], tokens: _Tokens, node: _Node, keys: Sequence[str | int] | None) -> _Node:
        """`keys` lead from here to the node that is wanted. With None, this one's children are not needed."""
        closing = {"{": "}", "[": "]"}.get(token[0])
        if closing is None:
            node.value, node.end = self._scalar(token), token.end()
            return node
        if keys is None and tokens.skip_plain_json(token, node):
            return node
        token = tokens.next()
        while token[0] != closing:
            child = _Node(token.start(), len(node.children))
            if closing == "}":
                child.key = self._key(token)
                if (colon := tokens.next())[0] != ":":
                    raise _unexpected(colon)
                token = tokens.next()
            below = keys[1:] if keys and keys[0] == child.key else None
            node.children.append(self._parse(token, tokens, child, below))
            if (token := tokens.next())[0] == ",":
                child.comma, token = token.start(), tokens.next()
            elif token[0] != closing:
                raise _unexpected(token)
        values = {child.key: child.value for child in node.children}
        node.value, node.end = values if closing == "}" else list(values.values()), token.end()
        return node

    def _key(self, token: re.Match[str]) -> str:
        key = token[0] if self._json5 and re.fullmatch(r"[\w$]+", token[0]) else self._scalar(token)
        if not isinstance(key, str):
            raise _unexpected(token)
        return key

    def _scalar(self, token: re.Match[str]) -> Any:
        try:
            return json.loads(token[0], parse_constant=str)
        except ValueError:
            if self._json5 and _JSON5_ONLY.fullmatch(token[0]):
                return token[0].strip("'\"")  # near enough: values are only compared, never written back
            raise _unexpected(token) from None


def _unexpected(token: re.Match[str]) -> ValueError:
    line = token.string.count("\n", 0, token.start()) + 1
    return ValueError(f"line {line} is not valid JSON")


def _indent(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip())]
