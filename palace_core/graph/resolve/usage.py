"""How a name is used (as a type or a value, called or not), and which declarations fit that use."""

from functools import cache
from typing import NamedTuple

from palace_core.graph.codebase import CodeFile, Declaration
from palace_core.syntax.references.facts import (
    ANY_NUMBER,
    AS_MACRO,
    FUNCTIONS,
    NONE,
    TYPES,
    VARIABLES,
    Kind,
    Op,
    Term,
)

IMPORT_OR_EXPORT = (Kind.IMPORT, Kind.EXPORT)  # these pass on what was declared elsewhere
_ONLY_TYPES = (Kind.INTERFACE, Kind.ALIAS, Kind.TYPE_PARAMETER)
_VALUES = (*VARIABLES, *FUNCTIONS)


class Usage(NamedTuple):
    """How a name is used. The default fits anything."""

    is_type: bool | None = None
    arity: int = NONE
    is_member: bool = True

    @staticmethod
    def of(file: CodeFile, index: int, term: Term) -> "Usage":
        """Return how the reference with this term index uses its name."""
        if index in file.imported:
            return ANY_USAGE
        # In a dynamic language, a base class or what follows `new` is a value.
        if term.is_type and file.scoping.dynamic and (term.arity != NONE or _is_base_class(file, index)):
            return _usage(None, term.arity, term.op == Op.MEMBER)
        return _usage(bool(term.is_type), term.arity, term.op == Op.MEMBER)

    def allows(self, declaration: Declaration) -> bool:
        """Whether this usage can refer to a declaration, or the language would skip it and look further."""
        binding, scoping = declaration.binding, declaration.file.scoping
        kind = binding.kind
        if kind == Kind.CONSTRUCTOR and binding.name not in scoping.constructors:
            return False  # it has its class's name, which means the class
        if kind in IMPORT_OR_EXPORT or self.is_type is None:
            return True
        if (kind == Kind.MACRO) != (self.arity == AS_MACRO):
            return False
        if self.is_type:
            return not (scoping.types_apart and kind in _VALUES and not self.is_member)
        if scoping.erased_types and kind in _ONLY_TYPES:
            return False
        if scoping.fields_apart and self.is_member and self.arity != NONE:
            return kind not in VARIABLES
        if scoping.calls_apart and self.arity != NONE:
            return kind in FUNCTIONS and self.can_call(declaration)
        return not (scoping.calls_apart and kind in FUNCTIONS and not self.is_member)

    def can_call(self, declaration: Declaration) -> bool:
        """Whether a declaration accepts this usage's number of arguments. True if it is no function."""
        function = declaration.inner
        if function is None or function.kind not in (Kind.FUNCTION, Kind.CONSTRUCTOR):
            return True
        return self.arity in (NONE, ANY_NUMBER, AS_MACRO) or function.fewest <= self.arity <= function.most

    def prefers(self, declaration: Declaration) -> bool:
        """Say whether a declaration is the kind that is meant, where several have the name."""
        kind = declaration.binding.kind
        if self.is_type is None:
            return self.arity == NONE or kind not in _ONLY_TYPES
        if self.is_type:
            return kind not in _VALUES
        scoping = declaration.file.scoping
        if scoping.dynamic and not scoping.fields_apart:
            return kind not in _ONLY_TYPES
        if self.arity == NONE:
            return kind not in (Kind.FUNCTION, *_ONLY_TYPES)
        return kind in (*FUNCTIONS, *TYPES) and self.can_call(declaration)


ANY_USAGE = Usage()
_usage = cache(Usage)  # there are few different ones, and finding one is quicker than making it


def _is_base_class(file: CodeFile, index: int) -> bool:
    return index in file.headers and file.scopes[file.headers[index]].kind == Kind.CLASS
