"""`palace review`."""

import argparse

from palace_core.cli.drawing import Drawing
from palace_core.cli.output import Output
from palace_core.cli.parser import at_least_one
from palace_core.cli.workspace import open_with_notices
from palace_core.present.review import review_report

BROKEN = 1
_MOST_ROWS = 12  # of each section


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "range",
        nargs="?",
        metavar="RANGE",
        help="such as main...HEAD, or HEAD for uncommitted work (default: this branch, with that work)",
    )
    parser.add_argument(
        "--limit",
        type=at_least_one,
        metavar="N",
        help=f"the most to show in each list (default: {_MOST_ROWS})",
    )
    parser.add_argument("--check", action="store_true", help="exit 1 if it broke a learning or a document")
    parser.add_argument(
        "--format", choices=("markdown", "github"), help="a pull request's comment, or workflow annotations"
    )


def run(args: argparse.Namespace, out: Output) -> int:
    with open_with_notices(args, out) as palace:
        review = palace.review(args.range)
        if out.json:
            out.document(review)
        elif args.format == "markdown":
            from palace_core.cli.markdown import as_markdown

            out.text(as_markdown(review_report(review), "Review of", args.limit))
        elif args.format == "github":
            from palace_core.cli.annotations import as_annotations

            out.text(as_annotations(review, palace.root))
        else:
            Drawing(palace, out).report(review_report(review), args.limit or _MOST_ROWS, "--limit shows them")
    return BROKEN if args.check and not review.fresh else 0
