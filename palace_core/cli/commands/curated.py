"""`palace init` and `palace lint`."""

import argparse
import time

from palace_core.cli.commands.scan import show_scan
from palace_core.cli.output import Output, Styled
from palace_core.cli.workspace import location, open_palace
from palace_core.text import plural

INVALID = 1


def configure_init(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--force",
        action="store_true",
        help="write the derived rooms and the starter playbook over those of the same names",
    )


def run_init(args: argparse.Namespace, out: Output) -> int:
    with open_palace(args, out) as palace:
        began = time.monotonic()
        report = palace.scan()
        written = palace.init(force=args.force)
        if out.json:
            out.document({"written": written, "scan": report})
            return 0
        for path in written:
            out.line(Styled("wrote ", "green"), location(palace, path))
        show_scan(report, began, out)
        if written:
            out.line("Edit the rooms to taste and commit .palace/. `palace lint` checks it.")
        else:
            out.line("It is set up already, so nothing was written. --force derives the rooms anew.")
    return 0


def configure_lint(parser: argparse.ArgumentParser) -> None:
    """Add nothing, since `lint` has no arguments of its own."""


def run_lint(args: argparse.Namespace, out: Output) -> int:
    with open_palace(args, out) as palace:
        problems = palace.lint()
        if out.json:
            out.document({"valid": not problems, "problems": problems})
        elif problems:
            for problem in problems:
                out.line(location(palace, problem.path, problem.line), f": {problem.message}")
            out.line(Styled(f"✗ {plural(len(problems), 'problem')}", "bold red"))
        else:
            out.line(Styled("✓ ", "green"), "No problems in the curated files.")
    return INVALID if problems else 0
