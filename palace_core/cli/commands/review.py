"""`palace review`."""

import argparse
from collections.abc import Sequence

from palace_core import ChangedSymbol, Palace, Review
from palace_core.cli import review_text as words
from palace_core.cli.documents import show_references
from palace_core.cli.opening import location
from palace_core.cli.output import Output, Part, Styled
from palace_core.cli.remembering import remembering, show_learning, verdict
from palace_core.errors import InputError
from palace_core.text import shorten

BROKEN = 1
_COLOURS = {"removed": "red", "renamed": "red", "signature": "yellow", "added": "green", "cosmetic": "dim"}
_MOST_SYMBOLS = 12
_MOST_SIGNATURES = 3  # that are shown before and after
_MOST = 8  # of each other list


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "range",
        nargs="?",
        metavar="RANGE",
        help="such as main...HEAD, or HEAD for uncommitted work (default: this branch, with that work)",
    )
    parser.add_argument("--check", action="store_true", help="exit 1 if it broke a learning or a document")
    parser.add_argument(
        "--format", choices=("markdown", "github"), help="a pull request's comment, or workflow annotations"
    )


def run(args: argparse.Namespace, out: Output) -> int:
    if args.format and out.json:
        raise InputError("--format and --json are two kinds of output. Give one of them.")
    with remembering(args, out) as palace:
        review = palace.review(args.range)
        if out.json:
            out.document(review)
        elif args.format == "markdown":
            from palace_core.cli.review_formats import as_markdown

            out.text(as_markdown(review))
        elif args.format == "github":
            from palace_core.cli.review_formats import as_annotations

            out.text(as_annotations(review, palace.root))
        else:
            _show(palace, review, out)
    return BROKEN if args.check and not review.fresh else 0


def _show(palace: Palace, review: Review, out: Output) -> None:
    out.line(Styled(review.range, "bold"), Styled(f"  {words.size(review)}", "dim"))
    if review.changed:
        _show_changes(palace, review, out)
        _show_reach(palace, review, out)
        _show_doubts(palace, review, out)
        out.line()
        mark = Styled("✓ fresh", "bold green") if review.fresh else Styled("✗ out of date", "bold red")
        out.line(mark, "  ", words.outcome(review))
    for note in review.notes:
        out.note(f"note: {note}")


def _show_changes(palace: Palace, review: Review, out: Output) -> None:
    symbols = words.listed_symbols(review)
    _title("Changed", symbols, out)
    signatures = [symbol for symbol in symbols if symbol.change == "signature"][:_MOST_SIGNATURES]
    for symbol in symbols[:_MOST_SYMBOLS]:
        out.line(*_symbol_line(palace, symbol), crop=True)
        if symbol in signatures:
            out.diff(f"-{symbol.old_signature}\n+{symbol.signature}", indent=" " * 13)
    _more(symbols, _MOST_SYMBOLS, out)
    others = words.other_files(review, symbols[:_MOST_SYMBOLS])
    _title("Other files" if symbols else "Files", others, out)
    for file in others[:_MOST]:
        moved = Styled(f"  from {file.moved_from}" if file.moved_from else "", "dim")
        out.line(f"  {file.status:9}  ", location(palace, file.path), moved, crop=True)
    _more(others, _MOST, out)


def _symbol_line(palace: Palace, symbol: ChangedSymbol) -> list[Part]:
    return [
        Styled(f"  {symbol.change:9}  ", _COLOURS.get(symbol.change, "")),
        Styled(shorten(symbol.name, 70), "bold"),
        "  ",
        location(palace, symbol.path, symbol.line),
        Styled(f"  {words.facts(symbol)}", "dim"),
    ]


def _show_reach(palace: Palace, review: Review, out: Output) -> None:
    _title("Callers that the change did not touch", review.callers, out)
    taken_away = words.taken_away(review)
    for caller in words.in_turn(review.callers)[:_MOST]:
        gone = caller.of in taken_away
        out.line(
            "  ",
            location(palace, caller.path, caller.line),
            Styled(f"  {caller.symbol}" if caller.symbol else "", "bold"),
            Styled(f"  {words.use(caller, gone)} {words.name_of(caller.of)}", "red" if gone else "dim"),
            crop=True,
        )
    _more(review.callers, _MOST, out)
    tests = list(words.tests_by_file(review).items())
    _title("Tests to run", tests, out)
    for path, names in tests[:_MOST]:
        out.line("  ", location(palace, path), Styled(f"  {words.which_tests(names)}", "dim"), crop=True)
    _more(tests, _MOST, out)


def _show_doubts(palace: Palace, review: Review, out: Output) -> None:
    _title("Learnings that this puts in doubt", review.learnings, out)
    for learning in review.learnings:
        show_learning(palace, learning, out)
    _title("Learnings that were in doubt before", review.already_drifted, out)
    for learning in review.already_drifted[:_MOST]:
        text = shorten(learning.content, 70)
        out.line("  ", verdict(learning.verdict), Styled(f"  {learning.id}  ", "magenta"), text, crop=True)
    _more(review.already_drifted, _MOST, out)
    _title("Docs that this broke", review.docs, out)
    show_references(palace, review.docs, out, "  ")
    _title("Docs that name what changed", review.mentions, out)
    for mention in review.mentions[:_MOST]:
        place = location(palace, mention.path, mention.line)
        out.line("  ", place, Styled(f"  {mention.text}", "dim"), crop=True)
    _more(review.mentions, _MOST, out)


def _title(title: str, items: Sequence[object], out: Output) -> None:
    if items:
        out.line()
        out.line(Styled(title, "bold"))


def _more(items: Sequence[object], shown: int, out: Output) -> None:
    if len(items) > shown:
        out.line(Styled(f"  and {len(items) - shown:,} more; --json lists them all", "dim"))
