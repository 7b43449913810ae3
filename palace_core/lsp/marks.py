"""The lenses and the diagnostics of a file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from lsprotocol.types import CodeLens, Command, Diagnostic, DiagnosticSeverity, Position, Range

from palace_core import DocReference, Learning, Palace, PalaceError, Problem, RouteHandler, RouteSummary
from palace_core.learning import IN_DOUBT, SHARED_FOLDER
from palace_core.lsp.document import EditorDocument
from palace_core.present.application import route_label
from palace_core.present.docs import reference_sentence
from palace_core.text import one_line, plural, shorten

SHOW, SENDERS = "palace.show", "palace.senders"
_MOST_ROUTES = 3  # lenses on one handler
_SOURCE = "Mind Palace"


def route_lenses(document: EditorDocument) -> Iterator[CodeLens]:
    """Yield a lens for each route of each handler, as far as the routes have been read."""
    saved = document.saved
    handled: dict[RouteHandler, list[RouteSummary]] = defaultdict(list)
    for route in saved.lookups.routes() if saved.lines else ():
        if route.handler.path == saved.path:
            handled[route.handler].append(route)
    for handler, routes in handled.items():
        # The routes may be those from before the last save, so a handler is looked for by its name.
        named = (symbol for symbol in saved.symbols if symbol.qualified == handler.symbol)
        symbol = min(named, key=lambda symbol: abs(symbol.line_start - handler.line), default=None)
        line, last = (symbol.line_start, symbol.line_end) if symbol else (handler.line, 0)
        place = document.name_in(line, last, handler.symbol)
        routes.sort(key=lambda route: (-route.senders, -route.tests))
        titles = list(dict.fromkeys(map(route_label, routes)))
        if len(titles) > _MOST_ROUTES:
            titles[_MOST_ROUTES - 1 :] = [f"and {len(titles) - _MOST_ROUTES + 1} more routes"]
        for title in titles:
            # VS Code draws `$(name)` in a lens as an icon.
            text = one_line(title).replace("$(", "$ (")
            yield CodeLens(place, Command(text, SENDERS, arguments=[document.uri, line]))


def learning_lenses(document: EditorDocument) -> list[CodeLens]:
    """Return a lens for each row that has learnings."""
    places: dict[int, Range] = {}
    by_row: dict[int, dict[str, Learning]] = defaultdict(dict)
    for learning, anchor in document.saved.learnings:
        if anchor.verdict != "orphaned":
            head = document.head(anchor)
            places.setdefault(head.start.line, head)
            by_row[head.start.line][learning.id] = learning
    found = []
    for row, learnings in sorted(by_row.items()):
        drifted = sum(learning.verdict in IN_DOUBT for learning in learnings.values())
        title = plural(len(learnings), "learning") + (f", {drifted} drifted" if drifted else "")
        arguments = [document.uri, row, places[row].start.character]
        found.append(CodeLens(places[row], Command(title, SHOW, arguments=arguments)))
    return found


def doubted_learnings(document: EditorDocument) -> Iterator[Diagnostic]:
    for learning, anchor in document.saved.learnings:
        if anchor.verdict in IN_DOUBT:
            change = f"only {', '.join(learning.minor_kinds)}" if learning.minor else anchor.change
            text = f"A learning's code has changed ({change}): {shorten(learning.content, 300)}"
            severity = DiagnosticSeverity.Hint if learning.minor else DiagnosticSeverity.Warning
            yield _diagnostic(document.head(anchor), text, severity, anchor.verdict)


def broken_references(document: EditorDocument, references: Iterable[DocReference]) -> Iterator[Diagnostic]:
    for reference in references:
        severity = (
            DiagnosticSeverity.Information if reference.status == "never" else DiagnosticSeverity.Warning
        )
        place = document.find(reference.line, reference.text, reference.column)
        yield _diagnostic(place, reference_sentence(reference), severity, reference.status)


def curated_problems(palace: Palace) -> list[Problem]:
    """Return what is wrong under `.palace/`, with the shared learnings that cannot be read."""
    problems = list(palace.lint())
    try:
        broken = palace.learnings.verify().broken if (palace.root / SHARED_FOLDER).is_dir() else ()
    except PalaceError:  # the config is broken, and is among the problems
        broken = ()
    for text in broken:
        if found := re.match(rf"({re.escape(SHARED_FOLDER)}/[^:]+)(?::(\d+))?: (.*)", text, re.DOTALL):
            problems.append(Problem(found[1], int(found[2] or 1), found[3]))
    return problems


def broken_file(problem: Problem, document: EditorDocument | None) -> Diagnostic:
    line = problem.line or 1
    place = document.find(line) if document and document.saved.lines else None
    whole_line = Range(Position(line - 1, 0), Position(line, 0))
    return _diagnostic(place or whole_line, problem.message, DiagnosticSeverity.Error, "broken")


def _diagnostic(place: Range, text: str, severity: DiagnosticSeverity, code: str) -> Diagnostic:
    return Diagnostic(place, one_line(text), severity, code=code, source=_SOURCE)
