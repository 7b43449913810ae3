"""What a bare name means: by the scopes around it, then by the file's package and imports."""

from bisect import bisect_right

from palace_core.graph.codebase import CodeFile, Declaration
from palace_core.graph.resolve.members import Members
from palace_core.graph.resolve.memo import Memo
from palace_core.graph.resolve.paths import nearest
from palace_core.graph.resolve.plugins import Plugins
from palace_core.graph.resolve.rules import Resolving
from palace_core.graph.resolve.usage import Usage
from palace_core.graph.resolve.values import (
    NO_CONTEXT,
    UNRESOLVED,
    Context,
    Object,
    Resolution,
    Values,
    instances,
    objects,
    resolution_of,
)
from palace_core.syntax.references.facts import FUNCTIONS, NONE, TYPES, VARIABLES, Kind, Term

_HOLDING_MEMBERS = (*TYPES, Kind.EXTENSION)
_TOP = (Kind.FILE, Kind.NAMESPACE)
_MOST_ASSIGNMENTS = 16  # of one variable, that a reference to it takes into account


class Names:
    def __init__(self, resolver: Resolving, members: Members, plugins: Plugins, memo: Memo) -> None:
        self._evaluate, self._members, self._plugins, self._memo = resolver.evaluate, members, plugins, memo
        self._declared: dict[tuple[CodeFile, int, str], list[Declaration]] = {}

    def look_up(self, file: CodeFile, index: int, usage: Usage, context: Context) -> Resolution:
        """Resolve a bare name, from the innermost scope outward."""
        term, scoping = file.term(index), file.scoping
        if term.name in (scoping.own_constructor, scoping.parent_constructor):
            return self._delegated_constructors(file, term)
        number, header = term.scope, file.headers.get(index)
        in_function = False  # whose body runs after the scopes around it have declared all their names
        while number != NONE:
            scope = file.scopes[number]
            if declared := self._candidates(file, number, term):
                declared = [candidate for candidate in declared if _binds(candidate, index, usage)]
            if declared and scope.kind in _HOLDING_MEMBERS:
                in_body = scoping.class_body_runs and not in_function and number != header
                declared = [member for member in declared if _is_visible_in_type(member, term, in_body)]
            elif declared and scope.kind not in _TOP:
                declared = _in_force(declared, term, in_function or scoping.dynamic)
            if declared:
                # A type parameter can be declared at the top of a module, for all its generic functions.
                needs_context = scope.kind not in _TOP or declared[0].binding.kind == Kind.TYPE_PARAMETER
                return resolution_of(declared, context if needs_context else NO_CONTEXT)
            has_members = scope.kind in _HOLDING_MEMBERS or scope.owner != NONE
            if has_members and scoping.implicit_self and number != header:
                resolution = self._members.of(self.selves(file, number), term.name, usage)
                if resolution.found:
                    return resolution
            if scope.wildcards or (scoping.packages and scope.kind in _TOP):
                # The stand-in keeps a wildcard's own path from being found through that wildcard.
                subject = (file, number, term.name, usage)
                resolution = self._memo.ask(subject, UNRESOLVED, self._from_other_files, *subject)
                if resolution.found or resolution.values:
                    return resolution
            in_function = in_function or scope.kind in FUNCTIONS
            number = scope.parent
        return self._unbound(file, term, usage)

    def selves(self, file: CodeFile, scope: int) -> Values:
        """Return the possible values of `self` or `this` in a scope."""
        in_method = False
        while scope != NONE:
            current = file.scopes[scope]
            if current.owner != NONE:
                return instances(self._evaluate(file, current.owner))
            if current.kind == Kind.OBJECT and file.scoping.dynamic:
                if in_method:  # an object literal is `this` only to its methods, not to its other values
                    plugins = self._plugins.all(file.scoping.family)
                    given = (rules.self_of_literal(file, scope) for rules in plugins)
                    return next(filter(None, given), (Object(file, scope),))
            elif current.kind in TYPES:
                return (Object(file, scope),)
            in_method, scope = bool(current.name), current.parent
        return ()

    def _candidates(self, file: CodeFile, scope: int, term: Term) -> list[Declaration]:
        """Return a scope's declarations of a name. Of many assignments, keep the first and the latest."""
        key = (file, scope, term.name)
        declared = self._declared.get(key)
        if declared is None:
            declared = self._declared[key] = file.declared(scope, term.name)
        if len(declared) <= _MOST_ASSIGNMENTS or declared[-1].binding.kind not in VARIABLES:
            return declared
        end = bisect_right(declared, term.line, key=lambda declaration: declaration.binding.line)
        return [declared[0], *declared[max(1, end - _MOST_ASSIGNMENTS) : end]]

    def _delegated_constructors(self, file: CodeFile, term: Term) -> Resolution:
        """Resolve `this(...)` or `super(...)` in a constructor."""
        types = objects(self.selves(file, term.scope))
        if types and term.name == file.scoping.parent_constructor:
            bases = types[0].file.scopes[types[0].scope].bases
            types = [parent for base in bases for parent in objects(self._evaluate(types[0].file, base))]
        return resolution_of([found for owner in types for found in self._members.constructors(owner)])

    def _from_other_files(self, file: CodeFile, scope: int, name: str, usage: Usage) -> Resolution:
        """Look a name up in a scope's package, and through its wildcard imports."""
        if file.scopes[scope].kind in _TOP and file.scoping.packages:
            resolution = self._in_packages(file, scope, name, usage)
            if resolution.found:
                return resolution
        return self._members.in_any(file, file.scopes[scope].wildcards, name, usage)

    def _in_packages(self, file: CodeFile, scope: int, name: str, usage: Usage) -> Resolution:
        language = self._plugins.language(file)
        for package in language.packages_around(file, scope):
            found = [
                declaration
                for declaration in language.in_package(package, name)
                if usage.allows(declaration)
                if declaration.binding.scope != scope or declaration.file is not file
                if declaration.file is file or language.is_shared_with(file, declaration)
            ]
            if found and not file.scoping.follows_imports:
                return resolution_of(found)._replace(guessed=True)
            if found:
                # Separate programs in one repository may each declare a name in the same package.
                return resolution_of(found if file.scoping.imports_headers else nearest(found, file.path))
        return UNRESOLVED

    def _unbound(self, file: CodeFile, term: Term, usage: Usage) -> Resolution:
        """Resolve a name that no scope declares, by the plug-ins or else by its spelling alone."""
        for rules in self._plugins.all(file.scoping.family):
            if (resolution := rules.unbound_name(file, term, usage)) != UNRESOLVED:
                return resolution
        if file.scoping.follows_imports:
            return UNRESOLVED
        found = self._plugins.language(file).anywhere(file, term.name, usage)
        return resolution_of(found)._replace(guessed=True)


