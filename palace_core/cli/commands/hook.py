"""`palace hook`, for help and completion. `main` usually starts the hook without coming here."""

import argparse

from palace_core.agents.hook.run import run as run_hook_process
from palace_core.cli.output import Output


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It reads one event as JSON on standard input. `palace connect` sets it up."
    parser.add_argument("--if-used", action="store_true", help="do nothing where palace was never used")


def run(args: argparse.Namespace, out: Output) -> int:
    run_hook_process(args.root, if_used=args.if_used)
