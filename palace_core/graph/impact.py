"""Following uses outward from changed symbols, to their callers and on to the tests that reach them."""

from collections.abc import Sequence
from typing import NamedTuple

from palace_core.graph.codebase import Codebase
from palace_core.graph.hierarchy import Hierarchy
from palace_core.graph.modules import module_name
from palace_core.graph.records import LIKELY, RESOLVED, Caller, ImpactReport
from palace_core.graph.testing import TestRanking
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
_THROUGH_CLASS = 0.35
_COMPONENT = "component"
_CONTAINERS = ("module", "namespace", "heading")


class _Reached(NamedTuple):
    weight: float
    certainty: str


class Impact:
    """One question's walk."""

    def __init__(self, code: Codebase, finder: Finder, hierarchy: Hierarchy) -> None:
        self._code, self._finder, self._hierarchy = code, finder, hierarchy
        self._tests = TestRanking(code)
        self._callers: dict[tuple[str, str | None], Caller] = {}
        self._seen: set[Symbol] = set()
        self._cut: list[str] = []

    def report(self, symbols: Sequence[Symbol], paths: Sequence[str], depth: int) -> ImpactReport:
        """`paths` are changed files, whose own tests count even if no symbol leads to them."""
        self._seen = set(symbols)
        self._tests.add_changed(symbols, paths)
        level = dict.fromkeys(symbols, _Reached(1.0, RESOLVED))
        # A component is used as a whole file, with no symbol to stand for it.
        for file in self._code.files(path for path in paths if scoping_of(language_of(path)).split):
            level[Symbol(file.path, module_name(file.path), _COMPONENT, "", None, 1, file.row.lines)] = (
                _Reached(1.0, RESOLVED)
            )
        for distance in range(1, max(depth, _DEEPEST_FOR_TESTS) + 1):
            is_enough = self._tests.file_count >= _ENOUGH_TEST_FILES
            if distance > depth and (is_enough or self._finder.searched > _ALL_BYTES_FOR_TESTS):
                break
            level = self._step(level, distance, is_listed=distance <= depth)
        callers = sorted(
            self._callers.values(),
            key=lambda one: (
                one.distance,
                one.certainty != RESOLVED,
                bool(roles_of(one.path)),
                one.path,
                one.line,
            ),
        )
        if len(callers) > _MOST_CALLERS:
            self._cut.append(f"Of {len(callers):,} callers, the nearest {_MOST_CALLERS} are listed.")
        tests, cut = self._tests.ranked()
        return ImpactReport(tuple(symbols), tuple(callers[:_MOST_CALLERS]), tests, cut=(*self._cut, *cut))

    def _step(
        self, level: dict[Symbol, _Reached], distance: int, *, is_listed: bool
    ) -> dict[Symbol, _Reached]:
        """Find the users of one distance's symbols, and return those that were not reached before."""
        following: dict[Symbol, _Reached] = {}
        ordered = sorted(level, key=lambda one: (-level[one].weight, one.path, one.line_start, one.name))
        budget = _BYTES_PER_DISTANCE if is_listed else _BYTES_FOR_TESTS
        end, notes = self._finder.searched + budget, len(self._finder.cut)
        for done, symbol in enumerate(ordered):
            if done >= (_MOST_CHANGED if distance == 1 else _MOST_FOLLOWED) or self._finder.searched >= end:
                if is_listed:
                    self._cut.append(
                        f"At distance {distance}, the callers of {plural(len(ordered) - done, 'symbol')} "
                        "were not looked for."
                    )
                break
            reached = level[symbol]
            if distance <= _DEEPEST_BY_NAME:
                self._tests.add_reached(symbol, distance, reached.weight)
            for reference, share in self._users(symbol, min(MOST_BYTES, budget // 2)):
                certainty = LIKELY if LIKELY in (reached.certainty, reference.certainty) else RESOLVED
                weight = reached.weight * share
                if self._tests.add(reference, symbol, distance, weight):
                    continue
                user = self._enclosing(reference)
                if (
                    is_listed
                    and share != _THROUGH_CLASS
                    and user not in self._seen
                    and not reference.is_import
                ):
                    self._list(reference, user, symbol, distance, certainty)
                if user and user not in self._seen and weight > following.get(user, _Reached(0, "")).weight:
                    following[user] = _Reached(weight, LIKELY if share == _THROUGH_CLASS else certainty)
        if not is_listed:
            del self._finder.cut[notes:]
        self._seen.update(following)
        return following

    def _users(self, symbol: Symbol, most_bytes: int) -> list[tuple[Reference, float]]:
        """What uses or overrides a symbol, each with the share of its weight that passes on."""
        if symbol.kind == _COMPONENT:
            return [(one, _PASSED_ON[one.certainty]) for one in self._finder.of_component(symbol.path)]
        references = self._finder.references([symbol], most_bytes)
        found = [(one, _PASSED_ON[one.certainty]) for one in references]
        for declaration in self._code.declarations_of(symbol)[:1]:
            owner = self._hierarchy.owner(declaration)
            if declaration.scope.kind == Kind.INTERFACE:
                for one in self._hierarchy.overriding(declaration):
                    place = Reference(one.file, one.binding.line, one.binding.column, RESOLVED)
                    found.append((place, _PASSED_ON[RESOLVED]))
            # The language or a framework calls what nothing here does, once the class is in use.
            is_implicit = symbol.name.startswith("__") or all(one.file.is_test for one in references)
            is_implicit = is_implicit or bool(owner and self._hierarchy.extends_a_library(owner))
            if owner and is_implicit and (named := owner.file.naming(owner.scope)):
                found += [(one, _THROUGH_CLASS) for one in self._finder.references_to([named], most_bytes)]
        outer = [one for one in self._code.around(symbol.path, symbol.line_start) if one != symbol]
        if outer and outer[-1].kind in ("function", "method") and (file := self._code.file(symbol.path)):
            found.append((Reference(file, outer[-1].line_start, 1, LIKELY), _THROUGH_CLASS))
        return sorted(found, key=lambda pair: (-pair[1], pair[0].file.path, pair[0].line, pair[0].column))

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
