"""Finding the references to a definition, and the definitions that a stretch of code refers to."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from palace_core.graph.codebase import Codebase, CodeFile, Declaration, dotted
from palace_core.graph.guessing import Guesser, may_mean
from palace_core.graph.records import LIKELY, RESOLVED
from palace_core.graph.resolve.hierarchy import Hierarchy, is_member
from palace_core.graph.resolve.members import WHOLE_MODULE
from palace_core.graph.resolve.paths import module_name, shared_depth
from palace_core.graph.resolve.resolver import Resolver
from palace_core.graph.resolve.usage import IMPORT_OR_EXPORT, Usage
from palace_core.graph.resolve.values import Object, Resolution
from palace_core.index.reader import FileRow
from palace_core.index.records import Symbol
from palace_core.syntax.languages import CODE
from palace_core.syntax.references.facts import FUNCTIONS, NONE, TYPES, Kind, Op, Term

MOST_BYTES = 24_000_000  # of source, searched for one name

_MOST_ALIASES = 500
_UNNAMED_EXPORTS = ("default", WHOLE_MODULE)


class Reference(NamedTuple):
    """A place that uses a definition. `term` is NONE where the use is a declaration, as a fixture's is."""

    file: CodeFile
    line: int
    column: int
    certainty: str
    term: int = NONE

    @property
    def is_import(self) -> bool:
        return self.term != NONE and (
            self.term in self.file.imported or self.file.term(self.term).op == Op.MODULE
        )


