"""The members of types, modules and packages."""

from collections.abc import Iterator
from posixpath import basename
from typing import NamedTuple

from palace_core.graph.codebase import Codebase, CodeFile, Declaration, dotted
from palace_core.graph.resolve.modules import Modules
from palace_core.graph.resolve.modules.ecmascript import ScriptModules
from palace_core.graph.resolve.modules.go import GoModules
from palace_core.graph.resolve.modules.python import PythonModules
from palace_core.graph.resolve.modules.rust import RustModules
from palace_core.graph.resolve.usage import ANY_USAGE, Usage
from palace_core.graph.resolve.values import (
    UNRESOLVED,
    Context,
    Evaluator,
    ExternalType,
    Module,
    Object,
    Package,
    Resolution,
    TupleType,
    Value,
    Values,
    resolution_of,
)
from palace_core.syntax.references.facts import NONE, TYPES, Kind

WHOLE_MODULE = "="  # the name under which a CommonJS module exports its own value

_MOST_ANCESTORS = 60
_MOST_NAMESAKES = 300  # files that define one name
_MEMBER_KINDS = ("method", "field")


class MethodOrder(NamedTuple):
    """A type and its ancestors in the order that members are looked up, and its bases from elsewhere."""

    types: tuple[Object, ...]
    external: Values
    complete: bool  # false if a base is unknown


