"""What a review says: first what needs a person, then the changes, then what to check, run and read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from palace_core.groups import grouped
from palace_core.location import Location, bare_name, symbol_name
from palace_core.present.code import line_row, mentions_section, test_row, via_mark
from palace_core.present.docs import fix_advice, reference_rows, verdict_span
from palace_core.present.learnings import brief_learning_row, learning_row
from palace_core.present.parts import (
    Report,
    Row,
    Section,
    Span,
    Tone,
    name,
    place,
    quote,
    sections,
    spans,
    words,
)
from palace_core.present.reasons import undone_section
from palace_core.record import replace
from palace_core.text import plural

if TYPE_CHECKING:
    from palace_core.graph.records import Caller, TestToRun
    from palace_core.review.records import ChangedFile, ChangedSymbol, Review

_TONES: dict[str, Tone] = {
    "removed": "bad",
    "deleted": "bad",
    "renamed": "bad",
    "signature": "warn",
    "added": "good",
    "cosmetic": "muted",
}
CHANGE_SECTIONS = ("contracts", "changed", "files", "cosmetic", "changed_generated")  # list what changed
_MOST_SIGNATURES = 3  # that are shown as they were and as they are


def review_report(review: Review, *, detailed: bool = False) -> Report:
    """Return the report for a review. `detailed` adds rows for each test, heading and top-level change."""
    listed = list(review.symbols) if detailed else _code_symbols(review)
    contracts = [symbol for symbol in listed if symbol.contract]
    by_tools = [symbol for symbol in listed if symbol.generated]
    others = [symbol for symbol in listed if not (symbol.contract or symbol.generated)]
    changed = [symbol for symbol in others if symbol.change != "cosmetic"]
    cosmetic = [symbol for symbol in others if symbol.change == "cosmetic"]
    listed_paths = {symbol.path for symbol in listed}
    files = [_file_row(file) for file in review.changed if file.path not in listed_paths]
    gone = taken_away(review)
    written = [caller for caller in review.callers if not (caller.generated or _is_lost(caller, gone))]
    lost = [caller for caller in review.callers if not caller.generated and _is_lost(caller, gone)]
    senders = [_caller_row(caller, gone) for caller in _taking_turns(lost)]
    generated = [_caller_row(caller, gone) for caller in review.callers if caller.generated]
    callers = [_caller_row(caller, gone) for caller in _taking_turns(written)]
    tests = [test_row(test) for test in review.tests] if detailed else _test_file_rows(review.tests)
    doubted = [learning_row(learning) for learning in review.learnings]
    doubted_before = [brief_learning_row(learning) for learning in review.already_drifted]
    outcome = Row((verdict_span(fresh=review.fresh), words(_outcome(review), "plain")))
    return Report(
        sections(
            Section("contracts", "Changed contracts", _symbol_rows(contracts)),
            Section("senders", "Requests that the change left behind", senders, tone="bad"),
            Section("learnings", "Learnings that this puts in doubt", doubted, tone="warn"),
            Section("docs", "Docs that this broke", reference_rows(review.docs), tone="bad"),
            undone_section(review.undone_fixes),
            Section("changed", "Changed", _symbol_rows(changed)),
            Section("files", "Other files" if listed else "Files", files),
            _minor_section("cosmetic", "Formatting and comments", _symbol_rows(cosmetic), bool(changed)),
            _minor_section(
                "changed_generated", "Generated code", _symbol_rows(by_tools), bool(contracts or others)
            ),
            Section("callers", "Callers that the change did not touch", callers),
            _unlinked_section(review.symbols),
            _minor_section("generated", "Callers in generated code", generated, bool(callers)),
            Section("tests", "Tests to run", tests),
            mentions_section(review.mentions, "Docs that name what changed"),
            Section("already_drifted", "Learnings that were in doubt before", doubted_before, tone="muted"),
        ),
        review.notes,
        Row((quote(review.range, "plain"), words(_size(review)))),
        outcome if review.changed else None,
    )


def affected_report(review: Review, symbol: ChangedSymbol, tests: Sequence[TestToRun]) -> Report:
    """Return the parts of a review that concern one changed symbol, whose own `tests` are given."""
    labels = {f"{symbol.path}::{symbol.name}", symbol.moved_from}
    names = {bare_name(label) for label in labels if label and symbol.name}
    # What imports a deleted or renamed file is a caller of that file's path.
    labels |= {symbol.path, *(file.moved_from for file in review.changed if file.path == symbol.path)}
    anchored = {
        learning.id
        for learning in (*review.learnings, *review.already_drifted)
        for anchor in learning.anchors
        if anchor.path == symbol.path and anchor.symbol in (None, symbol.name)
    }

    def names_symbol(text: str) -> bool:
        return text == symbol.path or any(known in text for known in names)

    narrowed = replace(
        review,
        symbols=(symbol,),
        callers=tuple(caller for caller in review.callers if caller.of in labels),
        tests=tuple(tests),
        learnings=tuple(learning for learning in review.learnings if learning.id in anchored),
        already_drifted=tuple(learning for learning in review.already_drifted if learning.id in anchored),
        undone_fixes=tuple(warning for warning in review.undone_fixes if warning.path == symbol.path),
        docs=tuple(reference for reference in review.docs if names_symbol(reference.text)),
        mentions=tuple(mention for mention in review.mentions if names_symbol(mention.text)),
    )
    every_section = review_report(narrowed, detailed=True).sections
    return Report(tuple(part for part in every_section if part.key not in CHANGE_SECTIONS))


def taken_away(review: Review) -> set[str]:
    """Return the locations of the symbols and files that are no longer there."""
    removed = {str(Location(old.path, old.name)) for old in review.symbols if old.change == "removed"}
    files = {file.moved_from or file.path for file in review.changed if file.status in ("deleted", "renamed")}
    return removed | files | {symbol.moved_from for symbol in review.symbols if symbol.moved_from}


def use_verb(caller: Caller, *, gone: bool) -> str:
    if caller.certainty == "likely":
        return "may still use" if gone else "may use"
    return "still uses" if gone else "uses"


def _is_lost(caller: Caller, gone: Collection[str]) -> bool:
    return caller.via in ("request", "rpc") and caller.of in gone


def _size(review: Review) -> str:
    if not review.changed:
        return "nothing changed"
    files, symbols = plural(len(review.changed), "file"), len(_code_symbols(review))
    return f"{files}, {plural(symbols, 'symbol')}" if symbols else files


def _outcome(review: Review) -> str:
    """Return the closing sentences of a review: what the range broke, and what to do about it."""
    steps = []
    if review.learnings:
        count = plural(len(review.learnings), "learning")
        steps.append(f"{count} in doubt: use `palace learnings confirm`, `edit` or `retire`.")
    if review.docs:
        steps.append(f"{plural(len(review.docs), 'broken reference')} in the docs.{fix_advice(review.docs)}")
    outcome = " ".join(steps) or "It breaks no learning and no document."
    if review.undone_fixes:
        outcome += f" It may undo {'a fix' if len(review.undone_fixes) == 1 else 'some fixes'}."
    return outcome


def _code_symbols(review: Review) -> list[ChangedSymbol]:
    """Return the changed symbols of code. A document's headings say no more than its path does."""
    return [symbol for symbol in review.symbols if symbol.name and symbol.kind != "heading"]


