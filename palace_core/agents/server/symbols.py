"""The reply to `get_symbol`: a definition with its uses, a file's outline, or some lines."""

from collections.abc import Iterable, Sequence

from palace_core import Definition, Learning, Symbol, SymbolReport, Use, describe
from palace_core.agents.server.client_session import ClientSession
from palace_core.errors import InputError, NotFoundError
from palace_core.location import Location
from palace_core.text import one_line, plural, shorten, split_lines

_SOURCE = 6000  # characters, over all definitions
_LINES = 16_000  # characters, of lines that were asked for by number
_OUTLINE = 6000
_USES = 2200
_LONGEST_LINE = 2000
_MOST_DEFINITIONS = 12
_MOST_LEARNINGS = 10
_SHOWN_WHOLE = 3


def get_symbol(client: ClientSession, name: str) -> str:
    place = Location.parse(name)
    if place.lines and "-" in name.strip().removeprefix(place.path):  # one line alone asks for its symbol
        return "\n".join(_lines(client, place.path, *place.lines))
    report = client.palace.symbol(name)
    body = _file(client, report.path, report.outline) if report.path else _symbol(client, report)
    return "\n".join([*client.progress(report.index), *body, *_learnings(report.learnings)]).strip()


def _lines(client: ClientSession, path: str, first: int, last: int) -> list[str]:
    try:
        file = client.palace.file(path)
    except NotFoundError:  # the end of a path is enough here too
        file = client.palace.file(client.palace.symbol(path).path or path)
    lines = split_lines(file.text)
    first, last = max(first, 1), min(last, len(lines))
    if first > last:
        raise InputError(f"{file.path} has {plural(len(lines), 'line')}. Give FIRST-LAST within them.")
    return [
        *_warnings(client, [file.path]),
        one_line(f"{file.path}:{first}-{last} of {len(lines)}"),
        *_code(file.path, lines[first - 1 : last], first, _LINES),
        *_learnings(client.palace.learnings.about(file.path, lines=(first, last))),
    ]


def _file(client: ClientSession, path: str, outline: Sequence[Symbol]) -> list[str]:
    lines = split_lines(client.palace.file(path).text)
    title = one_line(f"{path}: {plural(len(lines), 'line')}; ask for some as path:FIRST-LAST")
    body = _outline(outline, _OUTLINE) if outline else _code(path, lines, 1, _SOURCE)
    return [*_warnings(client, [path]), title, *body]


