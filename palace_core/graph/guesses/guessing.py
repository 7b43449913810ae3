"""Judging a reference that could not be resolved: which definitions is it likely to mean?"""

from typing import NamedTuple

from palace_core.graph.codebase import Codebase, CodeFile, Declaration
from palace_core.graph.guesses.evidence import KNOWN, NAMED_ALIKE, Evidence
from palace_core.graph.guesses.namesakes import Namesakes, owner_of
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
    Value,
    Values,
    objects,
)
from palace_core.index.records import Symbol
from palace_core.index.terms import parts_of, stems_of
from palace_core.syntax.references.facts import AS_MACRO, NONE, Kind, Op, Term
from palace_core.workspace.roles import GENERATED, VENDORED

MOST_GUESSES = 10  # definitions that one reference may likely mean; with more, it stays unlinked

_MOST_TIED = 4  # the same, for a name of one word
_MOST_TIED_BLINDLY = 2  # the same, with no evidence at all
_MOST_JUDGED = 30  # namesakes; of more, only those with some evidence are read
_LEADING_TO_A_NAME = (Op.CALL, Op.NEW, Op.ELEMENT, Op.GENERIC, Op.UNWRAP, Op.INSTANCE)


class _Reference(NamedTuple):
    """All that a guess depends on, so that references which agree in it are judged once."""

    name: str
    usage: Usage
    is_bare: bool  # it has no receiver, or it is imported
    has_values: bool  # it means something that has no declaration, such as a library's function
    is_imported: bool  # by an import that leads nowhere, as a bundler's alias does
    receiver: str = ""  # the last name before it
    receiver_op: int = NONE
    receivers: Values = ()


