"""What an expression can be, and what a name can mean."""

from typing import NamedTuple, Protocol, TypeAlias

from palace_core.graph.codebase import CodeFile, Declaration


class Object(NamedTuple):
    """A class of this repository, or an instance of one, with its type arguments."""

    file: CodeFile
    scope: int
    arguments: "tuple[Values, ...]" = ()
    is_class: bool = False

    @property
    def bare(self) -> "Object":
        """The same for the class and all its instances."""
        return Object(self.file, self.scope)

    @property
    def name(self) -> str:
        return self.file.scopes[self.scope].name


class Context(NamedTuple):
    """What `self` and the type parameters stand for, where that is known from outside."""

    receiver: Object | None = None
    types: "tuple[tuple[str, Values], ...]" = ()  # by the parameter's name


class Function(NamedTuple):
    file: CodeFile
    scope: int
    context: Context


class Module(NamedTuple):
    """A file, or a namespace within one."""

    file: CodeFile
    scope: int = 0


class Package(NamedTuple):
    """Names that several files declare. `name` is a folder in Python and Go, and else a dotted name."""

    family: str
    name: str


class ExternalType(NamedTuple):
    """Something from the language or a library. A container's `arguments` are what it holds."""

    name: str = ""
    arguments: "tuple[Values, ...]" = ()
    certain: bool = True  # a library's function may well give back one of the repository's objects


class TupleType(NamedTuple):
    """A tuple."""

    parts: "tuple[Values, ...]"


Value: TypeAlias = Object | Function | Module | Package | ExternalType | TupleType
Values: TypeAlias = tuple[Value, ...]  # the alternatives; none if nothing is known

NO_CONTEXT = Context()
ANY_EXTERNAL: Values = (ExternalType(),)


class Resolution(NamedTuple):
    """What a reference means. With neither `found` nor `values`, that is unknown."""

    found: tuple[tuple[Declaration, Context], ...] = ()
    values: Values = ()  # what has no declaration, such as a submodule or a library's member
    guessed: bool = False  # `found` goes by name alone
    through: tuple[Declaration, ...] = ()  # the imports and exports that led to `found`

    @property
    def declarations(self) -> list[Declaration]:
        return [declaration for declaration, _ in self.found]


UNRESOLVED = Resolution()


def resolution_of(declarations: list[Declaration], context: Context = NO_CONTEXT) -> Resolution:
    return Resolution(tuple([(one, context) for one in declarations]))


class Evaluator(Protocol):
    def evaluate(self, file: CodeFile, index: int, context: Context = NO_CONTEXT) -> Values:
        """What a term can be."""
