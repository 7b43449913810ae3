"""What `routes` and `trace` say."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from palace_core.location import Location
from palace_core.present.code import via_mark
from palace_core.present.parts import Report, Row, Section, Span, name, place, sections, spans, words
from palace_core.text import plural

if TYPE_CHECKING:
    from palace_core.graph.application.records import RouteReport, RouteSummary, Trace, TraceStep


def routes_report(report: RouteReport, has_words: bool = False) -> Report:
    rows = [route_row(route) for route in report.routes]
    empty = "No route has these words." if has_words else "No routes were found in a framework that is known."
    return Report(sections(Section("routes", "Routes", rows, f"{len(rows):,}", empty=empty)), report.cut)


def route_row(route: RouteSummary) -> Row:
    handler = route.handler
    is_named = " /" not in handler.symbol and not handler.symbol.endswith(handler.path.rpartition("/")[2])
    return Row(
        spans(
            Span("PAGE" if route.is_page else route.method, "status"),
            Span(route.pattern, "name"),
            words("may have a prefix", "warn") if route.certainty == "likely" else None,
            place(handler.path, handler.line),
            name(handler.symbol) if is_named else None,
            words(_sender_counts(route)),
        ),
        Location.at(handler.path, handler.line),
        route,
    )


def route_label(route: RouteSummary) -> str:
    """Return a route and its senders in one line, for showing beside its handler."""
    request = f"{'PAGE' if route.is_page else route.method} {route.pattern}"
    doubt = "may have a prefix" if route.certainty == "likely" else ""
    return " · ".join(filter(None, (request, doubt, _sender_counts(route))))


def _sender_counts(route: RouteSummary) -> str:
    counts = (route.senders, "sender"), (route.tests, "test")
    return ", ".join(plural(count, noun) for count, noun in counts if count)


def trace_report(trace: Trace) -> Report:
    rows = [step_row(step, branch) for step, branch in zip(trace.steps, _branches(trace.steps), strict=True)]
    if trace.to:
        title, empty = (
            "The shortest way",
            "No way is known. One may still exist, through a link made at run time.",
        )
    else:
        title, empty = "What leads here" if trace.is_upward else "Where it leads", ""
    return Report(sections(Section("steps", title, rows, empty=empty)), trace.cut)


def step_row(step: TraceStep, branch: str = "") -> Row:
    """Return the row for one step of a trace. `branch` is the tree drawing that precedes it."""
    return Row(
        spans(
            words(branch),
            name(step.symbol) if step.kind != "file" and not (step.kind == "route" and step.routes) else None,
            place(step.path, step.line),
            Span(_first_route(step), "name") if step.routes else None,
            _how_reached(step),
            words("likely", "warn") if step.certainty == "likely" else None,
        ),
        Location.at(step.path, step.line),
        step,
    )


def _first_route(step: TraceStep) -> str:
    return step.routes[0] + (f" and {len(step.routes) - 1} more" if len(step.routes) > 1 else "")


def _how_reached(step: TraceStep) -> Span | None:
    if step.is_navigation:
        return words("by a redirect" if "redirect" in step.text.lower() else "by a link", "plain")
    if step.kind in ("outside", "table"):
        return words("outside call" if step.kind == "outside" else "table", "plain")
    return via_mark(step.via)


def _branches(steps: Sequence[TraceStep]) -> Iterator[str]:
    """Yield each step's tree-drawing prefix, such as `│ ├`."""
    drawn, continuing = [], set[int]()  # the depths at which a later sibling follows
    for step in reversed(steps):
        trunks = "".join("│ " if depth in continuing else "  " for depth in range(1, step.depth))
        drawn.append(trunks + ("├" if step.depth in continuing else "└") if step.depth else "")
        continuing = {depth for depth in continuing if depth < step.depth} | {step.depth}
    return reversed(drawn)
