"""One file's facts, with the tables that looking names up needs."""

import posixpath
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from palace_core.graph.reads import INTERFACE, TEXT, Reads
from palace_core.index.reader import FileRow
from palace_core.index.records import Symbol
from palace_core.syntax.references.facts import FUNCTIONS, NONE, Binding, Facts, Kind, Op, Scope, Term
from palace_core.syntax.referencing import scoping_of
from palace_core.workspace.roles import is_test

LOCAL_SCOPES = (Kind.BLOCK, *FUNCTIONS)
PARAMETERS = (Kind.PARAMETER, Kind.TYPE_PARAMETER)


class CodeFile:
    """A `Codebase` has one of these for each path. It notes in `reads` what other files look up in it."""

    def __init__(self, row: FileRow, facts: Facts, reads: Reads) -> None:
        self.row, self.path = row, row.path
        self.scopes, self.bindings = facts.scopes, facts.bindings
        self.scoping = scoping_of(row.language)
        self.folder = posixpath.dirname(row.path)
        self.interface_token = INTERFACE + row.path
        self._facts, self._reads = facts, reads
        self._terms: dict[int, Term] = {}

    def __repr__(self) -> str:
        return self.path

    @property
    def facts(self) -> Facts:
        """All of this file's facts. Reading them makes the file being linked depend on its whole text."""
        self.note_whole()
        return self._facts

    def note_whole(self) -> None:
        """Make the file that is being linked depend on the whole text of this one."""
        if self._reads.subject != self.path:
            self._reads.tokens.add(TEXT + self.path)

    def term(self, index: int) -> Term:
        return self._terms.get(index) or self._terms.setdefault(index, self._facts.term(index))

    def declared(self, scope: int, name: str) -> list["Declaration"]:
        """The declarations of a name in one scope, in source order."""
        if self._reads.subject != self.path and self.scopes[scope].kind not in LOCAL_SCOPES:
            self._reads.tokens.add(name)
        numbers = self._by_scope_and_name.get((scope, name))
        return [Declaration(self, number) for number in numbers] if numbers else []

    def named(self, name: str) -> list["Declaration"]:
        """The declarations of a name in any scope, in source order."""
        if self._reads.subject != self.path:
            self._reads.tokens.add(name)
        return [Declaration(self, number) for number in self._by_name.get(name, ())]

    def within(self, scope: int, kind: int | None = None) -> list["Declaration"]:
        """All the declarations of a scope, or all of one kind, in source order."""
        if kind not in PARAMETERS and self.scopes[scope].kind != Kind.INTERFACE:
            self.note_whole()  # `interface` describes a scope by those declarations alone
        return [Declaration(self, n) for n in self._by_scope[scope] if kind in (None, self.bindings[n].kind)]

    def declarations_of(self, symbol: Symbol) -> list["Declaration"]:
        """The declarations that one of this file's symbols stands for. A route or a heading has none."""
        named = self._by_name.get(symbol.name, [])
        if self._reads.subject != self.path:
            self._reads.tokens.add(symbol.name)
        first = bisect_left(named, symbol.line_start, key=lambda number: self.bindings[number].line)
        end = bisect_right(named, symbol.line_end, key=lambda number: self.bindings[number].line)
        inside = named[first:end]
        outermost = min((self.bindings[number].scope for number in inside), default=0)
        return [Declaration(self, number) for number in inside if self.bindings[number].scope == outermost]

    def type_parameters(self, scope: int) -> list[str]:
        """The names of a scope's type parameters. A class may give them only in a base, as `Generic[T]`."""
        names = [parameter.binding.name for parameter in self.within(scope, Kind.TYPE_PARAMETER)]
        if names or not self.scoping.class_body_runs:
            return names
        bases = [self.term(base) for base in reversed(self.scopes[scope].bases) if base != NONE]
        return list(
            dict.fromkeys(self.term(part).name for base in bases for part in base.parts if part != NONE)
        )

    def naming(self, scope: int) -> "Declaration | None":
        """The declaration that gives a scope its name."""
        named = self.named(self.scopes[scope].name)
        return next((declaration for declaration in named if declaration.binding.inner == scope), None)

    def package_of(self, scope: int) -> str:
        """The dotted name of the package or namespace that a scope is in."""
        names = []
        while scope != NONE:
            if self.scopes[scope].kind in (Kind.FILE, Kind.NAMESPACE):
                names.append(self.scopes[scope].name)
            scope = self.scopes[scope].parent
        return dotted(".".join(filter(None, reversed(names))))

    @cached_property
    def is_test(self) -> bool:
        return is_test(self.path)

    @cached_property
    def headers(self) -> dict[int, int]:
        """Map each term that names a scope's bases or owner to the number of that scope."""
        found = {}
        for number, scope in enumerate(self.scopes):
            pending = [*scope.bases, scope.owner]
            while pending:
                if (index := pending.pop()) != NONE and (term := self.term(index)).op != Op.SCOPE:
                    found[index] = number
                    pending += (term.of, *term.parts)
        return found

    @cached_property
    def calls(self) -> dict[int, Term]:
        """Map the index of each callee term to the term of its call."""
        calls = [self.term(index) for op in (Op.CALL, Op.NEW) for index in self._facts.with_op(op)]
        found = {call.of: call for call in calls if call.of != NONE}
        return found | {
            self.term(of).of: call for of, call in found.items() if self.term(of).op == Op.GENERIC
        }

    @cached_property
    def imported(self) -> set[int]:
        """The indexes of the terms that are the values of imports or exports."""
        return {binding.value for binding in self.bindings if binding.kind in (Kind.IMPORT, Kind.EXPORT)}

    @cached_property
    def is_script(self) -> bool:
        """Whether the file neither imports nor exports anything."""
        return not any(self.bindings[n].kind in (Kind.IMPORT, Kind.EXPORT) for n in self._by_scope[0])

    @cached_property
    def shared_keys(self) -> dict[int, str]:
        """The key of each binding that is not local: its name, and how many earlier ones have that name."""
        keys, counts = {}, defaultdict[str, int](int)
        for number, binding in enumerate(self.bindings):
            if self.scopes[binding.scope].kind not in LOCAL_SCOPES:
                keys[number] = f"{binding.name}#{counts[binding.name]}"
                counts[binding.name] += 1
        return keys

    @cached_property
    def _by_scope_and_name(self) -> dict[tuple[int, str], list[int]]:
        found = defaultdict(list)
        for number, binding in enumerate(self.bindings):
            found[binding.scope, binding.name].append(number)
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, binding in enumerate(self.bindings):
            found[binding.name].append(number)
        return found

    @cached_property
    def _by_scope(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for number, binding in enumerate(self.bindings):
            found[binding.scope].append(number)
        return found


class Declaration(NamedTuple):
    """One of a file's bindings."""

    file: CodeFile
    number: int

    @property
    def binding(self) -> Binding:
        return self.file.bindings[self.number]

    @property
    def scope(self) -> Scope:
        """The scope that contains this declaration."""
        return self.file.scopes[self.binding.scope]

    @property
    def inner(self) -> Scope | None:
        """The scope of the function or type that this declaration names, or None."""
        return None if self.binding.inner == NONE else self.file.scopes[self.binding.inner]

    @property
    def owner(self) -> int:
        """The term for the type that owns this member, if it is written outside that type; else NONE."""
        inner = self.inner
        if inner and inner.owner != NONE:
            return inner.owner
        return self.scope.owner if self.scope.kind == Kind.EXTENSION else NONE

    @property
    def is_local(self) -> bool:
        """Whether this declaration is inside a function or a block."""
        return self.scope.kind in LOCAL_SCOPES

    @property
    def key(self) -> str:
        """The key by which edges refer to this declaration. It survives other edits, unless local."""
        if key := self.file.shared_keys.get(self.number):
            return key
        self.file.note_whole()
        return f"{self.binding.name}@{self.binding.line}:{self.binding.column}"


def dotted(name: str) -> str:
    return name.replace("::", ".").replace("\\", ".").strip(".")