class Finder:
    def __init__(self, code: Codebase, resolver: Resolver, hierarchy: Hierarchy) -> None:
        self._code, self._resolver, self._hierarchy = code, resolver, hierarchy
        self.cut: list[str] = []
        self.searched = 0  # bytes of source

    def references(self, symbols: Sequence[Symbol], most_bytes: int = MOST_BYTES) -> list[Reference]:
        """The uses of any of these symbols, in no set order and perhaps several to a line."""
        groups: dict[tuple[str, str], list[Declaration]] = {}
        found = []
        for symbol in symbols:
            if declarations := self._code.declarations_of(symbol):
                first = declarations[0]
                if first.file.scoping.erased_types:
                    # In TypeScript, an interface and a constant of one name are one symbol.
                    declarations = first.file.declared(first.binding.scope, symbol.name)
                groups.setdefault((symbol.path, symbol.qualified), []).extend(declarations)
            else:
                found += self._by_name(symbol)
        everything = {one for group in groups.values() for one in group}
        for group in groups.values():
            found += self.references_to(group, most_bytes, everything)
        return found

    def references_to(
        self, targets: list[Declaration], most_bytes: int = MOST_BYTES, also: set[Declaration] | None = None
    ) -> list[Reference]:
        """The uses of declarations of one name. A call that may be an overload in `also` is not in doubt."""
        first, name = targets[0], targets[0].binding.name
        found = (
            list(self._constructions(targets, most_bytes)) if first.binding.kind == Kind.CONSTRUCTOR else []
        )
        if first.binding.kind == Kind.CONSTRUCTOR and name not in first.file.scoping.constructors:
            return found
        files = self._files_for(first, name, most_bytes)
        found += self._fixture_uses(first, files)
        searches = [(name, files)]
        for key in _UNNAMED_EXPORTS:
            if any(_is_value_of(export, targets) for export in first.file.declared(0, key)):
                searches.append((key, self._importers(first.file, most_bytes)))
        for spelling, files in searches:  # it grows as other names for the targets turn up
            for reference in self._spelled(spelling, files, targets, {*targets, *(also or ())}):
                # `export default function name` is the definition itself.
                if not (
                    reference.is_import
                    and (reference.file, reference.line) == (first.file, first.binding.line)
                ):
                    found.append(reference)
                for alias in _aliases(reference, spelling):
                    search = (alias.binding.name, self._files_seeing(alias, most_bytes))
                    if search not in searches and len(searches) < _MOST_ALIASES:
                        searches.append(search)
        return found

    def of_file(self, path: str, most_bytes: int = MOST_BYTES) -> list[Reference]:
        """The imports of a whole file by JavaScript, even if it has gone.

        They have no term, so that they count as more than mere imports.
        """
        stem = module_name(path)
        rows = self._bounded(self._code.spelling(stem, "ecmascript"), stem, path, most_bytes)
        return [
            _at(file, index, RESOLVED)._replace(term=NONE)
            for file in self._code.load(rows)
            for index in file.facts.with_op(Op.MODULE)
            if self._resolver.plugins.language(file).would_import(file, file.term(index).name, path)
        ]

    def meanings(self, file: CodeFile, index: int) -> list[tuple[Declaration, str]]:
        """What a reference means, or the one definition that it likely does."""
        resolution, term = self._resolver.resolve(file, index), file.term(index)
        if resolution.found:
            found = _nearest(resolution, file)
            is_sure = not resolution.guessed and not _has_overloads(file, found[1:])
            return [(one, RESOLVED if is_sure else LIKELY) for one in found]
        symbols = self._code.definitions(term.name, file.scoping.family) if term.op != Op.MODULE else []
        if not 0 < len(symbols) <= 3:
            return []
        candidates = [one for symbol in symbols for one in self._code.declarations_of(symbol)[:1]]
        likely = [one for one in candidates if self._guesser(one).is_likely(file, index, resolution)]
        return [(likely[0], LIKELY)] if len(likely) == 1 else []

    def unbound(self, name: str, family: str | None) -> list[Reference]:
        """The references with this name that mean nothing in the repository."""
        rows = self._bounded(
            [row for row in self._code.spelling(name, family) if row.language in CODE], name, ""
        )
        return [
            _at(file, index, LIKELY)
            for file in self._code.load(rows)
            for index in file.facts.named(name)
            if not self._resolver.resolve(file, index).found
        ]

    def _by_name(self, symbol: Symbol) -> list[Reference]:
        """For a symbol that the facts do not have, all that is known is its name."""
        file = self._code.file(symbol.path)
        if file is None or symbol.kind in ("heading", "route", "test", "key"):
            return []
        own = {(one.path, one.line_start) for one in self._code.definitions(symbol.name, file.scoping.family)}
        rows = self._bounded(self._code.spelling(symbol.name, file.scoping.family), symbol.name, symbol.path)
        return [
            reference
            for other in self._code.load(rows)
            for index in other.facts.named(symbol.name)
            if not (resolution := self._resolver.resolve(other, index)).found and not resolution.values
            if (other.path, (reference := _at(other, index, LIKELY)).line) not in own
            if may_mean(other, other.term(index), symbol)
        ]

    def _spelled(
        self, name: str, files: list[CodeFile], targets: list[Declaration], wanted: set[Declaration]
    ) -> Iterator[Reference]:
        """The uses that are written as `name` in these files."""
        overridden = {one for target in targets for one in self._hierarchy.overridden(target)}
        guesser, unresolved = self._guesser(targets[0]), []
        for done, file in enumerate(files, 1):
            self._code.report("Resolving references", done, len(files))
            yield from self._in_import_paths(file, name, targets)
            for index in file.facts.with_op(Op.MODULE) if name == WHOLE_MODULE else file.facts.named(name):
                resolution, term = self._resolver.resolve(file, index), file.term(index)
                meant = _nearest(resolution, file)
                if any(one in meant or one in resolution.through for one in targets):
                    is_sure = not resolution.guessed and not _has_overloads(file, set(meant) - wanted)
                    guesser.note(file, term, True)
                    yield _at(file, index, RESOLVED if is_sure else LIKELY)
                elif overridden.intersection(meant):
                    guesser.note(file, term, True)
                    if self._may_dispatch(file, term, targets[0]):
                        yield _at(file, index, LIKELY)
                elif meant:
                    guesser.note(file, term, False)
                elif name == targets[0].binding.name and term.op != Op.MODULE:
                    unresolved.append((file, index, resolution))
        for file, index, _ in unresolved:
            guesser.note_unresolved(file, file.term(index))
        for file, index, resolution in unresolved:
            if guesser.is_likely(file, index, resolution):
                yield _at(file, index, LIKELY)

    def _may_dispatch(self, file: CodeFile, term: Term, target: Declaration) -> bool:
        """Whether a call of the method that `target` overrides can reach `target`."""
        owner = self._hierarchy.owner(target)
        if term.op == Op.NAME:
            receivers = self._resolver.names.selves(file, term.scope) if file.scoping.implicit_self else ()
        elif file.term(term.of).op == Op.SUPER:
            return False
        else:
            receivers = self._resolver.evaluate(file, term.of)
        return any(
            isinstance(one, Object)
            and (not one.is_class or file.scoping.calls_through_types)
            and (owner is None or self._hierarchy.is_subtype(owner, one))
            for one in receivers
        )

    def _in_import_paths(self, file: CodeFile, name: str, targets: list[Declaration]) -> Iterator[Reference]:
        """A type can be part of an import's path, as in `import static a.Type.member`."""
        for index in (
            file.facts.with_op(Op.MODULE)
            if file.scoping.packages and targets[0].binding.kind in TYPES
            else ()
        ):
            term = file.term(index)
            parts = dotted(term.name).split(".")
            if name in parts[1:]:
                path = ".".join(parts[: parts.index(name, 1) + 1])
                if set(targets).intersection(
                    self._resolver.plugins.language(file).find_module(file, 0, path).declarations
                ):
                    yield Reference(file, term.line, term.column + len(path) - len(name), RESOLVED, index)

    def _constructions(self, constructors: list[Declaration], most_bytes: int) -> Iterator[Reference]:
        """The calls of a constructor's class."""
        owner = self._hierarchy.owner(constructors[0])
        named = owner.file.naming(owner.scope) if owner else None
        for reference in self.references_to([named], most_bytes) if named else ():
            arity = NONE if reference.term == NONE else reference.file.term(reference.term).arity
            fits = not reference.file.scoping.overloads or any(map(Usage(arity=arity).can_call, constructors))
            if arity != NONE and fits:
                yield reference

    def _fixture_uses(self, target: Declaration, files: list[CodeFile]) -> Iterator[Reference]:
        for file in files if target.file.is_test else ():
            for one in file.named(target.binding.name):
                if one.binding.kind == Kind.PARAMETER and self._resolver.plugins.injected(one) == target:
                    yield Reference(file, one.binding.line, one.binding.column, RESOLVED)

    def _files_seeing(self, alias: Declaration, most_bytes: int) -> list[CodeFile]:
        """The files that may use the name that an import or export gives."""
        binding = alias.binding
        if binding.scope != 0 or not (binding.kind == Kind.EXPORT or alias.file.scoping.exports_imports):
            return [alias.file]
        if binding.name in _UNNAMED_EXPORTS:
            return self._importers(alias.file, most_bytes)
        return self._files_for(alias, binding.name, most_bytes)

    def _files_for(self, declaration: Declaration, name: str, most_bytes: int) -> list[CodeFile]:
        """The files that may use a declaration under this name."""
        home = declaration.file
        is_local = declaration.scope.kind in (Kind.BLOCK, *FUNCTIONS) and not is_member(declaration)
        if is_local and not any(one.binding.kind == Kind.EXPORT for one in home.named(name)):
            return [home]
        rows = self._code.spelling(name, home.scoping.family)
        if home.scoping.family == "go" and not name[:1].isupper():
            rows = [row for row in rows if row.path.rpartition("/")[0] == home.folder]
        return list(dict.fromkeys([home, *self._code.load(self._bounded(rows, name, home.path, most_bytes))]))

    def _importers(self, file: CodeFile, most_bytes: int) -> list[CodeFile]:
        """The files that may import a module, since they spell its name."""
        stem = module_name(file.path)
        rows = self._code.spelling(stem, file.scoping.family)
        return self._code.load(self._bounded(rows, stem, file.path, most_bytes))

    def _bounded(
        self, rows: list[FileRow], name: str, home: str, most_bytes: int = MOST_BYTES
    ) -> list[FileRow]:
        """As many of the files as may be searched, the nearest to `home` first."""
        kept: list[FileRow] = []
        size = 0
        for row in sorted(rows, key=lambda row: -shared_depth(row.path, home)):
            if size + row.size > most_bytes and kept:
                self.cut.append(
                    f"{len(rows):,} files have the name {name}; the nearest {len(kept):,} were searched."
                )
                break
            kept.append(row)
            size += row.size
        self.searched += size
        return kept

    def _guesser(self, target: Declaration) -> Guesser:
        return Guesser(self._code, self._resolver, self._hierarchy, target)