def _symbol(client: ClientSession, report: SymbolReport) -> list[str]:
    if not report.definitions:
        return [
            f"No definition of {shorten(report.name, 80)} was found.",
            *_all_uses(report, report.name, _USES),
        ]
    definitions = report.definitions
    ambiguous = len(definitions) > _SHOWN_WHOLE
    # Of overloads in one file, the one with the body is the longest.
    first = [each for each in definitions if each.symbol.path == definitions[0].symbol.path]
    whole = [max(first, key=lambda each: len(each.source))] if ambiguous else definitions
    lines = _warnings(client, [definition.symbol.path for definition in whole])
    for definition in whole:
        lines += [*_definition(client, definition, _SOURCE // len(whole)), ""]
    if others := [definition.symbol for definition in definitions if definition not in whole]:
        listed = [f"{_title(symbol)}: {shorten(symbol.signature, 100)}" for symbol in others]
        listed[_MOST_DEFINITIONS:] = ["… give path::Name or Class.name to choose among the rest."] * (
            len(listed) > _MOST_DEFINITIONS
        )
        lines += [f"{plural(len(others), 'more definition')}; ask for one as path:LINE:", *listed]
    return lines + _relations(client, report, whole[0].symbol, _USES // 2 if ambiguous else _USES)


def _relations(client: ClientSession, report: SymbolReport, symbol: Symbol, size: int) -> list[str]:
    """Uses take what the short lists leave of `size`."""
    short = size // 6
    others = [
        *_in_a_line("Overrides or extends", map(_pointer, report.overrides), short // 2),
        *_in_a_line("Implementations", map(_pointer, report.implementations), short),
        *_in_a_line("Calls", map(_pointer, report.calls), short),
        *_in_a_line("In the docs", (f"{one.path}:{one.line}" for one in report.mentions), short // 2),
    ]
    if not report.test_uses and len(report.definitions) <= _SHOWN_WHOLE:
        tests = client.palace.impact(f"{symbol.path}:{symbol.line_start}", depth=1, refresh=False).tests
        names = (
            f"{test.path}::{test.symbol}" if test.symbol else test.path for test in tests if test.distance
        )
        others += _in_a_line("Tests that may reach it", names, short)
    return [
        *_all_uses(report, symbol.name, size - sum(map(len, others))),
        *others,
        *map(one_line, report.cut),
    ]


def _all_uses(report: SymbolReport, name: str, size: int) -> list[str]:
    lines = _uses("Uses", name, report.uses, size) + _uses("Uses in tests", name, report.test_uses, size // 3)
    return lines or [f"No code uses {shorten(name, 80)}. An exact search also looks in strings and comments."]


def _pointer(use: Use) -> str:
    return f"{shorten(use.symbol or '', 60)}{_doubt(use)} {use.path}:{use.line}".strip()


def _doubt(use: Use) -> str:
    return "?" * (use.certainty == "likely")


def _in_a_line(title: str, items: Iterable[str], size: int) -> list[str]:
    listed = list(items)
    shown = _within(listed, size)
    more = f" (+{len(listed) - len(shown)})" * (len(shown) < len(listed))
    return [one_line(f"{title}: {', '.join(shown)}{more}")] if listed else []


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
    return one_line(f"{symbol.path}:{symbol.line_start}-{symbol.line_end} {shorten(symbol.qualified, 120)}")


def _code(path: str, lines: Sequence[str], first: int, size: int) -> list[str]:
    """Source as it is written, so that it can be quoted in an edit."""
    clipped = (
        line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}… (line cut)" for line in lines
    )
    shown = _within(clipped, size)
    if len(shown) < len(lines):
        shown.append(f"… cut. For the rest, get_symbol {path}:{first + len(shown)}-{first + len(lines) - 1}")
    return shown


def _outline(symbols: Sequence[Symbol], size: int) -> list[str]:
    """Signatures if they fit, else names, else the names of the outer symbols."""
    ends: list[int] = []
    rows = []
    for symbol in symbols:
        ends = [end for end in ends if end >= symbol.line_end]
        rows.append((len(ends), symbol))
        ends.append(symbol.line_end)

    def listed(deepest: int, signatures: bool) -> list[str]:
        return [
            f"{'  ' * depth}{symbol.line_start}-{symbol.line_end} "
            + shorten((signatures and symbol.signature) or symbol.name, 140)
            for depth, symbol in rows
            if depth <= deepest
        ]

    for deepest, signatures in ((len(rows), True), (len(rows), False), (1, False), (0, False)):
        lines = listed(deepest, signatures)
        shown = _within(lines, size)
        if len(shown) == len(lines):
            break
    left = len(rows) - len(shown)
    return shown + [f"… {left} more. Ask for an outer symbol, or search with this path."] * bool(left)


def _uses(title: str, name: str, uses: Sequence[Use], size: int) -> list[str]:
    """Fewer lines of each file where there are many, so that more of the files are named."""
    by_path: dict[str, list[Use]] = {}
    for use in uses:
        by_path.setdefault(use.path, []).append(use)
    files = list(by_path.items())
    for most in (len(uses), 5, 2, 1):
        blocks = [_uses_in(path, found, most) for path, found in files]
        shown = _within(blocks, size)
        if len(shown) == len(blocks):
            break
    if sum(min(most, len(found)) for _, found in files[: len(shown)]) < len(uses):
        shown.append(f"… for the rest, search for {name} with exact, and a path.")
    legend = "; ? is likely, not resolved" * any(map(_doubt, uses))
    return [f"{title} ({len(uses)} in {plural(len(files), 'file')}{legend}):", *shown] if uses else []


def _uses_in(path: str, uses: Sequence[Use], most: int) -> str:
    lines = [
        one_line(f"{path}:{use.line}" if use is uses[0] else f"  :{use.line}")
        + _doubt(use)
        + f"{f' ({shorten(use.symbol, 60)})' if use.symbol else ''} {shorten(use.text, 100)}"
        for use in uses[:most]
    ]
    return "\n".join(lines) + f" (+{len(uses) - most})" * (len(uses) > most)


def _learnings(learnings: Sequence[Learning]) -> list[str]:
    more = ["… ask for one symbol, or search in words, for the others."] * (len(learnings) > _MOST_LEARNINGS)
    return ["", "Learnings:", describe(learnings[:_MOST_LEARNINGS]), *more] if learnings else []


def _within(lines: Iterable[str], size: int) -> list[str]:
    """As many of the lines as fit, and at least the first."""
    shown: list[str] = []
    for line in lines:
        size -= len(line) + 1
        if size < 0 and shown:
            break
        shown.append(line)
    return shown
