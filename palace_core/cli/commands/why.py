"""`palace why`."""

import argparse

from palace_core.cli.output import Output, Styled
from palace_core.cli.workspace import location, open_palace, typed_path
from palace_core.text import plural


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="a file (default: list every skipped file)")


def run(args: argparse.Namespace, out: Output) -> int:
    with open_palace(args, out) as palace:
        if args.path is None:
            skipped = palace.skipped()
            if out.json:
                out.document({"skipped": skipped})
            else:
                for file in skipped:
                    out.line(location(palace, file.path), f": {file.reason}")
                out.line(
                    Styled(f"{plural(len(skipped), 'file')} skipped, besides those that git ignores", "dim")
                )
            return 0
        file = palace.why(typed_path(palace, args.path))
        if out.json:
            out.document(file)
        elif file.indexed:
            extent = f"{file.language}, {plural(file.lines, 'line')}, {plural(file.symbols, 'symbol')}"
            remarks = "".join(
                f"; {remark}" for remark in (file.reason, file.read_only and "read-only for agents") if remark
            )
            out.line(location(palace, file.path), " is ", Styled("indexed", "green"), f": {extent}{remarks}.")
            out.line("It is in the room ", Styled(file.room, "bold magenta"), f" because {file.rule}.")
        else:
            out.line(
                location(palace, file.path), " is ", Styled("not indexed", "yellow"), f": {file.reason}."
            )
    return 0
