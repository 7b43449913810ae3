"""References that mean nothing in the repository: to a library's name, or to code that has been removed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from palace_core.graph import edges
from palace_core.graph.codebase import CodeFile
from palace_core.graph.edges import IMPORTS, Edge
from palace_core.graph.outline import symbols_by_line
from palace_core.graph.queries import Queries
from palace_core.graph.records import CALL, IMPORT, LIKELY, RESOLVED
from palace_core.graph.resolve.members import DEFAULT_EXPORT
from palace_core.graph.resolve.paths import module_name
from palace_core.graph.resolve.resolver import Resolver
from palace_core.graph.resolve.values import ExternalType, Module, Package, Values, objects
from palace_core.index.names import files_spelling
from palace_core.index.records import Symbol
from palace_core.syntax.languages import CODE, language_of
from palace_core.syntax.references.facts import NONE, Kind, Op
from palace_core.syntax.referencing import scoping_of


class Dangling:
    """The graph has no edges for these, so they are found in the facts. Each result has no target."""

    def __init__(self, queries: Queries) -> None:
        self._queries = queries
        self._code = queries.linking.codebase()
        self._resolver = Resolver(self._code)

    def named(self, name: str) -> list[Edge]:
        """The references with this name that resolve to no declaration."""
        return [
            edge for file in self._files(name, name) for edge in self._edges(file, self._unbound(file, name))
        ]

    def of_symbol(self, removed: Symbol) -> list[Edge]:
        """The references that may have meant a symbol which is gone."""
        language = language_of(removed.path)
        family = scoping_of(language).family
        found: list[Edge] = []
        for word in (removed.name, *self._resolver.plugins.spellings(language, removed)):
            for file in self._files(word, removed.name):
                if file.scoping.family == family:
                    unbound = (index for name in {word, removed.name} for index in self._unbound(file, name))
                    found += self._edges(
                        file, [index for index in unbound if self._meant(file, index, removed)]
                    )
        return found

    def of_file(self, path: str) -> list[Edge]:
        """The imports that would lead to a file which is gone."""
        found = []
        for file in self._files(module_name(path), IMPORTS):
            language = self._resolver.plugins.language(file)
            modules = file.facts.with_op(Op.MODULE)
            imports = [index for index in modules if language.would_import(file, file.term(index).name, path)]
            found += [edge._replace(certainty=RESOLVED) for edge in self._edges(file, imports)]
        return found

    def of_exports(self, path: str, names: Collection[str]) -> dict[str, list[Edge]]:
        """The references to each of the names that are taken from a file which does not export them."""
        found: dict[str, list[Edge]] = defaultdict(list)
        for file in self._each(sorted({edge.path for edge in self._queries.imports_of(path)})):
            taken = sorted(file.facts.names & names)
            # An import may give the name another, by which the rest of the file uses it.
            aliases = [
                binding.name
                for binding in file.bindings.all()
                if binding.kind == Kind.IMPORT
                and binding.value != NONE
                and file.term(binding.value).name in taken
            ]
            for name in dict.fromkeys([*taken, *aliases]):
                for index in self._unbound(file, name):
                    if (member := self._taken_from(file, index, path)) in names:
                        found[member] += self._edges(file, [index])
        return found

    def _taken_from(self, file: CodeFile, index: int, path: str) -> str:
        """Return the name that an unresolved reference takes from the module at `path`, or ""."""
        resolution = self._resolver.resolve(file, index)
        if resolution.through:
            file, index = resolution.through[-1].file, resolution.through[-1].binding.value
        term = file.term(index)
        modules = self._resolver.evaluate(file, term.of) if term.op == Op.MEMBER else ()
        is_of_file = any(isinstance(module, Module) and module.file.path == path for module in modules)
        # A module with no default export stands in for one.
        return term.name if is_of_file and resolution.values in ((), modules) else ""

    def _files(self, spelling: str, word: str) -> Iterator[CodeFile]:
        """Yield the code files whose text contains `spelling`, after linking them for `word`."""
        linking = self._queries.linking
        paths = [row.path for row in files_spelling(linking.reader, spelling) if row.language in CODE]
        linking.link(dict.fromkeys(paths, (word,)))
        return self._each([path for path in paths if path not in linking.unlinked_paths])

    def _each(self, paths: Iterable[str]) -> Iterator[CodeFile]:
        """The files at these paths, with a new resolver for each, so that few facts are held at once."""
        for path in paths:
            self._code.begin(path)
            self._resolver = Resolver(self._code)
            if file := self._code.file(path):
                yield file

    def _unbound(self, file: CodeFile, name: str) -> list[int]:
        return [index for index in file.facts.named(name) if not self._resolver.resolve(file, index).found]

    def _edges(self, file: CodeFile, references: list[int]) -> Iterator[Edge]:
        symbol_at = (
            symbols_by_line(self._queries.files[file.path].outline, file.row.lines) if references else []
        )
        for index in references:
            term = file.term(index)
            via = IMPORT if index in file.imported or term.op == Op.MODULE else CALL
            place = file.path, term.line, term.column, term.name, symbol_at[term.line]
            yield Edge(*place, "", "", via, LIKELY, edges.GUESS)

    def _meant(self, file: CodeFile, index: int, removed: Symbol) -> bool:
        """Whether an unresolved reference may have referred to a symbol that was removed."""
        resolver, term = self._resolver, file.term(index)
        owner, folder = (removed.parent or "").rpartition(".")[2], removed.path.rpartition("/")[0]
        is_in_type = removed.kind in ("method", "field", "member")
        if term.op == Op.NAME:
            if through := resolver.resolve(file, index).through:
                source = through[-1]
                return (source.file, source.binding.value) != (file, index) and self._meant(
                    source.file, source.binding.value, removed
                )
            if is_in_type:
                return file.scoping.implicit_self and self._is_of(resolver.selves(file, term.scope), owner)
            in_package = file.scoping.packages and file.folder == folder
            return file.path == removed.path or in_package or not file.scoping.follows_imports
        is_module = term.of != NONE and file.term(term.of).op == Op.MODULE
        if is_module and term.name == DEFAULT_EXPORT:  # any module may have one, so only the path tells
            return resolver.plugins.language(file).would_import(file, file.term(term.of).name, removed.path)
        receivers = resolver.evaluate(file, term.of) if term.op == Op.MEMBER else ()
        if is_in_type and objects(receivers):
            return self._is_of(receivers, owner)
        if any(isinstance(value, Module | Package) for value in receivers):
            packages = [value.name.replace(".", "/") for value in receivers if isinstance(value, Package)]
            return not is_in_type and (not packages or folder.endswith(tuple(packages)))
        if external := [value.name for value in receivers if isinstance(value, ExternalType)]:
            # A module whose whole file has gone is taken for a library's.
            stem = "/" + removed.path.rpartition(".")[0]
            return any(name and stem.endswith("/" + name.replace(".", "/")) for name in external)
        is_alone = not self._code.definitions(removed.name, file.scoping.family)
        is_telling = is_in_type and is_alone and removed.name not in file.scoping.common
        return not receivers and (is_module or is_telling)

    def _is_of(self, receivers: Values, type_name: str) -> bool:
        orders = map(self._resolver.method_order, objects(receivers))
        return any(ancestor.name == type_name for order in orders for ancestor in order.types)
