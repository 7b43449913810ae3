"""The record that every way of finding symbols returns."""

from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

KINDS = {
    "function": "a function outside any type, or inside another function",
    "method": "a function of a type or an object, constructors and operators included",
    "class": "a class, record, actor or singleton object",
    "struct": "a struct, union or algebraic data type",
    "interface": "an interface, trait, protocol, mixin, concept or type class",
    "enum": "an enumeration",
    "type": "a type alias or an associated type",
    "module": "a module that is declared inside a file",
    "constant": "a constant of a module or a type",
    "variable": "a variable of a module",
    "macro": "a macro",
    "property": "a property, as opposed to a plain field",
    "impl": "a block that adds behaviour to a type, named after that type",
    "heading": "a section of a document",
    "field": "a field of a type, or a column of a table",
    "member": "a member of an enumeration",
    "test": "a test or a suite that is written as a call, named by its title",
    "route": "a route with its handler written in place, named like `GET /pets/:id`",
    "key": "a key in a data file, or one that groups the functions of an object",
    "table": "a database table, view or model",
    "query": "a named query or operation",
    "resource": "a piece of infrastructure, or a database object such as an index",
    "target": "a target of a Makefile",
    "stage": "a stage of a Dockerfile",
}
# These are many, and often share a name with something else. A bare name means the other thing first.
MINOR_KINDS = frozenset({"field", "member", "key", "test"})
LONGEST_NAME = 200
SIGNATURE_LIMIT = 200
VALUE_SIGNATURE_LIMIT = 80  # for macros and constants, of which one repository can hold millions


class Definition(NamedTuple):
    """A named thing in a file. Lines count from 1 and ranges are inclusive."""

    name: str  # bare: `refresh`, not `Store::refresh`
    kind: str  # one of KINDS
    signature: str  # one line, without the body
    parent: str | None  # the enclosing symbols, as `Outer.Inner`
    line_start: int  # decorators, attributes and template lines included
    line_end: int
    lead: int  # where the comment directly above starts, else line_start
    declaration: bool  # a prototype or a stub rather than the definition
    # Only for a part of something larger, which may share its lines: the byte in its first line at which it
    # starts, and the one in its last line at which it ends.
    columns: tuple[int, int] | None = None
    namespace: str = ""  # the start of `parent` that names no symbol

    @property
    def qualified(self) -> str:
        return f"{self.parent}.{self.name}" if self.parent else self.name


Row = tuple[str, str, str, str | None, int, int, bool]  # what is stored: a `Symbol` less its path
row_of: Callable[[Definition], Row] = itemgetter(0, 1, 2, 3, 4, 5, 7)
