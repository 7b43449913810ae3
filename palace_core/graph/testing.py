"""Ranking the tests that reach a change."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from palace_core.graph.edges import OUTLINE_ONLY, Edge
from palace_core.graph.files import Node
from palace_core.graph.queries import Queries
from palace_core.graph.records import IMPORT, TestToRun
from palace_core.graph.resolve.paths import shared_depth
from palace_core.groups import grouped
from palace_core.index.terms import key_of, stems_of
from palace_core.syntax.referencing import same_family
from palace_core.text import plural
from palace_core.workspace.roles import subject_of

FEWEST_FILES = 5  # that are listed, if there are so many

_MOST_FILES = 10
_WORTH_LISTING = 0.25  # of the best file's score, for any further file
_MOST_NAMESAKES = 4  # more than that, and the name is too common to mean anything
_MOST_IN_A_FILE = 3  # where more of its tests reach the change, the whole file is named
_NAMESAKE = 0.4  # the share of a symbol's weight that passes to a test file named after it
_PARTLY_NAMED = 0.7  # of that, if its name only shares some words
# `PageTest` is about `PageController` and `PageRepo`.
_LAYER = r"(?<=\w{3})(?:controller|handlers?|manager|repo|repository|service|views?)$"
_OWN_PLACES = 2  # among the first files, for the tests that are named after the change itself
_IMPORT = 0.3  # the share of a use's weight that a bare import has
_OUTSIDE_A_TEST = 0.8  # the same, for a use in a file of tests that is in none of them
_SET_UP = 0.001  # the weight of a test that only shares a fixture which runs unasked, so that it comes last


class TestRanking:
    __test__ = False

    def __init__(self, queries: Queries) -> None:
        self._queries, self._files = queries, queries.files
        # By file, then by test or None, the weight of the best way there.
        self._found: defaultdict[str, dict[str | None, tuple[float, TestToRun]]] = defaultdict(dict)
        self._namesakes: dict[str, tuple[float, TestToRun]] = {}
        self._set_up: dict[str, TestToRun] = {}

    @property
    def file_count(self) -> int:
        return len(self._found)

    def add_changed(self, nodes: Sequence[Node], paths: Sequence[str]) -> None:
        """Add the changed tests, and the test files that are named after changed files, as tests to run."""
        for node in nodes:
            if (symbol := node.symbol).is_test:
                self._keep(
                    2.0, TestToRun(node.file.path, symbol.qualified, 0, symbol.line_start, "is changed")
                )
        for path in holding_tests(self._queries, paths):
            if path not in self._found:
                self._keep(2.0, TestToRun(path, None, 0, 1, "is changed"))
        for path in paths:
            self._add_named(self._by_subject.get(subject_of(path), ()), path, path, 1, 1.0)

    def add_broken(self, nodes: Iterable[Node]) -> None:
        """Add the tests among these symbols, which use a name that the change removed."""
        for node in nodes:
            if (symbol := node.symbol).is_test:
                reason = "uses a name that is gone"
                self._keep(1.0, TestToRun(node.file.path, symbol.qualified, 1, symbol.line_start, reason))

    def add_named_after(self, source: str, name: str, owner: str, distance: int, weight: float) -> None:
        """Add the test files that are named after a symbol, its owner or its file."""
        names = {subject_of(source): source} | {key_of(word): word for word in (owner, name) if word}
        exact = [
            self._add_named(self._by_subject.get(key, ()), source, names[key], distance, weight)
            for key in names
        ]
        without_layer = self._by_subject.get(re.sub(_LAYER, "", subject_of(source)), ())
        if not any(exact):
            self._add_named(without_layer, source, source, distance, weight * _PARTLY_NAMED)
            self._add_named(self._alike(source, name), source, source, distance, weight * _PARTLY_NAMED)

    def add_set_up_by(self, place: str, fixture: str, distance: int) -> None:
        """Add the test files at or under `place`, all of which run a fixture without naming it."""
        inside = [path for path in self._test_paths if not place or f"{path}/".startswith(f"{place}/")]
        for path in holding_tests(self._queries, inside[: 10 * _MOST_FILES]):
            self._set_up.setdefault(path, TestToRun(path, None, distance, 1, f"is set up by {fixture}"))

    def add(self, edge: Edge, used: str, distance: int, weight: float) -> bool:
        """Add the test, if any, that an edge starts in. Return True if the search should end there."""
        file = self._files[edge.path]
        if not file.outline.holds_tests and not file.is_test:
            return False
        test = file.node(edge.symbol)
        while test and not test.symbol.is_test:
            test = test.outer
        reason = f"{'uses' if distance == 1 else 'reaches it through'} {used}"
        if test:
            symbol = test.symbol
            if weight > self._found[edge.path].get(symbol.qualified, (-1.0,))[0]:
                self._keep(
                    weight, TestToRun(edge.path, symbol.qualified, distance, symbol.line_start, reason)
                )
        elif file.is_test and file.outline.holds_tests:
            share = _IMPORT if edge.via == IMPORT else _OUTSIDE_A_TEST
            self._keep(weight * share, TestToRun(edge.path, None, distance, edge.line, reason))
            return edge.symbol < 0
        return test is not None

    def _alike(self, source: str, symbol_name: str) -> list[str]:
        """The tests whose names have most of a symbol's words, as `test_asset_view` for `views/assets.py`."""
        folder, _, name = source.rpartition("/")
        own = [set(stems_of(name.partition(".")[0])), set(stems_of(symbol_name))]
        words = own[0] | own[1] | set(stems_of(folder.rpartition("/")[2]))
        candidates = {path: has for word in words for path, has in self._by_word.get(word, ())}
        shared = {
            path: len(words & has)
            for path, has in sorted(candidates.items())
            if len(words & has) > 1 and any(stems and stems <= has for stems in own)
        }
        most = max(shared.values(), default=0)
        return [path for path, count in shared.items() if count == most]

    def _add_named(
        self, candidates: Iterable[str], source: str, name: str, distance: int, weight: float
    ) -> bool:
        """Add the candidate test files that are nearest to `source`. Return whether any were found."""
        if self._files[source].is_test:
            return False
        tests = {path: _nearness(path, source) for path in candidates if same_family(path, source)}
        best = max(tests.values(), default=None)
        nearest = [path for path in tests if tests[path] == best]
        if len(nearest) > _MOST_NAMESAKES:
            return False
        for path in nearest:
            if _NAMESAKE * weight > self._namesakes.get(path, (0.0,))[0]:
                test = TestToRun(path, None, distance, 1, f"is named after {name}")
                self._namesakes[path] = (_NAMESAKE * weight, test)
        return bool(nearest)

    @cached_property
    def _test_paths(self) -> list[str]:
        return self._queries.store.test_paths()

    @cached_property
    def _by_word(self) -> dict[str, list[tuple[str, set[str]]]]:
        """For each stem, the test files that have it in their names, each with all its stems."""
        found = defaultdict(list)
        for path in self._test_paths:
            stems = set(stems_of(path.rpartition("/")[2].partition(".")[0]))
            for stem in stems:
                found[stem].append((path, stems))
        return found

    @cached_property
    def _by_subject(self) -> dict[str, list[str]]:
        return grouped(self._test_paths, subject_of)

    def ranked(self) -> tuple[tuple[TestToRun, ...], list[str]]:
        """Return the tests of the highest-scoring files, and a note if other files were left out."""
        self._namesakes = {
            path: self._namesakes[path] for path in holding_tests(self._queries, self._namesakes)
        }
        for path, (_, test) in self._namesakes.items():
            if path not in self._found:
                self._keep(0.0, test)
        for path, test in self._set_up.items():
            if path not in self._found:
                self._keep(_SET_UP, test)
        paths = sorted(self._found, key=lambda path: (-self._score(path), path))
        # Code that many tests pass through would otherwise bury its own.
        own = [path for path in paths if self._namesakes.get(path, (0.0,))[0] >= _NAMESAKE][:_OWN_PLACES]
        first = [*own, *(path for path in paths if path not in own)][:FEWEST_FILES]
        paths.sort(key=lambda path: path not in first)
        least = _WORTH_LISTING * self._score(paths[0]) if paths else 0
        listed = [
            path
            for rank, path in enumerate(paths[:_MOST_FILES])
            if rank < FEWEST_FILES or self._score(path) >= least or path in self._set_up
        ]
        tests = []
        for path in listed:
            found = sorted(self._found[path].values(), key=lambda pair: (-pair[0], pair[1].line))
            nearest = min((test for _, test in found), key=lambda test: test.distance)
            named = [test for _, test in found if test.symbol and test.distance <= nearest.distance + 1]
            by_name, namesake = self._namesakes.get(path, (0.0, nearest))
            if by_name > found[0][0]:
                tests.append(namesake)
            elif 0 < len(named) <= _MOST_IN_A_FILE:
                tests += named
            else:
                reason = f"{nearest.reason} ({plural(len(named), 'test')})" if named else nearest.reason
                tests.append(TestToRun(path, None, nearest.distance, nearest.line, reason))
        cut = f"At least {len(paths):,} test files may reach it; the likeliest {len(listed)} are listed."
        return tuple(tests), [cut] if len(paths) > len(listed) else []

    def _score(self, path: str) -> float:
        """Score a test file by its best test's weight, with a bonus for more tests and a matching name."""
        weights = [weight for weight, _ in self._found[path].values()]
        best = max(weights)
        by_use = best * (1 + math.log(sum(weights) / best) / 3) if best else 0
        return by_use + self._namesakes.get(path, (0.0,))[0]

    def _keep(self, weight: float, test: TestToRun) -> None:
        known = self._found[test.path].get(test.symbol)
        if known is None or weight > known[0]:
            self._found[test.path][test.symbol] = (weight, test)


def holding_tests(queries: Queries, paths: Iterable[str]) -> list[str]:
    """Those of the paths that are test files and hold tests, and not only helpers or fixtures."""
    tests = [path for path in paths if queries.files[path].is_test]
    queries.linking.link(dict.fromkeys(tests, (OUTLINE_ONLY,)))
    return [path for path in tests if queries.files[path].outline.holds_tests]


def _nearness(test: str, source: str) -> tuple[int, int]:
    """Return how near a test is to a source file: leading folders shared, then folder names shared."""
    return shared_depth(test, source), len(_folders(test) & _folders(source))


def _folders(path: str) -> set[str]:
    return set(map(subject_of, path.split("/")[:-1]))
