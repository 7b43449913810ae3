"""The facts about one file, in a form that no language shows through.

Scopes, bindings and terms refer to each other by their positions in the file's lists; `NONE` is no position.
Lines and columns count from 1, and columns are in characters.
"""

import marshal
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, KeysView, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import compress, count, repeat
from operator import attrgetter
from typing import Any, NamedTuple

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


_WIDTH = len(Term._fields)


def _as_records(record: type[tuple[Any, ...]], rows: list[Any]) -> list[Any]:
    """Return the rows as named tuples, several times as quickly as `_make` would."""
    return list(map(tuple.__new__, repeat(record), rows))


class Facts:
    """A large file has 100,000 terms and a question needs few, so they stay in one array of numbers."""

    def __init__(
        self,
        scopes: Sequence[Scope] = (Scope(Kind.FILE, NONE, "", 1, 1),),
        bindings: Sequence[Binding] = (),
        terms: Sequence[object] = (),
        comments: Iterable[int] = (),
    ) -> None:
        """Store a file's scopes, bindings and comments, and pack its `terms` into compact arrays."""
        self.scopes, self.bindings = scopes, bindings
        self.comments = array("q", comments)  # the `position` of each one's start and end, in order
        self._terms, self._parts = array("i", [0]) * (len(terms) * _WIDTH), array("i", [0])
        columns = {field: list(map(attrgetter(field), terms)) for field in Term._fields}
        self._names = list(dict.fromkeys(["", *columns["name"]]))
        numbers = dict(zip(self._names, count()))
        columns["name"] = list(map(numbers.__getitem__, columns["name"]))
        columns["parts"] = [self._add_parts(parts) if parts else 0 for parts in columns["parts"]]
        for offset, column in enumerate(columns.values()):
            self._terms[offset::_WIDTH] = array("i", column)

    def _add_parts(self, parts: Sequence[int]) -> int:
        """Store the number of a term's parts and then the parts, and return where they start."""
        self._parts.extend((len(parts), *parts))
        return len(self._parts) - len(parts) - 1

    def pack(self) -> bytes:
        scopes = [(int(row.kind), *row[1:]) for row in self.scopes]
        bindings = [(row.name, int(row.kind), *row[2:]) for row in self.bindings]
        fields: Any = (scopes, bindings, self._names, self._terms.tobytes(), self._parts.tobytes())
        return zlib.compress(marshal.dumps((*fields, self.comments.tobytes())), 1)

    @classmethod
    def unpack(cls, packed: bytes) -> "Facts":
        scopes, bindings, names, terms, parts, comments = marshal.loads(zlib.decompress(packed))
        facts = cls(_as_records(Scope, scopes), _as_records(Binding, bindings))
        facts._names, facts._terms, facts._parts = names, array("i", terms), array("i", parts)
        facts.comments.frombytes(comments)
        return facts

    def term(self, index: int) -> Term:
        start = index * _WIDTH
        op, name, of, parts, scope, line, column, arity, is_type = self._terms[start : start + _WIDTH]
        listed = self._parts[parts + 1 : parts + 1 + self._parts[parts]] if parts else ()
        return tuple.__new__(Term, (op, self._names[name], of, listed, scope, line, column, arity, is_type))

    @property
    def names(self) -> KeysView[str]:
        """The names that the references spell."""
        return self._numbers.keys()

    def mentions(self, name: str) -> bool:
        return name in self._numbers

    def named(self, name: str) -> Iterator[int]:
        """Yield the indexes of the references that spell this name."""
        number = self._numbers.get(name)
        return iter(self._by_name.get(number, ()) if number else ())

    def references(self, first: int = 1, last: int = 1 << 30) -> Iterator[int]:
        """Yield the indexes of the references on lines `first` to `last`."""
        rows = enumerate(zip(self._column("name"), self._column("line"), strict=True))
        return (index for index, (name, line) in rows if name and first <= line <= last)

    def by_place(self) -> dict[tuple[int, int], int]:
        """Return the reference at each line and column."""
        places = zip(self._column("line"), self._column("column"), strict=True)
        return dict(compress(zip(places, count()), self._column("name")))

    def members_after(self, name: str) -> set[str]:
        """Return the member names that follow this name, as `b` does in `name.b` and `name().b`."""
        found = set()
        for index in self.named(name):
            user = self._users.get(index, NONE)
            if user != NONE and self.term(user).op == Op.CALL:
                user = self._users.get(user, NONE)
            if user != NONE and (term := self.term(user)).op == Op.MEMBER:
                found.add(term.name)
        return found

    def with_op(self, op: Op) -> Iterator[int]:
        """Yield the indexes of the terms that have this operation."""
        return self._where("op", op)

    def _where(self, field: str, value: int) -> Iterator[int]:
        return compress(count(), map(int(value).__eq__, self._column(field)))

    @cached_property
    def _by_name(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for index, name in enumerate(self._column("name")):
            found[name].append(index)
        return found

    @cached_property
    def _users(self) -> dict[int, int]:
        """Map each term's index to that of the last term that is built on it."""
        return dict(zip(self._column("of"), count()))

    def _column(self, field: str) -> Sequence[int]:
        return self._terms[Term._fields.index(field) :: _WIDTH]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self._names)}
