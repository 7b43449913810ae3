"""What `symbol` and `impact` report."""

from typing import TYPE_CHECKING

from palace_core.index.records import IndexState, Symbol
from palace_core.record import Record

if TYPE_CHECKING:
    from palace_core.learning import Learning
    from palace_core.mention import Mention
    from palace_core.reason import Reason

RESOLVED = "resolved"  # scopes, imports and types lead to the definition
LIKELY = "likely"  # it fits by name, language and shape, and nothing rules it out

# The kinds of link, for `via`. Frameworks add request, rpc, template, table, key and job.
CALL = "call"  # code that calls or reads a definition
IMPORT = "import"
TYPE = "type"  # an annotation, a base class or a type argument
ROUTE = "route"  # the line that registers a handler


class Definition(Record):
    symbol: Symbol
    source: str
    language: str


class Use(Record):
    """A line of code, and the symbol that it is in. `column` counts characters from 1.

    `via` is the kind of its link, and `generated` says whether a tool wrote its file.
    """

    path: str
    line: int
    symbol: str | None
    text: str
    certainty: str = LIKELY
    column: int = 1
    via: str = CALL
    generated: bool = False


class UnlinkedLine(Record):
    """A line that spells a name outside comments, and is tied neither to its definition nor to another."""

    path: str
    line: int
    text: str


class SymbolReport(Record):
    """A name's definitions and uses or, if `path` is set, a file's outline.

    `calls`, `implementations` and `overrides` point at other definitions. `more` means that lists were cut,
    and `cut` says how. `unlinked` has the first of the `unlinked_total` lines that may be further uses.
    `routes` has the method and pattern of each route that the definitions handle.
    """

    name: str
    index: IndexState
    definitions: tuple[Definition, ...] = ()
    uses: tuple[Use, ...] = ()
    test_uses: tuple[Use, ...] = ()
    path: str | None = None
    outline: tuple[Symbol, ...] = ()
    more: bool = False
    learnings: "tuple[Learning, ...]" = ()
    calls: tuple[Use, ...] = ()
    implementations: tuple[Use, ...] = ()
    overrides: tuple[Use, ...] = ()
    mentions: "tuple[Mention, ...]" = ()
    cut: tuple[str, ...] = ()
    unlinked: tuple[UnlinkedLine, ...] = ()
    unlinked_total: int = 0
    routes: tuple[str, ...] = ()
    reasons: "tuple[Reason, ...]" = ()
    history_notes: tuple[str, ...] = ()
    """Which history could not be read for the `reasons`."""


class Caller(Record):
    """A line in `symbol` that uses `of`, a `PATH::NAME`: a changed symbol, or else a nearer caller."""

    path: str
    line: int
    symbol: str | None
    distance: int
    certainty: str = LIKELY
    text: str = ""
    column: int = 1
    of: str = ""
    via: str = CALL
    generated: bool = False


class TestToRun(Record):
    """A test, or with no `symbol` a whole file of them. `reason` says how it reaches the change."""

    __test__ = False  # or a test runner would collect it from any test module that imports it

    path: str
    symbol: str | None
    distance: int
    line: int = 1
    reason: str = ""


class ImpactReport(Record):
    """What a change to `symbols` could break, nearest and likeliest first. `cut` says what was left out.

    `unlinked` has the first of the `unlinked_total` lines that may be further callers.
    """

    symbols: tuple[Symbol, ...]
    callers: tuple[Caller, ...]
    tests: tuple[TestToRun, ...]
    learnings: "tuple[Learning, ...]" = ()
    cut: tuple[str, ...] = ()
    index: IndexState = IndexState(True)
    unlinked: tuple[UnlinkedLine, ...] = ()
    unlinked_total: int = 0


class Dependency(Record):
    """How often one file refers to another, and to which of its symbols, commonest first."""

    source: str
    target: str
    references: int
    symbols: tuple[tuple[str, int], ...] = ()


class Dependencies(Record):
    edges: tuple[Dependency, ...]
    cut: tuple[str, ...] = ()
