"""Judging a reference that could not be resolved: is it likely to mean a given definition?"""

import math
from collections import Counter, defaultdict
from functools import cached_property

from palace_core.graph.codebase import Codebase, CodeFile, Declaration
from palace_core.graph.resolve.hierarchy import Hierarchy, is_member
from palace_core.graph.resolve.paths import module_name, shared_depth
from palace_core.graph.resolve.resolver import Resolver
from palace_core.graph.resolve.usage import Usage
from palace_core.graph.resolve.values import (
    ExternalType,
    Function,
    Module,
    Object,
    Package,
    Resolution,
    Values,
)
from palace_core.index.records import Symbol
from palace_core.index.terms import key_of, parts_of, stems_of
from palace_core.syntax.references.facts import AS_MACRO, FUNCTIONS, NONE, Kind, Op, Term
from palace_core.workspace.roles import GENERATED, VENDORED

# Points of evidence that a receiver is of a type.
_KNOWN = 1  # its file defines or names the type
_NAMED_ALIKE = 2  # its name has the type's words
_SPELLED_ALIKE = 2  # and in the same form
_SEEN = 2  # elsewhere, a receiver of that name was resolved to the type
_FAIR_SHARE = 0.25  # of the resolved uses of a name, for a definition to claim those with no other evidence
_MOST_MEMBERS = 0.7  # of those used on a receiver, for it to be taken for a type that has them
_LEADING_TO_A_NAME = (Op.CALL, Op.NEW, Op.ELEMENT, Op.GENERIC, Op.UNWRAP, Op.INSTANCE)


