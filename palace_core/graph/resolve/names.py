"""What a bare name means: by the scopes around it, then by the file's package and imports."""

from palace_core.graph.codebase import CodeFile, Declaration
from palace_core.graph.resolve.members import Members
from palace_core.graph.resolve.paths import shared_depth
from palace_core.graph.resolve.usage import Usage
from palace_core.graph.resolve.values import (
    NO_CONTEXT,
    UNRESOLVED,
    Context,
    Evaluator,
    Object,
    Package,
    Resolution,
    Values,
    resolution_of,
)
from palace_core.syntax.references.facts import FUNCTIONS, NONE, TYPES, VARIABLES, Kind, Term

_HOLDING_MEMBERS = (*TYPES, Kind.EXTENSION)
_TOP = (Kind.FILE, Kind.NAMESPACE)


class Names:
    def __init__(self, members: Members, evaluator: Evaluator) -> None:
        self._members, self._evaluate = members, evaluator.evaluate
        self._shared: dict[tuple[CodeFile, int, str, Usage], Resolution] = {}

    def look_up(self, file: CodeFile, index: int, usage: Usage, context: Context) -> Resolution:
        term = file.term(index)
        number, header, deferred = term.scope, file.headers.get(index), False
        while number != NONE:
            scope = file.scopes[number]
            declared = [one for one in file.declared(number, term.name) if self._binds(one, index, usage)]
            if scope.kind in _HOLDING_MEMBERS:
                if not (file.scoping.class_body_runs and not deferred and number != header):
                    declared = [one for one in declared if one.binding.kind == Kind.TYPE_PARAMETER]
                declared = [
                    one for one in declared if one.binding.kind not in VARIABLES or _before(one, term)
                ]
            elif declared and scope.kind not in _TOP:
                declared = _in_force(declared, term, deferred or file.scoping.dynamic)
            if declared:
                return resolution_of(
                    declared, context if scope.kind not in _TOP or _is_generic(declared) else NO_CONTEXT
                )
            has_members = scope.kind in _HOLDING_MEMBERS or scope.owner != NONE
            if has_members and file.scoping.implicit_self and number != header:
                resolution = self._members.of(self.selves(file, number), term.name, usage)
                if resolution.found:
                    return resolution
            if scope.wildcards or scope.kind in _TOP:
                resolution = self._from_elsewhere(file, number, index, usage)
                if resolution.found or resolution.values:
                    return resolution
            deferred = deferred or scope.kind in FUNCTIONS
            number = scope.parent
        return self._unbound(file, term.name, usage)

    def selves(self, file: CodeFile, number: int) -> Values:
        """What `self` is in a scope."""
        inner = None
        while number != NONE:
            scope = file.scopes[number]
            if scope.owner != NONE:
                return instances(self._evaluate(file, scope.owner))
            # In JavaScript, only the methods of an object literal have it as `this`.
            is_passed = scope.kind == Kind.OBJECT and file.scoping.dynamic and not (inner and inner.name)
            if scope.kind in TYPES and not is_passed:
                return (Object(file, _component(file, number) if scope.kind == Kind.OBJECT else number),)
            inner, number = scope, scope.parent
        return ()

    @staticmethod
    def _binds(declaration: Declaration, index: int, usage: Usage) -> bool:
        binding = declaration.binding
        if binding.kind in (Kind.EXPORT, Kind.ATTRIBUTE) or binding.value == index:
            return False
        is_method = declaration.owner != NONE and not declaration.file.scoping.implicit_self
        return not is_method and usage.allows(declaration)

    def _from_elsewhere(self, file: CodeFile, number: int, index: int, usage: Usage) -> Resolution:
        """What a scope sees of its package, and through its wildcards."""
        name, scope = file.term(index).name, file.scopes[number]
        key = (file, number, name, usage)
        if key not in self._shared:
            self._shared[key] = UNRESOLVED  # a wildcard's own path is not found through it
            resolution = UNRESOLVED
            if scope.kind in _TOP and file.scoping.packages:
                resolution = self._in_packages(file, number, name, usage)
            if not resolution.found:
                resolution = self._members.in_any(file, list(scope.wildcards), name, usage)
            self._shared[key] = resolution
        return self._shared[key]

    def _in_packages(self, file: CodeFile, number: int, name: str, usage: Usage) -> Resolution:
        family = file.scoping.family
        package = file.folder if family == "go" else file.package_of(number)
        while True:
            found = [
                one
                for one in self._members.in_package(Package(family, package), name)
                if usage.allows(one) and one.file is not file and _is_seen(one, file)
            ]
            if found:
                return resolution_of(_nearest(found, file))._replace(guessed=not file.scoping.follows_imports)
            if not (package and file.scoping.nested_packages):
                return UNRESOLVED
            package = package.rpartition(".")[0]

    def _unbound(self, file: CodeFile, name: str, usage: Usage) -> Resolution:
        """A name that no scope declares."""
        scoping = file.scoping
        if values := self._members.modules(scoping.family).unbound(file, name):
            return Resolution(values=values)
        if file.row.language == "vue":  # its template sees the members of the component
            terms = [one.binding.value for one in file.declared(0, "default") if one.binding.value != NONE]
            terms += [part for term in terms for part in file.term(term).parts[:1]]
            return self._members.in_any(file, terms, name, usage)
        # Imports that are not read, or that hold for a whole project, can bring in any package.
        if not scoping.follows_imports or scoping.reopens:
            packages = self._members.top_level(scoping.family, name).values()
            found = [one for each in packages for one in each if usage.allows(one) and _is_seen(one, file)]
            return resolution_of(_nearest(found, file))._replace(guessed=True)
        return UNRESOLVED


