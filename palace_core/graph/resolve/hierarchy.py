"""Which types extend which, and which methods override which."""

from palace_core.graph.codebase import Codebase, Declaration
from palace_core.graph.resolve.members import Members
from palace_core.graph.resolve.resolver import Resolver
from palace_core.graph.resolve.values import Object
from palace_core.syntax.references.facts import NONE, TYPES, Kind

_MOST_FILES = 600  # that define a name


class Hierarchy:
    def __init__(self, code: Codebase, resolver: Resolver) -> None:
        self._code, self._evaluate = code, resolver.evaluate
        self._members: Members = resolver.members

    def owner(self, member: Declaration) -> Object | None:
        """The type that a declaration is a member of, if that is one of the repository's."""
        if member.owner != NONE:
            owners = self._evaluate(member.file, member.owner)
            return next((one.bare for one in owners if isinstance(one, Object)), None)
        return Object(member.file, member.binding.scope) if member.scope.kind in TYPES else None

    def is_subtype(self, lower: Object, upper: Object) -> bool:
        """Also true of a type and itself."""
        if any(one.bare == upper.bare for one in self._members.method_order(lower).types):
            return True
        if not (upper.file.scoping.structural and upper.file.scopes[upper.scope].kind == Kind.INTERFACE):
            return False
        required = self.required(upper)
        return bool(required) and all(self._has_like(lower, method) for method in required)

    def required(self, interface: Object) -> list[Declaration]:
        """The methods of an interface, with those that it inherits."""
        types = self._members.method_order(interface).types
        return [method for one in types for method in one.file.within(one.scope, Kind.FUNCTION)]

    def overridden(self, member: Declaration) -> list[Declaration]:
        """The members of ancestors and interfaces that this one stands in for, nearest first."""
        name, owner = member.binding.name, self.owner(member)
        if member.file.scoping.structural:
            return [
                other
                for other in (self.namesakes(member) if owner else ())
                if other.scope.kind == Kind.INTERFACE and other != member
                if owner and self.is_subtype(owner, Object(other.file, other.binding.scope))
            ]
        if member.scope.kind == Kind.EXTENSION:
            bases = [one for base in member.scope.bases for one in self._evaluate(member.file, base)]
            above = [
                one
                for base in bases
                if isinstance(base, Object)
                for one in self._members.method_order(base).types
            ]
        else:
            above = list(self._members.method_order(owner).types[1:]) if owner else []
        found = (other for one in above for other in self._members.own(one, name))
        return [other for other in dict.fromkeys(found) if other != member and _alike(other, member)]

    def overriding(self, member: Declaration) -> list[Declaration]:
        """The members that override or implement this one."""
        owner = self.owner(member)
        if owner is None or (member.file.scoping.structural and member.scope.kind != Kind.INTERFACE):
            return []
        if member.file.scoping.structural:
            methods = [(one, self.owner(one)) for one in self.namesakes(member) if one.owner != NONE]
            return [one for one, lower in methods if lower and self.is_subtype(lower, owner)]
        return [other for other in self.namesakes(member) if member in self.overridden(other)]

    def satisfying(self, interface: Object) -> list[Object]:
        """The types that implement an interface just by having its methods."""
        required = self.required(interface) if interface.file.scoping.structural else []
        family = interface.file.scoping.family
        rarest = min(
            required, key=lambda one: len(self._code.definitions(one.binding.name, family)), default=None
        )
        owners = (self.owner(one) for one in (self.namesakes(rarest) if rarest else ()) if one.owner != NONE)
        return [one for one in dict.fromkeys(owners) if one and self.is_subtype(one, interface)]

    def namesakes(self, member: Declaration) -> list[Declaration]:
        """The members of any type that have the same name."""
        name = member.binding.name
        paths = dict.fromkeys(one.path for one in self._code.definitions(name, member.file.scoping.family))
        files = self._code.files([member.file.path, *list(paths)[:_MOST_FILES]])
        return [one for file in files for one in file.named(name) if is_member(one)]

    def _has_like(self, owner: Object, method: Declaration) -> bool:
        found = self._members.of((owner,), method.binding.name).declarations
        return any(_alike(one, method) for one in found)


def is_member(declaration: Declaration) -> bool:
    return declaration.owner != NONE or declaration.scope.kind in TYPES


def _alike(one: Declaration, other: Declaration) -> bool:
    """Whether two members with one name can override each other."""
    scoping, first, second = one.file.scoping, one.inner, other.inner
    if Kind.ATTRIBUTE in (one.binding.kind, other.binding.kind) or one.binding.private:
        return False
    if scoping.overloads or scoping.structural:
        return (first and first.most) == (second and second.most)
    return True
