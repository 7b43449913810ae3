"""The commands that an agent's client or an editor starts: `serve`, `hook` and `lsp`."""

import argparse
import gc
import sys

from palace_core.cli.output import Output


def configure_serve(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "An agent's client starts this; `palace connect` sets that up."
    parser.add_argument(
        "--if-used", action="store_true", help="where palace was never used, index only once a tool is called"
    )


def run_serve(args: argparse.Namespace, out: Output) -> int:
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


def configure_hook(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It reads one event as JSON on standard input. `palace connect` sets it up."
    parser.add_argument("--if-used", action="store_true", help="do nothing where palace was never used")


def run_hook(args: argparse.Namespace, out: Output) -> int:
    """`main` usually starts the hook without coming here."""
    from palace_core.agents.hook.run import run

    run(args.root, if_used=args.if_used)


def configure_lsp(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "An editor starts this. docs/editors.md has the lines for Neovim and Helix."
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors pass it")


def run_lsp(args: argparse.Namespace, out: Output) -> int:
    from palace_core.lsp.server import serve

    if sys.stdin.isatty():
        out.note("Waiting for an editor on standard input. Ctrl-D stops.")
    return serve(args.root)
