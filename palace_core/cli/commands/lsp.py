"""`palace lsp`."""

import argparse
import sys

from palace_core.cli.output import Output


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "An editor starts this. docs/editors.md has the lines for Neovim and Helix."
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors pass it")


def run(args: argparse.Namespace, out: Output) -> int:
    from palace_core.lsp.server import serve

    if sys.stdin.isatty():
        out.note("Waiting for an editor on standard input. Ctrl-D stops.")
    return serve(args.root)
