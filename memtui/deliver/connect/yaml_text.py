"""YAML edited in place. A round trip through a YAML library would indent and wrap the user's lines anew."""

import io
import json
from collections.abc import Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode


class YamlText:
    def load(self, text: str) -> Any:
        try:
            data = _yaml().load(text)
        except YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            raise ValueError(f"{f'line {mark.line + 1}' if mark else 'it'} is not valid YAML") from error
        return {} if data is None else data

    def insert(self, text: str, keys: Sequence[str | int], key: str | None, value: object) -> str:
        label, node = _find(text, keys)
        added = [value] if key is None else {key: value}
        is_empty = node is None or isinstance(node, ScalarNode) or not node.value  # nothing, `null` or `{}` makes way
        if is_empty and keys and _is_flow(_find(text, keys[:-1])[1]):
            return text[: node.start_mark.index] + json.dumps(added) + text[node.end_mark.index :]
        if is_empty:
            at = _line_end(text, label.end_mark.index) if label else len(text)
            text = text[:at] + _lines(text, at, added, label.start_mark.column + 2 if label else 0) + text[at:]
            if node is None or node.value == "":
                return text
            return text[: node.start_mark.index].rstrip(" ") + text[node.end_mark.index :]
        if _is_flow(node):
            at = _end(*_children(node)[-1])
            return f"{text[:at]}, {json.dumps(added)[1:-1]}{text[at:]}"
        at = _line_end(text, _end(None, node))
        column = (_children(node)[0][0] or node).start_mark.column
        return text[:at] + _lines(text, at, added, column) + text[at:]

    def remove(self, text: str, keys: Sequence[str | int]) -> str:
        (above, parent), (label, node) = _find(text, keys[:-1]), _find(text, keys)
        start, end = (label or node).start_mark.index, _end(label, node)
        if _is_flow(parent):
            before, after = text[:start].rstrip(), text[end:]
            return before[:-1] + after if before.endswith(",") else before + after.lstrip().removeprefix(",")
        text = text[: text.rfind("\n", 0, start) + 1] + text[_line_end(text, end) :]
        if above and len(parent.value) == 1:
            at = text.index(":", above.end_mark.index) + 1
            text = text[:at] + (" {}" if isinstance(parent, MappingNode) else " []") + text[at:]
        return text


def _yaml() -> YAML:
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style, yaml.width = False, 4096
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _find(text: str, keys: Sequence[str | int]) -> tuple[Any, Any]:
    """The nodes of the key, if there is one, and of the value."""
    label, node = None, _yaml().compose(text)
    for key in keys:
        found = [each for at, each in enumerate(_children(node)) if key == (each[0].value if each[0] else at)]
        if not found:
            raise ValueError(f"“{key}” is merged in from elsewhere")
        label, node = found[0]
    return label, node


def _children(node: Node) -> list[tuple[Any, Any]]:
    return list(node.value) if isinstance(node, MappingNode) else [(None, item) for item in node.value]


def _is_flow(node: Node) -> bool:
    return bool(getattr(node, "flow_style", False))


def _end(label: Node | None, node: Node) -> int:
    """Where an entry's last character is. A block's own end mark lies beyond the comments that follow it."""
    if not isinstance(node, ScalarNode) and not _is_flow(node):
        own = _end(*_children(node)[-1])
    else:
        own = 0 if label and node.start_mark.index == node.end_mark.index else node.end_mark.index
    return max(own, label.end_mark.index if label else 0)


def _line_end(text: str, at: int) -> int:
    return text.find("\n", at - 1) + 1 or len(text)


def _lines(text: str, at: int, added: object, column: int) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    _yaml().dump(added, dumped := io.StringIO())
    lines = [line[2 * isinstance(added, list) :] for line in dumped.getvalue().splitlines()]
    unfinished = newline * (at > 0 and text[at - 1] != "\n")
    return unfinished + "".join(" " * column + line + newline for line in lines)
