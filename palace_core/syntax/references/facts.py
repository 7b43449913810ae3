"""The facts about one file, in a form that no language shows through.

Scopes, bindings and terms refer to each other by their positions in the file's lists; `NONE` is no position.
Lines and columns count from 1, and columns are in characters.
"""

import marshal
from array import array
from collections.abc import Iterable, Iterator, KeysView, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import compress, count
from typing import NamedTuple

from palace_core.syntax.references.table import Table, pack_rows

NONE = -1
ANY_NUMBER = 999  # of arguments
AS_MACRO = -2  # in place of a number of arguments


class Op(IntEnum):
    """The forms of a term."""

    NAME = 0  # `name`
    MEMBER = 1  # `of.name`
    MODULE = 2  # the module that an import spells as `name`
    CALL = 3  # `of(parts)`
    NEW = 4  # `new of(parts)`
    INSTANCE = 5  # any value of the type `of`, as a cast gives
    GENERIC = 6  # `of<parts>`
    LIST = 7  # a built-in collection of `of`
    TUPLE = 8  # `(parts)`
    EITHER = 9  # any of `parts`
    ELEMENT = 10  # `of[parts]`
    EACH = 11  # what a loop over `of` gets
    UNWRAP = 12  # what `of` holds if it is a container, else `of` itself
    PICK = 13  # the part of `of` at position `arity`
    SCOPE = 14  # the function, class or object that is written here as scope number `of`
    SELF = 15
    SUPER = 16
    LITERAL = 17
    TEXT = 18  # a string
    VALUE = 19  # `of`, kept from being read as a type
    CLASS_OF = 20  # `of.class`


class Kind(IntEnum):
    """The kinds of scope and of binding."""

    FILE = 0
    BLOCK = 1
    NAMESPACE = 2
    CLASS = 3
    INTERFACE = 4
    OBJECT = 5  # an object literal, or an instance of an anonymous class
    EXTENSION = 6  # a block that adds members to a type
    FUNCTION = 7
    GETTER = 8  # a function that is read as a field
    CONSTRUCTOR = 9
    VARIABLE = 10
    PARAMETER = 11
    ATTRIBUTE = 12  # a field that a method creates by assigning to it
    ALIAS = 13  # of a type
    TYPE_PARAMETER = 14
    IMPORT = 15
    EXPORT = 16  # a name that is seen only from outside its scope
    MACRO = 17  # whose name does not clash with a function's


TYPES = (Kind.CLASS, Kind.INTERFACE, Kind.OBJECT)
FUNCTIONS = (Kind.FUNCTION, Kind.GETTER, Kind.CONSTRUCTOR)
VARIABLES = (Kind.VARIABLE, Kind.PARAMETER, Kind.ATTRIBUTE)


class Term(NamedTuple):
    """An expression or a type. Those with a name are the file's references."""

    op: int
    name: str = ""
    of: int = NONE
    parts: Sequence[int] = ()
    scope: int = 0
    line: int = 0
    column: int = 0
    arity: int = NONE  # how many arguments it is called with, if it is called
    is_type: int = False


class Scope(NamedTuple):
    kind: int
    parent: int
    name: str  # for a file, the package that it declares
    line: int
    last_line: int
    owner: int = NONE  # the type that it is a part of, though written outside it
    returns: int = NONE  # the declared type of a function's result
    results: tuple[int, ...] = ()  # the first few values that it returns
    bases: tuple[int, ...] = ()
    wildcards: tuple[int, ...] = ()  # what it imports every name from
    exported: tuple[int, ...] = ()  # what it exports every name of, without importing them
    fewest: int = 0  # arguments
    most: int = 0
    call: int = NONE  # the call that a lambda is an argument of
    position: int = 0  # among that call's arguments


class Binding(NamedTuple):
    """A name that a scope declares."""

    name: str
    kind: int
    scope: int
    line: int
    column: int
    visible_from: tuple[int, int] = (0, 0)  # line and column
    inner: int = NONE  # the scope that it names
    type: int = NONE
    value: int = NONE
    position: int = NONE  # among a function's parameters
    private: bool = False


def pack_facts(
    scopes: Sequence[Scope] = (Scope(Kind.FILE, NONE, "", 1, 1),),
    bindings: Sequence[Binding] = (),
    terms: Sequence[object] = (),
    comments: Iterable[int] = (),
) -> bytes:
    """Pack a file's facts into bytes that `Facts` can load. Each term needs the attributes of a `Term`."""
    tables = pack_rows(Scope, scopes), pack_rows(Binding, bindings), pack_rows(Term, terms)
    return marshal.dumps((*tables, array("q", comments).tobytes()))


class Facts:
    """One file's scopes, bindings, terms and comments."""

    def __init__(self, packed: bytes) -> None:
        scopes, bindings, terms, comments = marshal.loads(packed)
        self.scopes, self.bindings = Table(Scope, scopes), Table(Binding, bindings)
        self.terms = Table(Term, terms)
        self.comments = array("q", comments)  # the `position` of each one's start and end, in order

    @property
    def names(self) -> KeysView[str]:
        """The names that the references spell."""
        return self.terms.names

    def mentions(self, name: str) -> bool:
        return not name or name in self.names

    def named(self, name: str) -> Sequence[int]:
        """Return the indexes of the references that spell this name."""
        return self.terms.named(name) if name else ()

    def references(self, first: int = 1, last: int = 1 << 30) -> Iterator[int]:
        """Yield the indexes of the references on lines `first` to `last`."""
        rows = enumerate(zip(self.terms.column("name"), self.terms.column("line"), strict=True))
        return (index for index, (name, line) in rows if name and first <= line <= last)

    def by_place(self) -> dict[tuple[int, int], int]:
        """Return the reference at each line and column."""
        places = zip(self.terms.column("line"), self.terms.column("column"), strict=True)
        return dict(compress(zip(places, count()), self.terms.column("name")))

    def members_after(self, name: str) -> set[str]:
        """Return the member names that follow this name, as `b` does in `name.b` and `name().b`."""
        found = set()
        for index in self.named(name):
            user = self._users.get(index, NONE)
            if user != NONE and self.terms[user].op == Op.CALL:
                user = self._users.get(user, NONE)
            if user != NONE and (term := self.terms[user]).op == Op.MEMBER:
                found.add(term.name)
        return found

    def with_op(self, op: Op) -> Iterator[int]:
        """Yield the indexes of the terms that have this operation."""
        return self.terms.where("op", op)

    @cached_property
    def _users(self) -> dict[int, int]:
        """Map each term's index to that of the last term that is built on it."""
        return dict(zip(self.terms.column("of"), count()))
