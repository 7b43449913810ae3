"""One file's facts, with the tables that looking names up needs."""

import posixpath
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property

from palace_core.graph.reads import INTERFACE, TEXT, Reads
from palace_core.groups import grouped
from palace_core.index.reader import FileRow
from palace_core.index.records import Symbol
from palace_core.syntax.references.facts import FUNCTIONS, NONE, Facts, Kind, Op, Term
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
        self.term: Callable[[int], Term] = facts.terms.__getitem__  # the term with an index
        self._by_name_and_scope: dict[str, dict[int, list[int]]] = {}
        self._by_kind_and_scope: dict[int | None, dict[int, list[int]]] = {}
        self._scope_kinds, self._binding_scopes = facts.scopes.column("kind"), facts.bindings.column("scope")
        self._binding_lines = facts.bindings.column("line")
        self._declarations: dict[int, Declaration] = {}
        self._keys: dict[str, dict[int, str]] = {}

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

    def close(self) -> None:
        """Let go of the declarations, which refer to this file, so that its memory is freed at once."""
        self._declarations.clear()

    def declaration(self, number: int) -> "Declaration":
        """The declaration of the binding with this number."""
        return self._declarations.get(number) or self._declarations.setdefault(
            number, Declaration(self, number)
        )

    def declared(self, scope: int, name: str) -> list["Declaration"]:
        """The declarations of a name in one scope, in source order."""
        if self._reads.subject != self.path and self._scope_kinds[scope] not in LOCAL_SCOPES:
            self._reads.tokens.add(name)
        if name not in self._by_name_and_scope:
            if name not in self.bindings.names:
                return []
            self._by_name_and_scope[name] = self._by_scope(self.bindings.named(name))
        numbers = self._by_name_and_scope[name].get(scope)
        return list(map(self.declaration, numbers)) if numbers else []

    def named(self, name: str) -> list["Declaration"]:
        """The declarations of a name in any scope, in source order."""
        if self._reads.subject != self.path:
            self._reads.tokens.add(name)
        return list(map(self.declaration, self.bindings.named(name)))

    def within(self, scope: int, kind: int | None = None) -> list["Declaration"]:
        """All the declarations of a scope, or all of one kind, in source order."""
        if kind not in PARAMETERS and self.scopes[scope].kind != Kind.INTERFACE:
            self.note_whole()  # `interface` describes a scope by those declarations alone
        if kind not in self._by_kind_and_scope:
            numbers = range(self.bindings.size) if kind is None else self.bindings.where("kind", kind)
            self._by_kind_and_scope[kind] = self._by_scope(numbers)
        return list(map(self.declaration, self._by_kind_and_scope[kind].get(scope, ())))

    def declarations_of(self, symbol: Symbol) -> list["Declaration"]:
        """The declarations that one of this file's symbols stands for. A route or a heading has none."""
        named = self.bindings.named(symbol.name)
        if self._reads.subject != self.path:
            self._reads.tokens.add(symbol.name)
        first = bisect_left(named, symbol.line_start, key=self._binding_lines.__getitem__)
        end = bisect_right(named, symbol.line_end, key=self._binding_lines.__getitem__)
        inside = named[first:end]
        outermost = min(map(self._binding_scopes.__getitem__, inside), default=0)
        return [self.declaration(number) for number in inside if self._binding_scopes[number] == outermost]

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
        columns = zip(self.scopes.column("bases"), self.scopes.column("owner"), strict=True)
        for number in [number for number, (bases, owner) in enumerate(columns) if bases or owner != NONE]:
            pending = [*self.scopes[number].bases, self.scopes[number].owner]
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
        values = self.bindings.column("value")
        return {values[number] for number in self._imports_and_exports()}

    @cached_property
    def is_script(self) -> bool:
        """Whether the file neither imports nor exports anything."""
        return 0 not in self._by_scope(self._imports_and_exports())

    def shared_keys(self, name: str) -> dict[int, str]:
        """Return the keys of the non-local bindings of a name, by number: `name#0`, `name#1` and so on."""
        if name not in self._keys:
            kinds, scopes = self._scope_kinds, self._binding_scopes
            shared = [n for n in self.bindings.named(name) if kinds[scopes[n]] not in LOCAL_SCOPES]
            self._keys[name] = {number: f"{name}#{count}" for count, number in enumerate(shared)}
        return self._keys[name]

    def _imports_and_exports(self) -> list[int]:
        return [*self.bindings.where("kind", Kind.IMPORT), *self.bindings.where("kind", Kind.EXPORT)]

    def _by_scope(self, numbers: Iterable[int]) -> dict[int, list[int]]:
        """Group the numbers of bindings by their scopes."""
        return grouped(numbers, self._binding_scopes.__getitem__)


class Declaration:
    """One of a file's bindings. Get it from `CodeFile.declaration`, since these compare by identity."""

    __slots__ = ("binding", "file", "inner", "is_local", "number", "owner", "scope")

    def __init__(self, file: CodeFile, number: int) -> None:
        self.file, self.number = file, number
        binding = self.binding = file.bindings[number]
        scope = self.scope = file.scopes[binding.scope]  # the scope that contains this declaration
        self.is_local = scope.kind in LOCAL_SCOPES  # whether that is a function or a block
        # The scope of the function or type that this declaration names.
        inner = self.inner = None if binding.inner == NONE else file.scopes[binding.inner]
        # The term for the type that owns this member, if it is written outside that type; else NONE.
        self.owner = scope.owner if scope.kind == Kind.EXTENSION else NONE
        if inner and inner.owner != NONE:
            self.owner = inner.owner

    @property
    def key(self) -> str:
        """The key by which edges refer to this declaration. It survives other edits, unless local."""
        binding = self.binding
        if not self.is_local:
            return self.file.shared_keys(binding.name)[self.number]
        self.file.note_whole()
        return f"{binding.name}@{binding.line}:{binding.column}"


def dotted(name: str) -> str:
    return name.replace("::", ".").replace("\\", ".").strip(".")
