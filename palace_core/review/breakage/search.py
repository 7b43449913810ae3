"""Finding the uses that edits broke without a scan, by reading changed files in place of the index's."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from palace_core.graph.records import IMPORT, Caller, Use
from palace_core.graph.resolve.paths import module_name
from palace_core.graph.service import Graph
from palace_core.index.disk.sweep import sweep
from palace_core.index.names import files_spelling
from palace_core.index.overlay import OverlaidReader
from palace_core.index.reader import FileRow, Reader
from palace_core.index.records import SourceFile, Symbol
from palace_core.index.service import Index
from palace_core.record import replace
from palace_core.review.breakage.edits import Edit, head_at, with_symbols
from palace_core.review.records import Break, Breakage
from palace_core.syntax.languages import CODE, language_of
from palace_core.syntax.referencing import same_family, scoping_of
from palace_core.workspace.roles import is_test

_MOST_DIFFERING = 100  # files of code between the index and the disk; past that, nothing is said
_MOST_FILES = 60  # in which one name's references are resolved
_MOST_TESTS = 5
_TEST_DISTANCE = 3

_Files = Mapping[str, SourceFile | None]


def breakage(index: Index, reader: Reader, edits: Sequence[Edit], deadline: float) -> Breakage:
    """Return the uses that these edits broke. The search stops at `deadline`, a monotonic time."""
    return _Search(index, reader, edits, deadline).run()


class _Search:
    def __init__(self, index: Index, reader: Reader, edits: Sequence[Edit], deadline: float) -> None:
        self._index, self._reader, self._edits, self._deadline = index, reader, edits, deadline
        self._graph = Graph(index, reader)
        self._is_cut = False

    def run(self) -> Breakage:
        has_suspects = any(edit.suspects or not edit.new_text for edit in self._edits)
        is_rerouted = any(map(self._may_reroute, self._edits))
        if not (has_suspects or is_rerouted) or self._differing is None:
            return Breakage()
        found = list(self._in_code()) if has_suspects else []
        found += self._in_routes() if is_rerouted and self._has_time() else ()
        breaks = tuple(broken for broken in found if broken.uses)
        return Breakage(breaks, self._tests(breaks), not self._is_cut) if breaks else Breakage()

    @cached_property
    def _differing(self) -> list[str] | None:
        """The paths that the index does not have as they are on disk; None if there are too many."""
        workspace = self._index.workspace
        found = sweep(workspace.root, workspace.config().do_not_touch, self._reader.stamps)
        paths = [*found.suspects, *found.gone]
        return paths if sum(language_of(path) in CODE for path in paths) <= _MOST_DIFFERING else None

    @cached_property
    def _after(self) -> _Files:
        """Return the current version of each edited file that the index is behind on, by path."""
        files = {edit.path: edit.new for edit in self._edits}
        for path in self._differing or ():
            if path not in files and (language_of(path) in CODE or self._reader.file(path)):
                file = self._index.current(path, parse=False)
                files[path] = with_symbols(self._index, file) if file and file.language in CODE else file
        return self._unindexed(files)

    @cached_property
    def _before(self) -> _Files:
        return self._unindexed({**self._after, **{edit.path: edit.old for edit in self._edits}})

    def _unindexed(self, files: _Files) -> _Files:
        rows = {path: self._reader.file(path) for path in files}
        return {path: file for path, file in files.items() if (file and file.sha256) != _digest(rows[path])}

    @cached_property
    def _has_application(self) -> bool:
        return self._graph.ask(lambda queries: queries.linking.has_application(complete=True))

    def _has_time(self) -> bool:
        self._is_cut |= time.monotonic() > self._deadline
        return time.monotonic() <= self._deadline

    # Definitions and files

    def _in_code(self) -> Iterator[Break]:
        from palace_core.review.breakage.references import BrokenReferences

        readers = (OverlaidReader(self._reader, files) for files in (self._before, self._after))
        references = BrokenReferences(*map(self._graph.linking.codebase, readers))
        for edit in self._edits:
            importing = set()
            if edit.new is None:
                paths = self._spelling(module_name(edit.path), edit.path, "")
                imports = [use for path in paths for use in references.to_file(edit.path, path)]
                importing = {use.path for use in imports}
                yield Break(edit.path, "", "removed", tuple(imports))
            for symbol in edit.suspects:
                successors = edit.successors(symbol)
                if (
                    successors
                    and not edit.loses_export(symbol)
                    and references.take_the_same(symbol, successors)
                ):
                    continue
                owner = (symbol.parent or "").rpartition(".")[2]
                word = owner if symbol.name in scoping_of(edit.old.language).constructors else symbol.name
                uses = [
                    use
                    for path in self._spelling(word, edit.path, owner)
                    if path not in importing
                    for use in references.to_symbol(symbol, word, path)
                ]
                uses += () if successors else self._by_string(symbol)
                change = "signature" if successors else "removed"
                signature = successors[0].signature if successors else ""
                yield Break(edit.path, symbol.qualified, change, _in_order(uses), signature)

    def _spelling(self, word: str, home: str, owner: str) -> Iterator[str]:
        """Yield the files that have a word, first those that also have its owner's or module's name."""
        if not (word and self._has_time()):
            return
        paths = {row.path for row in files_spelling(self._reader, word)}.difference(self._after)
        paths |= {path for path, file in self._after.items() if file and word in file.text}
        ordered = [
            path for path in sorted(paths, key=lambda path: (is_test(path), path)) if same_family(path, home)
        ]
        if len(ordered) > _MOST_FILES:
            near = {home, *(row.path for row in files_spelling(self._reader, owner or module_name(home)))}
            ordered.sort(key=lambda path: path not in near)
            self._is_cut = True
        yield from (path for path in ordered[:_MOST_FILES] if self._has_time())

    def _by_string(self, symbol: Symbol) -> list[Use]:
        """Return the templates and routes that still name a symbol which is defined nowhere now."""
        indexed = [
            other for other in self._reader.symbols(symbol.path) if other.qualified == symbol.qualified
        ]
        if not (indexed and self._has_time() and self._has_application):
            return []
        if OverlaidReader(self._reader, self._after).definitions(symbol.name):
            return []
        uses = self._graph.ask(
            lambda queries: list(map(queries.files.use, queries.as_edges(queries.links_to(indexed[0]))))
        )
        named = (use for use in uses if use.via in ("route", "template") and symbol.name in use.text)
        return [use for use in map(self._on_disk, named) if use]

    # Routes

    def _may_reroute(self, edit: Edit) -> bool:
        """Whether an edit may change routes: it touched a route's declaration, or removed a handler."""
        lines = self._graph.ask(lambda queries: queries.linking.routing_lines(edit.path))
        if lines is None:
            return False
        indexed = self._reader.text(edit.path) or ""
        if indexed == edit.new_text:  # the lines are then those after the edit, and tell nothing
            return self._has_application
        declared = [head_at(indexed.split("\n"), line) for line in lines]
        is_changed = any(map(edit.loses, declared)) or not all(map(edit.successors, edit.suspects))
        return (is_changed or not edit.new_text) and self._has_application

    def _in_routes(self) -> Iterator[Break]:
        from palace_core.review.contracts import compared_routes

        before, after = (self._graph.routes_with(files) for files in (self._before, self._after))
        changes = compared_routes(self._graph, before, after)
        for route in changes.symbols:
            words = set(re.findall(r"\w+", route.old_signature)) - set(re.findall(r"\w+", route.signature))
            senders = (_as_use(sender) for changed, sender in changes.senders if changed is route)
            # A line that spells none of them takes them from a constant, which may have been mended.
            kept = (
                use for use in senders if any(word in use.text for word in words) or not self._is_lost(words)
            )
            uses = _in_order([use for use in map(self._on_disk, kept) if use])
            yield Break(route.path, route.old_signature, "route", uses, route.signature)

    def _is_lost(self, words: set[str]) -> bool:
        """Whether any of the words occurs less often than when indexed, in an edited file with no routes."""
        return any(
            (file.text if file else "").count(word) < (self._reader.text(path) or "").count(word)
            for path, file in self._after.items()
            if self._graph.linking.routing_lines(path) is None
            for word in words
        )

    def _on_disk(self, use: Use) -> Use | None:
        """Return an indexed use with its line number as on disk, or None if that line was edited."""
        if use.path not in self._after:
            return use
        file = self._after[use.path]
        lines = [
            n for n, line in enumerate((file.text if file else "").split("\n"), 1) if line.strip() == use.text
        ]
        return replace(use, line=min(lines, key=lambda line: abs(line - use.line))) if lines else None

    # Tests

    def _tests(self, breaks: Sequence[Break]) -> tuple[str, ...]:
        """Return the test files that are broken themselves, then those that reach the broken code."""
        uses = [use for broken in breaks for use in broken.uses]
        tests = sorted(self._graph.holding_tests(use.path for use in uses if is_test(use.path)))
        if len(tests) < _MOST_TESTS and self._has_time() and self._has_application:
            places = {(use.path, use.symbol) for use in uses}
            symbols = (
                symbol for path in sorted({use.path for use in uses}) for symbol in self._reader.symbols(path)
            )
            callers = [symbol for symbol in symbols if (symbol.path, symbol.qualified) in places]
            tests += self._graph.nearby_tests(callers, [edit.path for edit in self._edits], _TEST_DISTANCE)
        return tuple(path for path in dict.fromkeys(tests) if self._after.get(path, True))[:_MOST_TESTS]


def _digest(row: FileRow | None) -> str | None:
    return row.sha256 if row else None


def _as_use(sender: Caller) -> Use:
    return Use(
        sender.path, sender.line, sender.symbol, sender.text, sender.certainty, sender.column, sender.via
    )


def _in_order(uses: Sequence[Use]) -> tuple[Use, ...]:
    """Return one use for each line: tests last, and in each file the calls before the import."""
    lines = {(use.path, use.line): use for use in reversed(uses)}
    return tuple(
        sorted(lines.values(), key=lambda use: (is_test(use.path), use.path, use.via == IMPORT, use.line))
    )