def _binds(declaration: Declaration, index: int, usage: Usage) -> bool:
    """Whether the bare name with this term index can refer to a declaration."""
    binding = declaration.binding
    if binding.kind in (Kind.EXPORT, Kind.ATTRIBUTE) or binding.value == index:
        return False
    scoping = declaration.file.scoping
    is_method = declaration.owner != NONE and (scoping.imports_headers or not scoping.implicit_self)
    return (not is_method or binding.kind == Kind.TYPE_PARAMETER) and usage.allows(declaration)


def _is_visible_in_type(member: Declaration, term: Term, in_body: bool) -> bool:
    """Whether a type's member is visible as a bare name. `in_body` means directly in a class body."""
    kind = member.binding.kind
    return kind == Kind.TYPE_PARAMETER or (in_body and (kind not in VARIABLES or _is_before(member, term)))


def _is_before(declaration: Declaration, term: Term) -> bool:
    return declaration.binding.visible_from <= (term.line, term.column)


def _in_force(declared: list[Declaration], term: Term, or_later: bool) -> list[Declaration]:
    """Return the declarations of a local name in force at a reference. `or_later` admits later ones."""
    earlier = [declaration for declaration in declared if _is_before(declaration, term)]
    if earlier and earlier[-1].binding.kind in VARIABLES:
        # Where assignments declare, an earlier one may have run instead, and may say more of the type.
        return earlier[::-1] if earlier[-1].file.scoping.dynamic else earlier[-1:]
    return [
        declaration
        for declaration in declared
        if or_later or declaration.binding.kind not in (Kind.VARIABLE, Kind.PARAMETER)
    ]
