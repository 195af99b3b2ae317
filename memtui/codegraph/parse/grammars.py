"""One interface to both routes to grammars: the bundle `tree-sitter-languages` up to Python 3.12, and wheels after."""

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
_GRAMMAR_NAMES = {Language.CSHARP: "c_sharp"}
_FORMER_NAMES = {"function_expression": "function", "method_elem": "method_spec", "type_elem": "constraint_elem"}
_api: Any = tree_sitter  # its two versions have different signatures


class Grammar:
    def __init__(self, language: Language) -> None:
        name = _GRAMMAR_NAMES.get(language, language.value)
        if sys.version_info >= (3, 13):
            wheel = importlib.import_module(f"tree_sitter_{'typescript' if name == 'tsx' else name}")
            loaded = _api.Language((getattr(wheel, f"language_{name}", None) or wheel.language)())
            self._parser = _api.Parser(loaded)
            self._query = _api.QueryCursor(_api.Query(loaded, _query_source(language, "wheel")))
        else:
            import tree_sitter_languages

            with warnings.catch_warnings(action="ignore", category=FutureWarning):
                self._parser = tree_sitter_languages.get_parser(name)
                loaded = tree_sitter_languages.get_language(name)
            source = _query_source(language, "bundled")
            for node, former in _FORMER_NAMES.items():
                source = source.replace(f"({node}", f"({former}")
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


def _query_source(language: Language, route: str) -> str:
    """The patterns for both routes, and then those of `NAME.bundled.scm` or `NAME.wheel.scm`, if there is one."""
    folder = Path(__file__).with_name("queries")
    files = [folder / f"{name}.scm" for name in (*_QUERIES.get(language, (language,)), f"{language}.{route}")]
    return "".join(file.read_text() for file in files if file.exists())


@cache
def grammar(language: Language) -> Grammar:
    return Grammar(language)


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def children(node: Node | None) -> list[Node]:
    """The named ones, without comments."""
    return [child for child in node.named_children if not child.type.endswith("comment")] if node else []
