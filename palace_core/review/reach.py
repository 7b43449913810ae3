"""What a change reaches: the callers that it left alone, and the tests to run."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from palace_core.git.ranges import Touched
from palace_core.graph.records import Caller, TestToRun
from palace_core.graph.service import Graph
from palace_core.index.records import Symbol
from palace_core.location import Location
from palace_core.review.records import ChangedSymbol
from palace_core.review.trees import Tree
from palace_core.syntax.languages import CODE, language_of
from palace_core.text import plural
from palace_core.workspace.roles import is_test

_MOST_SYMBOLS = 60
_LONGEST_CALL = 8  # lines; an edit so soon after a call's first line may be to its arguments


class Reach(NamedTuple):
    callers: list[tuple[ChangedSymbol | None, Caller]]  # None stands for a whole file that has gone
    tests: list[TestToRun]
    notes: list[str]


def reach_of(tree: Tree, symbols: Sequence[ChangedSymbol], files: Sequence[Touched]) -> Reach:
    """`tree` is the end of the range, and `symbols` have the most consequential first.

    References are those of the working tree, so none is taken from a file that differs from `tree`.
    """
    repository = tree.repository
    graph = Graph(repository.index, repository.reader, repository.progress)
    in_code = [one for one in symbols if one.name and one.change != "cosmetic" and _is_code(one.path)]
    followed = in_code[:_MOST_SYMBOLS]
    today = {
        one: found
        for one in followed
        if one.change != "removed" and one.diff and (found := _defined(graph, one.path, one.name))
    }
    cosmetic = {one.path for one in symbols} - {one.path for one in symbols if one.change != "cosmetic"}
    paths = [file.path for file in files if file.status != "deleted" and file.path not in cosmetic]
    report = graph.impact(list(today.values()), 1, [path for path in paths if path not in tree.from_git])
    # Asked about apart, so that one who calls several changed symbols is listed under the new signature.
    signatures = [found for one, found in today.items() if one.change == "signature"]
    direct = (*(graph.impact(signatures, 1).callers if signatures else ()), *report.callers)

    callers: list[tuple[ChangedSymbol | None, Caller]]
    callers = [(one, caller) for one in followed for caller in _left_behind(graph, one)]
    callers += _importers_left_behind(graph, files, [caller for _, caller in callers])
    broken = len(callers)
    by_location = {f"{one.path}::{one.name}": one for one in today if not _is_only_new(one)}
    callers += [
        (target, caller)
        for caller in direct
        if (target := by_location.get(caller.of)) and not _is_touched(caller, target, symbols)
    ]
    # A caller is listed once, and again for each further name that it has lost.
    once = {
        (caller.path, caller.symbol, caller.of if at < broken else ""): (one, caller)
        for at, (one, caller) in reversed(list(enumerate(callers)))
    }

    # A test that changed is worth running, even if only git has that version of it.
    changed_tests = [path for path in paths if path in tree.from_git and is_test(path) and _is_code(path)]
    tests = [TestToRun(path, None, 0, 1, "changed") for path in changed_tests]
    tests += [test for test in report.tests if test.path not in tree.from_git]
    unlisted = {caller.path for _, caller in callers}.difference(tree.from_git, (test.path for test in tests))
    runnable = graph.holding_tests(filter(is_test, unlisted))
    for _, caller in callers:
        if caller.path in runnable:
            tests.append(TestToRun(caller.path, caller.symbol, 1, caller.line, f"uses {caller.of}"))

    notes = list(report.cut)
    if len(in_code) > len(followed):
        notes.append(f"Callers and tests are those of the first {_MOST_SYMBOLS} of {len(in_code):,} symbols.")
    if differing := sum(map(_is_code, tree.from_git)):
        notes.append(
            f"Callers and tests leave out {plural(differing, 'file')} whose version at the end of this range "
            "is not checked out."
        )
    return Reach(
        [pair for pair in reversed(once.values()) if pair[1].path not in tree.from_git], tests, notes
    )


def _is_code(path: str) -> bool:
    return language_of(path) in CODE


def _is_only_new(symbol: ChangedSymbol) -> bool:
    """A class that only gained lines has many users, and hardly any of them is concerned."""
    return symbol.change == "added" or (symbol.kind in ("class", "module") and not symbol.removed)


def _defined(graph: Graph, path: str, name: str) -> Symbol | None:
    return next((one for one in graph.reader.symbols(path) if one.qualified == name), None)


def _left_behind(graph: Graph, symbol: ChangedSymbol) -> Iterator[Caller]:
    """What still uses a symbol by the name or in the place that it no longer has."""
    if symbol.change != "removed" and not symbol.moved_from:
        return
    place = symbol.moved_from or str(Location(symbol.path, symbol.name))
    path, _, qualified = place.partition("::")
    if still_here := _defined(graph, path, qualified):  # the range is not checked out
        uses = [use for some in graph.uses([still_here]) for use in some]
    else:
        parent, _, name = qualified.rpartition(".")
        uses = list(graph.remaining_uses(Symbol(path, name, symbol.kind, "", parent or None, 1, 1)))
    calling = {use.path for use in uses if use.symbol}
    for use in uses:
        if use.symbol or use.path not in calling:  # a call says more than its file's import
            yield Caller(use.path, use.line, use.symbol, 1, use.certainty, use.text, use.column, place)


def _importers_left_behind(
    graph: Graph, files: Sequence[Touched], known: Sequence[Caller]
) -> Iterator[tuple[None, Caller]]:
    """What still imports a deleted or renamed file, unless it is `known` to use a symbol of that file."""
    listed = {(caller.path, caller.of.partition("::")[0]) for caller in known}
    gone = [file.moved_from or file.path for file in files if file.status in ("deleted", "renamed")]
    for path in gone[:_MOST_SYMBOLS]:
        for use in graph.remaining_imports(path):
            if (use.path, path) not in listed:
                yield (
                    None,
                    Caller(use.path, use.line, use.symbol, 1, use.certainty, use.text, use.column, path),
                )


def _is_touched(caller: Caller, target: ChangedSymbol, symbols: Sequence[ChangedSymbol]) -> bool:
    """Whether the range edited the caller. For a new signature, only an edit of the call itself counts."""
    inside = caller.symbol or ""
    for one in symbols:
        if one.path != caller.path or one.change in ("removed", "cosmetic") or not one.diff:
            continue
        if one.name and f"{inside}.".startswith(f"{one.name}."):
            is_own = one.name == inside or one.kind in ("function", "method")
            if one.change == "added" or (
                is_own and (target.change != "signature" or _edits(one, caller.line))
            ):
                return True
        elif not one.name and not inside and _edits(one, caller.line):
            return True
    return False


def _edits(symbol: ChangedSymbol, line: int) -> bool:
    hunks = re.findall(r"(?m)^@@ \S+ \+(\d+),(\d+) @@$", symbol.diff)
    is_cut = symbol.diff.rpartition("\n")[2].startswith("…")
    return is_cut or any(int(at) - _LONGEST_CALL <= line <= int(at) + int(count) for at, count in hunks)
