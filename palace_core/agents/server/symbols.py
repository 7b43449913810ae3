"""The reply to `get_symbol`: definitions with their uses, outlines, lines, callers or a trace."""

import re
from collections.abc import Sequence

from palace_core import Definition, Learning, Symbol, SymbolReport, describe
from palace_core.agents.server.client_session import ClientSession
from palace_core.errors import InputError, NotFoundError
from palace_core.location import Location, as_request
from palace_core.present.agent_text import fitting, reason_lines, row_line, section_line, section_lines
from palace_core.present.application import step_row, trace_report
from palace_core.present.code import impact_report, nested, symbol_report
from palace_core.present.parts import Report
from palace_core.text import one_line, plural, shorten, shorten_start, split_lines

_SOURCE = 6000  # characters, over all definitions
_LINES = 16_000  # characters, of lines that were asked for by number
_OUTLINE = 6000
_RELATIONS = 2600  # characters, for the uses and all else that follows the source
_LONGEST_LINE = 2000
_MOST_DEFINITIONS = 12
_MOST_LEARNINGS = 10
_MOST_REASONS = 2
_MOST_NAMES = 12
_GET_FULL_ROOM = 2  # so many names; more of them share the same room
_SHOWN_WHOLE = 3
_EVERYWHERE = "*"  # as `to`
_ON_ONE_LINE = ("routes", "overrides", "implementations", "calls", "mentions", "tests")  # keys of sections


def get_symbol(client: ClientSession, name: str, depth: int = 0, to: str = "") -> str:
    names = _names_in(name)
    if len(names) > _MOST_NAMES:
        raise InputError(f"{len(names):,} names were given. Give at most {_MOST_NAMES}.")
    if depth and to.strip():
        raise InputError("`depth` lists callers, and `to` follows calls. Give only one of the two.")
    if depth:
        return "\n".join(_impact(client, names, depth))

    def reply(target: str) -> list[str]:
        return _trace(client, target, to.strip()) if to.strip() else _look_up(client, target, len(names))

    if len(names) == 1:
        return "\n".join(reply(names[0])).strip()
    replies, errors = [], []
    for target in names:
        try:
            replies.append("\n".join(reply(target)).strip())
        except (InputError, NotFoundError) as error:  # the other names are still worth their answers
            errors.append(one_line(str(error)))
    if not replies:
        raise NotFoundError(" ".join(errors))
    return "\n\n".join(dict.fromkeys([*errors, *replies]))


def _names_in(text: str) -> list[str]:
    """Return the names on separate lines or between commas. A label or a URL keeps its own commas."""
    names: list[str] = []
    for line in filter(None, map(str.strip, text.split("\n"))):
        parts = [part.strip() for part in re.split(r", " if "?" in line else ",", line) if part.strip()]
        names += parts if all(" " not in part or as_request(part) for part in parts) else [line]
    return list(dict.fromkeys(names)) or [text]


def _look_up(client: ClientSession, name: str, among: int) -> list[str]:
    """Return the reply's lines for one name, in less room the more names it is `among`."""
    share = min(1.0, _GET_FULL_ROOM / among)
    place = Location.parse(name)
    # One line alone asks for its symbol.
    if place.lines and "-" in name.strip().removeprefix(place.path) and "://" not in name:
        return _lines(client, place.path, *place.lines, int(_LINES * share))
    report = client.palace.symbol(name)
    body = _file(client, report, share) if report.path else _symbol(client, report, share)
    reasons = reason_lines(report.reasons[: _MOST_REASONS if among == 1 else 1], "\n".join(body))
    return [*client.progress(report.index), *body, *_learnings(report.learnings), *reasons]


def _impact(client: ClientSession, names: Sequence[str], depth: int) -> list[str]:
    impact = client.palace.impact(names, depth=depth)
    report, lines = impact_report(impact), client.progress(impact.index)
    for section in report.sections:
        size = _RELATIONS if section.key == "callers" else _RELATIONS // 2
        lines += section_lines(section, size) if section.key != "learnings" else ()
    return [*lines, *map(one_line, report.notes), *_learnings(impact.learnings)]