class Members:
    def __init__(self, code: Codebase, evaluator: Evaluator) -> None:
        self._code, self._evaluate = code, evaluator.evaluate
        self._modules = {
            "python": PythonModules(code),
            "ecmascript": ScriptModules(code),
            "go": GoModules(code),
            "rust": RustModules(code),
        }
        self._lineages: dict[Object, MethodOrder] = {}
        self._packages: dict[tuple[str, str], dict[str, list[Declaration]]] = {}
        self._extensions: dict[tuple[str, str, str], list[Declaration]] = {}
        self._visiting: set[tuple[Module, str]] = set()

    def modules(self, family: str) -> Modules:
        return self._modules.get(family) or Modules()

    def module(self, file: CodeFile, scope: int, spelling: str) -> Resolution:
        """What an import spells."""
        family = file.scoping.family
        if family in self._modules:
            return Resolution(values=self._modules[family].find(file, scope, spelling))
        resolution = Resolution(values=(Package(family, ""),))
        for name in dotted(spelling.removeprefix("global::")).split("."):
            types = [
                Object(d.file, d.binding.inner) for d in resolution.declarations if d.binding.kind in TYPES
            ]
            resolution = self.of((*types, *resolution.values), name, Usage(is_type=True, is_member=False))
        return resolution

    def of(self, receivers: Values, name: str, usage: Usage = ANY_USAGE) -> Resolution:
        """The member of any of the receivers."""
        if len(receivers) == 1:
            return self._of(receivers[0], name, usage)
        each = [self._of(receiver, name, usage) for receiver in receivers]
        found = tuple(dict.fromkeys(one for resolution in each for one in resolution.found))
        if not found and any(isinstance(one, Object) for one in receivers) and UNRESOLVED in each:
            return UNRESOLVED
        values = tuple(dict.fromkeys(one for resolution in each for one in resolution.values))
        return Resolution(found, () if found else values, any(resolution.guessed for resolution in each))

    def _of(self, receiver: Value, name: str, usage: Usage) -> Resolution:
        if isinstance(receiver, Object):
            return self._of_object(receiver, name, usage)
        if isinstance(receiver, Module):
            return self._of_module(receiver, name, usage)
        if isinstance(receiver, Package):
            return self._of_package(receiver, name, usage)
        if isinstance(receiver, ExternalType):
            return Resolution(values=(ExternalType(name, certain=receiver.certain),))
        return Resolution(values=(ExternalType(name),)) if isinstance(receiver, TupleType) else UNRESOLVED

    # Types

    def method_order(self, start: Object) -> MethodOrder:
        start = start._replace(is_class=False)
        if start not in self._lineages:
            self._lineages[start] = MethodOrder((start,), (), False)  # what a cycle of bases finds
            self._lineages[start] = self._trace(start)
        return self._lineages[start]

    def _trace(self, start: Object) -> MethodOrder:
        types, complete = self._parts(start), True
        external: list[Value] = []
        for file, scope in list(self._with_bases(types)):
            for term in file.scopes[scope].bases:
                bases = self._evaluate(file, term, context_of(start))
                complete = complete and bool(bases)
                for base in bases:
                    if not isinstance(base, Object):
                        external.append(base if isinstance(base, ExternalType | Module) else ExternalType())
                    elif base.bare != start.bare:
                        above = self.method_order(base)
                        # A base that two parents share comes after both.
                        shared = {one.bare for one in above.types} - {start.bare}
                        types = [one for one in types if one.bare not in shared]
                        types += [one for one in above.types if one.bare in shared]
                        external += above.external
                        complete = complete and above.complete
        return MethodOrder(tuple(types[:_MOST_ANCESTORS]), tuple(dict.fromkeys(external)), complete)

    def _parts(self, start: Object) -> list[Object]:
        """A type, and the other declarations that add to it."""
        file, scope = start.file, start.file.scopes[start.scope]
        others = file.declared(scope.parent, scope.name) if file.scoping.types_apart else []
        if file.scoping.reopens and file.scopes[scope.parent].kind in (Kind.FILE, Kind.NAMESPACE):
            others = self.in_package(Package(file.scoping.family, file.package_of(scope.parent)), scope.name)
        parts = [Object(d.file, d.binding.inner, start.arguments) for d in others if d.binding.kind in TYPES]
        return list(dict.fromkeys([start, *parts]))

    def _with_bases(self, parts: list[Object]) -> Iterator[tuple[CodeFile, int]]:
        """The scopes that may give a type its bases: its own, and the extensions in the same file."""
        for part in parts:
            yield part.file, part.scope
            for number, scope in enumerate(part.file.scopes if part.file.scoping.extends else ()):
                if scope.kind == Kind.EXTENSION and scope.bases and self.owns(part, part.file, scope.owner):
                    yield part.file, number

    def owns(self, owner: Object, file: CodeFile, term: int) -> bool:
        """Whether a term names this type."""
        return any(isinstance(one, Object) and one.bare == owner.bare for one in self._evaluate(file, term))

    def own(self, owner: Object, name: str) -> list[Declaration]:
        """The members that a type declares itself, wherever they are written."""
        found = [d for d in owner.file.declared(owner.scope, name) if d.binding.kind != Kind.TYPE_PARAMETER]
        if owner.file.scoping.extends:
            found += [d for d in self.extensions(owner.file, name) if self.owns(owner, d.file, d.owner)]
        return found

    def extensions(self, near: CodeFile, name: str) -> list[Declaration]:
        """The members with this name that are written outside their types."""
        family = near.scoping.family
        key = (family, near.folder if family == "go" else "", name)
        if key not in self._extensions:
            symbols = self._code.definitions(name, family)
            if family == "jvm":  # of which only Kotlin has any
                symbols = [symbol for symbol in symbols if not symbol.path.endswith(".java")]
            files = self._go_files(near.folder) if family == "go" else self._files([s.path for s in symbols])
            self._extensions[key] = [d for file in files for d in file.named(name) if d.owner != NONE]
        return self._extensions[key]

    def _of_object(self, receiver: Object, name: str, usage: Usage) -> Resolution:
        method_order = self.method_order(receiver)
        found: list[tuple[Declaration, Context]] = []
        for owner in method_order.types:
            members = [one for one in self.own(owner, name) if usage.allows(one)]
            if members:
                context = context_of(owner)._replace(receiver=receiver._replace(is_class=False))
                found += [(one, context) for one in members]
            # Assigning to an inherited field declares nothing new, and an overload hides no other.
            if any(one.binding.kind != Kind.ATTRIBUTE and _hides(one, usage) for one in members):
                break
        if not found and (spread := tuple(one for one in method_order.external if isinstance(one, Module))):
            return self.of(spread, name, usage)
        if found or not (method_order.external and method_order.complete):
            return Resolution(tuple(found))
        rows = ((receiver._replace(is_class=False),),) if name in receiver.file.scoping.tables else ()
        return Resolution(values=(ExternalType(name, rows, certain=False),))

    # Modules and packages

    def _of_module(self, module: Module, name: str, usage: Usage) -> Resolution:
        file = module.file
        declared = [one for one in file.declared(module.scope, name) if usage.allows(one)]
        if not file.scoping.exports_imports:
            exports = [one for one in declared if one.binding.kind == Kind.EXPORT]
            declared = exports or [
                one for one in declared if one.binding.kind != Kind.IMPORT and not one.binding.private
            ]
        submodule: Values = ()
        if basename(file.path).startswith("__init__."):
            submodule = self.modules(file.scoping.family).submodule(file.folder, name)
        if declared or submodule:
            return resolution_of(declared)._replace(values=submodule)
        if (module, name) in self._visiting:  # modules that export all of each other
            return UNRESOLVED
        self._visiting.add((module, name))
        resolution = self._passed_on(module, name, usage)
        self._visiting.remove((module, name))
        return resolution

    def _passed_on(self, module: Module, name: str, usage: Usage) -> Resolution:
        file, scope = module.file, module.file.scopes[module.scope]
        whole = file.declared(module.scope, WHOLE_MODULE)
        if name == "default":
            return resolution_of(whole) if whole else Resolution(values=(module,))
        terms = [*scope.exported, *(one.binding.value for one in whole)]
        return self.in_any(
            file, [*terms, *(scope.wildcards if file.scoping.exports_imports else ())], name, usage
        )

    def in_any(self, file: CodeFile, terms: list[int], name: str, usage: Usage) -> Resolution:
        """The member of the first of these terms that declares it."""
        for term in terms:
            resolution = self.of(self._evaluate(file, term), name, usage)
            if resolution.found or any(isinstance(one, Module) for one in resolution.values):
                return resolution
        return UNRESOLVED

    def _of_package(self, package: Package, name: str, usage: Usage) -> Resolution:
        if package.family == "python":
            return Resolution(values=self.modules("python").submodule(package.name, name))
        if found := [one for one in self.in_package(package, name) if usage.allows(one)]:
            return resolution_of(found)
        if package.family == "go":
            return UNRESOLVED
        return Resolution(values=(Package(package.family, dotted(f"{package.name}.{name}")),))

    def in_package(self, package: Package, name: str) -> list[Declaration]:
        if package.family == "go":
            found = (one for file in self._go_files(package.name) for one in file.declared(0, name))
            return [one for one in found if one.binding.kind != Kind.IMPORT and one.owner == NONE]
        return self.top_level(package.family, name).get(package.name, [])

    def top_level(self, family: str, name: str) -> dict[str, list[Declaration]]:
        """The declarations of a name that are in no type or function, by package."""
        if (family, name) not in self._packages:
            symbols = self._code.definitions(name, family)
            found: dict[str, list[Declaration]] = {}
            # The outline has a Kotlin extension as a method, though it belongs to its package.
            paths = [
                s.path
                for s in symbols
                if s.kind not in _MEMBER_KINDS or not s.parent or s.path.endswith(".kt")
            ]
            for file in self._files(paths):
                for one in file.named(name):
                    if one.scope.kind in (Kind.FILE, Kind.NAMESPACE) and one.binding.kind != Kind.IMPORT:
                        found.setdefault(file.package_of(one.binding.scope), []).append(one)
            self._packages[family, name] = found
        return self._packages[family, name]

    def _files(self, paths: list[str]) -> list[CodeFile]:
        return self._code.files(list(dict.fromkeys(paths))[:_MOST_NAMESAKES])

    def _go_files(self, folder: str) -> list[CodeFile]:
        return self._code.files(path for path in self._code.folders.get(folder, ()) if path.endswith(".go"))


def context_of(owner: Object) -> Context:
    """What a type's parameters stand for in this instance of it."""
    if not owner.arguments:
        return Context()
    parameters = owner.file.type_parameters(owner.scope)
    return Context(None, tuple(zip(parameters, owner.arguments, strict=False)))


def _hides(member: Declaration, usage: Usage) -> bool:
    return not member.file.scoping.overloads or usage.can_call(member)
