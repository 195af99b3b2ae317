"""What an expression may stand for. It has a tuple of these: none if nothing is known, several if it depends."""

from collections.abc import Iterable
from itertools import chain

from msgspec import Struct

_MOST_ALTERNATIVES = 8


class Defined(Struct, frozen=True):
    """A class, a function or a variable itself."""

    path: str
    symbol: int


class Instance(Struct, frozen=True):
    of: Defined
    own: bool = False  # it is `self`, which a method that returns it hands back as its receiver
    arguments: tuple["Values", ...] = ()  # of a generic class


class Inherited(Struct, frozen=True):
    """`super`."""

    of: Defined


class Namespace(Struct, frozen=True):
    """A module, or a scope inside one that has members."""

    path: str
    scope: int = 0


class Package(Struct, frozen=True):
    """Names that are spread over files: a folder, with its closing slash, or a Java package."""

    name: str


class Foreign(Struct, frozen=True):
    """A value of a type from outside the project, with what it holds."""

    name: str
    arguments: tuple["Values", ...] = ()


Value = Defined | Instance | Inherited | Namespace | Package | Foreign
Values = tuple[Value, ...]

OUTSIDE = Foreign("")  # a member of a built-in type


def union(alternatives: Iterable[Values]) -> Values:
    found = tuple(dict.fromkeys(chain.from_iterable(alternatives)))
    return found if len(found) <= _MOST_ALTERNATIVES else ()