def instances(values: Values) -> Values:
    """Values of these types."""
    return tuple([one._replace(is_class=False) if isinstance(one, Object) else one for one in values])


def _component(file: CodeFile, literal: int) -> int:
    """The options of the Vue component that an object literal is a part of, or else that literal."""
    number = literal
    while file.scopes[number := file.scopes[number].parent].kind == Kind.OBJECT:
        if any(file.declared(number, option) for option in ("methods", "computed", "watch")):
            return number
    return literal


def _is_generic(declared: list[Declaration]) -> bool:
    """Python declares its older type parameters in the module."""
    return declared[0].binding.kind == Kind.TYPE_PARAMETER


def _before(declaration: Declaration, term: Term) -> bool:
    return declaration.binding.visible_from <= (term.line, term.column)


def _in_force(declared: list[Declaration], term: Term, anywhere: bool) -> list[Declaration]:
    """Of a local name's declarations, the last before a reference. With `anywhere`, else any later one."""
    earlier = [one for one in declared if _before(one, term)]
    if earlier and earlier[-1].binding.kind in VARIABLES:
        # Where assignments declare, an earlier one may have run instead, and may say more of the type.
        return earlier[::-1] if earlier[-1].file.scoping.dynamic else earlier[-1:]
    return [one for one in declared if anywhere or one.binding.kind not in (Kind.VARIABLE, Kind.PARAMETER)]


def _is_seen(declaration: Declaration, file: CodeFile) -> bool:
    """Whether another file of its package can use a declaration."""
    if file.scoping.family == "go":
        return declaration.file.scopes[0].name == file.scopes[0].name
    return not declaration.binding.private and (file.is_test or not declaration.file.is_test)


def _nearest(found: list[Declaration], file: CodeFile) -> list[Declaration]:
    """Separate programs in one repository may each declare a name in the same package."""
    if file.scoping.follows_imports and len(found) > 1:
        most = max(shared_depth(one.file.path, file.path) for one in found)
        return [one for one in found if shared_depth(one.file.path, file.path) == most]
    return found