def _trace(client: ClientSession, name: str, to: str) -> list[str]:
    trace = client.palace.trace(name, to=None if to == _EVERYWHERE else to)
    report = trace_report(trace)
    [steps] = report.sections
    lines = ["  " * step.depth + row_line(step_row(step)) for step in trace.steps]
    shown = fitting(lines, _SOURCE)
    if left := len(lines) - len(shown):
        shown.append(f"… and {plural(left, 'more step')}. Trace from one of these, or pass a name as `to`.")
    body = [f"{steps.title}:", *shown] if shown else [steps.empty]
    return [*client.progress(trace.index), *body, *map(one_line, report.notes)]


def _lines(client: ClientSession, path: str, first: int, last: int, size: int) -> list[str]:
    try:
        file = client.palace.file(path)
    except NotFoundError:  # the end of a path is enough here too
        file = client.palace.file(client.palace.symbol(path, reasons=False).path or path)
    lines = split_lines(file.text)
    first, last = max(first, 1), min(last, len(lines))
    if first > last:
        raise InputError(f"{file.path} has {plural(len(lines), 'line')}. Give FIRST-LAST within them.")
    code = _code(file.path, lines[first - 1 : last], first, size)
    reasons = client.palace.reasons(at=f"{file.path}:{first}-{last}", refresh=False).reasons
    return [
        *_warnings(client, [file.path]),
        one_line(f"{file.path}:{first}-{last} of {len(lines)}"),
        *code,
        *_learnings(client.palace.learnings.about(file.path, lines=(first, last))),
        *reason_lines(reasons, "\n".join(code)),
    ]