class Guesser:
    """For the references of one file."""

    def __init__(self, code: Codebase, resolver: Resolver, hierarchy: Hierarchy, file: CodeFile) -> None:
        self._code, self._resolver, self._hierarchy, self._file = code, resolver, hierarchy, file
        self._scoping = file.scoping
        self._evidence = Evidence(code, resolver, hierarchy, file)
        self._guesses: dict[_Reference, list[Declaration | Symbol]] = {}

    def guess(self, index: int, resolution: Resolution) -> list[Declaration | Symbol]:
        """Return the likely targets of an unresolved reference; as a `Symbol` if it has no declaration."""
        file, term = self._file, self._file.term(index)
        namesakes = self._evidence.namesakes(term.name)
        if not namesakes.symbols:
            return []
        is_bare = term.op == Op.NAME or index in file.imported
        is_imported = is_bare and (bool(resolution.through) or term.op == Op.MEMBER)
        reference = _Reference(
            term.name, Usage.of(file, index, term), is_bare, bool(resolution.values), is_imported
        )
        if not is_bare and term.of != NONE:
            receivers = self._resolver.evaluate(file, term.of)
            reference = _Reference(
                *reference[:5], _receiver_name(file, term), file.term(term.of).op, receivers
            )
        if reference not in self._guesses:
            self._guesses[reference] = self._judge(reference, term, namesakes)
        return self._guesses[reference]

    def _judge(self, reference: _Reference, term: Term, namesakes: Namesakes) -> list[Declaration | Symbol]:
        found: list[Declaration | Symbol] = []
        for symbol in self._shortlist(reference, namesakes):
            declarations = self._code.declarations_of(symbol) if self._scoping.queries else []
            if not declarations and not reference.has_values and self._fits_symbol(reference, symbol):
                found.append(symbol)
            found += [target for target in declarations[:1] if self._fits(reference, term, symbol, target)]
        return found if len(found) <= MOST_GUESSES else []

    def _shortlist(self, reference: _Reference, namesakes: Namesakes) -> list[Symbol]:
        """Return the few same-named symbols that are worth checking, since each means loading a file."""
        is_few = len(namesakes.symbols) <= _MOST_JUDGED
        if is_few and (objects(reference.receivers) or not self._scoping.queries):
            return namesakes.symbols
        groups = [namesakes.nearest(self._file.folder)]
        if is_few:
            groups.append([symbol for symbol in namesakes.symbols if symbol.kind not in ("method", "field")])
        if self._may_be_member(reference):
            owners = self._evidence.ranking(reference.receiver, reference.name).owners
            if len(owners) <= MOST_GUESSES:
                groups.append([symbol for owner in owners for symbol in namesakes.by_owner[owner]])
        return list(
            dict.fromkeys(symbol for group in groups if len(group) <= _MOST_JUDGED for symbol in group)
        )

    def _may_be_member(self, reference: _Reference) -> bool:
        if reference.is_bare:
            return self._scoping.implicit_self or self._scoping.loose_names or not self._scoping.queries
        return not reference.receivers or not all(map(_is_certainly_external, reference.receivers))

    def _fits_symbol(self, reference: _Reference, symbol: Symbol) -> bool:
        """Whether a reference may mean a symbol that is known only by its name, with no declaration."""
        if not (symbol.parent and self._scoping.queries) or self._is_distinctive(symbol.name):
            return True
        alike = set(self._evidence.namesakes(symbol.name).resembling(reference.receiver))
        if resembles_module(reference.receiver, symbol.path):
            return True
        # Many modules call themselves by one letter.
        is_named_alike = len(owner_of(symbol)[0]) > 1 and owner_of(symbol) in alike
        return symbol.name not in self._scoping.common and (is_named_alike or self._file.path == symbol.path)

    def _fits(self, reference: _Reference, term: Term, symbol: Symbol, target: Declaration) -> bool:
        file, home, usage = self._file, target.file, reference.usage
        if (home.is_test and not file.is_test) or not usage.allows(target) or target.is_local:
            return False
        if (
            self._scoping.dynamic
            and file.row.kind in (GENERATED, VENDORED)
            and file.row.kind != home.row.kind
        ):
            return False  # a bundle has its own copy of everything
        # A call's one argument may be the several results of another call.
        takes_results = self._scoping.multiple_results and usage.arity == 1
        if self._scoping.checks_arity and not (usage.can_call(target) or takes_results):
            return False
        if not self._resolver.plugins.language(file).can_see(file, target):
            return False
        if is_member(target):
            if reference.is_bare:
                return not reference.has_values and self._fits_bare_member(reference, symbol, target)
            return (home is file or not target.binding.private) and self._fits_member(
                reference, symbol, target
            )
        opinion = self._resolver.plugins.may_mean(file, term, target)
        if opinion is False:
            return False
        if reference.is_bare:
            return not reference.has_values and self._fits_bare_name(reference, symbol, target, bool(opinion))
        if target.binding.private and home is not file:
            return False
        return opinion or self._fits_module_member(reference, symbol, target)

    def _fits_bare_member(self, reference: _Reference, symbol: Symbol, target: Declaration) -> bool:
        scoping = self._scoping
        # A lambda may have any receiver, and a method may come from a mixin.
        is_open = scoping.dynamic or scoping.loose_names or bool(scoping.implicit_parameter)
        needed = NAMED_ALIKE if reference.name in scoping.common else 0
        return (
            self._may_be_member(reference)
            and is_open
            and not reference.is_imported
            and self._beats_rivals(reference, symbol, target, needed)
        )

    def _fits_bare_name(
        self, reference: _Reference, symbol: Symbol, target: Declaration, is_seen: bool
    ) -> bool:
        """Whether a bare name may mean the target. `is_seen` says that it needs no import."""
        file = self._file
        if reference.is_imported:
            return not target.binding.private and self._is_nearest(symbol)
        if reference.usage.arity == AS_MACRO or not self._scoping.follows_imports:
            return True
        has_blind_import = any(not self._resolver.evaluate(file, term) for term in file.scopes[0].wildcards)
        return (is_seen or has_blind_import) and self._is_nearest(symbol)

    def _fits_module_member(self, reference: _Reference, symbol: Symbol, target: Declaration) -> bool:
        """Whether `x.name` can be a definition that is in no type, so that `x` is its module."""
        scoping, receivers = self._scoping, reference.receivers
        if any(isinstance(value, Object | Function) or _is_certainly_external(value) for value in receivers):
            # A package that is not named as its folder is.
            return scoping.folder_packages and reference.receiver == target.file.scopes[0].name != ""
        if any(isinstance(value, Module | Package) for value in receivers):
            return not scoping.dynamic and not scoping.packages and self._is_nearest(symbol)
        if receivers:  # only taken for a library's, as a plugin's `this.$api` is
            is_named_so = resembles_module(reference.receiver, symbol.path)
            return scoping.dynamic and is_named_so and self._is_distinctive(reference.name)
        if resembles_module(reference.receiver, symbol.path):
            return scoping.dynamic or not scoping.follows_imports
        namesakes = self._evidence.namesakes(reference.name)
        return (
            (scoping.dynamic or scoping.loose_names)
            and self._is_distinctive(reference.name)
            and len(namesakes.top_level) == len(namesakes.symbols)
            and self._is_nearest(symbol)
        )

    def _fits_member(self, reference: _Reference, symbol: Symbol, target: Declaration) -> bool:
        scoping, receivers = self._scoping, reference.receivers
        if (
            not scoping.dynamic
            and scoping.types_apart
            and not Usage(False, reference.usage.arity).prefers(target)
        ):
            return False
        if reference.receiver_op == Op.SUPER:
            return False
        if scoping.implicit_interfaces and reference.receiver_op == NONE and target.inner:
            return False  # the key of a literal names a field
        needed = NAMED_ALIKE if reference.name in scoping.common else 0
        owner, is_distinctive = self._hierarchy.owner(target), self._is_distinctive(reference.name)
        if owner is None:  # it extends a type from elsewhere, or any type
            return not any(isinstance(value, Module) for value in receivers) and not needed
        if typed := objects(receivers):
            if any(self._hierarchy.is_subtype(owner, known) for known in typed):
                return True  # after a test of its type, or in a base class that relies on its subclasses
            is_a_guess = any(isinstance(value, ExternalType) and not value.certain for value in receivers)
            if not (is_a_guess or any(self._is_open(known, reference, target) for known in typed)):
                return False
            needed = NAMED_ALIKE
        elif receivers:
            if not all(isinstance(value, ExternalType) and not value.certain for value in receivers):
                return False
            # It came from a library, which in a typed language seldom gives one of the repository's types.
            needed = max(needed, 0 if scoping.dynamic else KNOWN) if is_distinctive else NAMED_ALIKE
        if not (receivers or is_distinctive) and self._follows_a_foreign_call(reference):
            needed = max(needed, KNOWN)
        if not (owner.name or is_distinctive):  # the keys of object literals are all manner of words
            needed = NAMED_ALIKE
        return self._beats_rivals(reference, symbol, target, needed)

    def _follows_a_foreign_call(self, reference: _Reference) -> bool:
        """Whether a member is used on the result of a function that the repository does not define."""
        is_result = reference.receiver_op == Op.CALL and reference.receiver
        return bool(is_result) and not self._code.definitions(reference.receiver, self._scoping.family)

    def _is_open(self, receiver: Object, reference: _Reference, target: Declaration) -> bool:
        """Whether a type may have members that neither it nor its known ancestors declare."""
        resolver, scoping = self._resolver, receiver.file.scoping
        if not resolver.method_order(receiver).complete:
            return True
        if any(resolver.member((receiver,), method).found for method in scoping.catch_alls):
            return True
        if scoping.extends and not scoping.implicit_interfaces:  # a trait or protocol may be added anywhere
            return target.scope.kind in (Kind.INTERFACE, Kind.EXTENSION)
        return scoping.dynamic and (reference.receiver_op == Op.SELF or not receiver.name)

    def _beats_rivals(self, reference: _Reference, symbol: Symbol, target: Declaration, needed: int) -> bool:
        """Whether the target is a good enough guess among the members with the reference's name.

        Its owner must have the most evidence and at least `needed` points, tie with few others, and not be
        ruled out by the receiver.
        """
        points, owners = self._evidence.ranking(reference.receiver, reference.name)
        most = (
            MOST_GUESSES
            if self._is_distinctive(reference.name)
            else _MOST_TIED
            if points
            else _MOST_TIED_BLINDLY
        )
        if points < needed or len(owners) > most or owner_of(symbol) not in owners:
            return False
        owner = self._hierarchy.owner(target) if points < NAMED_ALIKE and reference.receiver else None
        return not (owner and self._evidence.rules_out(reference.receiver, reference.name, owner))

    def _is_nearest(self, symbol: Symbol) -> bool:
        """Whether no other top-level definition of the name is nearer in the tree."""
        nearest = self._evidence.namesakes(symbol.name).nearest(self._file.folder)
        path = self._file.path
        return not nearest or shared_depth(symbol.path, path) >= shared_depth(nearest[0].path, path)

    def _is_distinctive(self, name: str) -> bool:
        return len(parts_of(name)) > 1 and name not in self._scoping.common


def resembles_module(receiver: str, path: str) -> bool:
    """Whether a receiver is named after a file, as `store` and `userStores` are after `user_store.py`."""
    name = module_name(path)
    words, wanted = stems_of(receiver), stems_of(name)
    if not (words and wanted):
        return False
    return words[-1] == wanted[-1] or words == wanted[: len(words)] or receiver.lower().endswith(name.lower())


def _is_certainly_external(value: Value) -> bool:
    return isinstance(value, ExternalType) and value.certain


def _receiver_name(file: CodeFile, member: Term) -> str:
    """The last name before a member: `b` in `a.b().c`."""
    index = member.of
    while index != NONE and file.term(index).op in _LEADING_TO_A_NAME:
        index = file.term(index).of
    return "" if index == NONE else file.term(index).name
