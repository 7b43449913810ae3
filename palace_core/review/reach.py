"""The callers that a change did not update, and the tests to run for it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from palace_core.changes.trees import Tree
from palace_core.git.ranges import TouchedFile
from palace_core.graph.records import IMPORT, Caller, TestToRun, Use
from palace_core.graph.service import Graph, Unlinked
from palace_core.index import kinds
from palace_core.index.records import Symbol
from palace_core.location import Location
from palace_core.record import replace
from palace_core.review.files import paths_taken_away
from palace_core.review.ranking import file_kind
from palace_core.review.records import ChangedSymbol
from palace_core.syntax.application.facts import HTTP_METHODS
from palace_core.syntax.languages import CODE, language_of
from palace_core.text import plural
from palace_core.workspace.roles import is_test

_MOST_SYMBOLS = 60
_MOST_UNLINKED = 10  # lines that are listed for each symbol
_LONGEST_CALL = 8  # lines; an edit so soon after a call's first line may be to its arguments
_RESERVED = (*HTTP_METHODS, "default")  # a line that spells one seldom means the export of that name

_Call = tuple[ChangedSymbol | None, Caller]  # None stands for a whole file


class Reach(NamedTuple):
    callers: list[_Call]
    tests: list[TestToRun]
    notes: list[str]
    unlinked: dict[ChangedSymbol, Unlinked]
    used_elsewhere: set[ChangedSymbol]  # by code in other files

    def counted(self, symbol: ChangedSymbol) -> ChangedSymbol:
        """Return a changed symbol with its number of callers and its unlinked lines filled in."""
        lines, total = self.unlinked.get(symbol, ((), 0))
        callers = sum(target is symbol for target, _ in self.callers)
        return replace(symbol, callers=callers, unlinked=lines[:_MOST_UNLINKED], unlinked_total=total)

    def callers_in_order(self, symbols: Sequence[ChangedSymbol]) -> tuple[Caller, ...]:
        """The callers in the order of their symbols, after those of whole files. Generated code is last."""
        places = {(symbol.path, symbol.name, symbol.line): place for place, symbol in enumerate(symbols)}

        def order(call: _Call) -> tuple[bool, int]:
            target, caller = call
            return caller.generated, places[target.path, target.name, target.line] if target else -1

        return tuple(caller for _, caller in sorted(self.callers, key=order))


def reach_of(
    graph: Graph,
    tree: Tree,
    symbols: Sequence[ChangedSymbol],
    files: Sequence[TouchedFile],
    senders: Sequence[_Call],
) -> Reach:
    """Return the callers, tests and unlinked lines that a range's changed symbols affect.

    `senders` are the requests that the range left behind.
    References are those of the working tree, so none is taken from a file that differs from `tree`.
    """
    real = [symbol for symbol in symbols if symbol.change != "cosmetic"]
    in_code = [symbol for symbol in real if symbol.name and _may_be_used(graph, symbol)]
    followed = in_code[:_MOST_SYMBOLS]
    today = {
        symbol: found
        for symbol in followed
        if symbol.change != "removed" and symbol.diff and (found := _defined(graph, symbol.path, symbol.name))
    }
    cosmetic = {symbol.path for symbol in symbols} - {symbol.path for symbol in real}
    paths = [file.path for file in files if file.status != "deleted" and file.path not in cosmetic]

    broken: list[_Call] = [(symbol, caller) for symbol in followed for caller in _left_behind(graph, symbol)]
    broken += _importers_of_lost_names(graph, real, [caller for _, caller in broken])
    broken += _importers_left_behind(graph, files, [caller for _, caller in broken])
    broken += senders
    indirect = [*_symbols_of_callers(graph, broken), *_symbols_under_imports(graph, real)]
    checked_out = [path for path in paths if path not in tree.from_git]
    report = graph.impact(list(today.values()), 1, checked_out, indirect)
    # The report leaves out callers that changed themselves, which may still need a new signature's edit.
    signatures = [found for symbol, found in today.items() if symbol.change == "signature"]
    direct = [*report.callers, *(caller for found in signatures for caller in _callers_of(graph, found))]
    targets = {f"{symbol.path}::{symbol.name}": symbol for symbol in today if not _is_only_new(symbol)}
    untouched = [
        (target, caller)
        for caller in direct
        if (target := targets.get(caller.of)) and not _is_touched(caller, target, symbols)
    ]
    callers: dict[tuple[str, str | None, str], _Call] = {}
    for target, caller in (*broken, *untouched):
        if caller.path not in tree.from_git:
            callers.setdefault((caller.path, caller.symbol, caller.of), (target, caller))

    # A test that changed is worth running, even if only git has that version of it.
    changed_tests = [path for path in paths if path in tree.from_git and is_test(path) and _is_code(path)]
    tests = [TestToRun(path, None, 0, 1, "changed") for path in changed_tests]
    tests += [test for test in report.tests if test.path not in tree.from_git]
    tests += _calling_tests(graph, [caller for _, caller in callers.values()], tests)

    notes = list(report.cut)
    if len(in_code) > len(followed):
        notes.append(f"Callers and tests cover only the first {_MOST_SYMBOLS} of {len(in_code):,} symbols.")
    if differing := sum(map(_is_code, tree.from_git)):
        notes.append(
            f"Callers and tests leave out {plural(differing, 'file')} whose version at the end of this range "
            "is not checked out."
        )
    unlinked = {symbol: _unlinked(graph, symbol, tree) for symbol in followed if symbol.name not in _RESERVED}
    used = [*broken, *((targets.get(caller.of), caller) for caller in direct)]
    elsewhere = {
        target
        for target, caller in used
        if target and caller.path != target.path and not is_test(caller.path)
    }
    return Reach(list(callers.values()), tests, notes, unlinked, elsewhere)


def _may_be_used(graph: Graph, symbol: ChangedSymbol) -> bool:
    return _is_code(symbol.path) or file_kind(graph.reader, symbol.path) == kinds.SCHEMA


def _is_code(path: str) -> bool:
    return language_of(path) in CODE


def _is_only_new(symbol: ChangedSymbol) -> bool:
    """Whether a symbol was added, or is a class or module that only gained lines."""
    return symbol.change == "added" or (symbol.kind in ("class", "module") and not symbol.removed)


def _defined(graph: Graph, path: str, name: str) -> Symbol | None:
    return next((symbol for symbol in graph.reader.symbols(path) if symbol.qualified == name), None)


def _former(symbol: ChangedSymbol) -> Symbol:
    """Return a changed symbol with the name and the file that it had before the range."""
    place = Location.parse(symbol.moved_from) if symbol.moved_from else Location(symbol.path, symbol.name)
    parent, _, name = (place.symbol or "").rpartition(".")
    return Symbol(place.path, name, symbol.kind, "", parent or None, 1, 1)


def as_callers(uses: Sequence[Use], of: str) -> Iterator[Caller]:
    """Yield uses as callers of the symbol at `of`. A top-level use is dropped if its file has inner ones."""
    calling = {use.path for use in uses if use.symbol}
    for use in uses:
        if use.symbol or use.path not in calling:
            place = use.path, use.line, use.symbol
            yield Caller(*place, 1, use.certainty, use.text, use.column, of, use.via, use.generated)


def _callers_of(graph: Graph, symbol: Symbol) -> Iterator[Caller]:
    in_code, _ = graph.uses([symbol])
    calls = [
        use
        for use in in_code
        if use.via != IMPORT and (use.path, use.symbol) != (symbol.path, symbol.qualified)
    ]
    return as_callers(calls, f"{symbol.path}::{symbol.qualified}")


def _left_behind(graph: Graph, symbol: ChangedSymbol) -> Iterable[Caller]:
    """Return the callers that still use a removed or moved symbol by its old name or place."""
    if symbol.change != "removed" and not symbol.moved_from:
        return ()
    former = _former(symbol)
    if still_here := _defined(graph, former.path, former.qualified):  # the range is not checked out
        uses = sum(graph.uses([still_here]), ())
    elif former.qualified == "default" and graph.reader.file(former.path):  # its importers do not spell it
        uses = graph.uses_of_lost_exports(former.path, {"default"}).get("default", ())
    else:
        uses = graph.remaining_uses(former)
    return as_callers(uses, f"{former.path}::{former.qualified}")


def _importers_of_lost_names(
    graph: Graph, symbols: Sequence[ChangedSymbol], known: Sequence[Caller]
) -> Iterator[_Call]:
    """Yield the importers of each name that a file no longer exports, though its definition remains."""
    listed = {(caller.path, caller.symbol, caller.of) for caller in known}
    edited = [
        symbol for symbol in symbols if symbol.change in ("signature", "modified") and _is_code(symbol.path)
    ]
    for symbol in [symbol for symbol in edited if "." not in symbol.name][:_MOST_SYMBOLS]:
        removed = set(re.findall(r"[\w$]+", "\n".join(re.findall(r"(?m)^-.*", symbol.diff))))
        names = (
            (removed & {symbol.name, "default"} if symbol.name in removed else set())
            if symbol.name
            else removed
        )
        for name, uses in graph.uses_of_lost_exports(symbol.path, names).items() if names else ():
            for caller in as_callers(uses, f"{symbol.path}::{symbol.name or name}"):
                if (caller.path, caller.symbol, caller.of) not in listed:
                    yield symbol, caller


def _importers_left_behind(
    graph: Graph, files: Sequence[TouchedFile], known: Sequence[Caller]
) -> Iterator[_Call]:
    """Yield the importers of deleted or renamed files, apart from the callers that are already `known`."""
    listed = {(caller.path, Location.parse(caller.of).path) for caller in known}
    for path in paths_taken_away(files)[:_MOST_SYMBOLS]:
        imports = [use for use in graph.remaining_imports(path) if (use.path, path) not in listed]
        yield from ((None, caller) for caller in as_callers(imports, path))


def _symbols_of_callers(graph: Graph, calls: Iterable[_Call]) -> Iterator[Symbol]:
    """Yield the symbols that contain the callers. For a top-level caller, yield all of its file's symbols."""
    names: defaultdict[str, set[str | None]] = defaultdict(set)
    for _, caller in calls:
        names[caller.path].add(caller.symbol)
    for path, wanted in names.items():
        is_whole = None in wanted and not is_test(path)
        yield from (symbol for symbol in graph.reader.symbols(path) if is_whole or symbol.qualified in wanted)


