"""Linking a file: from its facts to its edges.

A file can be linked for every word, or only for the words that a question is about. Each reference gives
the same edges either way.
"""

import zlib
from array import array
from collections.abc import Collection, Iterable

from palace_core.graph import edges
from palace_core.graph.codebase import Codebase, CodeFile, Declaration, dotted
from palace_core.graph.edges import EVERY_WORD, IMPORTS, Edge, Outline
from palace_core.graph.guesses.guessing import MOST_GUESSES, Guesser
from palace_core.graph.outline import symbols_by_line
from palace_core.graph.records import CALL, IMPORT, LIKELY, RESOLVED, TYPE
from palace_core.graph.resolve.hierarchy import Hierarchy, is_member
from palace_core.graph.resolve.paths import shared_depth
from palace_core.graph.resolve.resolver import Resolver
from palace_core.graph.resolve.usage import IMPORT_OR_EXPORT
from palace_core.graph.resolve.values import (
    ExternalType,
    Function,
    Module,
    Object,
    Resolution,
    Value,
    objects,
)
from palace_core.graph.store import LinkedFile
from palace_core.index.records import Symbol
from palace_core.syntax.references.facts import FUNCTIONS, NONE, TYPES, Kind, Op, Term
from palace_core.syntax.references.positions import position

_UNNAMED_EXPORTS = ("default", "=")
_MOST_TARGETS = 3 * MOST_GUESSES  # of one reference, such as the overloads of a function


def link_file(code: Codebase, path: str, words: Collection[str]) -> LinkedFile:
    """Link the references and declarations of a file that have one of the words."""
    code.begin(path)
    file = code.file(path)
    assert file is not None, "the store only has the paths of indexed files"
    linker = Linker(code, file)
    for index in _references(file, words):
        linker.link_reference(index)
    ranges = list(filter(None, map(edges.lines_in, words)))
    for number, binding in enumerate(file.bindings.all()):
        is_named = EVERY_WORD in words or binding.name in words or binding.name in _UNNAMED_EXPORTS
        if is_named or any(first <= binding.line <= last for first, last in ranges):
            linker.link_declaration(file.declaration(number))
    linker.close()
    return LinkedFile(
        path, linker.edges, linker.tied_positions(words), _ignored_spans(file), code.reads.tokens
    )


def edges_at(code: Codebase, path: str, line: int) -> list[Edge]:
    """Return a line's edges, including those never stored: to local variables and from declarations."""
    code.begin(path)
    file = code.file(path)
    if file is None:
        return []
    linker = Linker(code, file, with_locals=True)
    for index in file.facts.references(line, line):
        linker.link_reference(index)
    for number, binding in enumerate(file.bindings.all()):
        if binding.line == line:
            linker.link_to_origin(file.declaration(number))
    return [edge for edge in linker.edges if edge.via not in edges.STRUCTURAL]


def _references(file: CodeFile, words: Collection[str]) -> list[int]:
    facts = file.facts
    if EVERY_WORD in words:
        facts.terms.all()  # unpacks them together, which is quicker than one by one
        return list(facts.references())
    found = {index for word in words for index in facts.named(word)}
    if found or any(map(file.named, words)):  # a constructor may run another without naming its class
        found.update(*map(facts.named, (file.scoping.own_constructor, file.scoping.parent_constructor)))
    for first, last in filter(None, map(edges.lines_in, words)):
        found.update(facts.references(first, last))
    if IMPORTS in words:
        found.update(facts.with_op(Op.MODULE), *map(facts.named, _UNNAMED_EXPORTS))
    if file.scoping.packages:  # a type can be a part of an import's path
        modules = facts.with_op(Op.MODULE)
        found.update(n for n in modules if not set(dotted(file.term(n).name).split(".")).isdisjoint(words))
    return sorted(found)


def _ignored_spans(file: CodeFile) -> bytes:
    """The positions at which comments and the paths of imports start and end, with overlaps merged."""
    comments = file.facts.comments
    spans = list(zip(comments[::2], comments[1::2], strict=True))
    for term in map(file.term, file.facts.with_op(Op.MODULE)):
        start = position(term.line, term.column)
        spans.append((start, start + len(term.name) + 1))
    merged = array("q")
    for start, end in sorted(spans):
        if merged and start <= merged[-1]:
            merged[-1] = max(merged[-1], end)
        else:
            merged.extend((start, end))
    return merged.tobytes()


