"""`palace hook`, for help and completion. `main` usually starts the hook without coming here."""

import argparse

from palace_core.agents.hook.run import run as run_hook_process
from palace_core.cli.output import Output


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It reads one event as JSON on standard input. `palace connect` sets it up."


def run(args: argparse.Namespace, out: Output) -> int:
    run_hook_process(args.root)