def _symbols_under_imports(graph: Graph, symbols: Sequence[ChangedSymbol]) -> Iterator[Symbol]:
    """Yield all the symbols of each code file in which only top-level lines, such as imports, changed."""
    paths = {symbol.path for symbol in symbols} - {symbol.path for symbol in symbols if symbol.name}
    for path in sorted(paths)[:_MOST_SYMBOLS]:
        if _is_code(path) and not is_test(path):
            yield from graph.reader.symbols(path)


def _calling_tests(graph: Graph, callers: Sequence[Caller], listed: Sequence[TestToRun]) -> list[TestToRun]:
    """Return a test to run for each caller that is in a test file which is not `listed` yet."""
    runnable = graph.holding_tests({caller.path for caller in callers} - {test.path for test in listed})
    tests = {
        (caller.path, caller.symbol): TestToRun(
            caller.path, caller.symbol, 1, caller.line, f"uses {caller.of}"
        )
        for caller in callers
        if caller.path in runnable
    }
    return list(tests.values())


def _unlinked(graph: Graph, symbol: ChangedSymbol, tree: Tree) -> Unlinked:
    """Return the lines that spell a changed symbol's old or new name, and are linked to nothing."""
    former, current = _former(symbol), _defined(graph, symbol.path, symbol.name)
    is_gone = not _defined(graph, former.path, former.qualified) and symbol.change != "added"
    known = graph.remaining_uses(former) if is_gone else ()
    return graph.unlinked([former, current] if current else [former], known, tree.from_git)


def _is_touched(caller: Caller, target: ChangedSymbol, symbols: Sequence[ChangedSymbol]) -> bool:
    """Whether the range edited the caller. For a new signature, only an edit of the call itself counts."""
    inside = caller.symbol or ""
    for symbol in symbols:
        if symbol.path != caller.path or symbol.change in ("removed", "cosmetic") or not symbol.diff:
            continue
        if symbol.name and f"{inside}.".startswith(f"{symbol.name}."):
            is_own = symbol.name == inside or symbol.kind in ("function", "method")
            is_edited = target.change != "signature" or _edits(symbol, caller.line)
            if symbol.change == "added" or (is_own and is_edited):
                return True
        elif not symbol.name and not inside and _edits(symbol, caller.line):
            return True
    return False


def _edits(symbol: ChangedSymbol, line: int) -> bool:
    hunks = re.findall(r"(?m)^@@ \S+ \+(\d+),(\d+) @@$", symbol.diff)
    is_cut = symbol.diff.rpartition("\n")[2].startswith("…")
    return is_cut or any(int(at) - _LONGEST_CALL <= line <= int(at) + int(count) for at, count in hunks)
