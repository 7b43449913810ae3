"""What an expression can be, and what a name can mean."""

from typing import NamedTuple, TypeAlias

from palace_core.graph.codebase import CodeFile, Declaration


class Object(NamedTuple):
    """A class of this repository, or an instance of one, with its type arguments."""

    file: CodeFile
    scope: int
    arguments: "tuple[Values, ...]" = ()
    is_class: bool = False

    @property
    def bare(self) -> "Object":
        """The type alone, which is equal for the class and all its instances."""
        return Object(self.file, self.scope) if self.arguments or self.is_class else self

    @property
    def instance(self) -> "Object":
        """An instance of this class, or this instance itself."""
        return Object(self.file, self.scope, self.arguments) if self.is_class else self

    @property
    def name(self) -> str:
        return self.file.scopes[self.scope].name


class Context(NamedTuple):
    """What `self` and the type parameters stand for, where the caller knows more than the declaration."""

    receiver: Object | None = None
    types: "tuple[tuple[str, Values], ...]" = ()  # by the parameter's name


class Function(NamedTuple):
    """A function of this repository, with the context in which it was looked up."""

    file: CodeFile
    scope: int
    context: Context


class Module(NamedTuple):
    """A file, or a namespace within one."""

    file: CodeFile
    scope: int = 0


class Package(NamedTuple):
    """A group of names that several files declare. `name` is a folder or a dotted name."""

    family: str
    name: str


class ExternalType(NamedTuple):
    """Something from the language or a library. A container's `arguments` are the types that it holds."""

    name: str = ""
    arguments: "tuple[Values, ...]" = ()
    certain: bool = True  # False if it may yet be one of the repository's objects, as a library's result may


class TupleType(NamedTuple):
    """A tuple, with what each of its positions can be."""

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

    def only(self, wanted: list[Declaration]) -> "Resolution":
        """Return the resolution with only the `wanted` declarations; unchanged if `wanted` is empty."""
        if not wanted or len(wanted) == len(self.found):
            return self
        kept = set(wanted)
        return self._replace(found=tuple([pair for pair in self.found if pair[0] in kept]))


UNRESOLVED = Resolution()


class MethodOrder(NamedTuple):
    """A type and its ancestors in the order that members are looked up, and its bases from libraries."""

    types: tuple[Object, ...]
    external: Values
    complete: bool  # False if a base is unknown


def resolution_of(declarations: list[Declaration], context: Context = NO_CONTEXT) -> Resolution:
    """Return the resolution that finds these declarations, all in one context."""
    return Resolution(tuple([(declaration, context) for declaration in declarations]))


def objects(values: Values) -> list[Object]:
    """Return those of the values that are the repository's classes or their instances."""
    return [value for value in values if isinstance(value, Object)]


def instances(values: Values) -> Values:
    """Replace each class among the values by an instance of it."""
    return tuple([value.instance if isinstance(value, Object) else value for value in values])


def elements(container: ExternalType) -> Values:
    """Return the elements of a list, or the values of a map."""
    return next((argument for argument in reversed(container.arguments[:2]) if argument), ())


def external_name(value: Value) -> str:
    """Return the unqualified name of something from outside the repository, and "" for any other value."""
    return value.name.rpartition(".")[2] if isinstance(value, ExternalType | Package) else ""
