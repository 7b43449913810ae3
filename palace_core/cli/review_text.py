"""What a review's outputs share: its wording, and the choice of what to list."""

from collections import Counter
from collections.abc import Sequence

from palace_core import Caller, ChangedFile, ChangedSymbol, Review
from palace_core.location import Location
from palace_core.text import plural, shorten

_MOST_NAMES = 3


def size(review: Review) -> str:
    if not review.changed:
        return "nothing changed"
    symbols = len(listed_symbols(review))
    return plural(len(review.changed), "file") + f", {plural(symbols, 'symbol')}" * bool(symbols)


def outcome(review: Review) -> str:
    """Whether the range broke anything, and what to do about it."""
    steps = []
    if review.learnings:
        count = plural(len(review.learnings), "learning")
        steps.append(f"{count} in doubt: use `palace learnings confirm`, `edit` or `retire`.")
    if review.docs:
        fixable = sum(reference.replacement is not None for reference in review.docs)
        fix = f": `palace verify --docs --fix` rewrites {fixable:,}" * bool(fixable)
        steps.append(f"{plural(len(review.docs), 'broken reference')} in the docs{fix}.")
    return " ".join(steps) or "It breaks no learning and no document."


def listed_symbols(review: Review) -> list[ChangedSymbol]:
    """Those of code. A document's headings say no more than its name does."""
    return [symbol for symbol in review.symbols if symbol.name and symbol.kind != "heading"]


def other_files(review: Review, shown: Sequence[ChangedSymbol]) -> list[ChangedFile]:
    named = {symbol.path for symbol in shown}
    return [file for file in review.changed if file.path not in named]


def facts(symbol: ChangedSymbol) -> str:
    """`+3 -1, from a.py::old, 2 callers`."""
    lines = f"+{symbol.added} " * bool(symbol.added) + f"-{symbol.removed}" * bool(symbol.removed)
    source = ""
    if symbol.moved_from:
        source = f"from {symbol.moved_from.removeprefix(f'{symbol.path}::').removesuffix(f'::{symbol.name}')}"
    callers = plural(symbol.callers, "caller") if symbol.callers else ""
    return ", ".join(filter(None, (lines.strip(), source, callers)))


def taken_away(review: Review) -> set[str]:
    """The locations of the symbols and files that are no longer there."""
    removed = {str(Location(one.path, one.name)) for one in review.symbols if one.change == "removed"}
    removed |= {
        file.moved_from or file.path for file in review.changed if file.status in ("deleted", "renamed")
    }
    return removed | {symbol.moved_from for symbol in review.symbols if symbol.moved_from}


def use(caller: Caller, gone: bool) -> str:
    if caller.certainty != "resolved":
        return "may still use" if gone else "may use"
    return "still uses" if gone else "uses"


def name_of(location: str) -> str:
    return location.partition("::")[2] or location


def in_turn(callers: Sequence[Caller]) -> list[Caller]:
    """The first caller of each symbol, then the second of each, so that one cannot fill a short list."""
    seen: Counter[str] = Counter()
    turns = []
    for caller in callers:
        turns.append(seen[caller.of])
        seen[caller.of] += 1
    return [caller for _, caller in sorted(zip(turns, callers, strict=True), key=lambda pair: pair[0])]


def tests_by_file(review: Review) -> dict[str, list[str]]:
    files: dict[str, list[str]] = {}
    for test in review.tests:
        files.setdefault(test.path, []).extend([test.symbol] if test.symbol else [])
    return files


def which_tests(names: Sequence[str]) -> str:
    """The one test of a file, or how many there are; nothing if it is the whole file."""
    return plural(len(names), "test") if len(names) > 1 else "".join(names)


def some(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMES
    return ", ".join(shorten(name, 60) for name in names[:_MOST_NAMES]) + f" and {rest:,} more" * (rest > 0)