def _file(client: ClientSession, report: SymbolReport, share: float) -> list[str]:
    path, size = report.path or "", int(_OUTLINE * share)
    lines = split_lines(client.palace.file(path).text)
    title = one_line(f"{path}: {plural(len(lines), 'line')}; ask for some as path:FIRST-LAST")
    body = _outline(report.outline, size) if report.outline else _code(path, lines, 1, size)
    # A template or a component is used as a whole.
    uses = _relations(symbol_report(report), path.rpartition("/")[2], int(_RELATIONS * share) // 2)
    return [*_warnings(client, [path]), title, *body, *uses]


def _symbol(client: ClientSession, report: SymbolReport, share: float) -> list[str]:
    definitions, relations, size = report.definitions, symbol_report(report), int(_RELATIONS * share)
    if not definitions:
        return _relations(relations, report.name, size)
    ambiguous = len(definitions) > _SHOWN_WHOLE
    # Of overloads in one file, the one with the body is the longest.
    overloads = [found for found in definitions if found.symbol.path == definitions[0].symbol.path]
    whole = [max(overloads, key=lambda found: len(found.source))] if ambiguous else definitions
    lines = _warnings(client, [definition.symbol.path for definition in whole])
    for definition in whole:
        lines += [*_definition(client, definition, int(_SOURCE * share) // len(whole)), ""]
    if others := [definition.symbol for definition in definitions if definition not in whole]:
        lines.append(f"{plural(len(others), 'more definition')}; ask for one as path:LINE:")
        lines += [f"{_title(other)}: {shorten(other.signature, 100)}" for other in others[:_MOST_DEFINITIONS]]
        if len(others) > _MOST_DEFINITIONS:
            lines.append("… give path::Name or Class.name to choose among the rest.")
    symbol = whole[0].symbol
    if not ambiguous and not report.test_uses:
        relations = _with_indirect_tests(client, relations, symbol)
    return lines + _relations(relations, symbol.name, size // 2 if ambiguous else size)


def _with_indirect_tests(client: ClientSession, relations: Report, symbol: Symbol) -> Report:
    """Add the tests that reach a symbol through its callers, if there are any."""
    impact = client.palace.impact(f"{symbol.path}:{symbol.line_start}", depth=1, refresh=False)
    tests = impact_report(impact).section("tests")
    if tests and any(test.distance for test in impact.tests):
        return relations._replace(sections=(*relations.sections, tests))
    return relations


def _relations(report: Report, name: str, size: int) -> list[str]:
    """Return a report's sections as lines in about `size` characters, without learnings and reasons."""
    advice = f"; for the rest, search for {shorten_start(name, 80)} with exact, and a path"
    drawn: dict[str, list[str]] = {}
    for section in report.sections:
        if section.key in _ON_ONE_LINE:
            drawn[section.key] = [section_line(section, size // 8)]
        elif section.key not in ("uses", "learnings", "reasons"):
            drawn[section.key] = section_lines(section, size // 4, advice)
    if uses := report.section("uses"):
        left = size - sum(len(line) for lines in drawn.values() for line in lines)
        drawn["uses"] = section_lines(uses, max(left, size // 2), advice)
    heading = [row_line(report.heading)] if report.heading else []
    body = [line for section in report.sections for line in drawn.get(section.key, ())]
    return [*heading, *body, *map(one_line, report.notes)]


def _definition(client: ClientSession, definition: Definition, size: int) -> list[str]:
    symbol, lines = definition.symbol, definition.source.split("\n")
    title = f"{_title(symbol)} ({symbol.kind})"
    if len(definition.source) > size:
        members = [
            member
            for member in client.palace.file(symbol.path).symbols
            if symbol.line_start < member.line_start <= member.line_end <= symbol.line_end
        ]
        if len(members) > 2 and symbol.kind not in ("function", "method"):
            head = lines[: members[0].line_start - symbol.line_start]
            return [
                title,
                *_code(symbol.path, head, symbol.line_start, size // 3),
                "It is too long to show whole. Ask for a member by name or as path:LINE:",
                *_outline(members, size * 2 // 3),
            ]
    return [title, *_code(symbol.path, lines, symbol.line_start, size)]


def _warnings(client: ClientSession, paths: Sequence[str]) -> list[str]:
    """Record these files as read, and say which have changed or are read-only."""
    guarded = [path for path in dict.fromkeys(paths) if client.palace.why(path, refresh=False).read_only]
    return [*client.saw(paths), *(one_line(f"The guardrails mark {path} read-only.") for path in guarded)]


def _title(symbol: Symbol) -> str:
    return one_line(
        f"{symbol.path}:{symbol.line_start}-{symbol.line_end} {shorten_start(symbol.qualified, 120)}"
    )


def _code(path: str, lines: Sequence[str], first: int, size: int) -> list[str]:
    """Return source lines unchanged as far as they fit in `size`, with a note on how to get the rest."""
    clipped = (
        line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}… (line cut)" for line in lines
    )
    shown = fitting(clipped, size)
    if len(shown) < len(lines):
        shown.append(f"… cut. For the rest, get_symbol {path}:{first + len(shown)}-{first + len(lines) - 1}")
    return shown


def _outline(symbols: Sequence[Symbol], size: int) -> list[str]:
    """Return an outline in `size` characters: signatures if they fit, else names, else outer names."""
    rows = nested(symbols)

    def listed(deepest: int, signatures: bool) -> list[str]:
        return [
            f"{'  ' * depth}{symbol.line_start}-{symbol.line_end} "
            + shorten((signatures and symbol.signature) or symbol.name, 140)
            for depth, symbol in rows
            if depth <= deepest
        ]

    for deepest, signatures in ((len(rows), True), (len(rows), False), (1, False), (0, False)):
        lines = listed(deepest, signatures)
        shown = fitting(lines, size)
        if len(shown) == len(lines):
            break
    if left := len(rows) - len(shown):
        shown.append(f"… {left} more. Ask for an outer symbol, or search with this path.")
    return shown


def _learnings(learnings: Sequence[Learning]) -> list[str]:
    lines = ["", "Learnings:", describe(learnings[:_MOST_LEARNINGS])] if learnings else []
    if len(learnings) > _MOST_LEARNINGS:
        lines.append("… ask for one symbol, or search in words, for the others.")
    return lines
