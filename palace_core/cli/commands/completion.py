"""`palace completion`."""

import argparse

import shtab

from palace_core.cli.output import Output
from palace_core.cli.parser import build

_PATHS = {"DIR": shtab.DIRECTORY, "FILE": shtab.FILE, "PATH": shtab.FILE, "ANCHOR": shtab.FILE}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=["bash", "zsh", "fish"], help="the shell to write the script for")


def run(args: argparse.Namespace, out: Output) -> int:
    parser = build(out.commands)
    _mark_paths(parser)
    out.text(shtab.complete(parser, args.shell))
    return 0


def _mark_paths(parser: argparse.ArgumentParser) -> None:
    """Enable path completion for each argument whose help names a path, as in `--root DIR`."""
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for child in action.choices.values():
                _mark_paths(child)
        for word in str(action.metavar or action.dest).upper().split("|"):
            if word in _PATHS:
                vars(action)["complete"] = _PATHS[word]  # where shtab looks
