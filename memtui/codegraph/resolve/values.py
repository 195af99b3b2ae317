"""The possible values of an expression, as a tuple: empty if nothing is known, longer if there are alternatives."""

from collections.abc import Iterable
from itertools import chain
from typing import Protocol

from msgspec import Struct

from memtui.codegraph.facts import Expr

_MOST_ALTERNATIVES = 8


class Defined(Struct, frozen=True):
    """A class, a function or a variable itself."""

    path: str
    symbol: int


class Instance(Struct, frozen=True):
    of: Defined
    own: bool = False  # it is `self`, so a method that returns it returns the type of its receiver
    arguments: tuple["Values", ...] = ()  # of a generic class


class Inherited(Struct, frozen=True):
    """`super`."""

    of: Defined


class Namespace(Struct, frozen=True):
    """A module, or a scope inside one that has members."""

    path: str
    scope: int = 0


class Package(Struct, frozen=True):
    """Names that are spread over files: a folder, with its closing slash, a Java package, or a namespace."""

    name: str


class Foreign(Struct, frozen=True):
    """A value of a type from outside the project, with what it holds."""

    name: str
    arguments: tuple["Values", ...] = ()


Value = Defined | Instance | Inherited | Namespace | Package | Foreign
Values = tuple[Value, ...]

OUTSIDE = Foreign("")  # a member of a built-in type


class Evaluator(Protocol):
    """Implemented by `Inference`. Looking up a name and evaluating an expression need each other."""

    def evaluate(self, path: str, scope: int, at: int, expr: Expr) -> Values: ...
    def instances(self, path: str, scope: int, at: int, expr: Expr) -> Values: ...
    def result(self, function: Defined) -> Values: ...


def union(alternatives: Iterable[Values]) -> Values:
    found = tuple(dict.fromkeys(chain.from_iterable(alternatives)))
    return found if len(found) <= _MOST_ALTERNATIVES else ()
