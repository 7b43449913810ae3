"""Telling tests from their helpers, and ranking the tests that reach a change."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from palace_core.graph.codebase import Codebase
from palace_core.graph.records import TestToRun
from palace_core.graph.resolve.paths import shared_depth
from palace_core.graph.uses import Reference
from palace_core.index.records import Symbol
from palace_core.index.terms import key_of, stems_of
from palace_core.syntax.languages import language_of
from palace_core.syntax.referencing import scoping_of
from palace_core.text import plural
from palace_core.workspace.roles import is_test, subject_of

FEWEST_FILES = 5  # that are listed, if there are so many

_MOST_FILES = 10
_WORTH_LISTING = 0.25  # of the best file's score, for any further file
_MOST_NAMESAKES = 4  # more than that, and the name is too common to mean anything
_MOST_IN_A_FILE = 3  # where more of its tests reach the change, the whole file is named
_NAMESAKE = 0.4  # the share of a symbol's weight that passes to a test file named after it
_PARTLY_NAMED = 0.7  # of that, if its name only shares some words
_IMPORT = 0.3  # the share of a use's weight that a bare import has
_TEST_NAME = r"[tT]est|(Benchmark|Example|Fuzz)([A-Z_]|$)"
_MARKED = r"@\w*Test\b|#\[(\w+::)*(rs)?test\b|\[(\w+\.)*(Fact|Theory|Test|TestCase|TestMethod)\b"
_TEST_FILE = r"(^|/)(test_?[^/]*|[^/]*([._-](test|spec|tests|cy)|Tests?|Spec|Suite|IT))\.\w+$|(^|/)__tests__/"


class TestRanking:
    __test__ = False

    def __init__(self, code: Codebase) -> None:
        self._code = code
        # By file, then by test or None, the weight of the best way there.
        self._found: defaultdict[str, dict[str | None, tuple[float, TestToRun]]] = defaultdict(dict)
        self._namesakes: dict[str, tuple[float, TestToRun]] = {}
        self._tests: dict[Symbol, bool] = {}

    @property
    def file_count(self) -> int:
        return len(self._found)

    def add_changed(self, symbols: Sequence[Symbol], paths: Sequence[str]) -> None:
        """Changed tests are to be run, and so are the test files named after changed files."""
        for symbol in symbols:
            if self._is_test(symbol):
                self._keep(2.0, TestToRun(symbol.path, symbol.qualified, 0, symbol.line_start, "is changed"))
        for path in paths:
            if is_test(path) and path not in self._found and self.holds_tests(path):
                self._keep(2.0, TestToRun(path, None, 0, 1, "is changed"))
            self._add_named(self._by_subject.get(subject_of(path), ()), path, path, 1, 1.0)

    def add_reached(self, symbol: Symbol, distance: int, weight: float) -> None:
        """Take in the test files named after a symbol or its file, which may reach it by URL or command."""
        source, owner = symbol.path, (symbol.parent or "").rpartition(".")[2]
        names = {subject_of(source): source} | {key_of(name): name for name in (owner, symbol.name) if name}
        exact = [
            self._add_named(self._by_subject.get(key, ()), source, names[key], distance, weight)
            for key in names
        ]
        if not any(exact):
            self._add_named(self._alike(symbol), source, source, distance, weight * _PARTLY_NAMED)

    def _alike(self, symbol: Symbol) -> list[str]:
        """The tests whose names have most of a symbol's words, as `test_asset_view` for `views/assets.py`."""
        folder, _, name = symbol.path.rpartition("/")
        own = [set(stems_of(name.partition(".")[0])), set(stems_of(symbol.name))]
        words = own[0] | own[1] | set(stems_of(folder.rpartition("/")[2]))
        shared = {
            path: len(words & has)
            for path, has in self._test_words.items()
            if len(words & has) > 1 and any(one and one <= has for one in own)
        }
        most = max(shared.values(), default=0)
        return [path for path, count in shared.items() if count == most]

    def _add_named(
        self, candidates: Iterable[str], source: str, name: str, distance: int, weight: float
    ) -> bool:
        """Take in those of the files that are nearest to `source`. Returns whether there are any."""
        tests = {path: _nearness(path, source) for path in candidates if _same_family(path, source)}
        best = max(tests.values(), default=None)
        nearest = [path for path in tests if tests[path] == best]
        if is_test(source) or len(nearest) > _MOST_NAMESAKES:
            return False
        for path in nearest:
            if _NAMESAKE * weight > self._namesakes.get(path, (0.0,))[0] and self.holds_tests(path):
                test = TestToRun(path, None, distance, 1, f"is named after {name}")
                self._namesakes[path] = (_NAMESAKE * weight, test)
        return bool(nearest)

    @cached_property
    def _test_words(self) -> dict[str, set[str]]:
        """Every test file, with the stems of its name."""
        paths = sorted(filter(is_test, self._code.paths))
        return {path: set(stems_of(path.rpartition("/")[2].partition(".")[0])) for path in paths}

    @cached_property
    def _by_subject(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._test_words:
            found[subject_of(path)].append(path)
        return found

    def add(self, reference: Reference, used: Symbol, distance: int, weight: float) -> bool:
        """Take in a use. Returns whether it is in a test, and so leads no further."""
        path = reference.file.path
        if not (reference.file.is_test or path.endswith((".rs", ".zig"))):
            return False
        around = self._code.around(path, reference.line)
        test = next((one for one in reversed(around) if self._is_test(one)), None)
        reason = f"{'uses' if distance == 1 else 'reaches it through'} {used.qualified}"
        if test:
            self._keep(weight, TestToRun(path, test.qualified, distance, test.line_start, reason))
        elif reference.file.is_test and self.holds_tests(path):
            share = _IMPORT if reference.is_import else 0.8
            self._keep(weight * share, TestToRun(path, None, distance, reference.line, reason))
            return not around
        return test is not None

    def ranked(self) -> tuple[tuple[TestToRun, ...], list[str]]:
        """The best files' tests, and what was cut."""
        for path, (_, test) in self._namesakes.items():
            if path not in self._found:
                self._keep(0.0, test)
        paths = sorted(self._found, key=lambda path: (-self._score(path), path))
        least = _WORTH_LISTING * self._score(paths[0]) if paths else 0
        listed = [
            path
            for rank, path in enumerate(paths[:_MOST_FILES])
            if rank < FEWEST_FILES or self._score(path) >= least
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
        return tuple(tests), [cut] * (len(paths) > len(listed))

    def _score(self, path: str) -> float:
        """Its best test counts most. Many tests make it likelier that one takes the changed path."""
        weights = [weight for weight, _ in self._found[path].values()]
        best = max(weights)
        by_use = best * (1 + math.log(sum(weights) / best) / 3) if best else 0
        return by_use + self._namesakes.get(path, (0.0,))[0]

    def _keep(self, weight: float, test: TestToRun) -> None:
        known = self._found[test.path].get(test.symbol)
        if known is None or weight > known[0]:
            self._found[test.path][test.symbol] = (weight, test)

    def holds_tests(self, path: str) -> bool:
        """False for a file of helpers or fixtures."""
        symbols = self._code.symbols(path)
        if language_of(path) in ("python", "go") and not re.search(_TEST_FILE, path):
            return False
        return any(map(self._is_test, symbols)) or (
            language_of(path) != "python" and bool(re.search(_TEST_FILE, path))
        )

    def _is_test(self, symbol: Symbol) -> bool:
        if symbol.kind not in ("function", "method"):
            return symbol.kind == "test"
        if symbol not in self._tests:
            lines = self._code.lines(symbol.path)[symbol.line_start - 1 : symbol.line_end]
            head = "\n".join(lines[:12]).partition(f"{symbol.name}(")[0]
            is_named = is_test(symbol.path) and re.match(_TEST_NAME, symbol.name) and "fixture" not in head
            self._tests[symbol] = bool(is_named or re.search(_MARKED, head))
        return self._tests[symbol]


def _same_family(one: str, other: str) -> bool:
    return scoping_of(language_of(one)).family == scoping_of(language_of(other)).family


def _nearness(test: str, source: str) -> tuple[int, int]:
    """Tests sit beside their code, or in a tree that repeats its folders."""
    return shared_depth(test, source), len(_folders(test) & _folders(source))


def _folders(path: str) -> set[str]:
    return set(map(subject_of, path.split("/")[:-1]))
