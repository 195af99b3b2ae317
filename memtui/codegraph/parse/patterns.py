"""The left-hand side of an assignment, a parameter or a loop: which names it binds, and to what."""

from collections.abc import Iterator

from tree_sitter import Node

from memtui.codegraph.facts import UNKNOWN, Expr, Op, member, wrap
from memtui.codegraph.parse.grammars import children, text

_NAMES = frozenset({
    "identifier", "type_identifier", "field_identifier", "property_identifier", "private_property_identifier", "self",
    "implicit_parameter",
})  # fmt: skip
_SEQUENCES = frozenset({
    "pattern_list", "tuple_pattern", "list_pattern", "array_pattern", "expression_list", "tuple", "slice_pattern",
})  # fmt: skip
_SAME = frozenset({"as_pattern_target", "mut_pattern", "ref_pattern", "reference_pattern", "parenthesized_declarator"})
_GATHERING = frozenset({"list_splat_pattern", "rest_pattern"})
ATTRIBUTES = frozenset({"attribute", "member_expression", "member_access_expression", "instance_variable"})


def bound(pattern: Node | None, value: Expr) -> Iterator[tuple[Node, Expr]]:
    """Each name or attribute in `pattern`, with its share of `value`."""
    if pattern is None:
        return
    if (kind := pattern.type) in _NAMES or kind in ATTRIBUTES:
        yield pattern, value
        return
    parts = children(pattern)
    if kind in _SAME or (kind == "expression_list" and len(parts) == 1):
        yield from bound(parts[-1] if parts else None, value)
    elif kind in _SEQUENCES:
        for number, part in enumerate(parts):
            yield from bound(part, Expr(Op.UNPACK, "", (value,), number))
    elif kind in _GATHERING or kind == "dictionary_splat_pattern":
        yield from bound(parts[0] if parts else None, wrap(Op.LIST, value) if kind in _GATHERING else UNKNOWN)
    elif kind in ("assignment_pattern", "match_pattern"):
        yield from bound(parts[0] if parts else None, value)
    elif kind.endswith("_declarator"):
        yield from bound(pattern.child_by_field_name("declarator"), value)
    elif kind == "tuple_struct_pattern":
        for part in parts[1:]:
            yield from bound(part, wrap(Op.ELEMENT, value) if text(parts[0]) in ("Some", "Ok") else UNKNOWN)
    elif kind in ("object_pattern", "struct_pattern"):
        for part in parts:
            yield from _fields(part, value)


def _fields(part: Node, value: Expr) -> Iterator[tuple[Node, Expr]]:
    inner = children(part)
    if part.type in ("pair_pattern", "field_pattern") and len(inner) == 2 and inner[0].type != "mutable_specifier":
        yield from bound(inner[1], member(value, text(inner[0])))
    elif name := next((node for node in (part, *inner) if node.type.startswith("shorthand")), None):
        yield name, member(value, text(name))
