"""What comes out of the standard libraries' collections and wrappers."""

import builtins

from memtui.codegraph.resolve.values import Foreign, Values, union

# A value of one of these types is used as the value that it wraps.
TRANSPARENT = frozenset({
    "Final", "ClassVar", "Annotated", "Required", "NotRequired", "Mapped", "Awaitable", "Promise", "PromiseLike",
    "Readonly", "Partial", "NonNullable", "Pick", "Omit", "Box", "Rc", "Arc", "Pin", "Cow", "Ref",
    "RefMut", "MutexGuard",
})  # fmt: skip
_MAPS = ("dict", "dictionary", "mapping", "map", "record")
_TAKES_ONE = frozenset({
    "get", "pop", "popleft", "setdefault", "find", "at", "shift", "remove", "poll", "peek", "next", "orElse",
    "orElseThrow", "unwrap", "expect", "unwrap_or", "unwrap_or_default", "unwrap_or_else", "borrow", "borrow_mut",
    "front", "back", "top", "value", "First", "FirstOrDefault", "Single", "SingleOrDefault", "Last", "Dequeue",
    "first", "last", "single", "firstOrNull", "lastOrNull", "getValue",
})  # fmt: skip
_MAY_TAKE_ONE = frozenset({"get", "get_mut", "pop", "first", "last", "next", "find", "remove", "lock"})  # in Rust
_KEEPS = frozenset({
    "copy", "clone", "cloned", "filter", "slice", "sort", "reverse", "concat", "iter", "iter_mut", "into_iter",
    "iterator", "stream", "rev", "as_ref", "as_mut", "as_deref", "take", "ok", "ok_or", "ok_or_else", "map_err",
    "Where", "OrderBy", "ToList", "ToArray", "ConfigureAwait", "toList", "toSet", "sortedBy", "select", "reject",
})  # fmt: skip
_VISITS = frozenset({
    "map", "flatMap", "filter", "forEach", "find", "findIndex", "some", "every", "sort", "anyMatch", "allMatch",
    "ifPresent", "removeIf", "for_each", "filter_map", "flat_map", "and_then", "any", "all", "position", "retain",
    "Select", "SelectMany", "Where", "Any", "All", "ForEach", "OrderBy", "First", "FirstOrDefault", "each", "select",
    "reject", "mapNotNull", "filterNot", "firstOrNull", "none", "sortedBy", "joinToString", "associateBy", "groupBy",
})  # fmt: skip
_TUPLE = "tuple"


def collection(items: Values) -> Foreign:
    return Foreign("list", (items,))


def record(items: tuple[Values, ...]) -> Foreign:
    return Foreign(_TUPLE, items)


def element(container: Foreign) -> Values:
    """What a loop over it gives."""
    return union(container.arguments if _is_tuple(container) else container.arguments[:1])


def indexed(container: Foreign) -> Values:
    return union(container.arguments[-1:]) if _is_map(container) else element(container)


def unpacked(container: Foreign, number: int) -> Values:
    items = container.arguments
    if _is_tuple(container) and not (len(items) == 2 and not items[1]):  # that would be `tuple[Item, ...]`
        return items[number] if number < len(items) else ()
    return indexed(container)


def method_result(container: Foreign, name: str, *, rust: bool) -> Values:
    if not container.arguments:
        return ()
    if rust and name in _MAY_TAKE_ONE:
        return (Foreign("Option", (indexed(container),)),)
    if name in _TAKES_ONE:
        return indexed(container)
    if name in ("values", "values_mut", "keys", "keySet"):
        return (collection(element(container) if name.startswith("key") else indexed(container)),)
    if name in ("items", "entries", "enumerate") or (rust and name.startswith("iter") and _is_map(container)):
        return (collection((record((element(container) if _is_map(container) else (), indexed(container))),)),)
    return (container,) if name in _KEEPS else ()


def visited(container: Foreign, method: str) -> Values:
    """What such a method as `map` passes to its callback."""
    return element(container) if method in _VISITS and not _is_map(container) else ()


def is_built_in_member(value: Foreign, name: str) -> bool:
    """Whether one of Python's own types has this attribute."""
    kind = getattr(builtins, value.name.lower(), None)
    return isinstance(kind, type) and hasattr(kind, name)


def _is_map(container: Foreign) -> bool:
    return container.name.lower().endswith(_MAPS)


def _is_tuple(container: Foreign) -> bool:
    return container.name.lower() == _TUPLE