def _at(file: CodeFile, index: int, certainty: str) -> Reference:
    term = file.term(index)
    return Reference(file, term.line, term.column, certainty, index)


def _aliases(reference: Reference, name: str) -> list[Declaration]:
    """The other names that an import or export gives to what it passes on."""
    file = reference.file
    if reference.term == NONE or reference.term not in file.imported:
        return []
    return [
        Declaration(file, number)
        for number, binding in enumerate(file.bindings)
        if binding.value == reference.term and binding.kind in IMPORT_OR_EXPORT and binding.name != name
    ]


def _is_value_of(export: Declaration, targets: list[Declaration]) -> bool:
    """Whether an export's value is one of these functions or classes, written right there."""
    value = export.binding.value
    term = export.file.term(value) if value != NONE else None
    return bool(term and term.op == Op.SCOPE and any(one.binding.inner == term.of for one in targets))


def _has_overloads(file: CodeFile, others: Iterable[Declaration]) -> bool:
    return file.scoping.overloads and any(one.binding.kind in FUNCTIONS for one in others)


def _nearest(resolution: Resolution, file: CodeFile) -> list[Declaration]:
    """What a reference means. Of definitions that fit only by name, those nearest in the tree."""
    found = resolution.declarations
    if resolution.guessed and len(found) > 1 and not file.scoping.reopens:
        depths = [(one.file is file, shared_depth(one.file.path, file.path)) for one in found]
        return [one for one, depth in zip(found, depths, strict=True) if depth == max(depths)]
    return found
