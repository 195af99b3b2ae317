"""tree-sitter, alike on both routes: `tree-sitter-languages` up to Python 3.12, and the official wheels after."""

import importlib
import sys
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import tree_sitter
from tree_sitter import Node

from memtui.codegraph.languages import Language

Captures = dict[str, Node]

_QUERIES = {
    Language.JAVASCRIPT: ("ecmascript", "javascript", "jsx"),
    Language.TYPESCRIPT: ("ecmascript", "typescript"),
    Language.TSX: ("ecmascript", "typescript", "jsx"),
}
_FORMER_NAMES = {"function_expression": "function", "method_elem": "method_spec", "type_elem": "constraint_elem"}
_api: Any = tree_sitter  # its two versions have different signatures


class Grammar:
    def __init__(self, language: Language) -> None:
        folder = Path(__file__).with_name("queries")
        source = "".join((folder / f"{name}.scm").read_text() for name in _QUERIES.get(language, (language,)))
        if sys.version_info >= (3, 13):
            typed = language in (Language.TYPESCRIPT, Language.TSX)
            wheel = importlib.import_module(f"tree_sitter_{'typescript' if typed else language}")
            loaded = _api.Language(getattr(wheel, f"language_{language}" if typed else "language")())
            self._parser, self._query = _api.Parser(loaded), _api.QueryCursor(_api.Query(loaded, source))
        else:
            import tree_sitter_languages

            with warnings.catch_warnings(action="ignore", category=FutureWarning):
                self._parser = tree_sitter_languages.get_parser(language.value)
                loaded = tree_sitter_languages.get_language(language.value)
            for name, former in _FORMER_NAMES.items():
                source = source.replace(f"({name}", f"({former}")
            self._query = loaded.query(source)

    def parse(self, source: bytes) -> Node:
        root: Node = self._parser.parse(source).root_node
        return root

    def matches(self, root: Node) -> Iterator[Captures]:
        for _, captures in self._query.matches(root):
            if sys.version_info >= (3, 13):
                yield {name: nodes[0] for name, nodes in captures.items()}
            elif captures:  # a match that fails its predicate comes back empty
                yield captures


@cache
def grammar(language: Language) -> Grammar:
    return Grammar(language)


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def children(node: Node | None) -> list[Node]:
    """The named ones, without comments."""
    return [child for child in node.named_children if not child.type.endswith("comment")] if node else []