def _minor_section(key: str, title: str, rows: Sequence[Row], folded: bool) -> Section:
    return Section(key, title, rows, f"{len(rows):,}", "muted", folded)


def _symbol_rows(symbols: Sequence[ChangedSymbol]) -> list[Row]:
    with_signatures = [symbol for symbol in symbols if symbol.change == "signature"][:_MOST_SIGNATURES]
    return [
        Row(
            spans(
                Span(symbol.change, "status", _TONES.get(symbol.change, "plain")),
                name(symbol.name),
                place(symbol.path, symbol.line),
                quote(_symbol_facts(symbol)) if symbol.moved_from else words(_symbol_facts(symbol)),
            ),
            Location.at(symbol.path, symbol.line, symbol=symbol.name or None),
            symbol,
            diff=f"-{symbol.old_signature}\n+{symbol.signature}" if symbol in with_signatures else "",
        )
        for symbol in symbols
    ]


def _symbol_facts(symbol: ChangedSymbol) -> str:
    """Return a summary of a symbol's change, such as `+3 -1, from old.py, 2 untouched callers`."""
    sizes = [f"{sign}{count}" for sign, count in (("+", symbol.added), ("-", symbol.removed)) if count]
    facts = [" ".join(sizes)] if sizes else []
    if symbol.contract == "route" and symbol.moved_from:
        facts.append(f"was {symbol.old_signature}")
    elif symbol.moved_from:
        facts.append(
            f"from {symbol.moved_from.removeprefix(f'{symbol.path}::').removesuffix(f'::{symbol.name}')}"
        )
    if symbol.callers:
        facts.append(
            plural(symbol.callers, "untouched sender" if symbol.contract == "route" else "untouched caller")
        )
    if symbol.unlinked_total:
        facts.append(plural(symbol.unlinked_total, "unlinked line"))
    return ", ".join(facts)


def _file_row(file: ChangedFile) -> Row:
    status = Span(file.status, "status", _TONES.get(file.status, "plain"))
    source = quote(f"from {file.moved_from}") if file.moved_from else None
    return Row(spans(status, place(file.path), source), Location(file.path), file)


def _caller_row(caller: Caller, gone: Collection[str]) -> Row:
    is_broken = caller.of in gone
    tone: Tone = "bad" if is_broken else "warn" if caller.certainty == "likely" else "muted"
    use = words(use_verb(caller, gone=is_broken), tone), name(symbol_name(caller.of))._replace(tone=tone)
    return Row(
        spans(place(caller.path, caller.line), name(caller.symbol), *use, via_mark(caller.via)),
        Location.at(caller.path, caller.line, symbol=caller.symbol),
        caller,
    )


def _taking_turns(callers: Sequence[Caller]) -> list[Caller]:
    """Reorder callers round-robin by the symbol that they call, so that one cannot fill a short list."""
    seen: Counter[str] = Counter()
    turns = []
    for caller in callers:
        turns.append(seen[caller.of])
        seen[caller.of] += 1
    return [caller for _, caller in sorted(zip(turns, callers, strict=True), key=lambda pair: pair[0])]


def _unlinked_section(symbols: Sequence[ChangedSymbol]) -> Section:
    lines = dict.fromkeys(line for symbol in symbols for line in symbol.unlinked)
    unlisted = sum(symbol.unlinked_total - len(symbol.unlinked) for symbol in symbols)
    count = f"{len(lines):,} of {len(lines) + unlisted:,}" if unlisted else f"{len(lines):,}"
    rows = [line_row(line) for line in lines]
    return Section("unlinked", "Unlinked lines that spell a changed name", rows, count, "warn")


def _test_file_rows(tests: Sequence[TestToRun]) -> list[Row]:
    """Return a row for each test file, with its test's name or, for several, their number."""
    rows = []
    for path, in_file in grouped(tests, lambda test: test.path).items():
        names = [test.symbol for test in in_file if test.symbol]
        which = words(plural(len(names), "test")) if len(names) > 1 else name("".join(names))
        rows.append(Row(spans(place(path), which), Location.at(path, in_file[0].line), in_file[0]))
    return rows
