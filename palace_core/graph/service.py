"""`Graph`: the questions that can be asked about references. This is what the layers above use."""

import json
import os
import zlib
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from palace_core.graph.records import Caller, Dependencies, Edge, ImpactReport, TestToRun, Use
from palace_core.index.derived import Derived
from palace_core.index.reader import Reader
from palace_core.index.records import Symbol
from palace_core.index.service import Index, Progress
from palace_core.record import fields_of

if TYPE_CHECKING:
    from palace_core.graph.codebase import Codebase
    from palace_core.graph.questions import Questions

T = TypeVar("T")


class Relations(NamedTuple):
    """All that is known of some symbols. `cut` says what was left out."""

    uses: tuple[Use, ...]
    test_uses: tuple[Use, ...]
    calls: tuple[Use, ...]
    implementations: tuple[Use, ...]
    overrides: tuple[Use, ...]
    cut: tuple[str, ...]


class Graph:
    """For one snapshot of the index, on one thread. Answers are kept until the index changes."""

    def __init__(self, index: Index, reader: Reader, progress: Progress | None = None) -> None:
        self.reader = reader
        self.root = index.workspace.root
        self._index, self._progress = index, progress

    def relations(self, symbols: Sequence[Symbol]) -> Relations:
        """The uses of any of these symbols, what they call, and what they override or are overridden by."""
        *lists, cut = self._answer(("relations", symbols), lambda asked: asked.relations(symbols))
        return Relations._make([*map(_uses, lists), tuple(cut)])

    def uses(self, symbols: Sequence[Symbol]) -> tuple[tuple[Use, ...], tuple[Use, ...]]:
        """The uses of any of these symbols in code, and those in tests. The resolved come first."""
        uses, test_uses = self._answer(("uses", symbols), lambda asked: asked.uses(symbols))
        return _uses(uses), _uses(test_uses)

    def unbound_uses(self, name: str) -> Relations:
        """The uses of a name that the repository does not define, such as a library's function."""
        uses, test_uses, cut = self._answer(("unbound", name), lambda asked: asked.unbound_uses(name))
        return Relations(_uses(uses), _uses(test_uses), (), (), (), tuple(cut))

    def remaining_uses(self, removed: Symbol) -> tuple[Use, ...]:
        """The lines, in code and tests, that still seem to use a symbol that is no longer there."""
        return _uses(self._answer(("remaining", removed), lambda asked: asked.remaining_uses(removed)))

    def remaining_imports(self, path: str) -> tuple[Use, ...]:
        """The lines of JavaScript and TypeScript that still import a file which is no longer there."""
        return _uses(self._answer(("imports", path), lambda asked: asked.remaining_imports(path)))

    def impact(self, symbols: Sequence[Symbol], depth: int = 2, paths: Sequence[str] = ()) -> ImpactReport:
        """Callers up to `depth` away, and tests to run. `paths` are changed files, for their own tests."""
        question = ("impact", symbols, depth, paths)
        callers, tests, cut = self._answer(question, lambda asked: asked.impact(symbols, paths, depth))
        callers, tests = tuple(Caller(*row) for row in callers), tuple(TestToRun(*row) for row in tests)
        return ImpactReport(tuple(symbols), callers, tests, (), tuple(cut), self.reader.state)

    def holding_tests(self, paths: Iterable[str]) -> set[str]:
        """Those of some test files that hold tests, and not only helpers."""
        wanted = sorted(set(paths))
        return set(
            self._answer(("tests", wanted), lambda asked: asked.holding_tests(wanted)) if wanted else ()
        )

    def dependencies(self) -> Dependencies:
        """Which files refer to which. A large repository is sampled, and `cut` says so."""
        rows, cut = self._answer(("dependencies",), lambda asked: asked.dependencies())
        edges = (
            Edge(source, target, count, tuple(map(tuple, named))) for source, target, count, named in rows
        )
        return Dependencies(tuple(edges), tuple(cut))

    def references_between(
        self, source_paths: Iterable[str], target_paths: Collection[str]
    ) -> tuple[Use, ...]:
        """The lines of some files that refer to any of some others."""
        sources, targets = sorted(source_paths), sorted(target_paths)
        return _uses(
            self._answer(("between", sources, targets), lambda asked: asked.between(sources, set(targets)))
        )

    def definitions_at(self, path: str, line: int, column: int) -> tuple[Use, ...]:
        """Where the name at a position is declared, even if it is a local variable. Columns count from 1."""
        return tuple(self._ask(lambda asked: asked.definitions_at(path, line, column)))

    def _answer(self, question: object, work: Callable[["Questions"], object]) -> Any:
        """What `work` returns, with each record as a list of its fields."""
        key = json.dumps([_version(), question], default=_row)
        if stored := self._store.answer(key):
            return json.loads(zlib.decompress(stored))
        text = json.dumps(self._ask(work), default=_row)
        if not self._code.unparsed:  # a parser that a busy machine held up may do better next time
            self._store.keep_answer(key, zlib.compress(text.encode(), 1))
        return json.loads(text)

    def _ask(self, work: Callable[["Questions"], T]) -> T:
        from palace_core.graph.questions import Questions  # a stored answer needs none of its imports

        try:
            return work(Questions(self._code))
        finally:
            self._code.save()

    @cached_property
    def _code(self) -> "Codebase":
        from palace_core.graph.codebase import Codebase

        return Codebase(self._index, self.reader, self._progress)

    @cached_property
    def _store(self) -> Derived:
        return Derived(self._index, self.reader)


def _row(record: Any) -> list[object]:
    return list(fields_of(record).values())


def _uses(rows: list[list[Any]]) -> tuple[Use, ...]:
    return tuple(Use(*row) for row in rows)


@cache
def _version() -> int:
    """A checksum of this package, so that an answer is never read by code that would give another."""
    checksum = 0
    for folder, folders, names in os.walk(os.path.dirname(__file__)):
        folders.sort()
        for name in sorted(name for name in names if name.endswith(".py")):
            with open(os.path.join(folder, name), "rb", buffering=0) as file:
                checksum = zlib.crc32(file.read(), checksum)
    return checksum
