"""A Go method's signature, in a form that can be compared across packages."""

import re

from tree_sitter import Node

from memtui.codegraph.parse.grammars import children, text

_PACKAGE = re.compile(r"\b\w+\.(?=\w)")
_WORD = re.compile(r"\w+")
_SYNONYMS = {"interface{}": "any", "uint8": "byte", "int32": "rune"}
_DEEPEST = 10


def go_signature(method: Node) -> tuple[str, ...]:
    """The parameters' types, "->", and the results' types. Package names are dropped; a type parameter is "?"."""
    return tuple(_signature(method, _type_parameters(method), 0))


def _signature(function: Node, generic: set[str], depth: int) -> list[str]:
    parameters, results = function.child_by_field_name("parameters"), function.child_by_field_name("result")
    return [*_types(parameters, generic, depth), "->", *_types(results, generic, depth)]


def _types(listed: Node | None, generic: set[str], depth: int) -> list[str]:
    if listed and listed.type != "parameter_list":  # a single result
        return [_spelling(listed, generic, depth)]
    types = []
    for declaration in children(listed):
        spelt = _spelling(declaration.child_by_field_name("type"), generic, depth)
        if declaration.type.startswith("variadic"):
            spelt = f"...{spelt}"
        types += [spelt] * max(1, len(declaration.children_by_field_name("name")))  # as in `a, b int`
    return types


def _spelling(node: Node | None, generic: set[str], depth: int) -> str:
    if node and node.type == "function_type" and depth < _DEEPEST:  # the names of its parameters do not matter
        return f"func({' '.join(_signature(node, generic, depth + 1))})"
    spelt = _PACKAGE.sub("", "".join(text(node).split()))
    for synonym, usual in _SYNONYMS.items():
        spelt = spelt.replace(synonym, usual)
    return _WORD.sub(lambda word: "?" if word[0] in generic else word[0], spelt)


def _type_parameters(method: Node) -> set[str]:
    """Those of the method's receiver, or of the interface that declares it."""
    if receiver := method.child_by_field_name("receiver"):
        return set(_WORD.findall(text(receiver).partition("[")[2]))
    declaration = method.parent.parent if method.parent else None
    declared = children(declaration.child_by_field_name("type_parameters")) if declaration else []
    return {text(name) for parameter in declared for name in parameter.children_by_field_name("name")}
