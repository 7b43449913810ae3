"""How a language looks names up: the little that its query cannot say."""

from collections.abc import Callable
from typing import NamedTuple

from palace_core.syntax.language import Language

Ranges = tuple[tuple[int, int], ...]  # of bytes

HYPHENATED = r"[^\W\d]\w*+(?>-\w++)*+"  # a name such as `build-all`


def names(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


class Scoping(NamedTuple):
    family: str = ""  # languages of one family can use each other's definitions; by default, its folder

    # Where names come from
    packages: bool = True  # a file sees the rest of its package or namespace without importing it
    nested_packages: bool = True  # and the packages around that one
    follows_imports: bool = False  # so a name that is found in another file is certainly that one
    exports_imports: bool = False  # what a module imports can be imported from it
    implicit_self: bool = False  # a method sees its type's members by their bare names
    class_body_runs: bool = False  # a class's own statements see its members, though its methods do not
    reopens: bool = False  # several declarations of one name in one package are one type
    extends: bool = False  # a type's methods can be declared in other files
    dynamic: bool = False  # an object can have members that its class does not declare
    loose_names: bool = False  # a bare name may be any definition, since imports are not read
    structural: bool = False  # a type implements an interface by having its methods

    # What tells names of one spelling apart
    types_apart: bool = False  # a variable does not hide a type
    calls_apart: bool = False  # a variable does not hide a function
    overloads: bool = False
    checks_arity: bool = False

    # Names with a meaning of their own
    selves: frozenset[str] = frozenset()
    constructors: frozenset[str] = frozenset()
    annotation_suffix: str = ""  # which an annotation may leave off its class's name
    implicit_parameter: str = ""  # of a lambda that declares none
    anything: frozenset[str] = frozenset()  # types that say nothing of a value
    wrappers: frozenset[str] = frozenset()  # generic types that have the members of their first argument
    element_methods: frozenset[str] = frozenset()  # give what a standard container holds
    same_methods: frozenset[str] = frozenset()  # give their receiver again, or a container like it
    tables: frozenset[str] = frozenset()  # inherited from a library, and holding instances of their class
    common: frozenset[str] = frozenset()  # other members of standard types, which an unknown receiver may be

    # For extraction
    queries: tuple[str, ...] = ("references.scm",)
    word: str = r"[^\W\d]\w*"  # the pattern of a name, where there is no query
    name_of: Callable[[str], str] | None = None  # the name that an identifier's text stands for
    # For a file that only holds code here and there: the language of the code, the source with all else
    # blanked, and the ranges of further expressions, each to be parsed alone.
    split: Callable[[str, str], tuple[Language, bytes, Ranges]] | None = None
