"""The reply to `get_symbol`: a definition with its uses, a file's outline, or some lines."""

from collections.abc import Sequence

from palace_core import Definition, Learning, Symbol, SymbolReport, describe
from palace_core.agents.server.client_session import ClientSession
from palace_core.errors import InputError, NotFoundError
from palace_core.location import Location
from palace_core.present.agent_text import fitting, reason_lines, row_line, section_line, section_lines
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
_SHOWN_WHOLE = 3
_ON_ONE_LINE = ("overrides", "implementations", "calls", "mentions", "tests")  # keys of sections


def get_symbol(client: ClientSession, name: str) -> str:
    place = Location.parse(name)
    if place.lines and "-" in name.strip().removeprefix(place.path):  # one line alone asks for its symbol
        return "\n".join(_lines(client, place.path, *place.lines))
    report = client.palace.symbol(name)
    body = _file(client, report.path, report.outline) if report.path else _symbol(client, report)
    reasons = reason_lines(report.reasons, "\n".join(body))
    return "\n".join([*client.progress(report.index), *body, *_learnings(report.learnings), *reasons]).strip()


def _lines(client: ClientSession, path: str, first: int, last: int) -> list[str]:
    try:
        file = client.palace.file(path)
    except NotFoundError:  # the end of a path is enough here too
        file = client.palace.file(client.palace.symbol(path, reasons=False).path or path)
    lines = split_lines(file.text)
    first, last = max(first, 1), min(last, len(lines))
    if first > last:
        raise InputError(f"{file.path} has {plural(len(lines), 'line')}. Give FIRST-LAST within them.")
    code = _code(file.path, lines[first - 1 : last], first, _LINES)
    reasons = client.palace.reasons(at=f"{file.path}:{first}-{last}", refresh=False).reasons
    return [
        *_warnings(client, [file.path]),
        one_line(f"{file.path}:{first}-{last} of {len(lines)}"),
        *code,
        *_learnings(client.palace.learnings.about(file.path, lines=(first, last))),
        *reason_lines(reasons, "\n".join(code)),
    ]


def _file(client: ClientSession, path: str, outline: Sequence[Symbol]) -> list[str]:
    lines = split_lines(client.palace.file(path).text)
    title = one_line(f"{path}: {plural(len(lines), 'line')}; ask for some as path:FIRST-LAST")
    body = _outline(outline, _OUTLINE) if outline else _code(path, lines, 1, _SOURCE)
    return [*_warnings(client, [path]), title, *body]


def _symbol(client: ClientSession, report: SymbolReport) -> list[str]:
    definitions, relations = report.definitions, symbol_report(report)
    if not definitions:
        return _relations(relations, report.name, _RELATIONS)
    ambiguous = len(definitions) > _SHOWN_WHOLE
    # Of overloads in one file, the one with the body is the longest.
    overloads = [found for found in definitions if found.symbol.path == definitions[0].symbol.path]
    whole = [max(overloads, key=lambda found: len(found.source))] if ambiguous else definitions
    lines = _warnings(client, [definition.symbol.path for definition in whole])
    for definition in whole:
        lines += [*_definition(client, definition, _SOURCE // len(whole)), ""]
    if others := [definition.symbol for definition in definitions if definition not in whole]:
        lines.append(f"{plural(len(others), 'more definition')}; ask for one as path:LINE:")
        lines += [f"{_title(other)}: {shorten(other.signature, 100)}" for other in others[:_MOST_DEFINITIONS]]
        if len(others) > _MOST_DEFINITIONS:
            lines.append("… give path::Name or Class.name to choose among the rest.")
    symbol = whole[0].symbol
    if not ambiguous and not report.test_uses:
        relations = _with_indirect_tests(client, relations, symbol)
    return lines + _relations(relations, symbol.name, _RELATIONS // 2 if ambiguous else _RELATIONS)


def _with_indirect_tests(client: ClientSession, relations: Report, symbol: Symbol) -> Report:
    """Add the tests that reach a symbol through its callers, if there are any."""
    impact = client.palace.impact(f"{symbol.path}:{symbol.line_start}", depth=1, refresh=False)
    tests = impact_report(impact).section("tests")
    if tests and any(test.distance for test in impact.tests):
        return relations._replace(sections=(*relations.sections, tests))
    return relations


def _relations(report: Report, name: str, size: int) -> list[str]:
    """Return every section but the learnings and reasons. The uses get what the others leave of `size`."""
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
    """Return source as it is written, so that it can be quoted in an edit."""
    clipped = (
        line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}… (line cut)" for line in lines
    )
    shown = fitting(clipped, size)
    if len(shown) < len(lines):
        shown.append(f"… cut. For the rest, get_symbol {path}:{first + len(shown)}-{first + len(lines) - 1}")
    return shown


def _outline(symbols: Sequence[Symbol], size: int) -> list[str]:
    """Return signatures if they fit, else names, else the names of the outer symbols."""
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
