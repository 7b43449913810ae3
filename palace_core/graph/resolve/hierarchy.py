"""Which types extend which, and which methods override which."""

from collections.abc import Collection

from palace_core.graph.codebase import Codebase, Declaration
from palace_core.graph.resolve.resolver import Resolver
from palace_core.graph.resolve.values import Object, objects
from palace_core.syntax.references.facts import NONE, TYPES, Kind

_MOST_FILES = 600  # that define a name


class Hierarchy:
    def __init__(self, code: Codebase, resolver: Resolver) -> None:
        self._code, self._evaluate, self._members = code, resolver.evaluate, resolver.members
        self._namesakes: dict[tuple[str, str], list[Declaration]] = {}
        self._interface_methods: dict[tuple[str, str], list[Declaration]] = {}

    def owner(self, member: Declaration) -> Object | None:
        """Return the type that a declaration is a member of, if that is one of the repository's."""
        if member.owner != NONE:
            return next((owner.bare for owner in objects(self._evaluate(member.file, member.owner))), None)
        return Object(member.file, member.binding.scope) if member.scope.kind in TYPES else None

    def is_subtype(self, lower: Object, upper: Object) -> bool:
        """Say whether `lower` is `upper`, extends it or implements it."""
        if any(ancestor.bare == upper.bare for ancestor in self._members.method_order(lower).types):
            return True
        if not (
            upper.file.scoping.implicit_interfaces and upper.file.scopes[upper.scope].kind == Kind.INTERFACE
        ):
            return False
        required = self.required(upper)
        return bool(required) and all(self._has_method_like(lower, method) for method in required)

    def required(self, interface: Object) -> list[Declaration]:
        """Return the methods of an interface, with those that it inherits."""
        types = self._members.method_order(interface).types
        return [method for owner in types for method in owner.file.within(owner.scope, Kind.FUNCTION)]

    def overridden(self, member: Declaration) -> list[Declaration]:
        """Return the members of ancestors and interfaces that a member overrides, nearest first."""
        name, owner = member.binding.name, self.owner(member)
        if member.file.scoping.implicit_interfaces:
            return [
                method
                for method in (self._in_interfaces(member) if owner else ())
                if method != member
                and owner
                and self.is_subtype(owner, Object(method.file, method.binding.scope))
            ]
        if member.scope.kind == Kind.EXTENSION and member.scope.bases:
            bases = [
                base for term in member.scope.bases for base in objects(self._evaluate(member.file, term))
            ]
            above = [ancestor for base in bases for ancestor in self._members.method_order(base).types]
        elif owner and not (member.scope.kind == Kind.EXTENSION and member.file.scoping.calls_through_types):
            above = list(self._members.method_order(owner).types[1:])
        else:
            above = []
        found = (inherited for ancestor in above for inherited in self._members.own(ancestor, name))
        return [other for other in dict.fromkeys(found) if other != member and _can_override(other, member)]

    def overriding(self, member: Declaration) -> list[Declaration]:
        """Return the members that override or implement a member."""
        owner = self.owner(member)
        if owner is None:
            return []
        if not member.file.scoping.implicit_interfaces:
            return [other for other in self.namesakes(member) if member in self.overridden(other)]
        if member.scope.kind != Kind.INTERFACE:
            return []
        methods = [(method, self.owner(method)) for method in self.namesakes(member) if method.owner != NONE]
        return [method for method, lower in methods if lower and self.is_subtype(lower, owner)]

    def satisfying(self, interface: Object) -> list[Object]:
        """Return the types that implement an interface just by having its methods."""
        scoping = interface.file.scoping
        required = self.required(interface) if scoping.implicit_interfaces else []
        if not required:
            return []
        rarest = min(
            required, key=lambda method: len(self._code.definitions(method.binding.name, scoping.family))
        )
        owners = dict.fromkeys(
            self.owner(method) for method in self.namesakes(rarest) if method.owner != NONE
        )
        return [owner for owner in owners if owner and self.is_subtype(owner, interface)]

    def namesakes(self, member: Declaration) -> list[Declaration]:
        """Return the members of any type that have the same name."""
        name, family = key = member.binding.name, member.file.scoping.family
        if key not in self._namesakes:
            paths = dict.fromkeys(symbol.path for symbol in self._code.definitions(name, family))
            files = self._code.files(list(paths)[:_MOST_FILES])
            self._namesakes[key] = [other for file in files for other in file.named(name) if is_member(other)]
        return list(dict.fromkeys([*filter(is_member, member.file.named(name)), *self._namesakes[key]]))

    def _in_interfaces(self, member: Declaration) -> list[Declaration]:
        """Return the methods of any interface that have the same name."""
        key = member.binding.name, member.file.scoping.family
        if key not in self._interface_methods:
            namesakes = self.namesakes(member)
            self._interface_methods[key] = [
                other for other in namesakes if other.scope.kind == Kind.INTERFACE
            ]
        return self._interface_methods[key]

    def _has_method_like(self, owner: Object, method: Declaration) -> bool:
        found = self._members.of((owner,), method.binding.name).declarations
        return any(_can_override(own, method) for own in found)


def is_member(declaration: Declaration) -> bool:
    """Say whether a declaration belongs to a type, wherever it is written."""
    return declaration.owner != NONE or declaration.scope.kind in TYPES


def _can_override(member: Declaration, other: Declaration) -> bool:
    """Whether one of two members with the same name can override the other."""
    scoping, first, second = member.file.scoping, member.inner, other.inner
    if Kind.ATTRIBUTE in (member.binding.kind, other.binding.kind) or member.binding.private:
        return False
    if scoping.overloads or scoping.implicit_interfaces:
        return (first and first.most) == (second and second.most)
    return True


def types_satisfying(code: Codebase, path: str, name: str, keys: Collection[str]) -> list[tuple[str, str]]:
    """Return the path and key of each type that implements an interface implicitly, as in Go."""
    file, hierarchy = code.file(path), Hierarchy(code, Resolver(code))
    declared = [found for found in (file.named(name) if file else ()) if found.key in keys]
    interfaces = [
        Object(found.file, found.binding.inner) for found in declared if found.binding.kind == Kind.INTERFACE
    ]
    named = (
        found.file.naming(found.scope)
        for interface in interfaces
        for found in hierarchy.satisfying(interface)
    )
    return [(found.file.path, found.key) for found in named if found]
