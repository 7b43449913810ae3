"""Following uses outward from changed symbols, to their callers and on to the tests that reach them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from palace_core.graph.codebase import Codebase
from palace_core.graph.records import LIKELY, RESOLVED, Caller, ImpactReport
from palace_core.graph.resolve.hierarchy import Hierarchy
from palace_core.graph.resolve.paths import module_name
from palace_core.graph.testing import FEWEST_FILES, TestRanking
from palace_core.graph.uses import MOST_BYTES, Finder, Reference
from palace_core.index.records import Symbol
from palace_core.syntax.languages import language_of
from palace_core.syntax.references.facts import Kind
from palace_core.syntax.referencing import scoping_of
from palace_core.text import plural
from palace_core.workspace.roles import roles_of

_MOST_CALLERS = 500
_MOST_CHANGED = 200  # symbols
_MOST_FOLLOWED = 80  # symbols at each further distance
_BYTES_PER_DISTANCE = 2 * MOST_BYTES
# Tests are looked for further out than callers are listed, until there are enough.
_DEEPEST_FOR_TESTS = 12
_DEEPEST_BY_NAME = 3
_ENOUGH_TEST_FILES = 10
_BYTES_FOR_TESTS = 6_000_000  # at each of those distances
_ALL_BYTES_FOR_TESTS = 24_000_000
# How much of the chance that a symbol runs passes to what uses it.
_PASSED_ON = {RESOLVED: 0.7, LIKELY: 0.45}
_THROUGH_HOLDER = 0.6
_THROUGH_TABLE = 0.3  # what uses a table of routes, say, runs few of its entries
_TABLE_LINES = 20
_AS_LAST_RESORT = 0.3
_COMPONENT = "component"
_STYLE_SHEETS = (".css", ".scss", ".sass", ".less")
_CONTAINERS = ("module", "namespace", "heading")


class _Reached(NamedTuple):
    is_listed: bool  # false once the way has led through a class, which says too little of who calls what
    weight: float
    certainty: str


_Level = dict[Symbol, _Reached]
_CHANGED = _Reached(True, 1.0, RESOLVED)


class Impact:
    """One question's walk."""

    def __init__(self, code: Codebase, finder: Finder, hierarchy: Hierarchy) -> None:
        self._code, self._finder, self._hierarchy = code, finder, hierarchy
        self._tests = TestRanking(code)
        self._callers: dict[tuple[str, str | None], Caller] = {}
        self._seen: _Level = {}
        self._cut: list[str] = []

    def report(self, symbols: Sequence[Symbol], paths: Sequence[str], depth: int) -> ImpactReport:
        """`paths` are changed files, whose own tests count even if no symbol leads to them."""
        self._tests.add_changed(symbols, paths)
        # A component, a style sheet or a bare script is used as a whole file, with no symbol to stand for it.
        components = [
            Symbol(file.path, module_name(file.path), _COMPONENT, "", None, 1, file.row.lines)
            for file in self._code.files(filter(self._is_used_whole, paths))
        ]
        self._walk(dict.fromkeys([*symbols, *components], _CHANGED), 1, depth)
        if (
            self._tests.file_count < FEWEST_FILES
        ):  # then those that use the classes around it are the best guess
            owners = [(self._owner(one), reached.weight) for one, reached in self._seen.items()]
            level = {
                one: _Reached(False, weight * _AS_LAST_RESORT, LIKELY) for one, weight in owners[::-1] if one
            }
            self._walk({one: level[one] for one in level if one not in self._seen}, depth + 1, depth)
        callers = sorted(self._callers.values(), key=_nearest_first)
        if len(callers) > _MOST_CALLERS:
            self._cut.append(f"Of {len(callers):,} callers, the nearest {_MOST_CALLERS} are listed.")
        tests, cut = self._tests.ranked()
        return ImpactReport(tuple(symbols), tuple(callers[:_MOST_CALLERS]), tests, cut=(*self._cut, *cut))

    def _is_used_whole(self, path: str) -> bool:
        scoping = scoping_of(language_of(path))
        is_imported = scoping.family == "ecmascript" or path.endswith(_STYLE_SHEETS)
        return bool(scoping.split) or (is_imported and not self._code.symbols(path))

    def _walk(self, level: _Level, start: int, depth: int) -> None:
        for distance in range(start, start + max(depth, _DEEPEST_FOR_TESTS)):
            is_enough = self._tests.file_count >= _ENOUGH_TEST_FILES
            if distance > depth and (is_enough or self._finder.searched > _ALL_BYTES_FOR_TESTS):
                return
            self._seen |= level
            if distance > depth:
                level = {symbol: reached._replace(is_listed=False) for symbol, reached in level.items()}
            level = self._step(level, distance)

    def _step(self, level: _Level, distance: int) -> _Level:
        """Find the users of one distance's symbols, and return those that were not reached before."""
        following: _Level = {}
        ordered = sorted(
            level, key=lambda s: (not level[s].is_listed, -level[s].weight, s.path, s.line_start)
        )
        start, most = self._finder.searched, _MOST_CHANGED if distance == 1 else _MOST_FOLLOWED
        for done, symbol in enumerate(ordered):
            reached = level[symbol]
            budget = _BYTES_PER_DISTANCE if reached.is_listed else _BYTES_FOR_TESTS
            if done >= most or self._finder.searched - start >= budget:
                if left := sum(level[one].is_listed for one in ordered[done:]):
                    symbols = plural(left, "symbol")
                    self._cut.append(f"At distance {distance}, the callers of {symbols} were not looked for.")
                break
            notes = len(self._finder.cut)
            for user, further in self._follow(symbol, reached, distance, budget // 2):
                known = following.get(user) or self._seen.get(user)
                if not known or (
                    further > known if user in following else further.is_listed > known.is_listed
                ):
                    following[user] = further
            if not reached.is_listed:
                del self._finder.cut[notes:]
        return following

    def _follow(
        self, symbol: Symbol, reached: _Reached, distance: int, most_bytes: int
    ) -> Iterator[tuple[Symbol, _Reached]]:
        """Take in the callers and tests of one symbol, and give the symbols that they lead on to."""
        if distance <= _DEEPEST_BY_NAME:
            self._tests.add_reached(symbol, distance, reached.weight)
        references = self._users(symbol, most_bytes)
        for reference in references:
            certainty = LIKELY if LIKELY in (reached.certainty, reference.certainty) else RESOLVED
            weight = reached.weight * _PASSED_ON[reference.certainty]
            if self._tests.add(reference, symbol, distance, weight) or reference.is_import:
                continue
            user = self._enclosing(reference)
            if reached.is_listed and not (user in self._seen and self._seen[user].is_listed):
                self._list(reference, user, symbol, distance, certainty)
            if user:
                is_table = (
                    user.kind in ("variable", "constant") and user.line_end - user.line_start > _TABLE_LINES
                )
                yield (
                    user,
                    _Reached(reached.is_listed, weight * (_THROUGH_TABLE if is_table else 1), certainty),
                )
        # The language or a framework calls what no code here does, once what holds it is in use.
        is_implicit = symbol.name.startswith("__") or all(one.file.is_test for one in references)
        outer = [one for one in self._code.around(symbol.path, symbol.line_start) if one != symbol]
        is_nested = bool(outer) and outer[-1].kind in ("function", "method")
        if holder := outer[-1] if is_nested else self._owner(symbol) if is_implicit else None:
            yield holder, _Reached(False, reached.weight * _THROUGH_HOLDER, LIKELY)

    def _users(self, symbol: Symbol, most_bytes: int) -> list[Reference]:
        """What uses a symbol, and for an interface's method, what implements it."""
        if symbol.kind == _COMPONENT:
            return self._finder.of_file(symbol.path)
        found = self._finder.references([symbol], most_bytes)
        for declaration in self._code.declarations_of(symbol)[:1]:
            if declaration.scope.kind == Kind.INTERFACE:
                for one in self._hierarchy.overriding(declaration):
                    found.append(Reference(one.file, one.binding.line, one.binding.column, RESOLVED))
        return sorted(found, key=lambda one: (one.certainty != RESOLVED, one.file.path, one.line, one.column))

    def _owner(self, symbol: Symbol) -> Symbol | None:
        """The type that a symbol is a member of."""
        owner = next(map(self._hierarchy.owner, self._code.declarations_of(symbol)), None)
        named = owner and owner.file.naming(owner.scope)
        return self._code.symbol_of(named) if named else None

    def _enclosing(self, reference: Reference) -> Symbol | None:
        around = self._code.around(reference.file.path, reference.line)
        return next((one for one in reversed(around) if one.kind not in _CONTAINERS), None)

    def _list(self, at: Reference, user: Symbol | None, used: Symbol, distance: int, certainty: str) -> None:
        path, name = at.file.path, user.qualified if user else None
        known = self._callers.get((path, name))
        if known is None or (known.distance, known.certainty, certainty) == (distance, LIKELY, RESOLVED):
            text = self._code.text_at(path, at.line)
            self._callers[path, name] = Caller(
                path, at.line, name, distance, certainty, text, at.column, f"{used.path}::{used.qualified}"
            )


def _nearest_first(caller: Caller) -> tuple[int, bool, bool, str, int]:
    return (
        caller.distance,
        caller.certainty != RESOLVED,
        bool(roles_of(caller.path)),
        caller.path,
        caller.line,
    )