class Linker:
    """Gathers the edges of one file. With `with_locals`, those to its local variables too."""

    def __init__(self, code: Codebase, file: CodeFile, *, with_locals: bool = False) -> None:
        self.edges: list[Edge] = []
        self._code, self._file, self._with_locals = code, file, with_locals
        self._resolver = Resolver(code)
        self._hierarchy = Hierarchy(code, self._resolver)
        self._guesser = Guesser(code, self._resolver, self._hierarchy, file)
        self._outline = Outline.unpack(code.store.outline(file.path))
        self._symbol_at = symbols_by_line(self._outline, file.row.lines)
        self._symbols = code.reader.symbols_of(file.row)
        self._declared = {(symbol.name, symbol.line_start) for symbol in self._symbols}
        self._is_listed: dict[Declaration, bool] = {}
        self._tied: list[tuple[str, int]] = []
        self._aliases: dict[int, list[Declaration]] = {}  # the imports and exports of each term
        for number, binding in enumerate(file.bindings.all()):
            if binding.kind in IMPORT_OR_EXPORT and binding.value != NONE:
                self._aliases.setdefault(binding.value, []).append(file.declaration(number))

    def close(self) -> None:
        """Free the resolver. The edges and the tied positions can still be read."""
        self._resolver.close()

    def tied_positions(self, words: Collection[str]) -> dict[str, bytes]:
        """Return, for each word, the packed positions at which it is declared or was resolved."""
        tied = self._tied + [
            (self._outline[number].name, position(line, column))
            for line, column, number in self._outline.places.values()
            if number != NONE
        ]
        by_word: dict[str, list[int]] = {word: [] for word in words}
        for word, at in tied:
            by_word.get(EVERY_WORD if EVERY_WORD in words else word, []).append(at)
        return {word: array("q", sorted(places)).tobytes() for word, places in by_word.items()}

    # References

    def link_reference(self, index: int) -> None:
        file, term = self._file, self._file.term(index)
        resolution = self._resolver.resolve(file, index)
        count, via = len(self.edges), self._via(index, term)
        if term.op == Op.MODULE:
            self._link_import_path(term)
        if resolution.found:
            self._link_resolved(index, term, resolution, via)
        elif term.op != Op.MODULE and not self._is_definition(term):
            for target in self._guesser.guess(index, resolution):
                self._add(term, target, via, LIKELY, edges.GUESS, detail=edges.ANY_TYPE)
        if via == IMPORT and (term.op == Op.MODULE or not resolution.found):
            for module in resolution.values:
                if isinstance(module, Module) and module.file is not file:
                    self._add(term, module.file, IMPORT, RESOLVED, edges.SCOPE)
        for alias in resolution.through:
            if self._has_symbol(alias):
                self._add(term, alias, via, LIKELY if resolution.guessed else RESOLVED, edges.THROUGH)
        is_external = resolution.values and not any(map(_is_uncertain, resolution.values))
        if resolution.found or is_external or len(self.edges) > count:
            self._tied.append((term.name, position(term.line, term.column)))

    def _link_resolved(self, index: int, term: Term, resolution: Resolution, via: str) -> None:
        file, targets = self._file, self._nearest(resolution)
        rule, certainty = edges.RECEIVER if term.op == Op.MEMBER else edges.SCOPE, RESOLVED
        if resolution.guessed:
            rule, certainty = edges.NAME, LIKELY
        elif file.scoping.overloads and sum(target.binding.kind in FUNCTIONS for target in targets) > 1:
            rule, certainty = edges.OVERLOAD, LIKELY
        for target in targets:
            if not self._is_worth_an_edge(target):
                continue
            # `export default function name` is the definition itself.
            if via != IMPORT or (target.file, target.binding.line) != (file, term.line):
                receivers = self._receiver_types(term) if is_member(target) else ""
                self._add(term, target, via, certainty, rule, detail=receivers)
            for alias in self._aliases.get(index, ()):
                if alias.binding.name != term.name:
                    self._add_alias(alias, target)
            if target.binding.kind in TYPES and (subtype := self._subtype_at(index)) is not None:
                named = file.naming(subtype)
                self._add(term, target, edges.SUBTYPE, certainty, rule, named.key if named else "")
        if term.arity != NONE and not all(target.binding.kind in FUNCTIONS for target in targets):
            self._link_implied(index, term, targets, certainty)

    def _link_implied(self, index: int, term: Term, named: list[Declaration], certainty: str) -> None:
        """Link a call to the constructor or call method that it runs without naming.

        Questions find such calls by the class's name, so only a file that has that name gets the edge.
        """
        implied = [target for target in self._resolver.implied(self._file, index) if target not in named]
        for target in implied[:_MOST_TARGETS]:
            owner = self._hierarchy.owner(target)
            if owner and (self._file.facts.mentions(owner.name) or owner.file.naming(owner.scope) in named):
                is_overloaded = len(implied) > 1 and self._file.scoping.overloads
                self._add(term, target, CALL, LIKELY if is_overloaded else certainty, edges.IMPLIED)

    def _link_import_path(self, term: Term) -> None:
        """Link the types inside an import's path, as in `import static a.Type.member`."""
        parts = dotted(term.name).split(".") if self._file.scoping.packages else []
        language = self._resolver.plugins.language(self._file)
        for count, part in enumerate(parts[1:], 2):
            if part[:1].isupper():
                path = ".".join(parts[:count])
                at = term._replace(name=part, column=term.column + len(path) - len(part))
                for target in language.find_module(self._file, 0, path).declarations[:_MOST_TARGETS]:
                    if target.binding.kind in TYPES:
                        self._add(at, target, IMPORT, RESOLVED, edges.SCOPE)

    def _via(self, index: int, term: Term) -> str:
        if term.op == Op.MODULE or index in self._aliases:
            return IMPORT
        return TYPE if term.is_type and term.arity == NONE else CALL

    def _nearest(self, resolution: Resolution) -> list[Declaration]:
        """Return a resolution's declarations. Of those that fit only by name, keep the nearest ones."""
        if len(resolution.found) == 1:
            return resolution.declarations
        file, found = self._file, list(dict.fromkeys(resolution.declarations))
        if resolution.guessed and len(found) > 1 and not file.scoping.reopens:
            depths = [(target.file is file, shared_depth(target.file.path, file.path)) for target in found]
            nearest = max(depths)
            found = [target for target, depth in zip(found, depths, strict=True) if depth == nearest]
        return found[:_MOST_TARGETS]

    def _is_worth_an_edge(self, target: Declaration) -> bool:
        if target.is_local:
            return self._with_locals or target.file is not self._file or target.key in self._outline.places
        return target.binding.kind != Kind.IMPORT or self._has_symbol(target)

    def _has_symbol(self, alias: Declaration) -> bool:
        """Whether the outline lists an import or an export, so that its own uses can be asked for."""
        if alias.file is self._file:
            return self._outline.number_of(alias.key) != NONE
        if alias not in self._is_listed:
            symbols = self._code.definitions(alias.binding.name, alias.file.scoping.family)
            own = (symbol for symbol in symbols if symbol.path == alias.file.path)
            self._is_listed[alias] = any(alias in alias.file.declarations_of(symbol) for symbol in own)
        return self._is_listed[alias]

    def _is_definition(self, term: Term) -> bool:
        """Whether a term is really a definition's own name, in a language whose facts are only words."""
        return not self._file.scoping.queries and (term.name, term.line) in self._declared

    def _receiver_types(self, term: Term) -> str:
        """Return short ids of the receiver's types, by which a call is matched to overriding members."""
        file = self._file
        if term.op == Op.NAME:
            receivers = self._resolver.selves(file, term.scope) if file.scoping.implicit_self else ()
        elif term.of == NONE or file.term(term.of).op == Op.SUPER:
            return ""
        else:
            receivers = self._resolver.evaluate(file, term.of)
        instances = [
            found for found in objects(receivers) if file.scoping.calls_through_types or not found.is_class
        ]
        return edges.ANY_TYPE if instances and file.scoping.implicit_interfaces else _type_names(instances)

    def _subtype_at(self, index: int) -> int | None:
        """Return the scope whose base class this reference names, or None. Type arguments do not count."""
        file = self._file
        scope = file.headers.get(index)
        if scope is None or (file.scoping.implicit_interfaces and file.scopes[scope].kind != Kind.INTERFACE):
            return None
        bases = file.scopes[scope].bases
        generic = [file.term(base).of for base in bases if base != NONE and file.term(base).op == Op.GENERIC]
        return scope if index in (*bases, *generic) else None

    # Declarations

    def link_declaration(self, declaration: Declaration) -> None:
        binding, plugins = declaration.binding, self._resolver.plugins
        at = Term(Op.NAME, binding.name, line=binding.line, column=binding.column)
        if (
            binding.kind not in IMPORT_OR_EXPORT
            or binding.value == NONE
            or not self._is_at(binding.value, at)
        ):
            self._tied.append((binding.name, position(binding.line, binding.column)))
        if binding.kind == Kind.PARAMETER:
            if injected := plugins.injected(declaration):
                self._add(at, injected, CALL, RESOLVED, edges.INJECTED)
        elif binding.name in _UNNAMED_EXPORTS and binding.kind == Kind.EXPORT:
            self._link_unnamed_export(declaration)
        elif (number := self._outline.number_of(declaration.key)) != NONE:
            key = declaration.key
            for word in plugins.spellings(self._file.row.language, self._symbols[number]):
                self._add(at, declaration, edges.SPELLING, RESOLVED, edges.SCOPE, key, word)
            if binding.kind in TYPES:
                self._link_ancestors(declaration, at)
            elif is_member(declaration):
                self._link_member(declaration, at)
            if binding.kind in FUNCTIONS and (place := plugins.runs_before(declaration)) is not None:
                self._add(at, declaration, edges.SETUP, RESOLVED, edges.INJECTED, key, place)

    def link_to_origin(self, declaration: Declaration) -> None:
        """Add an edge from an import's alias to what it stands for, or from any other name to itself."""
        binding = declaration.binding
        at = Term(Op.NAME, binding.name, line=binding.line, column=binding.column)
        origins = [declaration]
        if binding.kind in IMPORT_OR_EXPORT and binding.value != NONE and self._file.term(binding.value).name:
            origins = self._nearest(self._resolver.resolve(self._file, binding.value))
        for origin in origins:
            self._add(at, origin, CALL, RESOLVED, edges.SCOPE)

    def _is_at(self, index: int, at: Term) -> bool:
        """Whether a term is written just where a name is declared, as in `import { name }`."""
        term = self._file.term(index)
        return (term.name, term.line, term.column) == (at.name, at.line, at.column)

    def _link_unnamed_export(self, export: Declaration) -> None:
        for value in self._resolver.value_of(export):
            if isinstance(value, Function | Object) and (target := value.file.naming(value.scope)):
                self._add_alias(export, target)

    def _link_ancestors(self, declaration: Declaration, at: Term) -> None:
        ancestors = self._resolver.method_order(Object(self._file, declaration.binding.inner)).types
        named = (above.file.naming(above.scope) for above in ancestors if above.name != at.name)
        for rank, ancestor in enumerate(filter(None, named)):
            self._add(
                at._replace(column=rank), ancestor, edges.ANCESTOR, RESOLVED, edges.SCOPE, declaration.key
            )

    def _link_member(self, member: Declaration, at: Term) -> None:
        owner, overridden = self._hierarchy.owner(member), self._hierarchy.overridden(member)
        if owner and member.owner != NONE and (named := owner.file.naming(owner.scope)):
            self._add(at, named, edges.MEMBER, RESOLVED, edges.SCOPE, member.key)
        if overridden:
            owners = filter(None, map(self._hierarchy.owner, overridden))
            types = _type_names([*(self._resolver.method_order(owner).types if owner else ()), *owners])
            for rank, target in enumerate(overridden[:_MOST_TARGETS]):
                rule = edges.IMPLEMENTS if target.scope.kind == Kind.INTERFACE else edges.SCOPE
                self._add(
                    at._replace(column=rank), target, edges.OVERRIDES, RESOLVED, rule, member.key, types
                )

    # Edges

    def _add_alias(self, alias: Declaration, target: Declaration) -> None:
        binding = alias.binding
        kinds = [namesake.binding.kind for namesake in self._file.declared(0, binding.name)]
        is_exported = binding.scope == 0 and (Kind.EXPORT in kinds or self._file.scoping.exports_imports)
        at = Term(Op.NAME, binding.name, line=binding.line, column=binding.column)
        word = IMPORTS if binding.name in _UNNAMED_EXPORTS else binding.name
        self._add(at, target, edges.ALIAS, RESOLVED, edges.EXPORTED if is_exported else edges.SCOPE, "", word)

    def _add(
        self,
        at: Term,
        target: Declaration | Symbol | CodeFile,
        via: str,
        certainty: str,
        rule: str,
        source: str = "",
        detail: str = "",
    ) -> None:
        if isinstance(target, Declaration):
            path, key = target.file.path, target.key
        else:
            path, key = target.path, target.qualified if isinstance(target, Symbol) else edges.WHOLE_FILE
        symbol = self._symbol_at[min(at.line, len(self._symbol_at) - 1)]
        self.edges.append(
            Edge(
                self._file.path,
                at.line,
                at.column,
                at.name,
                symbol,
                path,
                key,
                via,
                certainty,
                rule,
                source,
                detail,
            )
        )


def _type_names(types: Iterable[Object]) -> str:
    """Return a short hash for each of the types, sorted and separated by tabs."""
    names = {f"{zlib.crc32(f'{found.file.path}::{found.name}'.encode()):x}" for found in types}
    return "\t".join(sorted(names))


def _is_uncertain(value: Value) -> bool:
    return isinstance(value, ExternalType) and not value.certain
