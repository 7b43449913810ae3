"""The base classes of the resolver's plug-ins.

A family of languages subclasses `LanguageRules` in `languages/FAMILY/lookup.py`, and a framework subclasses
`Rules` in `frameworks/NAME/inference.py`. Either module names its class `RULES`. Every method has a default,
and an empty answer leaves the question to the next plug-in or to the resolver.

A plug-in is made anew for each resolver, so making one must be cheap. It reads other files only through
`self.code`, which lets the graph know what a file's links depend on. What is costly and the same for many
files goes through `self.code.cached`. A plug-in keeps no answer of the resolver's, which caches them itself.
"""

from typing import Protocol

from palace_core.graph.codebase import Codebase, CodeFile, Declaration, dotted
from palace_core.graph.resolve.usage import ANY_USAGE, Usage
from palace_core.graph.resolve.values import (
    NO_CONTEXT,
    UNRESOLVED,
    Context,
    ExternalType,
    Function,
    MethodOrder,
    Module,
    Object,
    Package,
    Resolution,
    Value,
    Values,
)
from palace_core.index.records import Symbol
from palace_core.syntax.references.facts import NONE, TYPES, Term


class Resolving(Protocol):
    """What plug-ins, and the resolver's own parts, can ask of the resolver."""

    def resolve(self, file: CodeFile, index: int, context: Context = NO_CONTEXT) -> Resolution:
        """Return the declarations that the reference with this term index means."""

    def evaluate(self, file: CodeFile, index: int, context: Context = NO_CONTEXT) -> Values:
        """Return the possible values of the expression with this term index."""

    def value_of(self, declaration: Declaration, context: Context = NO_CONTEXT) -> Values:
        """Return the possible values of a declared name."""

    def member(self, receivers: Values, name: str, usage: Usage = ANY_USAGE) -> Resolution:
        """Resolve a member's name in all of the receiver values, and merge the results."""

    def method_order(self, start: Object) -> MethodOrder:
        """Return a type and its ancestors, in the order that members are looked up."""

    def selves(self, file: CodeFile, scope: int) -> Values:
        """Return the possible values of `self` or `this` in a scope."""

    def returned(self, function: Function) -> Values:
        """Return the possible results of calling the function."""

    def top_level(self, family: str, name: str) -> dict[str, list[Declaration]]:
        """Return the declarations of a name that are in no type or function, by package."""


class Rules:
    """What a framework or a language adds to the resolver's own inference."""

    family = ""  # of the languages that the rules apply to

    def __init__(self, code: Codebase, resolver: Resolving) -> None:
        self.code, self.resolver = code, resolver

    def unbound_name(self, file: CodeFile, term: Term, usage: Usage) -> Resolution:
        """Resolve a bare name that no scope, package or import declares."""
        return UNRESOLVED

    def missing_member(self, receiver: Value, name: str, usage: Usage) -> Resolution:
        """Resolve a member that a type or package does not declare, such as a generated getter."""
        return UNRESOLVED

    def call_result(self, file: CodeFile, call: Term, context: Context) -> Values:
        """Return a call's possible results where the callee's own code would not reveal them."""
        return ()

    def declared_value(self, declaration: Declaration, context: Context) -> Values:
        """Return a field's or parameter's possible values where its declaration would not reveal them."""
        return ()

    def self_of_literal(self, file: CodeFile, scope: int) -> Values:
        """Return what `this` is in the methods of an object literal, if it is not that literal."""
        return ()

    def injected(self, parameter: Declaration) -> Declaration | None:
        """Return the declaration, such as a fixture, that a framework injects for a parameter's name."""
        return None

    def runs_before(self, function: Declaration) -> str | None:
        """Return the file or folder ("" is the root) for whose tests this function is automatic set-up."""
        return None

    def may_mean(self, file: CodeFile, term: Term, declaration: Declaration) -> bool | None:
        """Say whether an unresolved reference can mean a top-level declaration. None is no opinion."""
        return None

    def spellings(self, symbol: Symbol) -> list[str]:
        """Return the words other than its own name by which a file may refer to a symbol."""
        return []


