"""Working out the answers that `service.Graph` gives, as records."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from palace_core.graph import dependencies
from palace_core.graph.codebase import Codebase, CodeFile, Declaration
from palace_core.graph.impact import Impact
from palace_core.graph.records import LIKELY, RESOLVED, Caller, Edge, TestToRun, Use
from palace_core.graph.resolve.hierarchy import Hierarchy, is_member
from palace_core.graph.resolve.resolver import Resolver
from palace_core.graph.resolve.usage import IMPORT_OR_EXPORT
from palace_core.graph.resolve.values import ExternalType, Module, Object, Package
from palace_core.graph.testing import TestRanking
from palace_core.graph.uses import Finder, Reference
from palace_core.index.records import Symbol
from palace_core.syntax.languages import language_of
from palace_core.syntax.references.facts import NONE, TYPES, Kind, Op
from palace_core.syntax.referencing import scoping_of
from palace_core.text import plural
from palace_core.workspace.roles import roles_of

T = TypeVar("T")

MOST_USES = 500  # in code, and as many again in tests

_MOST_RELATED = 200  # calls, implementations or overrides
_MOST_SUBTYPES_FOLLOWED = 30


class Questions:
    """Use one for each question: where there are cycles, what is resolved first can bear on the rest."""

    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._resolver = Resolver(code)
        self._hierarchy = Hierarchy(code, self._resolver)
        self._finder = Finder(code, self._resolver, self._hierarchy)

    def relations(self, symbols: Sequence[Symbol]) -> tuple[object, ...]:
        """The fields of `Relations`."""
        references = self._finder.references(symbols)
        declarations = [one for symbol in symbols for one in self._code.declarations_of(symbol)]
        related = {
            "calls": self._calls(symbols),
            "implementations": self._implementations(declarations, references),
            "overrides": self._overrides(declarations),
        }
        lists = [self._listed(found, name, _MOST_RELATED) for name, found in related.items()]
        return (*self._split(references), *lists, self._cut())

    def uses(self, symbols: Sequence[Symbol]) -> tuple[list[Use], list[Use]]:
        return self._split(self._finder.references(symbols))

    def unbound_uses(self, name: str) -> tuple[list[Use], list[Use], list[str]]:
        return *self._split(self._finder.unbound(name, None)), self._cut()

    def remaining_uses(self, removed: Symbol) -> list[Use]:
        family = scoping_of(language_of(removed.path)).family
        found = [one for one in self._finder.unbound(removed.name, family) if self._meant(one, removed)]
        uses, test_uses = self._split(found)
        return uses + test_uses

    def remaining_imports(self, path: str) -> list[Use]:
        return list(
            map(self._use, _by_line(self._finder.of_file(path, dependencies.MOST_BYTES // 8))[:MOST_USES])
        )

    def impact(
        self, symbols: Sequence[Symbol], paths: Sequence[str], depth: int
    ) -> tuple[Sequence[Caller], Sequence[TestToRun], list[str]]:
        report = Impact(self._code, self._finder, self._hierarchy).report(symbols, paths, depth)
        return report.callers, report.tests, [*report.cut, *self._cut()]

    def holding_tests(self, paths: Sequence[str]) -> list[str]:
        return list(filter(TestRanking(self._code).holds_tests, paths))

    def dependencies(self) -> tuple[list[Edge], list[str]]:
        rows, total = dependencies.sample(self._code)
        edges = dependencies.edges(self._code, self._resolver, rows)
        cut = [f"References were read from {len(rows):,} of {total:,} source files."] * (len(rows) < total)
        return edges, cut + self._cut()

    def between(self, sources: Sequence[str], targets: set[str]) -> list[Use]:
        rows = [row for path in sources if (row := self._code.reader.file(path)) and not row.skipped]
        found: list[Reference] = []
        size = 0
        for file in self._code.load(
            [
                row
                for row in rows
                if scoping_of(row.language).queries and (size := size + row.size) < dependencies.MOST_BYTES
            ]
        ):
            for index, path, _ in dependencies.outgoing(self._resolver, file):
                if path in targets:
                    certainty = LIKELY if self._resolver.resolve(file, index).guessed else RESOLVED
                    found.append(
                        Reference(file, file.term(index).line, file.term(index).column, certainty, index)
                    )
        return [self._use(one) for one in _by_line(found)[:MOST_USES]]

    def definitions_at(self, path: str, line: int, column: int) -> list[Use]:
        file = self._code.file(path)
        if file is None:
            return []
        for index in file.facts.references(line, line):
            term = file.term(index)
            if term.column <= column <= term.column + len(term.name) + 2 * (term.op == Op.MODULE):
                if found := self._finder.meanings(file, index):
                    return [self._pointer(*one) for one in found]
                values = self._resolver.resolve(file, index).values
                if modules := [one.file for one in values if isinstance(one, Module)]:
                    return [Use(module.path, 1, None, "", RESOLVED) for module in modules]
        for number, binding in enumerate(file.bindings):
            if binding.line == line and binding.column <= column <= binding.column + len(binding.name):
                return [self._pointer(*one) for one in self._origins(Declaration(file, number))]
        return []

    def _origins(self, declaration: Declaration) -> list[tuple[Declaration, str]]:
        """For an import's alias or a fixture's parameter, what it stands for; else the declaration itself."""
        file, binding = declaration.file, declaration.binding
        if binding.kind in IMPORT_OR_EXPORT and binding.value != NONE and file.term(binding.value).name:
            return self._finder.meanings(file, binding.value)
        fixture = self._resolver.plugins.injected(declaration) if binding.kind == Kind.PARAMETER else None
        return [(fixture or declaration, RESOLVED)]

    # Other definitions

    def _calls(self, symbols: Sequence[Symbol]) -> list[Use]:
        """The definitions outside the symbols that they refer to, in order of first use."""
        found: dict[Symbol, Use] = {}
        for symbol in symbols:
            file = self._code.file(symbol.path)
            for index in _in_order(file, symbol) if file else ():
                for declaration, certainty in self._finder.meanings(file, index) if file else ():
                    other = self._code.symbol_of(declaration)
                    is_new = other not in found or (found[other].certainty, certainty) == (LIKELY, RESOLVED)
                    if other and is_new and not any(_is_within(other, one) for one in symbols):
                        found[other] = self._pointer(declaration, certainty)
        # What is only read, such as a field, matters less than what runs.
        return [found[one] for one in sorted(found, key=lambda one: one.kind in ("field", "member"))]

    def _implementations(self, declarations: list[Declaration], references: list[Reference]) -> list[Use]:
        """A type's subtypes, or the members that override a member."""
        found: list[Use] = []
        types = [Object(one.file, one.binding.inner) for one in declarations if one.binding.kind in TYPES]
        for declaration in declarations:
            if is_member(declaration) and declaration.binding.kind not in TYPES:
                found += [self._pointer(one, RESOLVED) for one in self._hierarchy.overriding(declaration)]
        for upper in types:
            named = (one.file.naming(one.scope) for one in self._hierarchy.satisfying(upper))
            if upper.file.scopes[upper.scope].kind == Kind.INTERFACE:
                found += [self._pointer(one, RESOLVED) for one in named if one]
        pending, seen = [references] if types else [], set(declarations)
        for batch in pending:
            for reference in _by_line(batch):
                if (scope := _subtype_at(reference)) is None:
                    continue
                subtype = reference.file.naming(scope)
                if subtype is None:  # an anonymous class, or a block that implements a trait
                    found.append(self._use(reference))
                elif subtype not in seen:
                    seen.add(subtype)
                    found.append(self._pointer(subtype, reference.certainty))
                    if len(pending) <= _MOST_SUBTYPES_FOLLOWED:
                        pending.append(self._finder.references_to([subtype], dependencies.MOST_BYTES // 8))
        if len(pending) > _MOST_SUBTYPES_FOLLOWED:
            self._finder.cut.append("Not every subtype was searched for subtypes of its own.")
        return sorted(found, key=lambda use: bool(roles_of(use.path)))

    def _overrides(self, declarations: list[Declaration]) -> list[Use]:
        """What a member overrides, or a type's ancestors."""
        found: list[Declaration | None] = []
        for declaration in declarations:
            if declaration.binding.kind in TYPES:
                method_order = self._resolver.members.method_order(
                    Object(declaration.file, declaration.binding.inner)
                )
                found += [
                    one.file.naming(one.scope)
                    for one in method_order.types
                    if one.name != declaration.binding.name
                ]
            elif is_member(declaration):
                found += self._hierarchy.overridden(declaration)
        return [self._pointer(one, RESOLVED) for one in found if one and one not in declarations]

    def _meant(self, reference: Reference, removed: Symbol) -> bool:
        """Whether a reference that now means nothing may have meant a symbol that was removed."""
        file, resolver = reference.file, self._resolver
        term, resolution = file.term(reference.term), resolver.resolve(file, reference.term)
        owner = (removed.parent or "").rpartition(".")[2]
        is_in_type = removed.kind in ("method", "field", "member")
        if term.op == Op.NAME:
            if resolution.through:
                source = resolution.through[-1]
                return self._meant(Reference(source.file, 0, 0, LIKELY, source.binding.value), removed)
            if is_in_type:
                return file.scoping.implicit_self and self._is_of(
                    resolver.names.selves(file, term.scope), owner
                )
            in_package = file.scoping.packages and (file.folder == removed.path.rpartition("/")[0])
            return file.path == removed.path or in_package or not file.scoping.follows_imports
        receivers = resolver.evaluate(file, term.of) if term.op == Op.MEMBER else ()
        if is_in_type and any(isinstance(one, Object) for one in receivers):
            return self._is_of(receivers, owner)
        if any(isinstance(one, Module | Package) for one in receivers):
            folder = removed.path.rpartition("/")[0]
            names = [one.name.replace(".", "/") for one in receivers if isinstance(one, Package)]
            return not is_in_type and (not names or any(folder.endswith(name) for name in names))
        if any(
            isinstance(one, ExternalType) for one in receivers
        ):  # as the module is, if its whole file has gone
            stem = removed.path.rpartition(".")[0]
            return any(
                isinstance(one, ExternalType)
                and one.name
                and f"/{stem}".endswith("/" + one.name.replace(".", "/"))
                for one in receivers
            )
        is_alone = not self._code.definitions(removed.name, file.scoping.family)
        is_module = term.of != NONE and file.term(term.of).op == Op.MODULE
        return not receivers and (
            is_module or (is_in_type and is_alone and removed.name not in file.scoping.common)
        )

    def _is_of(self, receivers: Iterable[object], name: str) -> bool:
        objects = [one for one in receivers if isinstance(one, Object)]
        return any(
            above.name == name for one in objects for above in self._resolver.members.method_order(one).types
        )

    # Records

    def _split(self, references: list[Reference]) -> tuple[list[Use], list[Use]]:
        """The uses in code, and those in tests."""
        ordered = _by_line(references)
        groups = {"uses": [one for one in ordered if not one.file.is_test]}
        groups["uses in tests"] = [one for one in ordered if one.file.is_test]
        uses, test_uses = (
            list(map(self._use, self._listed(found, name, MOST_USES))) for name, found in groups.items()
        )
        return uses, test_uses

    def _listed(self, found: Sequence[T], name: str, most: int) -> list[T]:
        distinct = list(dict.fromkeys(found))
        if len(distinct) > most:
            self._finder.cut.append(f"Of {len(distinct):,} {name}, the first {most} are listed.")
        return distinct[:most]

    def _use(self, reference: Reference) -> Use:
        path, line = reference.file.path, reference.line
        around = self._code.around(path, line)
        symbol = around[-1].qualified if around else None
        return Use(path, line, symbol, self._code.text_at(path, line), reference.certainty, reference.column)

    def _pointer(self, declaration: Declaration, certainty: str) -> Use:
        """A `Use` that points at a definition."""
        path, binding = declaration.file.path, declaration.binding
        symbol = self._code.symbol_of(declaration)
        name = symbol.qualified if symbol else binding.name
        return Use(
            path, binding.line, name, self._code.text_at(path, binding.line), certainty, binding.column
        )

    def _cut(self) -> list[str]:
        notes = list(dict.fromkeys(self._finder.cut))
        if unparsed := sorted(self._code.unparsed):
            notes.append(f"{plural(len(unparsed), 'file')} could not be parsed, such as {unparsed[0]}.")
        return notes


def _by_line(references: list[Reference]) -> list[Reference]:
    """One for each line: the resolved first, then the project's own code, then by path."""
    roles = {one.file: bool(roles_of(one.file.path)) for one in references}
    ordered = sorted(
        references,
        key=lambda one: (one.certainty != RESOLVED, roles[one.file], one.file.path, one.line, one.column),
    )
    lines: dict[tuple[CodeFile, int], Reference] = {}
    for one in ordered:
        lines.setdefault((one.file, one.line), one)
    return list(lines.values())


def _in_order(file: CodeFile, symbol: Symbol) -> list[int]:
    found = file.facts.references(symbol.line_start, symbol.line_end)
    return sorted(found, key=lambda index: (file.term(index).line, file.term(index).column))


def _is_within(inner: Symbol, outer: Symbol) -> bool:
    return (
        inner.path == outer.path and outer.line_start <= inner.line_start <= inner.line_end <= outer.line_end
    )


def _subtype_at(reference: Reference) -> int | None:
    """The scope that has a reference as one of its bases, and not merely in a base's type arguments."""
    file = reference.file
    scope = file.headers.get(reference.term)
    if scope is None or (file.scoping.implicit_interfaces and file.scopes[scope].kind != Kind.INTERFACE):
        return None
    bases = file.scopes[scope].bases
    generic = [file.term(base).of for base in bases if base != NONE and file.term(base).op == Op.GENERIC]
    return scope if reference.term in (*bases, *generic) else None