class Guesser:
    """For the uses of one definition. Note every reference with its name before asking `is_likely`."""

    def __init__(self, code: Codebase, resolver: Resolver, hierarchy: Hierarchy, target: Declaration) -> None:
        self._code, self._resolver, self._hierarchy, self._target = code, resolver, hierarchy, target
        self._name, self._home = target.binding.name, target.file
        self._owner = hierarchy.owner(target)
        # Whether a receiver of each name was seen to have this definition, or another.
        self._seen: defaultdict[str, Counter[bool]] = defaultdict(Counter)
        # Whether a file's receivers of one name have the members of the definition's type, if that shows.
        self._compared: dict[tuple[CodeFile, str], bool | None] = {}
        self._declared: dict[tuple[str, str], set[str]] = {}

    def note(self, file: CodeFile, term: Term, is_target: bool) -> None:
        if term.op == Op.MEMBER and (receiver := _receiver_name(file, term)):
            self._seen[receiver][is_target] += 1

    def note_unresolved(self, file: CodeFile, term: Term) -> None:
        """The other members that a file uses on receivers of this name say what type those have."""
        receiver = _receiver_name(file, term) if term.op == Op.MEMBER else ""
        if not (receiver and self._owner) or (file, receiver) in self._compared:
            return
        used = file.facts.members_after(receiver) - {self._name}
        members = self._resolver.members
        had = {name for name in used if members.of((self._owner,), name).found}
        method_order = members.method_order(self._owner)
        verdict: bool | None = None
        if len(had) >= max(2, len(used) * _MOST_MEMBERS):
            declared = len(used & self._members_of(*self._own))
            verdict = all(len(used & self._members_of(*rival)) < declared for rival in self._rivals) or None
        elif len(used) >= 2 and not had and method_order.complete and not method_order.external:
            verdict = False
        self._compared[file, receiver] = verdict
        if verdict:
            self._seen[receiver][True] += 1

    def is_likely(self, file: CodeFile, index: int, resolution: Resolution) -> bool:
        term, target = file.term(index), self._target
        usage = Usage.of(file, index, term)
        if (self._home.is_test and not file.is_test) or not usage.allows(target):
            return False
        if target.scope.kind in (Kind.BLOCK, *FUNCTIONS):
            return False
        if (
            file.scoping.dynamic
            and file.row.kind in (GENERATED, VENDORED)
            and file.row.kind != self._home.row.kind
        ):
            return False  # a bundle has its own copy of everything
        if not file.scoping.queries:  # its facts are only words
            return True
        if file.scoping.checks_arity and not self._takes(usage):
            return False
        if term.op == Op.NAME or index in file.imported:
            return not resolution.values and self._fits_bare_name(file, term, resolution)
        if target.binding.private and file is not self._home:
            return False
        receivers = self._resolver.evaluate(file, term.of)
        if is_member(target):
            return self._fits_member(file, term, receivers)
        return self._fits_module_member(file, term, receivers)

    def _takes(self, usage: Usage) -> bool:
        # A Python method can be given its receiver as an argument, and a Go call another call's results.
        return usage.can_call(self._target) or (self._home.scoping.implicit_interfaces and usage.arity == 1)

    def _fits_bare_name(self, file: CodeFile, term: Term, resolution: Resolution) -> bool:
        scoping = file.scoping
        if is_member(self._target):
            if not (scoping.implicit_self or scoping.loose_names):
                return False
            # A Kotlin lambda may have any receiver, and a Ruby method may come from a mixin.
            is_open = scoping.dynamic or scoping.loose_names or bool(scoping.implicit_parameter)
            return (
                is_open
                and not resolution.through
                and self._beats_rivals(file, "", _NAMED_ALIKE if self._name in scoping.common else 0)
            )
        if (
            resolution.through or term.op == Op.MEMBER
        ):  # an import that leads nowhere, as a bundler's alias does
            return not self._target.binding.private and self._is_nearest(file)
        if term.arity == AS_MACRO or not scoping.follows_imports:
            return True
        if any(not self._resolver.evaluate(file, one) for one in file.scopes[0].wildcards):
            return self._is_nearest(file)
        return bool(self._resolver.plugins.may_mean(file, term, self._target)) and self._is_nearest(file)

    def _fits_module_member(self, file: CodeFile, term: Term, receivers: Values) -> bool:
        """Whether `x.name` can be a definition that is in no type, so that `x` is its module."""
        if (verdict := self._resolver.plugins.may_mean(file, term, self._target)) is not None:
            return verdict
        if any(
            isinstance(one, Object | Function) or (isinstance(one, ExternalType) and one.certain)
            for one in receivers
        ):
            is_package = _receiver_name(file, term) == self._home.scopes[0].name != ""
            return is_package and self._home.scoping.implicit_interfaces  # one whose name is not its folder's
        if any(isinstance(one, Module | Package) for one in receivers):
            return not file.scoping.dynamic and not file.scoping.packages and self._is_nearest(file)
        stem = module_name(self._home.path)
        if not receivers and _resembles(_receiver_name(file, term), stem):
            return file.scoping.dynamic or not file.scoping.follows_imports
        is_open = file.scoping.dynamic or file.scoping.loose_names
        return (
            is_open and not receivers and self._is_distinctive and not self._rivals and self._is_nearest(file)
        )

    def _fits_member(self, file: CodeFile, term: Term, receivers: Values) -> bool:
        target, owner = self._target, self._owner
        if (
            self._home.scoping.implicit_interfaces
            and not self._name[:1].isupper()
            and file.folder != self._home.folder
        ):
            return False
        if (
            not file.scoping.dynamic
            and file.scoping.types_apart
            and not Usage(False, term.arity).prefers(target)
        ):
            return False
        if (
            file.scoping.implicit_interfaces and term.of == NONE and target.inner
        ):  # a literal's key names a field
            return False
        if term.of != NONE and file.term(term.of).op == Op.SUPER:
            return False
        needed = _NAMED_ALIKE if self._name in file.scoping.common else 0
        if owner is None:  # it extends a type from elsewhere, or any type
            return not any(isinstance(one, Module) for one in receivers) and not needed
        if objects := [one for one in receivers if isinstance(one, Object)]:
            if any(self._hierarchy.is_subtype(owner, one) for one in objects):
                return True  # after a test of its type, or in a base class that relies on its subclasses
            is_a_guess = any(isinstance(one, ExternalType) and not one.certain for one in receivers)
            if not (is_a_guess or any(self._is_open(one, file.term(term.of)) for one in objects)):
                return False
            needed = _NAMED_ALIKE
        elif receivers:
            if not all(isinstance(one, ExternalType) and not one.certain for one in receivers):
                return False
            # It came from a library, which in a typed language seldom gives one of the repository's types.
            needed = (
                max(needed, 0 if file.scoping.dynamic else _KNOWN) if self._is_distinctive else _NAMED_ALIKE
            )
        if not (receivers or self._is_distinctive) and self._follows_a_foreign_call(file, term):
            needed = max(needed, _KNOWN)
        if not (owner.name or self._is_distinctive):  # the keys of object literals are all manner of words
            needed = _NAMED_ALIKE
        return self._beats_rivals(file, _receiver_name(file, term), needed)

    def _follows_a_foreign_call(self, file: CodeFile, term: Term) -> bool:
        """As `update` does in `db("pets").where(id).update()`, if the repository defines no `where`."""
        is_result = term.of != NONE and file.term(term.of).op == Op.CALL
        name = _receiver_name(file, term) if is_result else ""
        return bool(name) and not self._code.definitions(name, file.scoping.family)

    def _is_open(self, receiver: Object, written: Term) -> bool:
        """Whether a type may have members that neither it nor its known ancestors declare."""
        members, scoping = self._resolver.members, receiver.file.scoping
        if not members.method_order(receiver).complete or members.of((receiver,), "__getattr__").found:
            return True
        if scoping.extends and not scoping.implicit_interfaces:  # a trait or protocol may be added anywhere
            return self._target.scope.kind in (Kind.INTERFACE, Kind.EXTENSION)
        return scoping.dynamic and (written.op == Op.SELF or not receiver.name)

    def _beats_rivals(self, file: CodeFile, receiver: str, needed: int) -> bool:
        """Whether there is the `needed` evidence, and no other member of this name has more."""
        seen = self._seen.get(receiver, Counter())
        own = max(_evidence(file, receiver, name, path) for name, path in self._owners)
        rival = max((_evidence(file, receiver, name, path) for name, path in self._rivals), default=-1)
        if seen[True] != seen[False]:
            own, rival = (own + _SEEN, rival) if seen[True] > seen[False] else (own, max(rival, 0) + _SEEN)
        if own < needed or (self._compared.get((file, receiver)) is False and own < _NAMED_ALIKE):
            return False
        if own != rival:
            return own > rival
        ours, theirs = (sum(bool(one[side]) for one in self._seen.values()) for side in (True, False))
        if not (own or ours or self._is_distinctive):
            return len(self._rivals) < 2 and not theirs
        return (ours + 1) / (ours + theirs + math.sqrt(len(self._rivals)) + 1) >= _FAIR_SHARE

    def _is_nearest(self, file: CodeFile) -> bool:
        """Whether no other top-level definition of the name is nearer in the tree."""
        others = [
            s.path for s in self._code.definitions(self._name, self._home.scoping.family) if not s.parent
        ]
        depth = shared_depth(self._home.path, file.path)
        return all(shared_depth(path, file.path) <= depth for path in others)

    @cached_property
    def _is_distinctive(self) -> bool:
        return _is_distinctive(self._name, self._home)

    @cached_property
    def _owners(self) -> set[tuple[str, str]]:
        """The name and file of the definition's type, and of those whose member it overrides."""
        owners = [self._owner, *map(self._hierarchy.owner, self._hierarchy.overridden(self._target))]
        found = {(one.name, one.file.path) for one in owners if one and one.name}
        return found | {self._own}

    @cached_property
    def _own(self) -> tuple[str, str]:
        symbol = self._code.symbol_of(self._target)
        return ((symbol and symbol.parent) or "").rpartition(".")[2], self._home.path

    def _members_of(self, owner: str, path: str) -> set[str]:
        """The names that a type declares in its own file."""
        if (owner, path) not in self._declared:
            symbols = self._code.symbols(path)
            self._declared[owner, path] = {s.name for s in symbols if f".{s.parent}".endswith(f".{owner}")}
        return self._declared[owner, path]

    @cached_property
    def _rivals(self) -> set[tuple[str, str]]:
        """The same for the other types that have a member of this name."""
        symbols = self._code.definitions(self._name, self._home.scoping.family)
        found = {(one.parent.rpartition(".")[2], one.path) for one in symbols if one.parent}
        if self._home.scoping.dynamic and is_member(self._target):  # where a module can be passed around
            found |= {(module_name(one.path), one.path) for one in symbols if not one.parent}
        return found - self._owners