class LanguageRules(Rules):
    """How a family of languages finds imports and packages. The defaults suit dotted package names."""

    def resolve_first(self, file: CodeFile, term: Term, context: Context) -> Resolution | None:
        """Resolve a name or a member in place of the usual lookup. None leaves it to that lookup."""
        return None

    def narrow(self, file: CodeFile, index: int, resolution: Resolution) -> Resolution:
        """Choose among the declarations that a lookup found, or change how certain they are."""
        return resolution

    def find_module(self, file: CodeFile, scope: int, spelling: str) -> Resolution:
        """Resolve the module or type that an import in a scope of `file` names."""
        resolution = Resolution(values=(Package(self.family, ""),))
        for name in dotted(spelling).split("."):
            types = [
                Object(declaration.file, declaration.binding.inner)
                for declaration in resolution.declarations
                if declaration.binding.kind in TYPES
            ]
            usage = Usage(is_type=True, is_member=False)
            resolution = self.resolver.member((*types, *resolution.values), name, usage)
        return resolution

    def would_import(self, file: CodeFile, spelling: str, path: str) -> bool:
        """Say whether an import would lead to this path if a file were there."""
        return False

    def submodule(self, parent: Module | Package, name: str) -> Values:
        """Return the module or package that is a member of another without being declared in it."""
        if isinstance(parent, Package):
            return (Package(self.family, dotted(f"{parent.name}.{name}")),)
        return ()

    def unknown_value(self, file: CodeFile, term: Term) -> Values:
        """Return the assumed values of a bare name that is declared nowhere in the repository."""
        scoping = file.scoping
        if not scoping.follows_imports:
            return ()
        if scoping.packages and not scoping.folder_packages and not term.is_type and term.arity == NONE:
            # It may start a qualified name, which can go on from any namespace around it.
            around = self.packages_around(file, term.scope) if scoping.nested_packages else [""]
            return tuple([Package(self.family, dotted(f"{package}.{term.name}")) for package in around])
        return (ExternalType(term.name, certain=bool(term.is_type) or not scoping.dynamic),)

    def package_of(self, file: CodeFile, scope: int) -> str:
        """Return the name of the package that a scope is in."""
        return file.folder if file.scoping.folder_packages else file.package_of(scope)

    def packages_around(self, file: CodeFile, scope: int) -> list[str]:
        """Return the packages whose names a scope sees without an import, innermost first."""
        packages = [self.package_of(file, scope)]
        while packages[-1] and file.scoping.nested_packages:
            packages.append(packages[-1].rpartition(".")[0])
        return packages

    def in_package(self, package: str, name: str) -> list[Declaration]:
        """Return a package's declarations of a name."""
        return self.resolver.top_level(self.family, name).get(package, [])

    def anywhere(self, file: CodeFile, name: str, usage: Usage) -> list[Declaration]:
        """Return the top-level declarations in any package that a name in `file` could mean."""
        packages = self.resolver.top_level(self.family, name).values()
        declared = [declaration for package in packages for declaration in package]
        return [found for found in declared if usage.allows(found) and self.is_shared_with(file, found)]

    def may_be_top_level(self, symbol: Symbol) -> bool:
        """Whether a symbol may be top-level. False for a type's member, so that its file is not read."""
        return not (symbol.parent and symbol.kind in ("method", "field"))

    def is_shared_with(self, file: CodeFile, declaration: Declaration) -> bool:
        """Say whether a file can use a declaration that another file of its package makes."""
        return not declaration.binding.private and (file.is_test or not declaration.file.is_test)

    def can_see(self, file: CodeFile, declaration: Declaration) -> bool:
        """Whether a file may see a declaration. A language overrides this if some names are hidden."""
        return True

    def type_parts(self, start: Object) -> list[Declaration]:
        """Return the declarations that together make up a type, where there can be several."""
        file, scope = start.file, start.file.scopes[start.scope]
        return file.declared(scope.parent, scope.name) if file.scoping.types_apart else []

    def extension_symbols(self, near: CodeFile, name: str) -> list[Symbol]:
        """Return the symbols that may be members of this name, written outside a type of `near`."""
        return self.code.definitions(name, self.family)
