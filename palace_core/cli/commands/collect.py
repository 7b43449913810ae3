"""`palace collect`."""

import argparse
import os

from palace_core.cli.output import Output, Styled
from palace_core.cli.parser import at_least_one
from palace_core.cli.workspace import open_with_notices
from palace_core.errors import InputError
from palace_core.record import fields_of
from palace_core.text import plural, shorten


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words", nargs="*", metavar="GOAL", help="what you are about to do (default: the last goal)"
    )
    parser.add_argument("--goal", help="the goal, as a flag; an empty one gives a tour of the rooms")
    parser.add_argument(
        "--diff", metavar="RANGE", help="start from the changes in a git range, such as main...HEAD"
    )
    parser.add_argument("--playbook", metavar="NAME", help="add this playbook's steps, checks and rooms")
    parser.add_argument(
        "--budget", type=at_least_one, default=4000, metavar="TOKENS", help="the size limit (default: 4000)"
    )
    parser.add_argument("--print", action="store_true", help="print the pack as Markdown")


def run(args: argparse.Namespace, out: Output) -> int:
    if args.words and args.goal is not None:
        raise InputError("The goal was given twice. Give it either as words or with --goal, in quotes.")
    goal = " ".join(args.words) if args.words else args.goal
    with open_with_notices(args, out) as palace:
        pack = palace.collect(goal, diff=args.diff, playbook=args.playbook, budget=args.budget)
    if out.json:
        out.document(fields_of(pack) | {"tokens": pack.tokens})
    elif args.print:
        out.text(pack.markdown)
    else:
        counts = (
            plural(len(pack.passages), "passage"),
            plural(len(pack.signatures), "signature"),
            plural(len(pack.tests), "test"),
            plural(len(pack.learnings), "learning"),
        )
        file = pack.file or ""
        out.line(Styled(shorten(pack.goal, 200), "bold"))
        out.line(f"{', '.join(counts)}: {pack.tokens:,} of {pack.budget:,} tokens")
        shown = file.removeprefix(os.path.join(palace.root, "")).replace(os.sep, "/")
        out.line("Wrote ", Styled(shown, "cyan", file), Styled("; --print shows it as Markdown", "dim"))
    return 0
