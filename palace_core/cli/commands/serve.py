"""`palace serve`."""

import argparse
import gc
import sys

from palace_core.cli.output import Output


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "An agent's client starts this; `palace connect` sets that up."
    parser.add_argument(
        "--if-used", action="store_true", help="where palace was never used, index only once a tool is called"
    )


def run(args: argparse.Namespace, out: Output) -> int:
    if sys.stdin.isatty():
        out.note("Waiting for an MCP client on standard input. `palace connect` sets one up; Ctrl-C stops.")
    # The SDK builds hundreds of models as it loads. Looking for garbage among them only delays the
    # handshake, and later the exit.
    gc.disable()
    from palace_core.agents.server.stdio import serve

    gc.freeze()
    gc.set_threshold(10_000)  # lower than for a command that ends at once
    gc.enable()
    serve(args.root, if_used=args.if_used)
    return 0
