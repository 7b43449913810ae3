"""How a language looks names up: the little that its query cannot say."""

from collections.abc import Callable
from typing import NamedTuple

from palace_core.syntax.language import Language

Ranges = tuple[tuple[int, int], ...]  # of bytes

HYPHENATED = r"[^\W\d]\w*+(?>-\w++)*+"  # a name such as `build-all`


def names(spaced: str) -> frozenset[str]:
    """Return the set of the words in a string."""
    return frozenset(spaced.split())


class Scoping(NamedTuple):
    """The rules that are plain data. Those that need code are in the family's `lookup.py`."""

    # Languages of one family can use each other's definitions. It is the name of the folder that has their
    # `lookup.py`, and by default the language's own.
    family: str = ""

    # Where names come from
    packages: bool = True  # a file sees the rest of its package or namespace without importing it
    nested_packages: bool = True  # and the packages around that one
    folder_packages: bool = False  # a package is a folder, whatever name its files give it
    imports_files: bool = False  # an import spells the path of a file, which need not be code
    imports_headers: bool = False  # a name is declared in a header, and may be defined in any file
    follows_imports: bool = False  # so a name that is found in another file is certainly that one
    exports_imports: bool = False  # what a module imports can be imported from it
    implicit_self: bool = False  # a method sees its type's members by their bare names
    class_body_runs: bool = False  # a class's own statements see its members, though its methods do not
    reopens: bool = False  # several declarations of one name, in different files, can be one type
    extends: bool = False  # a type's methods can be declared in other files
    extends_libraries: bool = False  # and so can further methods of a library's types
    extension_blocks: bool = False  # a block outside a type can give it further bases
    mixins_first: bool = False  # a later base hides an earlier one, and only the first is the parent
    calls_through_types: bool = False  # `Trait::method(value)` reaches the value's own implementation
    dynamic: bool = False  # an object can have members that its class does not declare
    loose_names: bool = False  # a bare name may be any definition, since imports are not read
    implicit_interfaces: bool = False  # a type implements an interface by having its methods

    # What calls give
    multiple_results: bool = False  # a call can give several values, which may be another call's arguments
    closed_libraries: bool = False  # a library's functions give back only the library's own types
    requires_new: bool = False  # so `Name<T>()` calls a function, and makes no container

    # What tells names of one spelling apart
    types_apart: bool = False  # a variable does not hide a type
    calls_apart: bool = False  # a variable does not hide a function
    fields_apart: bool = False  # a type can have a field and a method of one name
    erased_types: bool = False  # an interface or an alias is no value, and may share its name with one
    overloads: bool = False  # functions of one name differ by their parameters
    implicit_conversions: bool = False  # a string may be passed for one of the repository's types
    counts_parameters: bool = False  # as `checks_arity`, but too loosely to choose among guesses by it
    checks_arity: bool = False  # a call with the wrong number of arguments is an error

    # Names with a meaning of their own
    selves: frozenset[str] = frozenset()
    constructors: frozenset[str] = frozenset()
    own_constructor: str = ""  # the word by which a constructor calls another of its class
    parent_constructor: str = ""  # and one of its parent class
    call_method: str = ""  # which runs when an object is called
    enter_method: str = ""  # which gives what a `with` statement binds
    catch_alls: frozenset[str] = frozenset()  # methods that answer for any member that a type lacks
    annotation_suffix: str = ""  # which an annotation may leave off its class's name
    implicit_parameter: str = ""  # of a lambda that declares none
    anything: frozenset[str] = frozenset()  # types that say nothing of a value
    wrappers: frozenset[str] = frozenset()  # generic types that have the members of their first argument
    unions: frozenset[str] = frozenset()  # wrappers that have the members of any of their arguments
    outcomes: frozenset[str] = frozenset()  # generic types that hold a value or an error, in that order
    stand_ins: frozenset[str] = frozenset()  # library classes whose instances pass for any other object
    parameter_lists: frozenset[str] = frozenset()  # generic bases that only declare a class's type parameters
    element_methods: frozenset[str] = frozenset()  # give what a standard container holds
    same_methods: frozenset[str] = frozenset()  # give their receiver again, or a container like it
    receiver_methods: frozenset[str] = frozenset()  # pass their receiver to the function that they are given
    common: frozenset[str] = frozenset()  # other members of standard types, which an unknown receiver may be

    # For extraction
    queries: tuple[str, ...] = ("references.scm",)
    word: str = r"[^\W\d]\w*"  # the pattern of a name, where there is no query
    name_of: Callable[[str], str] | None = None  # the name that an identifier's text stands for
    # For a file that only holds code here and there: the language of the code, the source with all else
    # blanked, and the ranges of further expressions, each to be parsed alone.
    split: Callable[[str, str], tuple[Language, bytes, Ranges]] | None = None