def may_mean(file: CodeFile, term: Term, symbol: Symbol) -> bool:
    """For a symbol of which only the name is known, whether an unresolved reference is worth listing."""
    if not (symbol.parent and file.scoping.queries) or _is_distinctive(symbol.name, file):
        return True
    receiver = _receiver_name(file, term) if term.op == Op.MEMBER else ""
    owner = symbol.parent.rpartition(".")[2]
    if _resembles(receiver, module_name(symbol.path)):
        return True
    is_named_alike = len(owner) > 1 and _resembles(receiver, owner)  # every Lua module calls itself `M`
    return symbol.name not in file.scoping.common and (is_named_alike or file.path == symbol.path)


def _is_distinctive(name: str, file: CodeFile) -> bool:
    return len(parts_of(name)) > 1 and name not in file.scoping.common


def _evidence(file: CodeFile, receiver: str, owner: str, path: str) -> int:
    """How much suggests that a receiver is of a type: its name, and the file's knowing that type."""
    knows = path == file.path or (bool(owner) and file.facts.mentions(owner))
    if not _resembles(receiver, owner):
        return _KNOWN * knows
    # `tags` is more like `tagsRouter` than like `Tag`.
    return (
        _KNOWN * knows
        + _NAMED_ALIKE
        + _SPELLED_ALIKE * (key_of(receiver) in key_of(owner) or key_of(receiver).endswith(key_of(owner)))
    )


def _resembles(receiver: str, name: str) -> bool:
    """As `store`, `user_store` and `userStores` resemble `UserStore`."""
    words, wanted = stems_of(receiver), stems_of(name)
    if not (words and wanted):
        return False
    return words[-1] == wanted[-1] or words == wanted[: len(words)] or receiver.lower().endswith(name.lower())


def _receiver_name(file: CodeFile, member: Term) -> str:
    """The last name before a member: `b` in `a.b().c`."""
    index = member.of
    while index != NONE and file.term(index).op in _LEADING_TO_A_NAME:
        index = file.term(index).of
    return "" if index == NONE else file.term(index).name
